//! From the velocity that an agent wants to its next position and facing.

use glam::{Vec2, Vec3};

use crate::crowd::state::{Agents, Body, Gaze};
use crate::crowd::terms::{AgentState, Driver};
use crate::geometry::{lift, plan};

/// A direction shorter than the root of this is mostly rounding, and nobody turns to it.
const LEAST_LOOK_SQUARED: f32 = 1e-4;

pub fn advance(agents: &Agents, index: usize) -> Body {
    let (mut body, agent, dt) = (agents.bodies[index], &agents.specs[index], agents.dt);
    match body.state {
        AgentState::Disabled => return body,
        AgentState::OnMesh if agent.driver == Driver::Crowd => walk(agents, index, &mut body),
        AgentState::OnLink | AgentState::SteppingOut if body.transit.is_finite() => glide(&mut body, dt),
        _ => body.velocity = (body.position - body.before) / dt,
    }
    body.before = body.position;
    body.remaining = agents.walks[index].remaining(body.cursor, body.place.at());
    turn(&mut body, agent.turn_rate.to_radians() * dt);
    body
}

#[inline]
fn walk(agents: &Agents, index: usize, body: &mut Body) {
    let (agent, dt, old) = (&agents.specs[index], agents.dt, plan(body.velocity));
    if old == Vec2::ZERO && body.desired == Vec2::ZERO {
        body.velocity = Vec3::ZERO;
        return;
    }
    let (change, most) = (body.desired - old, agent.grip() * dt);
    let steered = if change.length_squared() <= most * most { body.desired } else { old + change.normalize() * most };
    let velocity = steered.clamp_length_max(old.length() + agent.acceleration * dt);
    let (from, step) = (body.place, velocity * dt);
    let to = from.at() + if step.dot(body.desired) > 0.0 { step.clamp_length_max(body.stride) } else { step };
    body.place = agents.ground(index).slide(from, to);
    body.position = body.place.position;
    let moved = (body.position - from.position) / dt;
    // Far from the origin, positions are too coarse to take a small velocity from.
    body.velocity = if body.place.at() == to { lift(velocity, moved.y) } else { moved };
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
        // A game that drives the agent may not move it before it has turned.
        Gaze::Ahead if body.desired != Vec2::ZERO => body.desired,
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
