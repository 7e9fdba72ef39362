//! Decides what follows when an agent's route has ended.
//!
//! Most moves end with their route, and a patrol goes on to its next waypoint. Other moves *halt*: the agent stands
//! while it turns to its facing, keeps its slot, or waits for what it follows to move.

use super::context::MoveContext;
use super::following::must_catch_up;
use crate::crowd::agents::{Agents, Halt, MoveOutcome};
use crate::crowd::api::{Cause, EventKind, Facing, MoveResult, Target};
use crate::math::geometry::greater;

/// A patrol or a follower that is cut off tries again after this many seconds, unless a way opens sooner.
const RETRY_SECONDS: f32 = 5.0;
/// An agent faces a direction if the cosine between the two is over this, which is about 1 degree.
const FACES: f32 = 0.9998;
/// An agent that turns on arrival gets this many seconds more than a whole turn takes. The limit is needed because what
/// it faces may keep moving.
const SETTLE_SECONDS: f32 = 1.0;

impl MoveContext<'_> {
    /// Raises `DoorLeft` for each door that an agent has announced, since it no longer walks there.
    pub fn leave_doors(&mut self, index: usize) {
        self.agents.bodies[index].door_stop.set(None);
        for door in
            self.agents.move_states[index].announced_doors.take().into_iter().flat_map(|known| known.doors).flatten()
        {
            self.log.emit(self.agents, index, EventKind::DoorLeft { door });
        }
    }

    /// Ends an agent's route, and its move too unless that halts or has another leg.
    pub fn end_route(&mut self, index: usize, outcome: MoveOutcome) {
        let is_fleeing =
            self.agents.move_states[index].active.as_ref().is_some_and(|it| it.request.as_flee().is_some());
        let outcome = if is_fleeing { self.end_flee_route(index, outcome) } else { Some(outcome) };
        let Some(outcome @ (result, cause)) = outcome else { return };
        let Some(active) = &self.agents.move_states[index].active else { return };
        let has_arrived = matches!(result, MoveResult::Success | MoveResult::Partial);
        match active.request.target {
            Target::Slot(_) => self.halt(index, outcome, f32::INFINITY),
            // Trying again cannot help when the game does not move its agent.
            _ if cause == Cause::NotMoved => self.finish(index, result, cause),
            Target::Patrol(_) => self.pass_waypoint(index, outcome),
            _ if active.request.keep_following => self.halt(index, outcome, RETRY_SECONDS),
            _ if has_arrived && !has_turned(self.agents, index) => {
                self.halt(index, outcome, SETTLE_SECONDS + 360.0 / self.agents.params[index].turn_rate);
            }
            _ => self.finish(index, result, cause),
        }
    }

    fn halt(&mut self, index: usize, (result, cause): MoveOutcome, seconds: f32) {
        let move_state = &mut self.agents.move_states[index];
        let Some(active) = &mut move_state.active else { return };
        active.misses = u32::from(active.request.keep_following && result != MoveResult::Success);
        move_state.halt.set(Halt { result, cause, goal: active.goal });
        self.wait_in_place(index, seconds);
        if cause == Cause::Arrived {
            self.report_range(index, true);
        }
    }

    /// Drops an agent's route, and has it wait.
    fn wait_in_place(&mut self, index: usize, seconds: f32) {
        let (move_state, body) = (&mut self.agents.move_states[index], &mut self.agents.bodies[index]);
        let Some(active) = &mut move_state.active else { return };
        active.watch.backoff = 0.0;
        active.wait.set(seconds);
        body.link_wait.set(None);
        (body.bottleneck, body.claims, body.right_of_way.rank) = Default::default();
        move_state.ticket.keep_if(move_state.crossing.get().is_some());
        self.searches.cancel(index, move_state);
        self.agents.routes[index].clear();
        self.leave_doors(index);
        self.sync_body(index);
    }

    /// Lets a tick pass for an agent that stands, with this many seconds of its wait left.
    pub fn review_halt(&mut self, index: usize, seconds: f32) {
        let move_state = &mut self.agents.move_states[index];
        let Some(active) = &mut move_state.active else { return };
        active.wait.set(greater(seconds, 0.0));
        let is_due = seconds <= 1e-5;
        match (&active.request.target, move_state.halt.get()) {
            (Target::Patrol(_), _) if is_due => self.next_leg(index),
            (Target::Patrol(_) | Target::Slot(_), _) | (_, None) => {}
            (_, Some(halt)) if active.request.keep_following => {
                if must_catch_up(self.agents, index, halt, is_due) {
                    self.start_walking(index);
                }
            }
            (_, Some(halt)) => {
                if is_due || has_turned(self.agents, index) {
                    self.finish(index, halt.result, halt.cause);
                }
            }
        }
    }

    fn pass_waypoint(&mut self, index: usize, (result, cause): MoveOutcome) {
        let Some(active) = &mut self.agents.move_states[index].active else { return };
        let Target::Patrol(patrol) = &active.request.target else { return };
        let (request, waypoint, lap) = (active.id, patrol.waypoint(active.leg), patrol.lap() as u32);
        let (reached, wait) = (result == MoveResult::Success, patrol.waypoints[waypoint].1);
        let is_miss = !reached || (wait == 0.0 && active.watch.origin.distance(active.centre()) <= active.reach);
        let is_quiet = is_miss && active.is_cut_off();
        active.misses = match active.misses + 1 {
            _ if !is_miss => 0,
            misses if misses >= 2 * lap => lap,
            misses => misses,
        };
        let wait = match result {
            _ if active.misses == lap => RETRY_SECONDS,
            MoveResult::Success | MoveResult::Partial if !is_quiet => wait,
            _ => 0.0,
        };
        if !is_quiet {
            let blocker = self.blame_context().blocker(index, cause);
            self.log.emit(self.agents, index, EventKind::WaypointPassed { request, waypoint, reached, blocker });
        }
        if wait > 0.0 { self.wait_in_place(index, wait) } else { self.next_leg(index) }
    }

    fn next_leg(&mut self, index: usize) {
        let move_state = &mut self.agents.move_states[index];
        move_state.ticket.keep_if(move_state.crossing.get().is_some());
        let Some(active) = &mut move_state.active else { return };
        let Target::Patrol(patrol) = &active.request.target else { return };
        active.leg += 1;
        self.agents.bodies[index].link_wait.set(None);
        active.goal = patrol.waypoints[patrol.waypoint(active.leg)].0;
        self.start_walking(index);
    }
}

/// Whether an agent faces the way that its move asks for at the end.
pub fn has_turned(agents: &Agents, index: usize) -> bool {
    let (agent, body) = (&agents.params[index], &agents.bodies[index]);
    let Some(active) = agents.move_states[index].active.as_ref().filter(|_| agent.turn_rate > 0.0) else {
        return true;
    };
    let from_rest = body.position + body.braking_offset(agent);
    let ways = match active.request.facing {
        Facing::OnArrival(direction) => Some([direction.normalize_or_zero(); 2]),
        Facing::Point(focus) => Some([focus - body.position, focus - from_rest]),
        Facing::Agent(id) => agents.enabled_body(id).map(|it| [it.position - body.position, it.position - from_rest]),
        Facing::Ahead | Facing::Game => None,
    };
    ways.into_iter().flatten().all(|way| {
        let way = if agent.fly { way } else { way.with_y(0.0) };
        way.length() < 0.02 || way.normalize().dot(body.facing) >= FACES
    })
}
