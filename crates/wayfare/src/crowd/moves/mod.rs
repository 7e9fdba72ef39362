//! Starting, changing and ending moves.

mod interrupts;
mod steering;

use glam::Vec3;

use super::api::{
    AbortReason, AgentId, AgentState, Blocker, Cause, Driver, EventKind, Move, MoveResult, Projection, RequestId,
    Target, check_point,
};
use super::handle::Crowd;
use super::review::Outcome;
use super::routing::GoalManner;
use super::state::{Ending, Gaze, Jostle, Member, Need, Order, Watch};
use crate::error::Error;

impl Crowd {
    /// Asks an agent to move, in place of the move that it has. The request ends in exactly one
    /// [`MoveFinished`](EventKind::MoveFinished), also if it is hopeless or outranked.
    ///
    /// The only errors are a stale id, a value out of range, and an agent that is a player.
    pub fn start_move(&mut self, agent: AgentId, request: Move) -> Result<RequestId, Error> {
        let (index, order) = self.new_order(agent, request)?;
        Ok(self.begin_move(index, order, false))
    }

    /// Gives an agent an order. One that `interrupts` sets the old one aside.
    pub(super) fn begin_move(&mut self, index: usize, mut order: Order, interrupts: bool) -> RequestId {
        let (id, replaced) = (order.id, (MoveResult::Aborted, Cause::Replaced(order.id)));
        if self.agents.minds[index].request().is_none() {
            self.finish(index, replaced.0, replaced.1);
        }
        if let Some(old) = &self.agents.minds[index].order
            && old.request.priority < order.request.priority
        {
            self.report(&order, (MoveResult::Aborted, Cause::Outranked(old.id)), None);
            return id;
        }
        let objection = self.objection(index, &order);
        order.is_admitted =
            self.agents.minds[index].order.as_ref().is_some_and(|old| old.is_admitted) || self.admit(id);
        if let Target::Slot(formation) = order.request.target {
            self.squad_mut(formation)
                .into_iter()
                .for_each(|squad| squad.members.push(Member { request: id, slot: None }));
        }
        let old = self.agents.minds[index].order.replace(order);
        if let Some(old) = old.and_then(|old| if interrupts { self.set_aside(index, old) } else { Some(old) }) {
            self.report(&old, replaced, None);
        }
        if !interrupts {
            self.abort_set_aside(index, replaced.1);
        }
        self.agents.bodies[index].steering = None;
        match objection {
            Some(cause) => self.finish(index, MoveResult::Invalid, cause),
            None => self.set_off(index),
        }
        id
    }

    /// Whether the cap on moves has room for one more. If not, it waits its turn.
    fn admit(&mut self, request: RequestId) -> bool {
        let has_room = self.society.hopefuls.is_empty() && self.has_room_for_move();
        if has_room {
            self.society.active += 1;
        } else {
            self.society.hopefuls.push_back(request);
        }
        has_room
    }

    fn has_room_for_move(&self) -> bool {
        self.settings.max_active_moves.is_none_or(|most| self.society.active < most)
    }

    /// Lets the moves that have waited longest take the places that are free.
    pub(super) fn admit_moves(&mut self) {
        while self.has_room_for_move()
            && let Some(request) = self.society.hopefuls.pop_front()
        {
            if let Some(order) = self.order_mut(request).ok().filter(|order| !order.is_admitted) {
                order.is_admitted = true;
                self.society.active += 1;
                self.set_off(request.agent.index());
            }
        }
        if self.society.hopefuls.len() > 2 * self.agents.len() {
            let order = |request: &RequestId| self.agents.minds[request.agent.index()].order.as_ref();
            self.society.hopefuls.retain(|request| order(request).is_some_and(|order| order.id == *request));
        }
    }

    /// Returns the agent's index too.
    pub(super) fn new_order(&mut self, agent: AgentId, request: Move) -> Result<(usize, Order), Error> {
        let index = request.validate().and(self.find(agent))?;
        if self.agents.specs[index].driver == Driver::Player {
            return Err(Error::value("agent", "is a player, and takes no moves"));
        }
        let goal = match &request.target {
            Target::Point(goal) => *goal,
            Target::Patrol(patrol) => patrol.waypoints[0].0,
            Target::Nearest(goals) => self.first_choice(index, goals, request.projection),
            &Target::Slot(formation) if self.squad_mut(formation)?.leader == Some(agent) => {
                return Err(Error::value("agent", "leads the formation"));
            }
            &Target::Slot(formation) if self.squad_mut(formation)?.leader.is_none() => {
                return Err(Error::value("formation", "is that of a group order, which has no leader to follow"));
            }
            Target::Slot(_) => self.agents.bodies[index].destination(),
            Target::Agent(target) if *target == agent => {
                return Err(Error::value("target", "is the agent itself"));
            }
            Target::Agent(target) => self.agents.bodies[self.agents.index(*target)?].destination(),
        };
        let number = self.counters.requests;
        self.counters.requests += 1;
        Ok((index, Order::new(RequestId { number, agent }, request, goal, self.log.time, self.settings.seed)))
    }

