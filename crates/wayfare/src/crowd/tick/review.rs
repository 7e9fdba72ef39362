//! Looks at each move after the agents have moved: has it ended, and does it need a new path?

use glam::Vec3;

use super::search::lead;
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Ending, Gaze, Need, Order, slack};
use crate::crowd::terms::{AgentId, AgentState, Cause, Driver, EventKind, Facing, MoveResult, Target};
use crate::geometry::{greater, lesser, plan};

impl Crowd {
    #[inline]
    pub(in crate::crowd) fn review(&mut self, index: usize) {
        let body = &mut self.agents.bodies[index];
        match body.state {
            AgentState::OnLink => self.review_crossing(index),
            AgentState::SteppingOut if body.transit == 0.0 => {
                body.velocity = Vec3::ZERO;
                self.set_state(index, AgentState::OnMesh);
            }
            _ => {}
        }
        if self.agents.minds[index].order.is_some() {
            match self.review_move(index) {
                Some((result, cause)) => self.finish(index, result, cause),
                None => self.brief(index),
            }
        }
    }

    /// The move's result, if it has come to one.
    fn review_move(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        if !self.follow_target(index) {
            return Some((MoveResult::Aborted, Cause::TargetGone));
        }
        let (mind, dt) = (&mut self.agents.minds[index], self.agents.dt);
        let is_pending = mind.is_pending();
        let order = mind.order.as_mut()?;
        if order.is_paused {
            mind.ticket = mind.ticket.filter(|_| mind.crossing.is_some());
            return None;
        }
        order.elapsed += f64::from(dt);
        order.search_wait += if is_pending { dt } else { 0.0 };
        let state = self.agents.bodies[index].state;
        order.watch.adrift = if state == AgentState::OffMesh { order.watch.adrift + dt } else { 0.0 };
        let is_late = order.request.timeout.is_some_and(|limit| order.elapsed + 1e-5 >= f64::from(limit));
        let outcome = match (order.wait, state) {
            _ if order.watch.adrift >= order.request.stuck.seconds => {
                Some((MoveResult::OffPath, self.agent_off_mesh(index)))
            }
            (Some(wait), _) => self.linger(index, wait - dt),
            (None, AgentState::OnMesh) => self.review_walk(index),
            (None, _) => None,
        };
        outcome.or(is_late.then_some((MoveResult::TimedOut, Cause::TimeLimit)))
    }

    fn review_walk(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        if let Some(reached) = self.arrival(index) {
            return self.arrive(index, reached);
        }
        self.approach_link(index);
        let outcome = self.watch_progress(index);
        self.renew_path(index);
        outcome
    }

    fn active_body(&self, id: AgentId) -> Option<&Body> {
        let body = self.agents.index(id).ok().map(|index| &self.agents.bodies[index]);
        body.filter(|body| body.state != AgentState::Disabled)
    }

    /// Notes where a followed agent is. Says false if it is gone.
    fn follow_target(&mut self, index: usize) -> bool {
        let Some(&Target::Agent(id)) = self.agents.minds[index].order.as_ref().map(|order| &order.request.target)
        else {
            return true;
        };
        let Some((goal, spot)) = self.active_body(id).map(|body| (body.destination(), body.position)) else {
            return false;
        };
        if let Some(order) = &mut self.agents.minds[index].order {
            order.shift_goal(goal);
            order.spot = spot;
        }
        true
    }

    /// Tells the parallel phases what the order asks of the agent just now.
    pub(in crate::crowd) fn brief(&mut self, index: usize) {
        let (agent, Some(order)) = (&self.agents.specs[index], &self.agents.minds[index].order) else { return };
        let request = &order.request;
        let (stops_there, target_radius) = match &request.target {
            Target::Point(_) => (true, 0.0),
            Target::Patrol(patrol) => (patrol.waypoints[patrol.waypoint(order.leg)].1 > 0.0, 0.0),
            Target::Agent(id) => {
                let is_still = self.agents.bodies[id.index()].velocity == Vec3::ZERO;
                (is_still, if request.add_target_radius { self.agents.specs[id.index()].radius } else { 0.0 })
            }
        };
        let gaze = match request.facing {
            Facing::Ahead => Gaze::Ahead,
            Facing::Point(focus) => Gaze::At(plan(focus)),
            Facing::Agent(id) => self.active_body(id).map_or(Gaze::Ahead, |body| Gaze::At(plan(body.position))),
            Facing::Game => Gaze::Fixed,
        };
        let reach = request.accept + target_radius + if request.add_agent_radius { agent.radius } else { 0.0 };
        let body = &mut self.agents.bodies[index];
        (body.gaze, body.brakes) = (gaze, agent.auto_brake && stops_there);
        body.is_resting = order.is_paused || order.wait.is_some() || order.watch.backoff > 0.0;
        self.agents.minds[index].order.iter_mut().for_each(|order| order.reach = reach);
    }

