//! Chooses what a search aims at, and puts an agent on the route that was found.

use glam::Vec3;

use super::context::RouteContext;
use super::frontier::LoadFrontier;
use crate::avoidance::distance_to_segment;
use crate::crowd::agents::{ActiveMove, AgentRoute, Agents, DeadEnd, RouteEnd, SearchKind};
use crate::crowd::api::{AgentState, Cause, MoveResult, Target};
use crate::crowd::moves::GoalProjection;
use crate::crowd::searches::SearchJob;
use crate::crowd::space::{AgentSpace, point_tolerance};
use crate::math::geometry::{from_xz, to_xz};
use crate::math::random::Random;
use crate::mesh::MeshPoint;

/// The limits for renewing a chaser's route vary by this share either way, so that chasers do not all search in the
/// same tick.
const JITTER: f32 = 0.25;

/// A random factor on the limits for renewing a route.
pub fn draw_jitter(random: &mut Random) -> f32 {
    1.0 + JITTER * (2.0 * random.unit() as f32 - 1.0)
}

impl RouteContext<'_> {
    /// Plans the search for an agent's route, and returns it with its aim. Returns `None` if no search is needed,
    /// because the route is straight or has failed.
    pub(super) fn plan(&mut self, index: usize, search_kind: SearchKind) -> Option<(SearchJob, MeshPoint)> {
        let active = self.agents.move_states[index].active.as_ref()?;
        let (asked, straight) = (active.goal, active.request.straight);
        let how = GoalProjection::from(&active.request);
        let goal = self.move_context().project_goal(index, asked, how);
        let goal = goal.map(|projected| self.choose_aim(index, search_kind, projected));
        let projected = goal.map_or(asked, |place| place.position);
        let active = self.agents.move_states[index].active.as_mut()?;
        (active.was_on_mesh, active.may_have_shortcut) = (active.was_on_mesh || goal.is_ok(), false);
        (active.planned, active.jitter) = (active.elapsed, draw_jitter(&mut active.random));
        if !matches!(active.request.target, Target::Agent(_)) {
            active.target_point = projected;
        }
        let is_invalid = !active.was_on_mesh || matches!(active.request.target, Target::Patrol(_));
        self.move_context().sync_body(index);
        if goal == Err(AgentState::OffMesh) && is_invalid {
            let distance = self.agents.space(index).gap(asked);
            self.move_context().end_route(index, (MoveResult::Invalid, Cause::GoalOffMesh { distance }));
            return None;
        }
        let job = |ending| SearchJob { agent: index, search_kind, asked, projected, ending };
        if straight {
            self.go_straight(job(RouteEnd::Goal), goal.is_ok());
            return None;
        }
        if let Some(edge) = self.frontier_towards(index, goal, asked) {
            return Some((job(RouteEnd::Frontier), edge));
        }
        let (space, move_state, start) =
            (self.agents.space(index), &self.agents.move_states[index], self.agents.bodies[index].place);
        let known =
            move_state.dead_end.get().filter(|end| end.goal == projected).and_then(|end| space.under(end.nearest));
        let nearest = match (known, goal) {
            (Some(nearest), _) => nearest,
            (None, Ok(goal)) => return Some((job(RouteEnd::Goal), goal)),
            (None, Err(_)) => {
                let is_joined = |place: MeshPoint| space.island(place) == space.island(start);
                space.nearest_where(asked, start.position.distance(asked), is_joined).unwrap_or(start)
            }
        };
        self.settle_for(index, nearest.position).then(|| (job(RouteEnd::Nearest), nearest))
    }

    /// Where to wait, if the way to a goal can only lead through tiles that are not loaded.
    fn frontier_towards(
        &mut self,
        index: usize,
        goal: Result<MeshPoint, AgentState>,
        asked: Vec3,
    ) -> Option<MeshPoint> {
        if self.agents.params[index].fly {
            return (goal != Err(AgentState::OffMesh)).then(|| self.explore_air(index, goal.ok(), asked))?;
        }
        if self.world.around_settings().is_some() {
            return (goal != Err(AgentState::OffMesh)).then(|| self.explore_ground(index, goal.ok(), asked))?;
        }
        let (AgentSpace::Ground(ground), body) = (self.agents.space(index), &self.agents.bodies[index]) else {
            return None;
        };
        let island = match goal {
            Ok(goal) if ground.mesh.island(goal.poly_ref) != ground.mesh.island(body.place.poly_ref) => {
                Some(ground.mesh.island(goal.poly_ref))
            }
            Err(AgentState::Unloaded) => None,
            _ => return None,
        };
        let make = || LoadFrontier::new(self.world, body.agent_type, ground.mesh);
        let frontier = self.router.frontiers[body.agent_type.index()].get_or_insert_with(make);
        island.is_none_or(|island| frontier.touches(island)).then(|| frontier.towards(&ground, body.place, asked))?
    }

    fn go_straight(&mut self, job: SearchJob, is_on_mesh: bool) {
        let (space, start) = (self.agents.space(job.agent), self.agents.bodies[job.agent].place);
        let end = space.towards(start, job.projected).position;
        let onward = from_xz(to_xz(job.projected - end).normalize_or_zero() * 4.0 * point_tolerance(to_xz(end)), 0.0);
        let route = &mut self.router.route;
        route.set_points(&[start.position, end], self.agents.params[job.agent].fly);
        (route.asked, route.projected) = (job.asked, job.projected);
        route.ending = match &space {
            _ if is_on_mesh && space.sees(start, job.projected) => RouteEnd::Goal,
            AgentSpace::Ground(ground) if ground.is_unloaded(end + onward) => RouteEnd::Frontier,
            AgentSpace::Air(air) if air.tree().is_unbaked_near(end, air.clearance()) => RouteEnd::Frontier,
            _ => RouteEnd::Nearest,
        };
        route.measure();
        self.adopt_route(job.agent);
    }

    /// Whether an agent goes to the nearest point to an unreachable goal. If not, this ends its route.
    fn settle_for(&mut self, index: usize, nearest: Vec3) -> bool {
        let Some(active) = &self.agents.move_states[index].active else { return false };
        let (result, cause) = match active.is_displaced && active.was_reachable {
            true => (MoveResult::OffPath, Cause::Displaced),
            false if active.settles_for(nearest) => return true,
            false => (MoveResult::Unreachable, Cause::NoWay),
        };
        self.move_context().end_route(index, (result, cause));
        false
    }

    /// Gives an agent the route that is in the router's `route`.
    pub(super) fn adopt_route(&mut self, index: usize) {
        let (found, move_state) = (&self.router.route, &mut self.agents.move_states[index]);
        if let Some(nearest) = found.end().filter(|_| found.ending == RouteEnd::Nearest) {
            if let Some(active) = move_state.active.as_mut().filter(|active| active.reaim_within > 0.0) {
                // Only the guess is known to be unreachable, so a thorough choice may still find a way.
                active.reaim_within = 0.0;
                return self.searches.ask(index, move_state, SearchKind::WholeRoute);
            }
            if move_state.active.as_ref().is_some_and(|active| !active.request.straight) {
                move_state.dead_end.set(DeadEnd { goal: found.projected, nearest });
            }
            if !self.settle_for(index, nearest) {
                return;
            }
        }
        self.router.route.short = stopping_short(self.agents, index, &self.router.route);
        self.agents.routes[index].copy(&self.router.route);
        let cursor = first_corner(self.agents, index);
        let (body, route) = (&mut self.agents.bodies[index], &self.agents.routes[index]);
        let remaining = route.remaining(cursor, body.place.position);
        body.reroute(remaining);
        (body.cursor, body.is_at_frontier) = (cursor, false);
        if let Some(active) = &mut self.agents.move_states[index].active {
            (active.was_reachable, active.is_displaced) = (route.ending == RouteEnd::Goal, false);
            (active.discards, active.watch.last) = (0, body.remaining);
            active.awaited.set(None);
            active.next_door_check = f32::INFINITY;
        }
        if self.agents.move_states[index].active.as_ref().is_some_and(ActiveMove::is_member) {
            self.move_context().sync_body(index);
        }
        self.traffic_context().renew_claims(index);
    }
}

