//! Who has the right of way over others.
//!
//! Ranks have one order: by priority, then a lane's holders before those who are merely held up, then by age, then by
//! index. So the first of all gives way to nobody, and gets on.

use crate::crowd::agents::{AgentBody, TickInput};
use crate::math::geometry::{greater, lesser};
use crate::math::random::Random;

/// An agent keeps its rank for this many radii past a lane or a jam, which takes it through those who wait there.
const RANK_RADII: f32 = 14.0;
/// An agent gets a rank once it and all that it waits for have got nowhere for this many seconds.
const LOCKED_SECONDS: f32 = 3.0;
/// One with a rank that others cannot clear the way for in this many seconds backs down.
const PATIENCE: f32 = 4.0;
/// An agent that has got nowhere for this many seconds, rank or no rank, is wedged. It then backs off or presses on for
/// this many of its choices at a time.
const WEDGED_SECONDS: f32 = 6.0;
const BACK_OFF_ROUNDS: u32 = 8;
/// Getting this many radii further is progress.
const PROGRESS: f32 = 0.5;
/// The bit of a rank that is not that of a lane's holder.
const NO_LANE: u64 = 1 << 56;

/// Lets a tick pass for an agent that has moved.
#[inline]
pub fn update_rank(input: TickInput, index: usize, body: &mut AgentBody) {
    let (radius, remaining) = (greater(input.params[index].radius, 0.05), body.remaining);
    let (held, own) = (body.claims.held(), &mut body.right_of_way);
    if body.preferred == glam::Vec3::ZERO {
        (own.best, own.delay) = (remaining, 0.0);
        // One that waits for its first route has no cause to give up a rank.
        own.rank = own.rank.filter(|_| input.routes[index].corners.is_empty() && body.avoidance.is_retreating);
        return;
    }
    if remaining < own.best - PROGRESS * radius || (own.giving_way.is_some() && own.rank.is_some()) {
        (own.best, own.delay) = (remaining, 0.0);
    } else {
        own.delay += input.dt;
    }
    if let Some(claim) = held.filter(|claim| remaining <= claim.entry + radius) {
        own.rank = own.rank.filter(|rank| rank & NO_LANE == 0).or(Some(rank(input, index) & !NO_LANE));
        own.until = claim.exit - RANK_RADII * radius;
    } else if own.rank.is_some() {
        own.rank = own.rank.filter(|_| remaining > own.until);
    } else if body.avoidance.is_crowded && lesser(body.avoidance.stall, own.delay) > LOCKED_SECONDS {
        body.take_rank(input, index);
    }
}

/// Whether an agent steps back just now. Those who go one way give none to each other, so two that are wedged in a bend
/// would press on for ever. By chance one of them backs off while the other does not.
#[inline]
pub fn backs_off(input: TickInput, index: usize, body: &AgentBody) -> bool {
    let is_wedged = body.right_of_way.delay > WEDGED_SECONDS && body.avoidance.stall > LOCKED_SECONDS;
    is_wedged && body.avoidance.has_mover_near && body.right_of_way.giving_way.is_none() && {
        let turn = u64::from(input.round / BACK_OFF_ROUNDS);
        Random(turn << 32 | index as u64).next().is_multiple_of(2)
    }
}

fn rank(input: TickInput, index: usize) -> u64 {
    const _: () = assert!(crate::limits::MAX_AGENTS <= 1 << 24);
    u64::from(input.params[index].priority) << 57 | NO_LANE | u64::from(input.tick as u32) << 24 | index as u64
}

impl AgentBody {
    /// Gives it the youngest rank, for the next few metres.
    pub fn take_rank(&mut self, input: TickInput, index: usize) {
        let own = &mut self.right_of_way;
        (own.rank, own.until) = (Some(rank(input, index)), self.remaining - RANK_RADII * input.params[index].radius);
        (own.best, own.delay) = (self.remaining, 0.0);
    }
}

/// Whether those who give way to an agent have nowhere to go.
#[inline]
pub fn is_deadlocked(body: &AgentBody) -> bool {
    body.right_of_way.delay > PATIENCE && body.right_of_way.follower.is_some()
}
