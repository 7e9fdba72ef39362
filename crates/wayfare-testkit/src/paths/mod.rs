//! Generated fields of areas, doors and obstacles, and a judge of the paths across them.

mod cheapest;
mod field;

use wayfare::{Error, PathStatus, Vec3};

use crate::random::Random;
use cheapest::Cheapest;
pub use field::{Field, Pricing, field};

/// A path that was asked for, beside the cheapest way.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    /// Its start and its goal.
    pub ends: [Vec3; 2],
    /// The cost of the path; infinite if it is not complete.
    pub cost: f32,
    /// What `path_cost` says; infinite for no way.
    pub quoted: f32,
    /// The least cost that brute force finds, which is a little too high; infinite if there is no way.
    pub least: f32,
}

impl Answer {
    /// How many times the least the dearer of its two figures is. It is infinite if they differ on whether there is a way.
    pub fn ratio(&self) -> f32 {
        match [self.cost, self.quoted, self.least].map(f32::is_finite) {
            [false, false, false] => 1.0,
            [true, true, true] => (self.cost.max(self.quoted) / self.least).max(1.0),
            _ => f32::INFINITY,
        }
    }
}

/// Asks for paths from one seeded point to `count` others, half of which are within 25 m.
pub fn judge(field: &Field, seed: u64, count: usize) -> Result<Vec<Answer>, Error> {
    let (mut query, filter, mut random) = (field.world.mesh().query(), &field.filter, Random::new(seed));
    let Some(start) = query.random_point(filter, random.bits()) else { return Ok(Vec::new()) };
    let (cheapest, mut answers) = (Cheapest::new(field, start)?, Vec::new());
    for k in 0..count {
        let near = query.random_point_near(start, 25.0, filter, random.bits())?;
        let goal = if k % 2 == 0 { Some(near) } else { query.random_point(filter, random.bits()) }.unwrap_or(near);
        let (path, quoted) = (query.path(start, goal, filter)?, query.path_cost(start, goal, filter)?);
        answers.push(Answer {
            ends: [start.position, goal.position],
            cost: if path.status() == PathStatus::Complete { path.cost() } else { f32::INFINITY },
            quoted: quoted.unwrap_or(f32::INFINITY),
            least: cheapest.to(goal),
        });
    }
    Ok(answers)
}