/// How far before the end of a route an agent is at its stopping distance from the goal as that was given.
fn stopping_short(agents: &Agents, index: usize, route: &AgentRoute) -> f32 {
    let distance = agents.params[index].stopping_distance;
    let active =
        agents.move_states[index].request().filter(|active| !active.is_member() && !active.request.has_range());
    match active.filter(|_| distance > 0.0 && route.ending == RouteEnd::Goal) {
        Some(active) if matches!(active.request.target, Target::Agent(_)) => route.tail_within(route.asked, distance),
        Some(active) => route.tail_within(active.centre(), distance),
        None => 0.0,
    }
}

/// The corner to head for, for an agent that may have walked on since its search began.
fn first_corner(agents: &Agents, index: usize) -> usize {
    let (corners, place) = (&agents.routes[index].corners, agents.bodies[index].place);
    if place.position == corners[0].position {
        return 1;
    }
    let on_foot = 1..=corners[0].next_link.map_or(corners.len() - 1, |next_link| next_link as usize);
    let gap = |&k: &usize| {
        let [a, b] = [k - 1, k].map(|k| corners[k].position - place.position);
        if agents.params[index].fly { distance_to_segment(a, b) } else { distance_to_segment(to_xz(a), to_xz(b)) }
            .to_bits()
    };
    let (nearest, space) = (on_foot.min_by_key(gap).unwrap_or(0), agents.space(index));
    (0..=nearest).rev().find(|&k| space.sees(place, corners[k].position)).unwrap_or(nearest.min(1))
}
