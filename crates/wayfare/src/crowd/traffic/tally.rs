//! What the claims and requests for each lane add up to. `lane_requests` counts them again in every tick.

/// A request to enter a lane. Requests sort by their fields, and the least goes first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct LaneRequest {
    pub(super) priority: u8,
    pub(super) since: f64,
    pub(super) lane: u32,
}

/// What the claims on a lane add up to in one tick.
#[derive(Clone, Copy, Default)]
pub struct LaneTally {
    pub(super) is_claimed: bool,
    pub(super) is_contested: bool,
    /// The holder that is furthest from the exit, with its metres to the exit.
    pub(super) last_holder: Option<(u32, f32)>,
    /// Whether any holder has priority 0, and so yields to nobody.
    pub(super) has_unyielding_holder: bool,
    /// How many agents were let into the previous lane, and have yet to be let into this one.
    pub(super) queue: u32,
    /// The most room that any agent has found between its lane and this one.
    pub(super) most_room: f32,
    /// The most seconds that any agent has waited for room before this lane.
    pub(super) longest_wait: f64,
    /// The request that goes first.
    pub(super) request: Option<LaneRequest>,
    /// The most metres to the exit among the agents that ask.
    pub(super) asked_from: f32,
    /// The most seconds that any of them needs to get through.
    pub(super) passage: f32,
    /// The seconds that the slowest agent which holds the lane or asks for it takes for a metre.
    pub(super) slowness: f32,
    /// The seconds until the opposed lanes will be clear.
    pub(super) wait: f32,
    pub(super) is_blocked: bool,
    /// If the lane is blocked, an agent with up to this many metres to its exit may go all the same. It will be through
    /// before the lanes that rank higher can start.
    pub(super) leeway: Option<f32>,
    pub(super) rival: Option<u32>,
}
