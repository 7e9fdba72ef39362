//! Starts, changes and ends moves. Every move that the game asks for ends in exactly one `MoveFinished` event.

use glam::Vec3;

use super::context::MoveContext;
use super::fleeing::check_flee;
use super::goals::GoalProjection;
use crate::crowd::agents::{ActiveMove, Agents, AvoidanceState, LookTarget, MoveOutcome, ProgressWatch};
use crate::crowd::api::{
    AbortReason, AgentState, Blocker, Cause, EventKind, Move, MoveResult, Projection, RequestId, Target,
};
use crate::error::Error;

/// What a new move does to the one that the agent has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldMove {
    Replace,
    SetAside,
}

impl MoveContext<'_> {
    /// Carries out [`Crowd::steer`](crate::Crowd::steer).
    pub fn steer(&mut self, index: usize, velocity: Vec3) {
        let steering = self.agents.bodies[index].steering.get();
        self.abort_all(index, Cause::Abort(AbortReason::ControllerChange));
        let body = &mut self.agents.bodies[index];
        if body.state != AgentState::Disabled && (steering.is_some() || velocity != Vec3::ZERO) {
            body.look_target = LookTarget::Ahead;
            body.steering.set(velocity);
        }
    }

    /// Gives an agent a move. Returns false if the agent's present move outranks it, in which case the new move has
    /// already been reported as aborted.
    pub fn begin_move(&mut self, index: usize, mut active: ActiveMove, old_move: OldMove) -> bool {
        let interrupts = old_move == OldMove::SetAside;
        let (id, replaced) = (active.id, (MoveResult::Aborted, Cause::Replaced(active.id)));
        if self.agents.move_states[index].request().is_none() {
            self.finish(index, replaced.0, replaced.1);
        }
        if let Some(old) = &self.agents.move_states[index].active
            && old.request.priority < active.request.priority
        {
            self.report(&active, (MoveResult::Aborted, Cause::Outranked(old.id)), None);
            return false;
        }
        let invalid = self.why_invalid(index, &active);
        active.is_admitted = self.agents.move_states[index].active.as_ref().is_some_and(|old| old.is_admitted)
            || self.moves.admission.admit(id, self.settings);
        let old = self.agents.move_states[index].active.replace(active);
        if let Some(old) = old.and_then(|old| if interrupts { self.set_aside(index, old) } else { Some(old) }) {
            self.report(&old, replaced, None);
        }
        if !interrupts {
            self.abort_set_aside(index, replaced.1);
        }
        self.agents.bodies[index].steering.set(None);
        match invalid {
            Some(cause) => self.finish(index, MoveResult::Invalid, cause),
            None => self.start_walking(index),
        }
        true
    }

    /// Lets the moves that have waited longest take the places that are free.
    pub fn admit_moves(&mut self) {
        while self.moves.admission.has_room(self.settings)
            && let Some(request) = self.moves.admission.waiting.pop_front()
        {
            if let Some(active) = self.agents.active_move_mut(request).ok().filter(|active| !active.is_admitted) {
                active.is_admitted = true;
                self.moves.admission.running += 1;
                self.start_walking(request.agent.index());
            }
        }
        if self.moves.admission.waiting.len() > 2 * self.agents.len() {
            let active = |request: &RequestId| self.agents.move_states[request.agent.index()].active.as_ref();
            self.moves.admission.waiting.retain(|request| active(request).is_some_and(|active| active.id == *request));
        }
    }

    /// Numbers a request and finds its first goal. The caller has validated the request, and checked any formation in
    /// it.
    pub fn new_move(&mut self, index: usize, request: Move) -> Result<ActiveMove, Error> {
        let agent = self.agents.id(index);
        let goal = match &request.target {
            Target::Point(goal) => *goal,
            Target::Patrol(patrol) => patrol.waypoints[0].0,
            Target::Nearest(goals) => self.first_goal(index, goals, request.projection),
            Target::Slot(_) => self.agents.bodies[index].destination(),
            Target::Flee(flee) => {
                check_flee(self.agents, index, flee).map(|()| self.agents.bodies[index].destination())?
            }
            Target::Agent(target) if *target == agent => {
                return Err(Error::value("target", "is the agent itself"));
            }
            Target::Agent(target) => self.agents.bodies[self.agents.index(*target)?].destination(),
        };
        let number = self.moves.next_request;
        self.moves.next_request += 1;
        Ok(ActiveMove::new(RequestId { number, agent }, request, goal, self.log.time, self.settings.seed))
    }

    /// The goal to make for until a flow field says which is cheapest: the nearest in a straight line that is on the
    /// mesh, and on the agent's island if any is.
    fn first_goal(&mut self, index: usize, goals: &[Vec3], projection: Projection) -> Vec3 {
        let body = self.agents.bodies[index];
        let rank = |&goal: &Vec3| {
            let (place, space) = (self.project(index, goal, projection), self.agents.space(index));
            let is_joined =
                body.has_place() && place.is_ok_and(|place| space.island(place) == space.island(body.place));
            (!is_joined, place == Err(AgentState::OffMesh), goal.distance(body.position).to_bits())
        };
        goals.iter().copied().min_by_key(rank).unwrap_or(body.position)
    }

    /// Why a move is invalid, if it is.
    fn why_invalid(&mut self, index: usize, active: &ActiveMove) -> Option<Cause> {
        match self.agents.bodies[index].state {
            AgentState::Disabled => return Some(Cause::AgentDisabled),
            AgentState::OffMesh => return Some(agent_off_mesh(self.agents, index)),
            _ => {}
        }
        let mut check = |goal| self.goal_off_mesh(index, goal, (&active.request).into());
        match &active.request.target {
            _ if active.request.keep_following => None,
            Target::Patrol(patrol) if patrol.waypoints[1..].iter().any(|&(point, _)| check(point).is_none()) => None,
            _ => check(active.goal),
        }
    }

    fn goal_off_mesh(&mut self, index: usize, goal: Vec3, how: GoalProjection) -> Option<Cause> {
        let is_off = self.project_goal(index, goal, how) == Err(AgentState::OffMesh);
        is_off.then(|| Cause::GoalOffMesh { distance: self.agents.space(index).gap(goal) })
    }

    /// Sends an agent to its move's goal. The agent walks its old route until the new one is found.
    pub fn start_walking(&mut self, index: usize) {
        self.update_target_point(index);
        let Some(active) = &mut self.agents.move_states[index].active else { return };
        self.agents.bodies[index].avoidance.stall = 0.0;
        active.awaited.set(None);
        self.agents.bodies[index].pace.set(None);
        active.watch = ProgressWatch { origin: self.agents.bodies[index].position, ..ProgressWatch::default() };
        (active.was_reachable, active.is_displaced, active.reaim_within) = (false, false, 0.0);
        active.wait.set(None);
        active.detours = 0;
        self.searches.replan(self.agents, index);
        self.sync_body(index);
    }

    /// Projects the move's goal, so that the review knows when the agent is there.
    pub fn update_target_point(&mut self, index: usize) {
        self.follow_target(index);
        let Some(active) = &self.agents.move_states[index].active else { return };
        let projected = self.project_goal(index, active.goal, (&active.request).into());
        let Some(active) = &mut self.agents.move_states[index].active else { return };
        if !matches!(active.request.target, Target::Agent(_)) {
            active.target_point = projected.map_or(active.goal, |place| place.position);
        }
        active.was_on_mesh |= projected.is_ok();
    }

    /// Aborts an agent's move and the one that it has set aside, and stops steering it.
    pub fn abort_all(&mut self, index: usize, cause: Cause) {
        self.abort_set_aside(index, cause);
        self.finish(index, MoveResult::Aborted, cause);
        let body = &mut self.agents.bodies[index];
        body.steering.set(body.steering.get().map(|_| Vec3::ZERO));
    }

    /// Ends an agent's move, if it has one, and resumes the move that it has set aside. With none set aside the agent
    /// brakes, or first finishes crossing its link.
    pub fn finish(&mut self, index: usize, result: MoveResult, cause: Cause) {
        let blocker = self.blame_context().blocker(index, cause);
        self.leave_doors(index);
        let (move_state, body) = (&mut self.agents.move_states[index], &mut self.agents.bodies[index]);
        let Some(active) = move_state.active.take() else { return };
        self.searches.cancel(index, move_state);
        self.agents.routes[index].clear();
        move_state.ticket.keep_if(move_state.crossing.get().is_some());
        (body.is_resting, body.is_at_frontier, body.look_target) = (false, false, LookTarget::Fixed);
        body.link_wait.set(None);
        body.pace.set(None);
        let has_arrived = matches!(result, MoveResult::Success | MoveResult::Partial);
        let was_retreating = body.avoidance.is_retreating;
        body.avoidance = AvoidanceState {
            goal_key: if has_arrived { body.avoidance.goal_key } else { 0 },
            elapsed: f32::INFINITY,
            ..AvoidanceState::default()
        };
        (body.bottleneck, body.claims, body.right_of_way.rank) = Default::default();
        body.halt();
        if !was_retreating {
            let braking_offset = body.braking_offset(&self.agents.params[index]);
            body.home = if active.is_idle_move() && result == MoveResult::Success {
                active.target_point
            } else {
                body.destination() + braking_offset
            };
        }
        if active.is_idle_move() {
            return;
        }
        // Only a damaged snapshot can have a count that is too low, and that must not cause a panic.
        self.moves.admission.running = self.moves.admission.running.saturating_sub(active.is_admitted.into());
        self.report(&active, (result, cause), blocker);
        self.resume_set_aside(index);
    }

    pub(super) fn report(&mut self, active: &ActiveMove, (result, cause): MoveOutcome, blocker: Option<Blocker>) {
        let ActiveMove { id: request, started, search_wait, .. } = *active;
        self.log.emit(
            self.agents,
            request.agent.index(),
            EventKind::MoveFinished { request, result, cause, started, search_wait, blocker },
        );
    }

    /// Aborts a move that is active or set aside.
    pub fn abort(&mut self, request: RequestId, cause: Cause) -> Result<(), Error> {
        self.agents.any_move_mut(request)?;
        match self.agents.active_move_mut(request) {
            Ok(_) => self.finish(request.agent.index(), MoveResult::Aborted, cause),
            Err(_) => self.abort_set_aside(request.agent.index(), cause),
        }
        Ok(())
    }

    /// Carries out [`Crowd::move_goal`](crate::Crowd::move_goal).
    pub fn move_goal(&mut self, request: RequestId, goal: Vec3) -> Result<(), Error> {
        let active = self.agents.any_move_mut(request)?;
        if !matches!(active.request.target, Target::Point(_)) {
            return Err(Error::value("request", "is not to a single place, so it has no goal to move"));
        }
        // An agent that is turning at the old goal has not arrived after all.
        active.wait.set(active.wait.get().filter(|_| active.request.keep_following || goal == active.goal));
        active.shift_goal(goal);
        self.update_target_point(request.agent.index());
        self.sync_body(request.agent.index());
        Ok(())
    }

    /// Pauses a move, or lets it go on.
    pub fn set_paused(&mut self, request: RequestId, is_paused: bool) -> Result<(), Error> {
        self.agents.any_move_mut(request)?.is_paused = is_paused;
        self.sync_body(request.agent.index());
        Ok(())
    }
}

pub fn agent_off_mesh(agents: &Agents, index: usize) -> Cause {
    Cause::AgentOffMesh { distance: agents.space(index).gap(agents.bodies[index].position) }
}
