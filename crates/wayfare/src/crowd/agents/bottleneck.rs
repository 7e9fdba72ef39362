//! The narrow place that an agent queues for.

use glam::Vec2;

use crate::search::Penalty;

/// It has no width if the way is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bottleneck {
    /// The line across it from wall to wall, and the height of the ground.
    pub ends: [Vec2; 2],
    pub height: f32,
    /// The metres that are left of the route there. Past that point, the agent looks again.
    pub left: f32,
}

impl Bottleneck {
    /// The room for centres.
    pub fn width(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn penalty(&self, radius: f32, cost: f32) -> Penalty {
        let ([a, b], overhang) = (self.ends, (self.ends[1] - self.ends[0]).normalize_or_zero() * radius);
        Penalty { ends: [a - overhang, b + overhang], height: self.height, cost, link: None }
    }
}
