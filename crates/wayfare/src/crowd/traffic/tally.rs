//! TODO

/// The first of the requests for a lane.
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
    /// The holder that is furthest from the exit, those metres, and whether any holder yields to nobody.
    pub(super) last_holder: Option<(u32, f32)>,
    pub(super) has_unyielding_holder: bool,
    /// How many were let into a lane before it, and have yet to be let into this one.
    pub(super) queue: u32,
    pub(super) request: Option<LaneRequest>,
    /// The most metres to the exit, and seconds to get through, among those who ask.
    pub(super) asked_from: f32,
    pub(super) passage: f32,
    pub(super) is_blocked: bool,
    pub(super) rival: Option<u32>,
}
