//! Judges path costs against brute force, on generated ground with areas, doors and obstacles.

mod reference;
mod scene;

use wayfare::{Error, PathStatus, Vec3};

use crate::random::Random;
pub use reference::ReferenceCosts;
pub use scene::{AreaCosts, PathScene, generate};

/// A path that was asked for, beside the cheapest way.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Its start and its goal.
    pub ends: [Vec3; 2],
    /// The cost of the path; infinite if it is not complete.
    pub cost: f32,
    /// What `path_cost` says; infinite for no way.
    pub estimate: f32,
    /// The least cost that brute force finds, which is a little too high; infinite if there is no way.
    pub least: f32,
}

impl Comparison {
    /// Returns the ratio of the greater of `cost` and `estimate` to `least`. It is infinite if they differ on whether
    /// there is a way.
    pub fn ratio(&self) -> f32 {
        match [self.cost, self.estimate, self.least].map(f32::is_finite) {
            [false, false, false] => 1.0,
            [true, true, true] => (self.cost.max(self.estimate) / self.least).max(1.0),
            _ => f32::INFINITY,
        }
    }
}

/// Asks for paths from one seeded point to `count` others, half of which are within 25 m.
pub fn judge(scene: &PathScene, seed: u64, count: usize) -> Result<Vec<Comparison>, Error> {
    let (mut query, filter, mut random) = (scene.world.mesh().query(), &scene.filter, Random::new(seed));
    let Some(start) = query.random_point(filter, random.bits()) else { return Ok(Vec::new()) };
    let (reference, mut comparisons) = (ReferenceCosts::new(scene, start)?, Vec::new());
    for k in 0..count {
        let near = query.random_point_near(start, 25.0, filter, random.bits())?;
        let goal = if k % 2 == 0 { Some(near) } else { query.random_point(filter, random.bits()) }.unwrap_or(near);
        let (path, estimate) = (query.path(start, goal, filter)?, query.path_cost(start, goal, filter)?);
        comparisons.push(Comparison {
            ends: [start.position, goal.position],
            cost: if path.status() == PathStatus::Complete { path.cost() } else { f32::INFINITY },
            estimate: estimate.unwrap_or(f32::INFINITY),
            least: reference.to(goal),
        });
    }
    Ok(comparisons)
}
