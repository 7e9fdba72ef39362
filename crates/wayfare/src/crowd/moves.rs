//! Starting, changing and ending moves.

use glam::Vec3;

use super::handle::Crowd;
use super::state::{Ending, Gaze, Jostle, Member, Need, Order, Space, Watch};
use super::terms::{
    AbortReason, AgentId, AgentState, Cause, Driver, EventKind, Move, MoveResult, Projection, RequestId, Target,
    check_point,
};
use crate::error::Error;
use crate::mesh::Place;

impl Crowd {
    /// Asks an agent to move, in place of the move that it has. The request ends in exactly one
    /// [`MoveFinished`](EventKind::MoveFinished), also if it is hopeless or outranked.
    ///
    /// The only errors are a stale id, a value out of range, and an agent that is a player.
    pub fn start_move(&mut self, agent: AgentId, request: Move) -> Result<RequestId, Error> {
        request.validate()?;
        let index = self.find(agent)?;
        if self.agents.specs[index].driver == Driver::Player {
            return Err(Error::value("agent", "is a player, and takes no moves"));
        }
        let mut order = self.new_order(index, request)?;
        let id = order.id;
        if self.agents.minds[index].request().is_none() {
            self.finish(index, MoveResult::Aborted, Cause::Replaced(id));
        }
        if let Some(old) = &self.agents.minds[index].order
            && old.request.priority < order.request.priority
        {
            self.report(&order, MoveResult::Aborted, Cause::Outranked(old.id));
            return Ok(id);
        }
        let objection = self.objection(index, &order);
        order.is_admitted =
            self.agents.minds[index].order.as_ref().is_some_and(|old| old.is_admitted) || self.admit(id);
        if let Target::Slot(formation) = order.request.target {
            self.squad_mut(formation)?.members.push(Member { request: id, slot: None });
        }
        if let Some(old) = self.agents.minds[index].order.replace(order) {
            self.report(&old, MoveResult::Aborted, Cause::Replaced(id));
        }
        match objection {
            Some(cause) => self.finish(index, MoveResult::Invalid, cause),
            None => self.set_off(index),
        }
        Ok(id)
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
            if let Ok(order) = self.order_mut(request) {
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

    fn new_order(&mut self, index: usize, request: Move) -> Result<Order, Error> {
        let goal = match &request.target {
            Target::Point(goal) => *goal,
            Target::Patrol(patrol) => patrol.waypoints[0].0,
            Target::Nearest(goals) => self.first_choice(index, goals, request.projection),
            &Target::Slot(formation) if self.squad_mut(formation)?.leader.index() == index => {
                return Err(Error::value("agent", "leads the formation"));
            }
            Target::Slot(_) => self.agents.bodies[index].destination(),
            Target::Agent(target) if *target == self.agents.id(index) => {
                return Err(Error::value("target", "is the agent itself"));
            }
            Target::Agent(target) => self.agents.bodies[self.agents.index(*target)?].destination(),
        };
        let number = self.counters.requests;
        self.counters.requests += 1;
        let id = RequestId { number, agent: self.agents.id(index) };
        Ok(Order::new(id, request, goal, self.log.time, self.settings.seed))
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
        let mut check = |goal| self.goal_off_mesh(index, goal, order.request.projection);
        match &order.request.target {
            Target::Patrol(patrol) => patrol.waypoints.iter().find_map(|&(point, _)| check(point)),
            _ => check(order.goal),
        }
    }

    pub(super) fn agent_off_mesh(&self, index: usize) -> Cause {
        Cause::AgentOffMesh { distance: self.agents.space(index).gap(self.agents.bodies[index].position) }
    }

    fn goal_off_mesh(&mut self, index: usize, goal: Vec3, projection: Projection) -> Option<Cause> {
        let is_off = self.project(index, goal, projection) == Err(AgentState::OffMesh);
        is_off.then(|| Cause::GoalOffMesh { distance: self.agents.space(index).gap(goal) })
    }

    /// Brings a goal onto an agent's ground, or says why that cannot be done.
    pub(super) fn project(&mut self, index: usize, goal: Vec3, projection: Projection) -> Result<Place, AgentState> {
        let (space, snap) = (self.agents.space(index), self.settings.snap);
        let Space::Ground(ground) = &space else {
            return match projection {
                Projection::Nearest | Projection::Below(_) => space.footing(goal, snap),
                Projection::Within(reach) => space.footing(goal, reach),
                Projection::InBox(half_size) => {
                    let found = space.nearest(goal, half_size.length());
                    found
                        .filter(|place| (place.position - goal).abs().cmple(half_size).all())
                        .ok_or(AgentState::OffMesh)
                }
            };
        };
        let found = match projection {
            _ if ground.is_unloaded(goal) => return ground.footing(goal, snap),
            Projection::Nearest => ground.nearest(goal, snap),
            Projection::Within(reach) => ground.nearest(goal, reach),
            Projection::Below(depth) => ground.below(goal, depth, snap),
            Projection::InBox(half_size) => {
                self.scratch.query.set_mesh(self.agents.mesh(index));
                let found = self.scratch.query.snap_in_box(goal, half_size, &self.agents.specs[index].filter);
                found.map(|found| Place { key: found.polygon.key, position: found.position })
            }
        };
        found.ok_or(AgentState::OffMesh)
    }

    /// Sends an agent to its order's goal. It walks its old path until the new one is found.
    pub(super) fn set_off(&mut self, index: usize) {
        self.aim(index);
        let Some(order) = &mut self.agents.minds[index].order else { return };
        (order.awaited, self.agents.bodies[index].jostle.stall, self.agents.bodies[index].pace) = (None, 0.0, None);
        order.watch = Watch { origin: self.agents.bodies[index].position, ..Watch::default() };
        (order.was_reachable, order.is_displaced, order.wait) = (false, false, None);
        self.replan(index);
        self.brief(index);
    }

    /// Projects the order's goal, to know when the agent is there.
    pub(super) fn aim(&mut self, index: usize) {
        let Some(order) = &self.agents.minds[index].order else { return };
        let projected = self.project(index, order.goal, order.request.projection);
        let Some(order) = &mut self.agents.minds[index].order else { return };
        order.spot = projected.map_or(order.goal, |place| place.position);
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

    /// Ends an agent's move, if it has one. The agent brakes, or first finishes crossing its link.
    pub(super) fn finish(&mut self, index: usize, result: MoveResult, cause: Cause) {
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
            let skid = body.velocity * (body.velocity.length() / (2.0 * self.agents.specs[index].grip()));
            body.home =
                if order.is_errand() && result == MoveResult::Success { order.spot } else { body.destination() + skid };
        }
        if order.is_errand() {
            return;
        }
        self.society.active = self.society.active.saturating_sub(order.is_admitted.into());
        self.report(&order, result, cause);
    }

    fn report(&mut self, order: &Order, result: MoveResult, cause: Cause) {
        let Order { id: request, started, search_wait, .. } = *order;
        self.emit(request.agent.index(), EventKind::MoveFinished { request, result, cause, started, search_wait });
    }

    pub(super) fn order_mut(&mut self, request: RequestId) -> Result<&mut Order, Error> {
        let index = self.find(request.agent)?;
        self.agents.minds[index].order.as_mut().filter(|order| order.id == request).ok_or(Error::StaleId)
    }

    /// Ends a move as aborted. One that has already ended is [`Error::StaleId`].
    pub fn abort_move(&mut self, request: RequestId, reason: AbortReason) -> Result<(), Error> {
        self.order_mut(request)?;
        self.finish(request.agent.index(), MoveResult::Aborted, Cause::Abort(reason));
        Ok(())
    }

    /// Drops an agent's path, and aborts its move if it has one, whatever the priority.
    pub fn reset_path(&mut self, agent: AgentId) -> Result<(), Error> {
        self.find(agent).map(|index| self.finish(index, MoveResult::Aborted, Cause::PathReset))
    }

    /// Makes the agent brake and stand, and halts the move's clocks. An agent on a link first finishes crossing.
    pub fn pause_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.order_mut(request)?.is_paused = true;
        self.brief(request.agent.index());
        Ok(())
    }

    /// Lets a paused move go on.
    pub fn resume_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.order_mut(request)?.is_paused = false;
        self.brief(request.agent.index());
        Ok(())
    }

    /// Moves the goal of a [`Move::to`], for chasing what is not an agent. Call it as often as that moves: the path is
    /// renewed by the move's interval and distance. While the goal is off the mesh, it counts as unreachable.
    pub fn move_goal(&mut self, request: RequestId, goal: impl Into<Vec3>) -> Result<(), Error> {
        let (goal, order) = (check_point("goal", goal.into())?, self.order_mut(request)?);
        if !matches!(order.request.target, Target::Point(_)) {
            return Err(Error::value("request", "is not to a single place, so it has no goal to move"));
        }
        order.shift_goal(goal);
        self.aim(request.agent.index());
        self.brief(request.agent.index());
        Ok(())
    }
}
