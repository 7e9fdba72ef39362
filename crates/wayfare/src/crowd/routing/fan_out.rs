//! Spreads the agents that make for one range round its edge. Each would otherwise take the nearest place, and the
//! first to come would be a wall to the rest.

use glam::{Vec2, Vec2Swizzles, Vec3};
use rustc_hash::FxHashMap;

use crate::crowd::agents::{ActiveMove, Agents};
use crate::math::geometry::{greater, lesser, to_xz};

/// Each agent takes this many squared radii of the ground, which leaves room to get through.
const ROOM: f32 = 12.0;
/// The agents stand in the outer half of the range, whose area is this many squared ranges for each radian.
const OUTER_HALF: f32 = 0.375;
/// No agent goes further round than this many radians from its group's mean direction.
const WIDEST: f32 = 1.6;

/// The groups of agents that make for each range, by its goal. They are counted when a tick first needs them.
#[derive(Default)]
pub struct RangeGroups {
    by_goal: FxHashMap<[u32; 3], RangeGroup>,
    counted_at: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct RangeGroup {
    count: f32,
    /// The sum of the agents' directions from the goal.
    directions: Vec2,
    /// The sum of their squared radii.
    squares: f32,
}

impl RangeGroups {
    pub fn forget(&mut self) {
        self.counted_at = None;
    }
}

fn poly_ref(goal: Vec3) -> [u32; 3] {
    goal.to_array().map(f32::to_bits)
}

impl RangeGroups {
    /// The direction from its goal in which an agent is to get in range. It is zero if the agent's own direction will
    /// do.
    pub fn fan_out(&mut self, agents: &Agents, index: usize, goal: Vec3, range: f32) -> Vec2 {
        let RangeGroup { count, directions, squares } =
            self.groups_by_goal(agents).get(&poly_ref(goal)).copied().unwrap_or_default();
        let (middle, agreement) = (directions / greater(count, 1.0)).normalize_and_length();
        // Directions that are spread evenly over so many radians would agree as well as these do.
        let spread = (24.0 * greater(1.0 - agreement, 1e-4)).sqrt();
        let stretch = lesser(ROOM * squares / (OUTER_HALF * range * range), 2.0 * WIDEST) / spread;
        if count < 2.0 || stretch <= 1.0 {
            return Vec2::ZERO;
        }
        let own = to_xz(agents.bodies[index].position - goal);
        let angle = stretch * libm::atan2f(middle.perp_dot(own), middle.dot(own));
        middle.rotate(Vec2::from(libm::sincosf(angle.clamp(-WIDEST, WIDEST))).yx())
    }

    fn groups_by_goal(&mut self, agents: &Agents) -> &FxHashMap<[u32; 3], RangeGroup> {
        if self.counted_at.replace(agents.tick) != Some(agents.tick) {
            self.by_goal.clear();
            for ((move_state, body), agent) in agents.move_states.iter().zip(&agents.bodies).zip(&agents.params) {
                let Some(ActiveMove { goal, .. }) =
                    move_state.active.as_ref().filter(|active| active.request.has_range())
                else {
                    continue;
                };
                let group = self.by_goal.entry(poly_ref(*goal)).or_default();
                group.directions += to_xz(body.position - *goal).normalize_or_zero();
                (group.count, group.squares) = (group.count + 1.0, group.squares + agent.radius * agent.radius);
            }
        }
        &self.by_goal
    }
}
