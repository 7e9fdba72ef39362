//! Looks at each move after the agents have moved: has it ended, and does it need a new path?

mod arrival;
mod edits;
mod errands;
mod eviction;
mod stuck;

use glam::Vec3;

use errands::wants_home;

use crate::crowd::handle::Crowd;
use crate::crowd::routing::{RECHECK, lead};
use crate::crowd::state::{Body, Cast, Detail, Ending, Gaze, Mind, Need, slack};
use crate::crowd::terms::{Agent, AgentId, AgentState, Avoidance, Cause, Driver, Facing, MoveResult, Target};
use crate::crowd::traffic::is_locked;
use crate::geometry::{greater, lesser, plan};

/// Beyond the first level of detail, the limits for renewing a path are this many times wider.
const LAZINESS: f32 = 4.0;

/// Those who have gathered round an agent are its group until it has moved this many of its radii.
const ANCHOR_RADII: f32 = 6.0;

/// A way that may be shorter is searched for at most once in this many seconds.
const DOUBT_SECONDS: f64 = 1.0;

/// Does all that a review would, for an agent that is idle or simply on its way. Says whether it is such a one.
#[inline]
pub fn review_routinely(cast: Cast, index: usize, body: &mut Body, mind: &mut Mind) -> bool {
    let (agent, walk, is_pending) = (&cast.specs[index], &cast.walks[index], mind.is_pending());
    let Some(order) = &mut mind.order else {
        return !matches!(body.state, AgentState::OnLink | AgentState::SteppingOut) && !wants_home(agent, body);
    };
    let (request, elapsed) = (&order.request, order.elapsed + f64::from(cast.dt));
    let is_on_its_way = body.state == AgentState::OnMesh
        && !(body.is_held() || body.is_lost || body.jostle.touches_group || is_pending || mind.ticket.get().is_some())
        && walk.ending != Ending::Outdated
        && order.goal == walk.asked
        && !(order.is_bypassing
            || order.is_in_doubt
            || order.is_errand()
            || is_locked(body)
            || order.watch.wants_look(body))
        && walk.corners.get(body.cursor).is_some_and(|corner| corner.gate.is_none() && body.hold.is_none());
    let is_routine = is_on_its_way
        && !matches!(request.target, Target::Agent(_))
        && !matches!(request.facing, Facing::Agent(_))
        && request.timeout.is_none_or(|limit| elapsed + 1e-5 < f64::from(limit))
        && order.watch.seconds + cast.dt + 1e-5 < request.stuck.seconds
        && body.position.distance_squared(order.spot) > order.reach * order.reach
        && body.remaining > agent.stopping_distance + agent.radius + 0.1
        && (walk.outline.is_empty() || body.remaining - walk.beyond >= lead(agent, &cast.meshes[body.kind.index()]));
    if is_routine {
        (order.elapsed, order.watch.adrift) = (elapsed, 0.0);
        order.watch.gain(body.remaining);
        order.watch.observe(&order.request.stuck, agent, body, false, order.is_plugged, cast.dt);
    }
    is_routine
}

impl Crowd {
    pub(in crate::crowd) fn review_agents(&mut self) {
        self.scratch.groups.clear();
        for index in 0..self.agents.len() {
            if self.motion.notes[index].is_due {
                self.review(index);
            }
        }
    }