    /// Whether an agent has nothing left to walk.
    pub(super) fn is_at_end(&self, index: usize) -> bool {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let short = match walk.ending {
            Ending::Outdated => return false,
            Ending::Goal => agent.stopping_distance,
            // A game cannot be asked to hit a point.
            _ if agent.driver == Driver::Game => greater(agent.radius / 2.0, 0.05),
            _ => 0.0,
        };
        // A teleporter's ends may be near each other, but the agent still has to take it.
        body.remaining <= short + slack(body.place.at())
            && (short > 0.0 || walk.gate(body.cursor, body.place.at()).is_none())
    }

    /// If an agent has got as far as it will: whether that is its goal.
    fn arrival(&self, index: usize) -> Option<bool> {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let (mind, is_at_end) = (&self.agents.minds[index], self.is_at_end(index));
        let order = mind.order.as_ref()?;
        let is_near = |point: Vec3| point.distance(order.spot) <= order.reach;
        if is_near(body.position) && order.was_on_mesh {
            let skid = body.velocity * (body.velocity.length() / (2.0 * agent.grip()));
            let would_stay = !body.brakes || agent.driver != Driver::Crowd || is_near(body.position + skid);
            let is_clear = || walk.ending == Ending::Nearest || self.agents.ground(index).sees(body.place, order.spot);
            if is_at_end || (would_stay && is_clear()) {
                return Some(true);
            }
        }
        match walk.ending {
            _ if !is_at_end || mind.is_pending() => None,
            Ending::Nearest => Some(false),
            Ending::Goal => self.arrival_at_end(index, order),
            Ending::Frontier | Ending::Outdated => None,
        }
    }

    /// As `arrival`, at the end of a complete path that has not brought the agent within reach.
    fn arrival_at_end(&self, index: usize, order: &Order) -> Option<bool> {
        let (walk, near) = (&self.agents.walks[index], slack(plan(order.goal)));
        let is_current = walk.asked.distance(order.goal) <= near;
        match order.request.target {
            // It may stand where this agent cannot, or be on its way there over a link.
            Target::Agent(_) if is_current && order.spot == order.goal => {
                Some(walk.projected.distance(order.spot) <= order.reach + 2.0 * near)
            }
            Target::Agent(_) => {
                let gap = self.agents.bodies[index].position.distance(order.spot);
                (gap <= self.agents.specs[index].stopping_distance + near).then_some(true)
            }
            _ => is_current.then_some(true),
        }
    }

    fn arrive(&mut self, index: usize, reached: bool) -> Option<(MoveResult, Cause)> {
        let order = self.agents.minds[index].order.as_mut()?;
        let patrol = match &order.request.target {
            _ if !reached && !order.request.allow_partial => return Some((MoveResult::Unreachable, Cause::NoWay)),
            Target::Patrol(patrol) => patrol,
            _ if reached => return Some((MoveResult::Success, Cause::Arrived)),
            _ => return Some((MoveResult::Partial, Cause::NoWay)),
        };
        let waypoint = patrol.waypoint(order.leg);
        let (request, wait) = (order.id, patrol.waypoints[waypoint].1);
        self.emit(index, EventKind::WaypointPassed { request, waypoint, reached });
        self.leave_link(index, false);
        if wait > 0.0 {
            self.searches.cancel(index, &mut self.agents.minds[index]);
            self.agents.walks[index].clear();
        }
        self.linger(index, wait)
    }

    /// Lets a patrol wait this much longer at its waypoint, or go on.
    fn linger(&mut self, index: usize, seconds: f32) -> Option<(MoveResult, Cause)> {
        let order = self.agents.minds[index].order.as_mut()?;
        order.wait = Some(seconds);
        if let Target::Patrol(patrol) = &order.request.target
            && seconds <= 1e-5
        {
            order.leg += 1;
            order.goal = patrol.waypoints[patrol.waypoint(order.leg)].0;
            self.set_off(index);
        }
        None
    }

    /// Asks for a search if the goal has moved, the way is lost, or the stage is running out.
    fn renew_path(&mut self, index: usize) {
        let (body, walk, mind) = (&self.agents.bodies[index], &self.agents.walks[index], &self.agents.minds[index]);
        let Some(order) = mind.order.as_ref().filter(|_| !mind.is_pending()) else { return };
        let (agent, moved) = (&self.agents.specs[index], order.goal.distance(walk.asked));
        let has_strayed = moved > slack(plan(order.goal)) && {
            // Near the goal, a smaller error already leads the wrong way.
            let left = greater(body.position.distance(order.spot) - agent.stopping_distance, 0.0);
            moved >= lesser(order.request.repath_distance * order.jitter, left / 2.0)
                || order.elapsed - order.planned >= f64::from(order.request.repath_interval * order.jitter)
                || self.is_at_end(index)
        };
        let need = if has_strayed || body.is_lost || walk.ending == Ending::Outdated {
            Need::Route
        } else if !walk.outline.is_empty() && body.remaining - walk.beyond < lead(agent, self.agents.mesh(index)) {
            Need::Stage
        } else {
            return;
        };
        self.searches.ask(index, &mut self.agents.minds[index], need);
    }
}
