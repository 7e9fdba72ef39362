//! From the velocity that an agent wants to its next position and facing.

use glam::{Vec2, Vec3};

use crate::crowd::state::{Body, Cast, Detail, Gaze};
use crate::crowd::terms::{Agent, AgentState, Driver};
use crate::geometry::{lift, plan};

/// A direction shorter than the root of this is mostly rounding, and nobody turns to it.
const LEAST_LOOK_SQUARED: f32 = 1e-4;

#[inline]
fn is_walked(agent: &Agent, body: &Body) -> bool {
    body.state == AgentState::OnMesh && agent.driver == Driver::Crowd
}

/// Brings an agent's velocity as near to the desired one as it can get in this tick.
#[inline]
pub fn accelerate(agent: &Agent, body: &mut Body, dt: f32) {
    if is_walked(agent, body) {
        let (old, desired) = (plan(body.velocity), plan(body.desired));
        let (change, most) = (desired - old, agent.grip() * dt);
        let steered = if change.length_squared() <= most * most { desired } else { old + change.normalize() * most };
        let velocity = steered.clamp_length_max(old.length() + agent.acceleration * dt);
        body.velocity = lift(if body.detail == Detail::PlainFollowing { desired } else { velocity }, 0.0);
    }
}

/// The step that its velocity makes, if nothing is in the way.
#[inline]
pub fn planned_step(body: &Body, dt: f32) -> Vec3 {
    let step = body.velocity * dt;
    if body.stride.is_finite() && step.dot(body.preferred) > 0.0 { step.clamp_length_max(body.stride) } else { step }
}

#[inline]
pub fn advance(cast: Cast, index: usize, body: &mut Body, step: Vec2) {
    let (agent, dt) = (&cast.specs[index], cast.dt);
    match body.state {
        AgentState::Disabled => return,
        _ if is_walked(agent, body) => walk(cast, index, body, step),
        AgentState::OnLink | AgentState::SteppingOut if body.transit.is_finite() => glide(body, dt),
        _ => body.velocity = (body.position - body.before) / dt,
    }
    body.before = body.position;
    body.remaining = cast.walks[index].remaining(body.cursor, body.place.at());
    turn(body, if body.detail == Detail::PlainFollowing { 10.0 } else { agent.turn_rate.to_radians() * dt });
}

#[inline]
fn walk(cast: Cast, index: usize, body: &mut Body, step: Vec2) {
    if step == Vec2::ZERO {
        body.velocity = Vec3::ZERO;
        return;
    }
    let (from, is_as_planned) = (body.place, step == plan(planned_step(body, cast.dt)));
    body.place = cast.ground(index, body).slide(from, from.at() + step);
    body.position = body.place.position;
    let moved = (body.position - from.position) / cast.dt;
    // Far from the origin, positions are too coarse to take a small velocity from.
    body.velocity = match body.place.at() == from.at() + step {
        true if is_as_planned => body.velocity.with_y(moved.y),
        true => lift(step / cast.dt, moved.y),
        false => moved,
    };
}

/// Goes steadily to its place, in the time that is left.
fn glide(body: &mut Body, dt: f32) {
    let from = body.position;
    // A sum of ticks falls a rounding short of the time that it stands for.
    if body.transit <= dt * 1.001 {
        (body.position, body.transit) = (body.place.position, 0.0);
    } else {
        body.position += (body.place.position - from) * (dt / body.transit);
        body.transit -= dt;
    }
    body.velocity = (body.position - from) / dt;
}

#[inline]
fn turn(body: &mut Body, most_radians: f32) {
    let look = match body.gaze {
        Gaze::Fixed => return,
        // A game that drives the agent may not move it before it has turned. Its route keeps it from turning to and
        // fro in a queue.
        Gaze::Ahead if body.preferred != Vec3::ZERO => plan(body.preferred + body.desired / 2.0),
        Gaze::Ahead => plan(body.velocity),
        Gaze::At(focus) => focus - plan(body.position),
    };
    if look.length_squared() < LEAST_LOOK_SQUARED {
        return;
    }
    let wanted = look.normalize();
    // The arc is never more than 1.6 times its chord, and up to 0.1 radians it is within 0.1% of it.
    let chord = wanted.distance(body.facing);
    let is_near = chord * if chord < 0.1 { 1.001 } else { 1.6 } <= most_radians;
    if is_near || libm::atan2f(body.facing.perp_dot(wanted).abs(), body.facing.dot(wanted)) <= most_radians {
        body.facing = wanted;
    } else {
        let (sin, cos) = libm::sincosf(most_radians);
        let sin = if body.facing.perp_dot(wanted) < 0.0 { -sin } else { sin };
        body.facing = Vec2::new(cos, sin).rotate(body.facing).normalize();
    }
}
