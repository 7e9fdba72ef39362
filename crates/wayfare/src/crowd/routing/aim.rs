//! Chooses the *aim* of a route, which is the place where it is to end. That is the projected goal, unless the move has
//! a range or its goal is inside a solid.

use glam::Vec3;

use super::approach::{Approach, GoalZone, SightLine};
use super::context::RouteContext;
use crate::crowd::agents::{ActiveMove, Agents, SearchKind};
use crate::crowd::api::{Projection, Target};
use crate::crowd::moves::{FOLLOWING_MARGIN, acceptance_radius};
use crate::crowd::space::{AgentSpace, GroundSpace, point_tolerance};
use crate::math::geometry::{greater, lesser, to_xz};
use crate::mesh::MeshPoint;

/// A route ends this share of a move's range inside that range, so that the agent is sure to get in.
const RANGE_MARGIN: f32 = 0.05;
/// That margin is at most this many metres.
const MAX_RANGE_MARGIN: f32 = 0.25;
/// An agent that makes room for others behind it goes this share of its range further in at a time.
const RANGE_STEP: f32 = 0.1;
/// An agent goes further in at most this many times.
pub const RANGE_STEPS: u64 = 5;
/// Ground that is this many metres above a goal is its roof, and a goal's own storey is this near to it in height.
const STOREY: f32 = 1.0;

impl RouteContext<'_> {
    /// Where an agent's route is to end, given the projection of its goal.
    pub(super) fn choose_aim(&mut self, index: usize, search_kind: SearchKind, projected: MeshPoint) -> MeshPoint {
        let active = self.agents.move_states[index].active.as_ref();
        if let Some(active) = active.filter(|active| active.request.has_range() && !active.was_reachable) {
            let bearing = self.router.range_groups.fan_out(self.agents, index, active.goal, active.request.range);
            self.agents.move_states[index].active.iter_mut().for_each(|active| active.bearing = bearing);
        }
        let (AgentSpace::Ground(ground), Some(active)) =
            (self.agents.space(index), &self.agents.move_states[index].active)
        else {
            return projected;
        };
        let (start, goal) = (self.agents.bodies[index].place, active.goal);
        let aim = self.goal_zone(index, &ground, active, projected).map(|zone| {
            let approach =
                Approach { ground: &ground, start, goal, zone, is_thorough: search_kind == SearchKind::WholeRoute };
            approach.choose(&mut self.router.approach)
        });
        let reaim_within = aim.as_ref().map_or(0.0, |aim| aim.reaim_within);
        // Agents that share a flow field need the same goal for as long as they are far from it.
        let shares_goal = reaim_within > 0.0 && self.agents.params[index].flow;
        let is_joined = ground.mesh.island(projected.poly_ref) == ground.mesh.island(start.poly_ref);
        self.searches.debt += aim.as_ref().map_or(0, |aim| aim.cost);
        self.agents.move_states[index].active.iter_mut().for_each(|active| active.reaim_within = reaim_within);
        aim.and_then(|aim| aim.place).filter(|_| !(shares_goal && is_joined)).unwrap_or(projected)
    }

    /// The places at which a move could end, or `None` if only its projected goal will do.
    pub(super) fn goal_zone(
        &self,
        index: usize,
        ground: &GroundSpace,
        active: &ActiveMove,
        projected: MeshPoint,
    ) -> Option<GoalZone> {
        let (request, agent, offset) = (&active.request, &self.agents.params[index], projected.position - active.goal);
        if request.has_range() {
            let margin = lesser(RANGE_MARGIN * request.range, MAX_RANGE_MARGIN);
            let limit = request.range * if request.keep_following { 1.0 - FOLLOWING_MARGIN } else { 1.0 } - margin;
            let limit = limit - active.leg as f32 * RANGE_STEP * request.range;
            return Some(GoalZone::Range { limit, view: sight_line(self.agents, active), bearing: active.bearing });
        }
        let is_joined =
            ground.mesh.island(projected.poly_ref) == ground.mesh.island(self.agents.bodies[index].place.poly_ref);
        let radius = ground.mesh.header.settings.as_ref().map_or(0.0, |baked| baked.radius);
        let is_buried = to_xz(offset).length() > 1.1 * radius + point_tolerance(projected.at())
            || (offset.y > STOREY && !is_joined);
        let near_enough = greater(acceptance_radius(self.agents, index, request), agent.stopping_distance);
        let limit = match request.projection {
            _ if !is_buried || request.straight || active.is_member() => return None,
            _ if offset.length() <= near_enough => near_enough,
            _ if matches!(request.target, Target::Agent(_)) => return None,
            Projection::Nearest => self.settings.snap,
            Projection::Within(reach) => reach,
            Projection::Below(_) | Projection::InBox(_) => return None,
        };
        Some(GoalZone::Wall { limit, rise: STOREY + if is_joined { offset.y.abs() } else { 0.0 }, keeps_side: true })
    }
}

/// The line of sight that a move needs, if any.
pub fn sight_line(agents: &Agents, active: &ActiveMove) -> Option<SightLine> {
    let eye_height = Some(active.request.eye_height).filter(|&height| height > 0.0)?;
    let (lift, may_be_buried) = match active.request.target {
        Target::Agent(id) if agents.params[id.index()].fly => (0.0, false),
        Target::Agent(id) => (lesser(eye_height, agents.params[id.index()].height), false),
        _ => (eye_height, true),
    };
    Some(SightLine { eye_height, target: active.centre() + Vec3::Y * lift, may_be_buried })
}
