//! Measures an agent's progress along its route, and counts the time for which it has made none.

use crate::crowd::agents::{ActiveMove, AgentBody, DetailLevel, GivingWay, ProgressWatch};
use crate::crowd::api::{Agent, Driver, StuckPolicy};
use crate::math::geometry::{greater, lesser};

/// An agent that is this many metres past where it was stuck gets all of its retries back.
const CLEAR: f32 = 2.0;
/// Among agents that could make way, the time until an agent is stuck passes this many times more slowly. Ranks resolve
/// such a jam, so this only bounds a move that they cannot help.
const CROWDED_PATIENCE: f32 = 30.0;
/// An agent that has made no progress for this many seconds looks for something immovable on its route.
const FIRST_CHECK_SECONDS: f32 = 0.4;
/// A flier is wedged if it gives way at less than this share of the speed that it wants to.
const WEDGED: f32 = 0.02;
/// An agent's stall is at most that of the agent it waits for, plus this share of a tick. A long queue that moves at
/// its head is thus not stuck, but a ring of agents that wait for each other comes to be.
const STALL_PER_QUEUER: f32 = 0.125;
/// For an agent far from all observers, the interval and the distance for renewing a route are this many times larger.
const FAR_REPATH_FACTOR: f32 = 4.0;

/// The factor on a move's interval and distance for renewing its route.
pub fn repath_scale(active: &ActiveMove, body: &AgentBody) -> f32 {
    active.jitter * if body.detail >= DetailLevel::FewerRepaths { FAR_REPATH_FACTOR } else { 1.0 }
}

impl ProgressWatch {
    /// Lets a tick pass for an agent that is on its way. With `is_waiting`, the agent has a reason to stand, and the
    /// tick counts as progress.
    #[inline(always)]
    pub fn observe(
        &mut self,
        policy: &StuckPolicy,
        agent: &Agent,
        body: &mut AgentBody,
        is_waiting: bool,
        is_plugged: bool,
        dt: f32,
    ) {
        self.next_blocker_check = greater(self.next_blocker_check - dt, 0.0);
        // An agent that brakes out of its old course is on its way to the new one.
        let is_braking = agent.driver == Driver::Crowd
            && body.velocity.dot(body.desired) < 0.0
            && body.velocity.dot(body.preferred) < -0.5 * body.velocity.length() * body.preferred.length()
            && body.velocity.length() > 2.0 * agent.grip() * dt;
        // Two fliers that are wedged in a tunnel may give way to each other in turn for ever, and neither moves.
        let is_wedged = |way: GivingWay| agent.fly && body.velocity.length() < WEDGED * way.velocity.length();
        let gives_way = body.right_of_way.giving_way.is_some_and(|way| !is_wedged(way));
        let is_waiting = is_waiting || is_braking || body.claims.is_waiting || gives_way;
        let speed = lesser(body.pace.get().unwrap_or(agent.speed), agent.speed);
        let feasible = lesser(agent.acceleration * policy.seconds / 2.0, speed) * policy.seconds / 4.0;
        let (avoidance, progress) = (&mut body.avoidance, greater(lesser(feasible, policy.progress), 1e-4));
        // Going to and fro before agents that block the way is no progress, however often the route is renewed.
        self.nearest.set(is_plugged.then(|| self.nearest.get().unwrap_or(body.remaining)));
        let is_further = self.nearest.get().is_none_or(|nearest| body.remaining <= nearest - progress);
        if is_waiting || (self.gained >= progress && is_further) {
            self.nearest.set(self.nearest.get().map(|nearest| nearest.min(body.remaining)));
            (self.gained, self.seconds, self.has_report, avoidance.stall) = (0.0, 0.0, false, 0.0);
            self.attempts = if body.remaining < self.stuck_at - CLEAR { 0 } else { self.attempts };
            return;
        }
        let patience =
            if (avoidance.is_crowded || avoidance.has_mover_near) && !is_plugged { CROWDED_PATIENCE } else { 1.0 };
        (self.seconds, avoidance.stall) = (self.seconds + dt / patience, avoidance.stall + dt);
        avoidance.stall_ahead.set(
            avoidance.stall_ahead.get().map(|blocker_stalled_seconds| blocker_stalled_seconds + STALL_PER_QUEUER * dt),
        );
        if let Some(blocker_stalled_seconds) =
            avoidance.stall_ahead.get().filter(|&blocker_stalled_seconds| blocker_stalled_seconds < avoidance.stall)
        {
            (avoidance.stall, self.seconds, self.gained) =
                (blocker_stalled_seconds, self.seconds.min(blocker_stalled_seconds), self.gained.max(0.0));
        }
    }

    #[inline]
    pub fn wants_blocker_check(&self, body: &AgentBody) -> bool {
        body.right_of_way.delay > FIRST_CHECK_SECONDS && self.next_blocker_check == 0.0
    }

    #[inline]
    pub fn gain(&mut self, remaining: f32) {
        self.gained += std::mem::replace(&mut self.last, remaining) - remaining;
    }
}
