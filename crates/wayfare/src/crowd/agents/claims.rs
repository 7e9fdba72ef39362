//! Each agent's part in traffic: its claims on the lanes ahead, and its right of way. `traffic` updates both.

use std::num::NonZeroU64;

use glam::Vec3;

use super::compact::Compact;
use crate::math::geometry::greater;

/// One lane on an agent's route. Each point of the route is given as the metres that are left of the route there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneClaim {
    pub lane: u32,
    /// Where the agent waits for its turn.
    pub stop: f32,
    /// Where the lane starts.
    pub entry: f32,
    /// Where the lane ends.
    pub exit: f32,
    /// How many agents can wait between this lane and the next on the route.
    pub room: f32,
    pub is_granted: bool,
    /// Whether the agent was let into the previous lane, and so counts against the room between that and this one.
    pub takes_room: bool,
}

/// An agent's claims on the next two lanes of its route.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LaneClaims {
    /// The scan for lanes has got to where this many metres are left of the route. It is `None` before the first scan.
    pub unscanned: Compact<f32>,
    /// Whether the scan has stopped at a narrow place for which there is no claim yet.
    pub is_at_lane: bool,
    pub current: Option<LaneClaim>,
    pub next: Option<LaneClaim>,
    /// The crowd's time at which the agent first asked for the current lane.
    pub since: Compact<f64>,
    /// Whether the agent may not enter the current lane just now.
    pub is_denied: bool,
    /// Whether the agent is denied, and has come to the stop line or to the back of the queue there.
    pub is_waiting: bool,
    /// The index of an agent that holds the opposed lane.
    pub rival: Compact<u32>,
}

impl LaneClaims {
    /// The current claim, if the agent holds that lane.
    pub fn held(&self) -> Option<LaneClaim> {
        self.current.filter(|claim| claim.is_granted)
    }

    /// The current claim, if the agent holds that lane and its body has reached it.
    #[inline]
    pub fn entered(&self, remaining: f32, radius: f32) -> Option<LaneClaim> {
        self.held().filter(|claim| remaining <= claim.entry + radius)
    }

    /// The metres of its route on which the agent may make others give way. They end before the first lane that it does
    /// not hold, since those who come through that lane would be driven back.
    #[inline]
    pub fn granted_way(&self, remaining: f32) -> f32 {
        let closed = self.current.iter().chain(&self.next).find(|claim| !claim.is_granted);
        closed.map_or(remaining, |claim| if self.is_waiting { 0.0 } else { greater(remaining - claim.stop, 0.0) })
    }

    /// If the agent asks for a lane and has no room to wait beyond it yet: the next lane, and since when it has asked.
    #[inline]
    pub fn wait_for_room(&self) -> Option<(u32, f64)> {
        let next = self.next.filter(|next| !next.takes_room && self.held().is_none())?;
        Some((next.lane, self.since.get()?))
    }

    /// The metres to where the agent must stop, if it is denied its lane.
    #[inline]
    pub fn way_left(&self, remaining: f32) -> Option<f32> {
        let claim = self.current.as_ref().filter(|_| self.is_denied)?;
        Some(if self.is_waiting { 0.0 } else { remaining - claim.stop })
    }
}

/// An agent's right of way over others, and the way that it gives to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RightOfWay {
    /// While the agent has a rank, others clear its route. The lower number goes first.
    pub rank: Option<NonZeroU64>,
    /// The agent loses its rank when this many metres are left of its route.
    pub until: f32,
    /// The metres that were left of the route when the agent last made progress.
    pub best: f32,
    /// The seconds since then.
    pub delay: f32,
    /// The seconds for which the agent has been locked among others. Unlike `delay`, this outlasts changes of rank.
    pub locked: f32,
    /// Where it was when that began.
    pub locked_at: Vec3,
    pub giving_way: Option<GivingWay>,
    /// The nearest agent that is giving way to this one.
    pub follower: Compact<u32>,
}

/// How an agent gets off the route of the *leader*, which is an agent that has the right of way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GivingWay {
    pub leader: u32,
    /// The leader's rank. This agent inherits it, so that the agents behind give way in turn.
    pub rank: NonZeroU64,
    /// How many metres along the leader's route this agent is.
    pub ahead: f32,
    pub velocity: Vec3,
    /// How much `velocity` replaces the preferred velocity, from 0 to 1.
    pub weight: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_granted_way_ends_before_the_first_lane_that_is_not_held() {
        let claim = |stop: f32, is_granted| {
            let (entry, exit) = (stop - 2.0, stop - 8.0);
            Some(LaneClaim { lane: 0, stop, entry, exit, room: 5.0, is_granted, takes_room: false })
        };
        let way = |current, next| LaneClaims { current, next, ..LaneClaims::default() }.granted_way(50.0);
        assert_eq!(way(claim(51.0, true), None), 50.0);
        assert_eq!(way(claim(51.0, true), claim(30.0, false)), 20.0);
        assert_eq!(way(claim(45.0, false), claim(30.0, false)), 5.0);
    }
}
