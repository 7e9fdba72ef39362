//! Who has the right of way over others.
//!
//! Ranks have one order: by priority, then a lane's holders before those who are merely held up, then by age, then by
//! index. So the first of all gives way to nobody, and gets on.

use crate::crowd::state::{Body, Cast};
use crate::math::geometry::{greater, lesser};
use crate::math::random::Random;

/// An agent keeps its rank for this many radii past a lane or a jam, which takes it through those who wait there.
const TRAIL: f32 = 14.0;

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

/// Lets a tick pass for an agent that has moved.
#[inline]
pub fn update_rank(cast: Cast, index: usize, body: &mut Body) {
    let (radius, remaining) = (greater(cast.specs[index].radius, 0.05), body.remaining);
    let (held, own) = (body.claims.held(), &mut body.precedence);
    if body.preferred == glam::Vec3::ZERO {
        (own.best, own.delay) = (remaining, 0.0);
        // One that waits for its first route has no cause to give up a rank.
        own.rank = own.rank.filter(|_| cast.walks[index].corners.is_empty() && body.jostle.is_retreating);
        return;
    }
    if remaining < own.best - PROGRESS * radius || (own.giving_way.is_some() && own.rank.is_some()) {
        (own.best, own.delay) = (remaining, 0.0);
    } else {
        own.delay += cast.dt;
    }
    if let Some(claim) = held.filter(|claim| remaining <= claim.entry + radius) {
        own.rank = own.rank.filter(|rank| rank & NO_LANE == 0).or(Some(rank(cast, index) & !NO_LANE));
        own.until = claim.exit - TRAIL * radius;
    } else if own.rank.is_some() {
        own.rank = own.rank.filter(|_| remaining > own.until);
    } else if body.jostle.is_crowded && lesser(body.jostle.stall, own.delay) > LOCKED_SECONDS {
        body.take_rank(cast, index);
    }
}

/// Whether an agent steps back just now. Those who go one way give none to each other, so two that are wedged in a bend
/// would press on for ever. By chance one of them backs off while the other does not.
#[inline]
pub fn backs_off(cast: Cast, index: usize, body: &Body) -> bool {
    let is_wedged = body.precedence.delay > WEDGED_SECONDS && body.jostle.stall > LOCKED_SECONDS;
    is_wedged && body.jostle.has_mover_near && body.precedence.giving_way.is_none() && {
        let turn = u64::from(cast.round / BACK_OFF_ROUNDS);
        Random(turn << 32 | index as u64).next().is_multiple_of(2)
    }
}

/// The bit of a rank that is not that of a lane's holder.
const NO_LANE: u64 = 1 << 56;

fn rank(cast: Cast, index: usize) -> u64 {
    const _: () = assert!(crate::limits::MAX_AGENTS <= 1 << 24);
    u64::from(cast.specs[index].priority) << 57 | NO_LANE | u64::from(cast.tick as u32) << 24 | index as u64
}

impl Body {
    /// Gives it the youngest rank, for the next few metres.
    pub fn take_rank(&mut self, cast: Cast, index: usize) {
        let own = &mut self.precedence;
        (own.rank, own.until) = (Some(rank(cast, index)), self.remaining - TRAIL * cast.specs[index].radius);
        (own.best, own.delay) = (self.remaining, 0.0);
    }
}

/// Whether those who give way to an agent have nowhere to go.
#[inline]
pub fn is_locked(body: &Body) -> bool {
    body.precedence.delay > PATIENCE && body.precedence.follower.is_some()
}
