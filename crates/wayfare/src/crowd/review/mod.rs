//! Looks at each move after the agents have moved: has it ended, and does it need a new path?

mod air_blockers;
mod arrival;
mod blockers;
mod brief;
mod doors;
mod edits;
mod errands;
mod eviction;
mod following;
mod halts;
mod stuck;

use glam::Vec3;

pub use blockers::BlockerScratch;
use errands::wants_home;
pub use halts::Outcome;

use crate::crowd::api::{AgentState, Cause, Facing, MoveResult, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::routing::{RECHECK, lead};
use crate::crowd::state::{Body, Cast, Detail, Ending, Mind, Need, slack};
use crate::crowd::traffic::is_locked;
use crate::math::geometry::{greater, lesser, plan};

/// Beyond the first level of detail, the limits for renewing a path are this many times wider.
const LAZINESS: f32 = 4.0;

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
        && !(body.is_held()
            || body.is_lost
            || body.jostle.touches_group
            || body.jostle.is_plugged
            || is_pending
            || mind.ticket.get().is_some())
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
        && !request.keep_following
        && body.position.distance(order.centre()) > greater(order.reach, order.reaim_within)
        && body.remaining > greater(walk.short + agent.radius + 0.1, order.door_look)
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
            if let Some((result, cause)) = self.review_move(index) {
                self.finish(index, result, cause);
            }
            self.brief(index);
        } else if wants_home(&self.agents.specs[index], &self.agents.bodies[index]) {
            self.go_home(index);
        }
    }

    /// Sees to a move's walk or its wait. Returns its result if something cuts it short.
    fn review_move(&mut self, index: usize) -> Option<Outcome> {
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
        if order.watch.adrift >= order.request.stuck.seconds {
            return Some((MoveResult::OffPath, self.agent_off_mesh(index)));
        }
        let (id, wait, is_walking) = (order.id, order.wait, state == AgentState::OnMesh && order.is_admitted);
        self.watch_range(index);
        if let Some(wait) = wait {
            self.review_halt(index, wait - dt);
        } else if let Some(outcome) = is_walking.then(|| self.review_walk(index)).flatten() {
            self.end_walk(index, outcome);
        }
        let goes_on = self.agents.minds[index].order.as_ref().is_some_and(|order| order.id == id);
        (is_late && goes_on).then_some((MoveResult::TimedOut, Cause::TimeLimit))
    }

    /// How an agent's walk has ended, if it has.
    fn review_walk(&mut self, index: usize) -> Option<Outcome> {
        if let Some(outcome) = self.review_arrival(index).or_else(|| self.watch_doors(index)) {
            return Some(outcome);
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
        let is_near = order.reaim_within > 0.0
            && (body.position.distance(order.goal) < order.reaim_within || self.is_at_end(index));
        let need = if has_strayed || is_near || is_old || body.is_lost || walk.ending == Ending::Outdated {
            Need::Route
        } else if !walk.outline.is_empty() && body.remaining - walk.beyond < lead(agent, self.agents.mesh(index)) {
            Need::Stage
        } else {
            return;
        };
        self.searches.ask(index, &mut self.agents.minds[index], need);
    }
}
