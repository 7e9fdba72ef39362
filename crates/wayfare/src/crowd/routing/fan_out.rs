//! Spreads those who make for one range round its edge. Each would otherwise take the nearest place, and those who came
//! first would be a wall to the rest.

use glam::{Vec2, Vec2Swizzles, Vec3};
use rustc_hash::FxHashMap;

use crate::crowd::handle::Crowd;
use crate::crowd::state::Order;
use crate::math::geometry::{greater, lesser, plan};

/// Each takes this many squared radii of the ground, which leaves room to get through.
const ROOM: f32 = 12.0;

/// They stand in the outer half of the range, which is this many squared ranges for each radian of it.
const OUTER_HALF: f32 = 0.375;

/// None goes further round than this many radians from the middle of their front.
const WIDEST: f32 = 1.6;

/// All who make for each range, by its goal, if that has been needed in this tick.
#[derive(Default)]
pub struct Fronts {
    by_goal: FxHashMap<[u32; 3], Front>,
    counted_at: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Front {
    count: f32,
    /// The sums of their directions from the goal, and of their squared radii.
    directions: Vec2,
    squares: f32,
}

impl Fronts {
    pub fn forget(&mut self) {
        self.counted_at = None;
    }
}

fn key(goal: Vec3) -> [u32; 3] {
    goal.to_array().map(f32::to_bits)
}

impl Crowd {
    /// The direction from its goal in which an agent is to get in range; zero if its own will do.
    pub(super) fn fan_out(&mut self, index: usize, goal: Vec3, range: f32) -> Vec2 {
        let Front { count, directions, squares } = self.fronts().get(&key(goal)).copied().unwrap_or_default();
        let (middle, agreement) = (directions / greater(count, 1.0)).normalize_and_length();
        // Directions that are spread evenly over so many radians would agree as well as these do.
        let spread = (24.0 * greater(1.0 - agreement, 1e-4)).sqrt();
        let stretch = lesser(ROOM * squares / (OUTER_HALF * range * range), 2.0 * WIDEST) / spread;
        if count < 2.0 || stretch <= 1.0 {
            return Vec2::ZERO;
        }
        let own = plan(self.agents.bodies[index].position - goal);
        let angle = stretch * libm::atan2f(middle.perp_dot(own), middle.dot(own));
        middle.rotate(Vec2::from(libm::sincosf(angle.clamp(-WIDEST, WIDEST))).yx())
    }

    fn fronts(&mut self) -> &FxHashMap<[u32; 3], Front> {
        let (agents, own) = (&self.agents, &mut self.scratch.fronts);
        if own.counted_at.replace(agents.tick) != Some(agents.tick) {
            own.by_goal.clear();
            for ((mind, body), agent) in agents.minds.iter().zip(&agents.bodies).zip(&agents.specs) {
                let Some(Order { goal, .. }) = mind.order.as_ref().filter(|order| order.request.has_range()) else {
                    continue;
                };
                let front = own.by_goal.entry(key(*goal)).or_default();
                front.directions += plan(body.position - *goal).normalize_or_zero();
                (front.count, front.squares) = (front.count + 1.0, front.squares + agent.radius * agent.radius);
            }
        }
        &own.by_goal
    }
}
