//! From a move's goal to the place that its route leads to.

use glam::Vec3;

use super::approach::{Approach, View, Zone};
use crate::crowd::api::{AgentState, Move, Projection, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ground, Need, Order, Space, slack};
use crate::math::geometry::{greater, lesser, plan};
use crate::mesh::MeshPoint;

/// A route leads this share of a range inside it, but at most this many metres.
const RANGE_MARGIN: f32 = 0.05;
const MAX_RANGE_MARGIN: f32 = 0.25;

/// One that keeps following goes this share of its range inside it, so that it need not set off again at once.
pub const FOLLOWING_MARGIN: f32 = 0.1;

/// One that makes room for those behind it goes this share of its range further in at a time, and this many times.
const RANGE_STEP: f32 = 0.1;
pub const RANGE_STEPS: u64 = 5;

/// Ground that is this many metres above a goal is its roof, and a goal's own storey is this near to it in height.
const STOREY: f32 = 1.0;

impl Crowd {
    /// Brings a point onto an agent's ground, or says why that cannot be done.
    pub(in crate::crowd) fn project(
        &mut self,
        index: usize,
        goal: Vec3,
        projection: Projection,
    ) -> Result<MeshPoint, AgentState> {
        let (space, snap) = (self.agents.space(index), self.settings.snap);
        let Space::Ground(ground) = &space else {
            return match projection {
                Projection::Nearest | Projection::Below(_) => space.snap_place(goal, snap),
                Projection::Within(reach) => space.snap_place(goal, reach),
                Projection::InBox(half_size) => {
                    let found = space.nearest(goal, half_size.length());
                    found
                        .filter(|place| (place.position - goal).abs().cmple(half_size).all())
                        .ok_or(AgentState::OffMesh)
                }
            };
        };
        let found = match projection {
            _ if ground.is_unloaded(goal) => return ground.snap_place(goal, snap),
            Projection::Nearest => ground.nearest(goal, snap),
            Projection::Within(reach) => ground.nearest(goal, reach),
            Projection::Below(depth) => ground.below(goal, depth, snap),
            Projection::InBox(half_size) => {
                self.scratch.query.set_mesh(self.agents.mesh(index));
                let found = self.scratch.query.snap_in_box(goal, half_size, &self.agents.specs[index].filter);
                found.map(|found| MeshPoint { key: found.polygon.key, position: found.position })
            }
        };
        found.ok_or(AgentState::OffMesh)
    }

    /// The same for the goal of a move.
    pub(in crate::crowd) fn project_goal(
        &mut self,
        index: usize,
        goal: Vec3,
        manner: GoalManner,
    ) -> Result<MeshPoint, AgentState> {
        let snap = self.settings.snap;
        let projection = match manner.projection {
            // An agent can stand as near to a wall as it likes, wherever the mesh of a larger one ends.
            Projection::Nearest if manner.is_agent => Projection::Within(snap + self.agents.specs[index].radius),
            projection => projection,
        };
        match self.project(index, goal, projection) {
            Err(AgentState::OffMesh) if manner.range > 0.0 => {
                self.agents.space(index).nearest_where(goal, manner.range + snap, |_| true).ok_or(AgentState::OffMesh)
            }
            projected => projected,
        }
    }

    /// Where an agent's route is to end, given the projection of its goal.
    pub(super) fn choose_aim(&mut self, index: usize, need: Need, projected: MeshPoint) -> MeshPoint {
        let order = self.agents.minds[index].order.as_ref();
        if let Some(order) = order.filter(|order| order.request.has_range() && !order.was_reachable) {
            let bearing = self.fan_out(index, order.goal, order.request.range);
            self.agents.minds[index].order.iter_mut().for_each(|order| order.bearing = bearing);
        }
        let (Space::Ground(ground), Some(order)) = (self.agents.space(index), &self.agents.minds[index].order) else {
            return projected;
        };
        let (start, goal) = (self.agents.bodies[index].place, order.goal);
        let aim = self.zone(index, &ground, order, projected).map(|zone| {
            let approach = Approach { ground: &ground, start, goal, zone, is_thorough: need == Need::WholeRoute };
            approach.choose(&mut self.scratch.approach)
        });
        let reaim_within = aim.as_ref().map_or(0.0, |aim| aim.reaim_within);
        // Those who share a flow field need one goal for as long as they are far from it.
        let shares_goal = reaim_within > 0.0 && self.agents.specs[index].flow;
        let is_joined = ground.mesh.island(projected.key) == ground.mesh.island(start.key);
        self.searches.debt += aim.as_ref().map_or(0, |aim| aim.cost);
        self.agents.minds[index].order.iter_mut().for_each(|order| order.reaim_within = reaim_within);
        aim.and_then(|aim| aim.place).filter(|_| !(shares_goal && is_joined)).unwrap_or(projected)
    }

    /// The places that would do for a move, unless that is only its goal's projection.
    pub(super) fn zone(&self, index: usize, ground: &Ground, order: &Order, projected: MeshPoint) -> Option<Zone> {
        let (request, agent, offset) = (&order.request, &self.agents.specs[index], projected.position - order.goal);
        if request.has_range() {
            let margin = lesser(RANGE_MARGIN * request.range, MAX_RANGE_MARGIN);
            let limit = request.range * if request.keep_following { 1.0 - FOLLOWING_MARGIN } else { 1.0 } - margin;
            let limit = limit - order.leg as f32 * RANGE_STEP * request.range;
            return Some(Zone::Range { limit, view: self.view(order), bearing: order.bearing });
        }
        let is_joined = ground.mesh.island(projected.key) == ground.mesh.island(self.agents.bodies[index].place.key);
        let radius = ground.mesh.header.settings.as_ref().map_or(0.0, |baked| baked.radius);
        let is_buried =
            plan(offset).length() > 1.1 * radius + slack(projected.at()) || (offset.y > STOREY && !is_joined);
        let near_enough = greater(self.acceptance(index, request), agent.stopping_distance);
        let limit = match request.projection {
            _ if !is_buried || request.straight || order.is_member() => return None,
            _ if offset.length() <= near_enough => near_enough,
            _ if matches!(request.target, Target::Agent(_)) => return None,
            Projection::Nearest => self.settings.snap,
            Projection::Within(reach) => reach,
            Projection::Below(_) | Projection::InBox(_) => return None,
        };
        Some(Zone::Wall { limit, rise: STOREY + if is_joined { offset.y.abs() } else { 0.0 }, keeps_side: true })
    }

    /// The line of sight that a move needs, if any.
    pub(in crate::crowd) fn view(&self, order: &Order) -> Option<View> {
        let eye_height = Some(order.request.eye_height).filter(|&height| height > 0.0)?;
        let (lift, may_be_buried) = match order.request.target {
            Target::Agent(id) if self.agents.specs[id.index()].fly => (0.0, false),
            Target::Agent(id) => (lesser(eye_height, self.agents.specs[id.index()].height), false),
            _ => (eye_height, true),
        };
        Some(View { eye_height, target: order.centre() + Vec3::Y * lift, may_be_buried })
    }
}

/// What of a move bears on where its goal lands on the mesh.
#[derive(Clone, Copy)]
pub struct GoalManner {
    projection: Projection,
    is_agent: bool,
    range: f32,
}

impl From<&Move> for GoalManner {
    fn from(request: &Move) -> Self {
        Self {
            projection: request.projection,
            is_agent: matches!(request.target, Target::Agent(_)),
            range: request.range,
        }
    }
}
