//! The stretches of routes that are too narrow to pass in, and agents' claims on them.

use glam::Vec3;

/// One lane on an agent's route. Places on the route are given by the metres that are left of it there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneClaim {
    pub lane: u32,
    /// Where the agent waits for its turn, where the lane starts, and where it ends.
    pub stop: f32,
    pub entry: f32,
    pub exit: f32,
    /// How many agents can wait between this lane and the next on the route.
    pub room: f32,
    pub is_granted: bool,
    /// The agent was let into the lane before, so it counts against the room between the two.
    pub takes_room: bool,
}

/// An agent's dealings with the lanes ahead of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LaneClaims {
    /// The metres that are left of the route where it has not been scanned; `None` if that is all of it.
    pub unscanned: Option<f32>,
    /// The scan has stopped at a narrow place, for which there is no claim yet.
    pub is_at_lane: bool,
    pub current: Option<LaneClaim>,
    pub next: Option<LaneClaim>,
    /// The crowd's time at which the agent first asked for the current lane.
    pub since: Option<f64>,
    /// It may not enter just now.
    pub is_denied: bool,
    /// It is denied, and has come to the stop line or to the back of those who wait there.
    pub is_waiting: bool,
    /// An agent that holds the lane against it.
    pub rival: Option<u32>,
}

impl LaneClaims {
    /// The current claim, if the agent holds that lane.
    pub fn held(&self) -> Option<LaneClaim> {
        self.current.filter(|claim| claim.is_granted)
    }

    /// The metres to where the agent must stop, if it must.
    #[inline]
    pub fn way_left(&self, remaining: f32) -> Option<f32> {
        let claim = self.current.as_ref().filter(|_| self.is_denied)?;
        Some(if self.is_waiting { 0.0 } else { remaining - claim.stop })
    }
}

/// An agent's right of way over others, and the way that it gives to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RightOfWay {
    /// Others clear its route while it has one. The lower number goes first.
    pub rank: Option<u64>,
    /// It loses that when so few metres are left of its route.
    pub until: f32,
    /// The fewest metres that have been left, and the seconds since it got that far.
    pub best: f32,
    pub delay: f32,
    pub giving_way: Option<GivingWay>,
    /// The nearest agent that is giving way to this one.
    pub follower: Option<u32>,
}

/// How an agent gets off the route of one that has the right of way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GivingWay {
    pub leader: u32,
    /// The leader's rank, which it inherits so that those behind it give way in turn.
    pub rank: u64,
    /// Metres along the leader's route.
    pub ahead: f32,
    pub velocity: Vec3,
    /// How far that takes the place of the velocity that it wants, from 0 to 1.
    pub weight: f32,
}