    fn review(&mut self, index: usize) {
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
        } else if wants_home(&self.agents.specs[index], &self.agents.bodies[index]) {
            self.go_home(index);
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
            mind.ticket.keep_if(mind.crossing.get().is_some());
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
            (None, AgentState::OnMesh) if order.is_admitted => {
                self.review_walk(index).and_then(|end| self.keep_slot(index, end))
            }
            (None, _) => None,
        };
        outcome.or(is_late.then_some((MoveResult::TimedOut, Cause::TimeLimit)))
    }

    fn review_walk(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        if let Some(outcome) = self.review_arrival(index) {
            return outcome;
        }
        let body = &self.agents.bodies[index];
        if body.jostle.is_retreating
            && body.precedence.rank.is_none()
            && !body.claims.is_denied
            && body.claims.current.is_none_or(|claim| body.remaining > claim.stop)
        {
            return Some((MoveResult::Success, Cause::Arrived));
        }
        if is_locked(body) {
            self.back_down(index);
        }
        self.approach_link(index);
        let outcome = self.watch_progress(index);
        self.renew_path(index);
        outcome
    }

    /// A member of a formation that gets no further waits until its slot moves. Any other move ends.
    fn keep_slot(&mut self, index: usize, outcome: (MoveResult, Cause)) -> Option<(MoveResult, Cause)> {
        let mind = &mut self.agents.minds[index];
        let Some(order) = mind.order.as_mut().filter(|order| matches!(order.request.target, Target::Slot(_))) else {
            return Some(outcome);
        };
        (order.wait, order.watch.backoff) = (Some(f32::INFINITY), 0.0);
        mind.ticket.take();
        self.searches.cancel(index, mind);
        self.agents.walks[index].clear();
        self.agents.bodies[index].hold = None;
        None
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
        let anchor = &mut self.agents.minds[id.index()].anchor;
        if anchor.distance(spot) > ANCHOR_RADII * self.agents.specs[id.index()].radius {
            *anchor = spot;
        }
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
            Target::Point(_) | Target::Nearest(_) | Target::Slot(_) => (true, 0.0),
            Target::Patrol(patrol) => (patrol.waypoints[patrol.waypoint(order.leg)].1 > 0.0, 0.0),
            Target::Agent(id) => {
                let is_still = self.agents.bodies[id.index()].velocity == Vec3::ZERO;
                (is_still, if request.add_target_radius { self.agents.specs[id.index()].radius } else { 0.0 })
            }
        };
        let gaze = match request.facing {
            Facing::Ahead => Gaze::Ahead,
            Facing::Point(focus) => Gaze::At(focus),
            Facing::Agent(id) => self.active_body(id).map_or(Gaze::Ahead, |body| Gaze::At(body.position)),
            Facing::Game => Gaze::Fixed,
        };
        let reach = request.accept + target_radius + if request.add_agent_radius { agent.radius } else { 0.0 };
        let quarry = if let Target::Agent(id) = request.target { Some(id.index) } else { None };
        let collides = |other: &&Agent| {
            let avoids = |a: &Agent, b: &Agent| {
                a.avoidance != Avoidance::Off && a.driver != Driver::Player && a.avoids & b.layers != 0
            };
            agent.fly == other.fly && (avoids(agent, other) || avoids(other, agent))
        };
        let touch = quarry
            .map(|other| &self.agents.specs[other as usize])
            .filter(collides)
            .map(|other| 1.1 * (agent.radius + other.radius));
        let (reach, body) = (greater(reach, touch.unwrap_or(0.0)), &mut self.agents.bodies[index]);
        body.jostle.is_member = matches!(request.target, Target::Slot(_));
        let is_alone = body.jostle.is_member || order.is_errand();
        (body.jostle.goal, body.jostle.quarry) =
            (if is_alone { 0 } else { order.goal_name(&self.agents.minds) }, quarry);
        (body.gaze, body.brakes) = (gaze, agent.auto_brake && stops_there);
        body.is_resting = order.is_paused || !order.is_admitted || order.wait.is_some() || order.watch.backoff > 0.0;
        self.agents.minds[index].order.iter_mut().for_each(|order| order.reach = reach);
    }

    /// Asks for a search if the goal has moved, the way is lost, or the stage is running out.
    fn renew_path(&mut self, index: usize) {
        let (body, walk, mind) = (&self.agents.bodies[index], &self.agents.walks[index], &self.agents.minds[index]);
        let Some(order) = mind.order.as_ref().filter(|_| !mind.is_pending()) else { return };
        let (agent, moved) = (&self.agents.specs[index], order.goal.distance(walk.asked));
        let has_strayed = moved > slack(plan(order.goal)) && {
            // Near the goal, a smaller error already leads the wrong way.
            let left = greater(body.position.distance(order.spot) - agent.stopping_distance, 0.0);
            let scale = order.jitter * if body.detail >= Detail::FewerRepaths { LAZINESS } else { 1.0 };
            moved >= lesser(order.request.repath_distance * scale, left / 2.0)
                || order.elapsed - order.planned >= f64::from(order.request.repath_interval * scale)
                || self.is_at_end(index)
        };
        let age = order.elapsed - order.planned;
        let is_old = (order.is_bypassing && age >= RECHECK) || (order.is_in_doubt && age >= DOUBT_SECONDS);
        let need = if has_strayed || is_old || body.is_lost || walk.ending == Ending::Outdated {
            Need::Route
        } else if !walk.outline.is_empty() && body.remaining - walk.beyond < lead(agent, self.agents.mesh(index)) {
            Need::Stage
        } else {
            return;
        };
        self.searches.ask(index, &mut self.agents.minds[index], need);
    }
}
