//! Ranks, which decide who has the right of way over others.
//!
//! Ranks have one total order: by priority, then a lane's holders before agents that are merely held up, then by age,
//! then by index. So the first agent of all gives way to nobody, and makes progress.

use std::num::NonZeroU64;

use crate::crowd::agents::{AgentBody, AvoidanceState, RightOfWay, TickInput};
use crate::math::geometry::{greater, lesser};
use crate::math::random::Random;

/// An agent keeps its rank for this many radii past a lane or a jam, which takes it through those who wait there.
const RANK_RADII: f32 = 14.0;
/// An agent gets a rank once it and all that it waits for have got nowhere for this many seconds.
const LOCKED_SECONDS: f32 = 3.0;
/// An agent with a rank backs down if others cannot clear its way in this many seconds.
const PATIENCE: f32 = 4.0;
/// An agent that has made no progress for this many seconds is wedged, whether it has a rank or not.
const WEDGED_SECONDS: f32 = 6.0;
/// After this many seconds it is wedged even if those it waits for seem to get on. An agent that gives way counts as
/// getting on, although it may be unable to move.
const SURELY_WEDGED_SECONDS: f32 = 15.0;
/// An agent starts to squeeze past others after it has been locked among them for this many seconds.
const SQUEEZE_SECONDS: f32 = 30.0;
/// It then shrinks to `LEAST_SQUEEZE` of its radius in this many seconds.
const SHRINK_SECONDS: f32 = 3.0;
/// It keeps at least this share of its radius.
const LEAST_SQUEEZE: f32 = 0.2;
/// An agent is no longer locked once it has moved this many radii.
const FREED_RADII: f32 = 2.5;
/// A wedged agent backs off or presses on for this many of its choices of velocity at a time.
const BACK_OFF_ROUNDS: u32 = 8;
/// Getting this many radii further is progress.
const PROGRESS: f32 = 0.5;
/// This bit is set in the rank of an agent that holds no lane, so that it sorts after those that do.
const NO_LANE: u64 = 1 << 56;

/// Measures the progress of an agent that has just moved, and gives or takes away its rank.
#[inline(always)]
pub fn update_rank(input: &TickInput, index: usize, body: &mut AgentBody) {
    let (radius, remaining) = (greater(input.params[index].radius, 0.05), body.remaining);
    let (entered, own) = (body.claims.entered(remaining, radius), &mut body.right_of_way);
    if body.preferred == glam::Vec3::ZERO {
        (own.best, own.delay) = (remaining, 0.0);
        // Holders that are locked give their lane up for a moment, and must not start to count again.
        own.locked = if body.avoidance.has_mover_near || body.claims.is_waiting { own.locked } else { 0.0 };
        if own.giving_way.is_some_and(|way| way.weight >= 1.0) {
            count_locked(own, &body.avoidance, body.position, radius, input.dt);
        }
        // A retreating agent that waits for its first route keeps its rank.
        own.rank = own.rank.filter(|_| input.routes[index].corners.is_empty() && body.avoidance.is_retreating);
        return;
    }
    if remaining < own.best - PROGRESS * radius || (own.giving_way.is_some() && own.rank.is_some()) {
        (own.best, own.delay) = (remaining, 0.0);
    } else {
        own.delay += input.dt;
    }
    if own.locked > 0.0 || own.delay > LOCKED_SECONDS {
        count_locked(own, &body.avoidance, body.position, radius, input.dt);
    }
    if let Some(claim) = entered {
        own.rank = own.rank.filter(|rank| rank.get() & NO_LANE == 0).or(rank(input, index, 0));
        own.until = claim.exit - RANK_RADII * radius;
    } else if own.rank.is_some() {
        own.rank = own.rank.filter(|_| remaining > own.until);
    } else if body.avoidance.is_crowded && lesser(body.avoidance.stall, own.delay) > LOCKED_SECONDS {
        body.take_rank(input, index);
    }
}

/// Counts the time for which an agent is locked in one place. One that waits in a queue which moves is not locked, nor is
/// one before a body that never makes way.
fn count_locked(own: &mut RightOfWay, avoidance: &AvoidanceState, position: glam::Vec3, radius: f32, dt: f32) {
    own.locked_at = if own.locked == 0.0 { position } else { own.locked_at };
    if avoidance.is_plugged || own.locked_at.distance(position) > FREED_RADII * radius {
        own.locked = 0.0;
    } else if own.rank.is_some()
        || own.giving_way.is_some()
        || (avoidance.has_mover_near && avoidance.stall > LOCKED_SECONDS)
    {
        own.locked = lesser(own.locked + dt, SQUEEZE_SECONDS + SHRINK_SECONDS);
    }
}

/// Whether an agent steps back just now. Agents that go the same way do not give way to each other, so two that are
/// wedged in a bend would press on for ever. Each backs off at random, until one does while the other does not.
#[inline]
pub fn backs_off(input: &TickInput, index: usize, body: &AgentBody) -> bool {
    let delay = body.right_of_way.delay;
    let is_wedged = delay > WEDGED_SECONDS && (body.avoidance.stall > LOCKED_SECONDS || delay > SURELY_WEDGED_SECONDS);
    is_wedged && body.avoidance.has_mover_near && body.right_of_way.giving_way.is_none() && {
        let turn = u64::from(input.round / BACK_OFF_ROUNDS);
        Random(turn << 32 | index as u64).next().is_multiple_of(2)
    }
}

/// The share of its radius that an agent takes up among others. Bodies can be packed so that none gets out without
/// overlapping another, as four do in a lift. So an agent that neither its rank nor backing off frees squeezes through.
#[inline]
pub fn squeeze(body: &AgentBody) -> f32 {
    let seconds = body.right_of_way.locked - SQUEEZE_SECONDS;
    if seconds > 0.0 && (body.preferred != glam::Vec3::ZERO || body.right_of_way.giving_way.is_some()) {
        1.0 - seconds / SHRINK_SECONDS * (1.0 - LEAST_SQUEEZE)
    } else {
        1.0
    }
}

/// The youngest rank, with or without the bit `NO_LANE`. It is never `None`, since priorities count from 1 here.
fn rank(input: &TickInput, index: usize, lane_bit: u64) -> Option<NonZeroU64> {
    const _: () = assert!(crate::limits::MAX_AGENTS <= 1 << 24);
    let priority = u64::from(input.params[index].priority) + 1;
    NonZeroU64::new(priority << 57 | lane_bit | u64::from(input.tick as u32) << 24 | index as u64)
}

impl AgentBody {
    /// Gives the agent the youngest rank, for the next few metres.
    pub fn take_rank(&mut self, input: &TickInput, index: usize) {
        let own = &mut self.right_of_way;
        (own.rank, own.until) = (rank(input, index, NO_LANE), self.remaining - RANK_RADII * input.params[index].radius);
        (own.best, own.delay) = (self.remaining, 0.0);
    }
}

/// Whether those who give way to an agent have nowhere to go.
#[inline]
pub fn is_deadlocked(body: &AgentBody) -> bool {
    body.right_of_way.delay > PATIENCE && body.right_of_way.follower.is_some()
}
