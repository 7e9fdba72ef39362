//! The narrowest place on an agent's route ahead, which is what the agent queues for.

use glam::Vec2;

use crate::search::Penalty;

/// A narrow place on a route. One of no width records that the way ahead is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bottleneck {
    /// The ends of the line across it from wall to wall.
    pub ends: [Vec2; 2],
    /// The height of the ground there.
    pub height: f32,
    /// The metres that are left of the route there. Past that point, the agent looks again.
    pub left: f32,
}

impl Bottleneck {
    /// The room that it leaves for agents' centres, in metres.
    pub fn width(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn penalty(&self, radius: f32, cost: f32) -> Penalty {
        let ([a, b], overhang) = (self.ends, (self.ends[1] - self.ends[0]).normalize_or_zero() * radius);
        Penalty { ends: [a - overhang, b + overhang], height: self.height, cost, link: None }
    }
}