    /// The goal to make for until a flow field says which is cheapest: the nearest in a straight line that is on the
    /// mesh, and on the agent's island if any is.
    fn first_choice(&mut self, index: usize, goals: &[Vec3], projection: Projection) -> Vec3 {
        let body = self.agents.bodies[index];
        let rank = |&goal: &Vec3| {
            let (place, space) = (self.project(index, goal, projection), self.agents.space(index));
            let is_joined =
                body.has_place() && place.is_ok_and(|place| space.island(place) == space.island(body.place));
            (!is_joined, place == Err(AgentState::OffMesh), goal.distance(body.position).to_bits())
        };
        goals.iter().copied().min_by_key(rank).unwrap_or(body.position)
    }

    /// Why an order is invalid, if it is.
    fn objection(&mut self, index: usize, order: &Order) -> Option<Cause> {
        match self.agents.bodies[index].state {
            AgentState::Disabled => return Some(Cause::AgentDisabled),
            AgentState::OffMesh => return Some(self.agent_off_mesh(index)),
            _ => {}
        }
        let mut check = |goal| self.goal_off_mesh(index, goal, (&order.request).into());
        match &order.request.target {
            _ if order.request.keep_following => None,
            Target::Patrol(patrol) if patrol.waypoints[1..].iter().any(|&(point, _)| check(point).is_none()) => None,
            _ => check(order.goal),
        }
    }

    pub(super) fn agent_off_mesh(&self, index: usize) -> Cause {
        Cause::AgentOffMesh { distance: self.agents.space(index).gap(self.agents.bodies[index].position) }
    }

    fn goal_off_mesh(&mut self, index: usize, goal: Vec3, manner: GoalManner) -> Option<Cause> {
        let is_off = self.project_goal(index, goal, manner) == Err(AgentState::OffMesh);
        is_off.then(|| Cause::GoalOffMesh { distance: self.agents.space(index).gap(goal) })
    }

    /// Sends an agent to its order's goal. It walks its old path until the new one is found.
    pub(super) fn set_off(&mut self, index: usize) {
        self.aim(index);
        let Some(order) = &mut self.agents.minds[index].order else { return };
        (order.awaited, self.agents.bodies[index].jostle.stall, self.agents.bodies[index].pace) = (None, 0.0, None);
        order.watch = Watch { origin: self.agents.bodies[index].position, ..Watch::default() };
        (order.was_reachable, order.is_displaced, order.wait, order.reaim_within) = (false, false, None, 0.0);
        self.replan(index);
        self.brief(index);
    }

    /// Projects the order's goal, to know when the agent is there.
    pub(super) fn aim(&mut self, index: usize) {
        self.follow_target(index);
        let Some(order) = &self.agents.minds[index].order else { return };
        let projected = self.project_goal(index, order.goal, (&order.request).into());
        let Some(order) = &mut self.agents.minds[index].order else { return };
        if !matches!(order.request.target, Target::Agent(_)) {
            order.spot = projected.map_or(order.goal, |place| place.position);
        }
        order.was_on_mesh |= projected.is_ok();
    }

    /// Declares an agent's route outdated, and queues a search if it is going somewhere.
    pub(super) fn replan(&mut self, index: usize) {
        (self.agents.walks[index].ending, self.agents.bodies[index].is_parked) = (Ending::Outdated, false);
        let mind = &mut self.agents.minds[index];
        if self.agents.bodies[index].has_place()
            && mind.order.as_ref().is_some_and(|order| order.wait.is_none() && order.is_admitted)
        {
            self.searches.ask(index, mind, Need::Route);
        } else {
            self.searches.cancel(index, mind);
        }
    }

    /// Aborts an agent's move and the one that it has set aside, and stops steering it.
    pub(super) fn abort_all(&mut self, index: usize, cause: Cause) {
        self.abort_set_aside(index, cause);
        self.finish(index, MoveResult::Aborted, cause);
        let body = &mut self.agents.bodies[index];
        body.steering = body.steering.map(|_| Vec3::ZERO);
    }

