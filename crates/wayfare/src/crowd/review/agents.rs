//! The full review of each agent that the parallel phases have marked, in the order of their indices.

use glam::Vec3;

use super::context::ReviewContext;
use super::idle_moves::wants_home;
use super::progress::repath_scale;
use crate::avoidance::visit_marked;
use crate::crowd::agents::{MoveOutcome, RouteEnd, SearchKind};
use crate::crowd::api::{AgentState, Cause, MoveResult};
use crate::crowd::moves::{agent_off_mesh, flee_outcome};
use crate::crowd::placement;
use crate::crowd::routing::{BYPASS_RECHECK_SECONDS, stage_lookahead};
use crate::crowd::space::point_tolerance;
use crate::crowd::traffic::is_deadlocked;
use crate::math::geometry::{greater, lesser, to_xz};

/// A way that may be shorter is searched for at most once in this many seconds.
const SHORTCUT_SECONDS: f64 = 1.0;

impl ReviewContext<'_> {
    pub fn review_agents(&mut self) {
        self.review.groups.clear();
        visit_marked(self.pending_work, |work| work.is_due, |index| self.review_agent(index));
    }

    fn review_agent(&mut self, index: usize) {
        let body = &mut self.agents.bodies[index];
        match body.state {
            AgentState::OnLink => placement::review_crossing(&mut self.move_context(), index),
            AgentState::SteppingOut if body.transit_seconds == 0.0 => {
                body.velocity = Vec3::ZERO;
                placement::set_state(&mut self.move_context(), index, AgentState::OnMesh);
            }
            _ => {}
        }
        if self.agents.move_states[index].active.is_some() {
            if let Some((result, cause)) = self.review_move(index) {
                self.move_context().finish(index, result, cause);
            }
            self.move_context().sync_body(index);
        } else if wants_home(&self.agents.params[index], &self.agents.bodies[index]) {
            self.go_home(index);
        }
    }

    /// Advances a move's clocks, and reviews its route or its halt. Returns an outcome if something cuts the move
    /// short.
    fn review_move(&mut self, index: usize) -> Option<MoveOutcome> {
        if !self.move_context().follow_target(index) {
            return Some((MoveResult::Aborted, Cause::TargetGone));
        }
        let (move_state, dt) = (&mut self.agents.move_states[index], self.agents.dt);
        let is_pending = move_state.is_pending();
        let active = move_state.active.as_mut()?;
        if active.is_paused {
            move_state.ticket.keep_if(move_state.crossing.get().is_some());
            return None;
        }
        active.elapsed += f64::from(dt);
        active.search_wait += if is_pending { dt } else { 0.0 };
        let state = self.agents.bodies[index].state;
        active.watch.off_mesh_seconds =
            if state == AgentState::OffMesh { active.watch.off_mesh_seconds + dt } else { 0.0 };
        let is_late = active.request.timeout.is_some_and(|limit| active.elapsed + 1e-5 >= f64::from(limit));
        if active.watch.off_mesh_seconds >= active.request.stuck.seconds {
            return Some((MoveResult::OffPath, agent_off_mesh(self.agents, index)));
        }
        let (id, wait, is_walking) = (active.id, active.wait.get(), state == AgentState::OnMesh && active.is_admitted);
        self.watch_range(index);
        if let Some(wait) = wait {
            self.move_context().review_halt(index, wait - dt);
        } else if let Some(outcome) = is_walking.then(|| self.review_route(index)).flatten() {
            self.move_context().end_route(index, outcome);
        }
        let goes_on = self.agents.move_states[index].active.as_ref().is_some_and(|active| active.id == id);
        (is_late && goes_on).then_some((MoveResult::TimedOut, Cause::TimeLimit))
    }

    /// Reviews an agent that is on its way. Returns the outcome of its route if that has ended.
    fn review_route(&mut self, index: usize) -> Option<MoveOutcome> {
        let arrival = flee_outcome(self.agents, index).or_else(|| self.review_arrival(index));
        if let Some(outcome) = arrival.or_else(|| self.watch_doors(index)) {
            return Some(outcome);
        }
        let body = &self.agents.bodies[index];
        if body.avoidance.is_retreating
            && body.right_of_way.rank.is_none()
            && !body.claims.is_denied
            && body.claims.current.is_none_or(|claim| body.remaining > claim.stop)
        {
            return Some((MoveResult::Success, Cause::Arrived));
        }
        if is_deadlocked(body) {
            self.back_down(index);
        }
        self.exchange_homes(index);
        self.traffic_context().approach_link(index);
        let outcome = self.watch_progress(index);
        self.renew_escape(index);
        self.renew_path(index);
        outcome
    }

    /// Asks for a search if the goal has moved, the way is lost, or the stage is running out.
    fn renew_path(&mut self, index: usize) {
        let (body, route, move_state) =
            (&self.agents.bodies[index], &self.agents.routes[index], &self.agents.move_states[index]);
        let Some(active) = move_state.active.as_ref().filter(|_| !move_state.is_pending()) else { return };
        let (agent, moved) = (&self.agents.params[index], active.goal.distance(route.asked));
        let has_strayed = moved > point_tolerance(to_xz(active.goal)) && {
            // Near the goal, a smaller error already leads the wrong way.
            let left = greater(body.position.distance(active.target_point) - agent.stopping_distance, 0.0);
            let scale = repath_scale(active, body);
            moved >= lesser(active.request.repath_distance * scale, left / 2.0)
                || active.elapsed - active.planned >= f64::from(active.request.repath_interval * scale)
                || self.agents.is_at_route_end(index)
        };
        let age = active.elapsed - active.planned;
        let is_old = (active.is_bypassing && age >= BYPASS_RECHECK_SECONDS)
            || (active.may_have_shortcut && age >= SHORTCUT_SECONDS);
        let is_near = active.reaim_within > 0.0
            && (body.position.distance(active.goal) < active.reaim_within || self.agents.is_at_route_end(index));
        let search_kind = if has_strayed || is_near || is_old || body.is_lost || route.ending == RouteEnd::Outdated {
            SearchKind::Route
        } else if !route.portals.is_empty()
            && body.remaining - route.beyond < stage_lookahead(agent, self.agents.mesh(index))
        {
            SearchKind::Stage
        } else {
            return;
        };
        self.searches.ask(index, &mut self.agents.move_states[index], search_kind);
    }
}
