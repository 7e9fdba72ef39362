//! Bypasses, which are routes round *blockers* that the mesh does not show: immovable agents and loose obstacles.
//!
//! The blockers are cut out of a private copy of the mesh, which is then searched like any other.

use super::approach::{Approach, GoalZone};
use super::bypass_cache::BESIDE_OCCUPANT_RADII;
use super::context::RouteContext;
use super::style::style_path;
use crate::crowd::searches::SearchJob;
use crate::crowd::space::GroundSpace;
use crate::math::geometry::greater;
use crate::mesh::MeshPoint;
use crate::query::{Location, PathStatus};

/// Cutting out each blocker is charged as this many expansions.
pub const CUT_COST: u64 = 32;
/// Until an agent has been stuck, it takes only a bypass that is at most this many seconds longer, since most blockers
/// soon move on.
const SHORT_BYPASS: f32 = 6.0;
/// An agent on a bypass checks once in this many seconds whether it still needs it.
pub const BYPASS_RECHECK_SECONDS: f64 = 3.0;

impl RouteContext<'_> {
    /// Gives an agent that has met a blocker a route round it. Returns the cost, and whether it has done so.
    pub(super) fn bypass(&mut self, job: SearchJob, aim: MeshPoint) -> (u64, bool) {
        let index = job.agent;
        if !self.agents.move_states[index].active.as_ref().is_some_and(|active| active.is_bypassing) {
            return (0, false);
        }
        self.router.bypasses.list_blockers(self.agents, self.obstacles, index);
        let mut cost = CUT_COST * self.router.bypasses.blockers.len() as u64;
        let search = if self.agents.params[index].fly { Self::search_air_bypass } else { Self::search_bypass };
        let length = search(self, index, aim, &mut cost);
        let (agent, body) = (&self.agents.params[index], &self.agents.bodies[index]);
        let Some(active) = self.agents.move_states[index].active.as_mut() else { return (cost, false) };
        let is_worth = |length: f32| active.watch.attempts > 0 || length < body.remaining + SHORT_BYPASS * agent.speed;
        let is_taken = length.is_some_and(is_worth) && !self.router.bypasses.blockers.is_empty();
        (active.is_bypassing, active.is_plugged) =
            (is_taken, length.is_none() || !is_taken && active.watch.attempts == 0);
        if is_taken {
            let route = &mut self.router.route;
            (route.asked, route.projected, route.ending) = (job.asked, job.projected, job.ending);
            self.adopt_route(index);
        }
        (cost, is_taken)
    }

    /// Searches for a way round the listed blockers, leaves it in the router's `route`, and returns its length. Adds
    /// the search's expansions to `cost`.
    fn search_bypass(&mut self, index: usize, aim: MeshPoint, cost: &mut u64) -> Option<f32> {
        let mesh = self.router.bypasses.mesh_without_blockers(self.world, self.agents, index)?;
        let filter = self.agents.params[index].filter.clone();
        let (ground, start) = (GroundSpace::new(&mesh, &filter), self.agents.bodies[index].place);
        let from = ground.nearest(start.position, self.agents.params[index].radius + 0.1)?;
        let [from, to] =
            [from, self.bypass_end(index, &ground, from, aim, cost)?].map(|end| Location::new(&mesh.0, end));
        let (agent, router) = (&self.agents.params[index], &mut *self.router);
        self.query.set_mesh(&mesh);
        self.query.path_into(from, to, &agent.filter, &mut router.path).ok()?;
        *cost += self.query.expansions();
        if router.path.status() != PathStatus::Complete {
            return None;
        }
        *cost += style_path(self.query, &mesh, agent, &mut router.path);
        router.route.trace(&mesh.0, ground.rules(), &router.path);
        router.route.corners[0].position = start.position;
        router.route.corners.iter_mut().for_each(|corner| corner.is_bypass = true);
        router.route.measure();
        Some(router.route.corners[0].to_last_corner)
    }

    /// Where a bypass leads, on ground that the blockers are cut out of: near enough to the aim, or else beside the
    /// agents who stand on that.
    fn bypass_end(
        &mut self,
        index: usize,
        ground: &GroundSpace,
        start: MeshPoint,
        aim: MeshPoint,
        cost: &mut u64,
    ) -> Option<MeshPoint> {
        let (active, radius) = (self.agents.move_states[index].active.as_ref()?, self.agents.params[index].radius);
        let (goal, zone) = if active.request.has_range() {
            (active.goal, self.goal_zone(index, ground, active, aim)?)
        } else {
            let is_joined =
                |place: &MeshPoint| ground.mesh.island(place.poly_ref) == ground.mesh.island(start.poly_ref);
            let slack = greater(active.reach - active.centre().distance(aim.position), 0.05);
            let near = ground.nearest(aim.position, slack);
            if near.as_ref().is_some_and(is_joined) || !self.router.bypasses.is_occupied(self.agents, index, aim) {
                return near;
            }
            (
                aim.position,
                GoalZone::Wall { limit: BESIDE_OCCUPANT_RADII * radius, rise: 2.0 * radius, keeps_side: false },
            )
        };
        let chosen = Approach { ground, start, goal, zone, is_thorough: false }.choose(&mut self.router.approach);
        *cost += chosen.cost;
        let is_beside =
            |place: &MeshPoint| active.request.has_range() || self.agents.ground(index).sees(aim, place.position);
        chosen.place.filter(is_beside)
    }
}
