//! What comes of a walk that has ended. Most moves end with it. A patrol goes on to its next waypoint, and others halt:
//! to turn to their facing, to keep their slot, or until what they follow has moved.

use crate::crowd::api::{Cause, EventKind, Facing, MoveResult, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::Halt;
use crate::math::geometry::greater;

/// How a walk or a move has ended.
pub type Outcome = (MoveResult, Cause);

/// A patrol or a follower that is cut off tries again after this many seconds, unless a way opens sooner.
const RETRY_SECONDS: f32 = 5.0;

/// An agent faces a direction if the cosine between the two is over this: 1 degree.
const FACES: f32 = 0.9998;

/// It has this many seconds to come to rest, beside those of a whole turn. What it faces may keep moving.
const SETTLE_SECONDS: f32 = 1.0;

impl Crowd {
    /// Ends an agent's walk, and its move if nothing else is left of that.
    pub(in crate::crowd) fn end_walk(&mut self, index: usize, outcome @ (result, cause): Outcome) {
        let Some(order) = &self.agents.minds[index].order else { return };
        let has_arrived = matches!(result, MoveResult::Success | MoveResult::Partial);
        match order.request.target {
            Target::Slot(_) => self.halt(index, outcome, f32::INFINITY),
            // Trying again cannot mend a game that does not move its agent.
            _ if cause == Cause::NotMoved => self.finish(index, result, cause),
            Target::Patrol(_) => self.pass_waypoint(index, outcome),
            _ if order.request.keep_following => self.halt(index, outcome, RETRY_SECONDS),
            _ if has_arrived && !self.has_turned(index) => {
                self.halt(index, outcome, SETTLE_SECONDS + 360.0 / self.agents.specs[index].turn_rate);
            }
            _ => self.finish(index, result, cause),
        }
    }

    fn halt(&mut self, index: usize, (result, cause): Outcome, seconds: f32) {
        let mind = &mut self.agents.minds[index];
        let Some(order) = &mut mind.order else { return };
        order.misses = u32::from(order.request.keep_following && result != MoveResult::Success);
        mind.halt.set(Halt { result, cause, goal: order.goal });
        self.stand(index, seconds);
        if cause == Cause::Arrived {
            self.report_range(index, true);
        }
    }

    /// Drops an agent's route, and has it wait.
    fn stand(&mut self, index: usize, seconds: f32) {
        let (mind, body) = (&mut self.agents.minds[index], &mut self.agents.bodies[index]);
        let Some(order) = &mut mind.order else { return };
        (order.wait, order.watch.backoff, body.hold) = (Some(seconds), 0.0, None);
        (body.bottleneck, body.claims, body.precedence.rank) = Default::default();
        mind.ticket.keep_if(mind.crossing.get().is_some());
        self.searches.cancel(index, mind);
        self.agents.walks[index].clear();
        self.leave_doors(index);
        self.brief(index);
    }

    /// Lets a tick pass for an agent that stands, with this many seconds of its wait left.
    pub(super) fn review_halt(&mut self, index: usize, seconds: f32) {
        let mind = &mut self.agents.minds[index];
        let Some(order) = &mut mind.order else { return };
        order.wait = Some(greater(seconds, 0.0));
        let is_due = seconds <= 1e-5;
        match (&order.request.target, mind.halt.get()) {
            (Target::Patrol(_), _) if is_due => self.next_leg(index),
            (Target::Patrol(_) | Target::Slot(_), _) | (_, None) => {}
            (_, Some(halt)) if order.request.keep_following => {
                if self.must_catch_up(index, halt, is_due) {
                    self.set_off(index);
                }
            }
            (_, Some(halt)) => {
                if is_due || self.has_turned(index) {
                    self.finish(index, halt.result, halt.cause);
                }
            }
        }
    }

    /// Whether an agent faces as its move is to end.
    pub(in crate::crowd) fn has_turned(&self, index: usize) -> bool {
        let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
        let Some(order) = self.agents.minds[index].order.as_ref().filter(|_| agent.turn_rate > 0.0) else {
            return true;
        };
        let from_rest = body.position + body.skid(agent);
        let ways = match order.request.facing {
            Facing::OnArrival(direction) => Some([direction.normalize_or_zero(); 2]),
            Facing::Point(focus) => Some([focus - body.position, focus - from_rest]),
            Facing::Agent(id) => self.active_body(id).map(|it| [it.position - body.position, it.position - from_rest]),
            Facing::Ahead | Facing::Game => None,
        };
        ways.into_iter().flatten().all(|way| {
            let way = if agent.fly { way } else { way.with_y(0.0) };
            way.length() < 0.02 || way.normalize().dot(body.facing) >= FACES
        })
    }

    fn pass_waypoint(&mut self, index: usize, outcome @ (result, _): Outcome) {
        let Some(order) = &mut self.agents.minds[index].order else { return };
        let Target::Patrol(patrol) = &order.request.target else { return };
        let (request, waypoint, lap) = (order.id, patrol.waypoint(order.leg), patrol.lap() as u32);
        let (reached, wait) = (result == MoveResult::Success, patrol.waypoints[waypoint].1);
        let is_miss = !reached || (wait == 0.0 && order.watch.origin.distance(order.centre()) <= order.reach);
        let is_quiet = is_miss && order.is_cut_off();
        order.misses = match order.misses + 1 {
            _ if !is_miss => 0,
            misses if misses >= 2 * lap => lap,
            misses => misses,
        };
        let wait = match result {
            _ if order.misses == lap => RETRY_SECONDS,
            MoveResult::Success | MoveResult::Partial if !is_quiet => wait,
            _ => 0.0,
        };
        if !is_quiet {
            let blocker = self.blocker(index, outcome);
            self.emit(index, EventKind::WaypointPassed { request, waypoint, reached, blocker });
        }
        if wait > 0.0 { self.stand(index, wait) } else { self.next_leg(index) }
    }

    fn next_leg(&mut self, index: usize) {
        let mind = &mut self.agents.minds[index];
        mind.ticket.keep_if(mind.crossing.get().is_some());
        let Some(order) = &mut mind.order else { return };
        let Target::Patrol(patrol) = &order.request.target else { return };
        (order.leg, self.agents.bodies[index].hold) = (order.leg + 1, None);
        order.goal = patrol.waypoints[patrol.waypoint(order.leg)].0;
        self.set_off(index);
    }
}