    /// Ends an agent's move, if it has one. The agent takes up the move that it has set aside. With none it brakes, or
    /// first finishes crossing its link.
    pub(super) fn finish(&mut self, index: usize, result: MoveResult, cause: Cause) {
        let blocker = self.blocker(index, (result, cause));
        self.leave_doors(index);
        let (mind, body) = (&mut self.agents.minds[index], &mut self.agents.bodies[index]);
        let Some(order) = mind.order.take() else { return };
        self.searches.cancel(index, mind);
        self.agents.walks[index].clear();
        mind.ticket.keep_if(mind.crossing.get().is_some());
        (body.hold, body.pace, body.is_resting, body.is_parked, body.gaze) = (None, None, false, false, Gaze::Fixed);
        let has_arrived = matches!(result, MoveResult::Success | MoveResult::Partial);
        let was_retreating = body.jostle.is_retreating;
        body.jostle = Jostle {
            goal: if has_arrived { body.jostle.goal } else { 0 },
            elapsed: f32::INFINITY,
            ..Jostle::default()
        };
        (body.bottleneck, body.claims, body.precedence.rank) = Default::default();
        body.halt();
        if !was_retreating {
            let skid = body.skid(&self.agents.specs[index]);
            body.home =
                if order.is_errand() && result == MoveResult::Success { order.spot } else { body.destination() + skid };
        }
        if order.is_errand() {
            return;
        }
        self.society.active = self.society.active.saturating_sub(order.is_admitted.into());
        self.report(&order, (result, cause), blocker);
        self.take_up(index);
    }

    fn report(&mut self, order: &Order, (result, cause): Outcome, blocker: Option<Blocker>) {
        let Order { id: request, started, search_wait, .. } = *order;
        self.emit(
            request.agent.index(),
            EventKind::MoveFinished { request, result, cause, started, search_wait, blocker },
        );
    }

    /// A move that is under way.
    pub(super) fn order_mut(&mut self, request: RequestId) -> Result<&mut Order, Error> {
        let index = self.find(request.agent)?;
        self.agents.minds[index].order.as_mut().filter(|order| order.id == request).ok_or(Error::StaleId)
    }

    /// A move that is under way or is set aside.
    pub(super) fn any_order_mut(&mut self, request: RequestId) -> Result<&mut Order, Error> {
        let index = self.find(request.agent)?;
        let mind = &mut self.agents.minds[index];
        mind.order
            .iter_mut()
            .chain(mind.set_aside.as_deref_mut())
            .find(|order| order.id == request)
            .ok_or(Error::StaleId)
    }

    /// Aborts such a move.
    pub(super) fn abort(&mut self, request: RequestId, cause: Cause) -> Result<(), Error> {
        self.any_order_mut(request)?;
        match self.order_mut(request) {
            Ok(_) => self.finish(request.agent.index(), MoveResult::Aborted, cause),
            Err(_) => self.abort_set_aside(request.agent.index(), cause),
        }
        Ok(())
    }

    /// Ends a move as aborted. One that has already ended is [`Error::StaleId`].
    pub fn abort_move(&mut self, request: RequestId, reason: AbortReason) -> Result<(), Error> {
        self.abort(request, Cause::Abort(reason))
    }

    /// Drops an agent's path, aborts its moves whatever their priority, and stops [steering](Self::steer) it.
    pub fn reset_path(&mut self, agent: AgentId) -> Result<(), Error> {
        self.find(agent).map(|index| self.abort_all(index, Cause::PathReset))
    }

    /// Makes the agent brake and stand, and halts the move's clocks. An agent on a link first finishes crossing.
    pub fn pause_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.any_order_mut(request)?.is_paused = true;
        self.brief(request.agent.index());
        Ok(())
    }

    /// Lets a paused move go on.
    pub fn resume_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.any_order_mut(request)?.is_paused = false;
        self.brief(request.agent.index());
        Ok(())
    }

    /// Moves the goal of a [`Move::to`], for chasing what is not an agent. Call it as often as that moves: the path is
    /// renewed by the move's interval and distance. While the goal is off the mesh, it counts as unreachable.
    pub fn move_goal(&mut self, request: RequestId, goal: impl Into<Vec3>) -> Result<(), Error> {
        let (goal, order) = (check_point("goal", goal.into())?, self.any_order_mut(request)?);
        if !matches!(order.request.target, Target::Point(_)) {
            return Err(Error::value("request", "is not to a single place, so it has no goal to move"));
        }
        // One that is turning at the old goal has not arrived after all.
        order.wait = order.wait.filter(|_| order.request.keep_following || goal == order.goal);
        order.shift_goal(goal);
        self.aim(request.agent.index());
        self.brief(request.agent.index());
        Ok(())
    }
}
