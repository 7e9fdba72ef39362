//! Waypoints to walk again and again.

use glam::Vec3;

use super::check_point;
use crate::error::{Error, check_range};

/// Waypoints for [`Move::patrol`](crate::Move::patrol). The agent goes to the first one first.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Patrol {
    /// Each with the seconds to wait there.
    pub(crate) waypoints: Vec<(Vec3, f32)>,
    pub(crate) turns_back: bool,
}

impl Patrol {
    /// After the last waypoint comes the first.
    pub fn looping() -> Self {
        Self { waypoints: Vec::new(), turns_back: false }
    }

    /// At either end the agent turns back.
    pub fn back_and_forth() -> Self {
        Self { waypoints: Vec::new(), turns_back: true }
    }

    /// Adds a waypoint, with the seconds to wait there. With no wait the agent does not brake for it.
    pub fn through(mut self, point: impl Into<Vec3>, wait: f32) -> Self {
        self.waypoints.push((point.into(), wait));
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.waypoints.len() < 2 {
            return Err(Error::value("patrol", format!("needs at least 2 waypoints, not {}", self.waypoints.len())));
        }
        self.waypoints.iter().try_for_each(|&(point, wait)| {
            check_point("waypoint", point).and(check_range("wait", wait, 0.0, 1e9)).map(drop)
        })
    }

    /// The waypoint that a leg leads to, counting legs from 0.
    pub(crate) fn waypoint(&self, leg: u64) -> usize {
        let count = self.waypoints.len() as u64;
        let lap = if self.turns_back { 2 * count - 2 } else { count };
        (if leg % lap < count { leg % lap } else { lap - leg % lap }) as usize
    }
}
