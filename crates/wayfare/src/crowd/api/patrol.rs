//! Waypoints to walk again and again.

use glam::Vec3;

use super::check_point;
use crate::error::{Error, check_range};

/// Waypoints for [`Move::patrol`](crate::Move::patrol). A patrol needs at least two, and the agent starts by going to
/// the first.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Patrol {
    /// Each waypoint, with the seconds to wait there.
    pub(crate) waypoints: Vec<(Vec3, f32)>,
    pub(crate) turns_back: bool,
    pub(crate) resumes_at_nearest: bool,
}

impl Patrol {
    /// Starts a patrol that goes from its last waypoint back to its first.
    pub fn looping() -> Self {
        Self { waypoints: Vec::new(), turns_back: false, resumes_at_nearest: false }
    }

    /// Starts a patrol that turns back at either end.
    pub fn back_and_forth() -> Self {
        Self { turns_back: true, ..Self::looping() }
    }

    /// Adds a waypoint, with the seconds to wait there. With no wait the agent does not brake for it.
    pub fn through(mut self, point: impl Into<Vec3>, wait: f32) -> Self {
        self.waypoints.push((point.into(), wait));
        self
    }

    /// Sets whether, after an [interruption](crate::Crowd::interrupt), the patrol goes on from the waypoint that is
    /// cheapest to reach. By default it goes on from the waypoint that was next.
    pub fn resume_at_nearest(self, resumes_at_nearest: bool) -> Self {
        Self { resumes_at_nearest, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.waypoints.len() < 2 {
            return Err(Error::value("patrol", format!("needs at least 2 waypoints, not {}", self.waypoints.len())));
        }
        self.waypoints.iter().try_for_each(|&(point, wait)| {
            check_point("waypoint", point).and(check_range("wait", wait, 0.0, 1e9)).map(drop)
        })
    }

    /// The number of legs after which the patrol repeats.
    pub(crate) fn lap(&self) -> usize {
        if self.turns_back { 2 * self.waypoints.len() - 2 } else { self.waypoints.len() }
    }

    /// The first leg from `leg` on that leads to a waypoint. It keeps the patrol's direction where it can.
    pub(crate) fn leg_to(&self, waypoint: usize, leg: u64) -> u64 {
        let is_forward = |leg: u64| !self.turns_back || self.waypoint(leg + 1) > self.waypoint(leg);
        let legs = (leg..leg + 2 * self.waypoints.len() as u64).filter(|&later| self.waypoint(later) == waypoint);
        legs.min_by_key(|&later| is_forward(later) != is_forward(leg)).unwrap_or(leg)
    }

    /// The waypoint that a leg leads to, counting legs from 0.
    pub(crate) fn waypoint(&self, leg: u64) -> usize {
        let count = self.waypoints.len() as u64;
        let lap = self.lap() as u64;
        (if leg % lap < count { leg % lap } else { lap - leg % lap }) as usize
    }
}
