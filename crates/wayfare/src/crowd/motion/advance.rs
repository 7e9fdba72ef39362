//! Turns an agent's desired velocity into its next velocity, position and facing, within its acceleration and turn
//! rate.

use glam::Vec3;

use super::medium::Medium;
use crate::avoidance::Vector;
use crate::crowd::agents::{AgentBody, DetailLevel, LookTarget, TickInput};
use crate::crowd::api::{Agent, AgentState};
use crate::math::geometry::greater;

/// A direction whose squared length is under this is mostly rounding, so no agent turns to it.
const LEAST_LOOK_SQUARED: f32 = 1e-4;

#[inline]
fn is_walked(agent: &Agent, body: &AgentBody) -> bool {
    body.state == AgentState::OnMesh && body.is_carried(agent)
}

/// Brings an agent's velocity as near to the desired one as it can get in this tick.
#[inline]
pub fn accelerate<V: Medium>(agent: &Agent, body: &mut AgentBody, dt: f32) {
    if is_walked(agent, body) {
        let (old, desired, most) = (V::from_world(body.velocity), V::from_world(body.desired), agent.grip() * dt);
        let mut aim = desired;
        if V::IS_FLYING && old.length() > most {
            // A flier keeps only the part of its speed that takes it the right way, so it brakes to turn and never
            // circles.
            let course = turned(
                old.direction_and_length().0,
                desired.direction_and_length().0,
                agent.turn_rate.to_radians() * dt,
            );
            aim = course * greater(desired.dot(course), 0.0);
        }
        let steered = if (aim - old).squared() <= most * most { aim } else { old + (aim - old).at_most(most) };
        let velocity = steered.at_most(old.length() + agent.acceleration * dt);
        body.velocity = if body.detail == DetailLevel::PlainFollowing { desired } else { velocity }.to_world();
    }
}

/// The step that an agent's velocity makes, if nothing is in the way.
#[inline]
pub fn planned_step(body: &AgentBody, dt: f32) -> Vec3 {
    let step = body.velocity * dt;
    if body.max_step.is_finite() && step.dot(body.preferred) > 0.0 {
        step.clamp_length_max(body.max_step)
    } else {
        step
    }
}

#[inline]
pub fn advance<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody, step: V) {
    let (agent, dt) = (&input.params[index], input.dt);
    match body.state {
        AgentState::Disabled => return,
        _ if is_walked(agent, body) => walk(input, index, body, step),
        AgentState::OnLink | AgentState::SteppingOut if body.transit_seconds.is_finite() => glide(body, dt),
        _ => body.velocity = (body.position - body.previous_position) / dt,
    }
    body.previous_position = body.position;
    if body.steering.is_some() {
        body.home = body.position;
    }
    body.remaining = input.routes[index].remaining(body.cursor, body.place.position);
    turn::<V>(body, if body.detail == DetailLevel::PlainFollowing { 10.0 } else { agent.turn_rate.to_radians() * dt });
}

#[inline]
fn walk<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody, step: V) {
    if step == V::default() {
        body.velocity = Vec3::ZERO;
        return;
    }
    let (from, is_as_planned) = (body.position, step == V::from_world(planned_step(body, input.dt)));
    body.place = V::slide(input, index, body, step);
    body.position = body.place.position;
    let moved = (body.position - from) / input.dt;
    // Far from the origin, positions are too coarse to take a small velocity from.
    let own = if is_as_planned { body.velocity } else { step.to_world() / input.dt };
    let is_free = V::from_world(body.position) == V::from_world(from) + step;
    body.has_met_wall |= !is_free;
    body.velocity = match is_free {
        true if V::IS_FLYING => own,
        true => own.with_y(moved.y),
        false => moved,
    };
}

/// Moves an agent that is on a link or stepping out steadily to its place, in the time that is left.
fn glide(body: &mut AgentBody, dt: f32) {
    let from = body.position;
    // A sum of ticks can fall short of the time that it stands for by a rounding error.
    if body.transit_seconds <= dt * 1.001 {
        (body.position, body.transit_seconds) = (body.place.position, 0.0);
        body.transit_corner.set(None);
    } else if let Some(corner) = body.transit_corner.get() {
        let (length, before_corner) = (body.step_out_distance() * dt / body.transit_seconds, from.distance(corner));
        body.position =
            from.move_towards(corner, length).move_towards(body.place.position, greater(length - before_corner, 0.0));
        body.transit_corner.set((length < before_corner).then_some(corner));
        body.transit_seconds -= dt;
    } else {
        let (offset, share) = (body.place.position - from, dt / body.transit_seconds);
        body.position +=
            if body.is_leaping && body.state == AgentState::OnLink { leap(offset, share) } else { offset * share };
        body.transit_seconds -= dt;
    }
    body.velocity = (body.position - from) / dt;
}

/// The first `share` of a way that is level at its higher end and upright at its lower end.
fn leap(offset: Vec3, share: f32) -> Vec3 {
    let (level, upright) = (offset.with_y(0.0), Vec3::Y * offset.y);
    let ([first, second], length) =
        (if offset.y < 0.0 { [level, upright] } else { [upright, level] }, share * (level.length() + offset.y.abs()));
    first.clamp_length_max(length) + second.clamp_length_max(greater(length - first.length(), 0.0))
}

#[inline]
fn turn<V: Vector>(body: &mut AgentBody, most_radians: f32) {
    let look = V::from_world(match body.look_target {
        LookTarget::Ahead if body.right_of_way.giving_way.is_some() => body.preferred / 4.0 + body.velocity,
        LookTarget::Fixed => return,
        // A game that drives the agent may not move it before it has turned, so the agent faces where it wants to go.
        // The weight on the preferred velocity keeps it from turning to and fro in a queue.
        LookTarget::Ahead if body.preferred != Vec3::ZERO => body.preferred + body.desired / 2.0,
        LookTarget::Ahead => body.velocity,
        LookTarget::At(focus) => focus - body.position,
        LookTarget::Along(direction) => direction,
    });
    if look.squared() >= LEAST_LOOK_SQUARED {
        body.facing = turned(V::from_world(body.facing), look.direction_and_length().0, most_radians).to_world();
    }
}

/// One unit vector, turned towards another by at most this angle.
#[inline]
fn turned<V: Vector>(from: V, to: V, most_radians: f32) -> V {
    // The arc is never more than 1.6 times its chord, and up to 0.1 radians it is within 0.1% of it.
    let chord_squared = (to - from).squared();
    if chord_squared * if chord_squared < 0.1 * 0.1 { 1.001 * 1.001 } else { 1.6 * 1.6 } <= most_radians * most_radians
    {
        return to;
    }
    let (sin, cos) = libm::sincosf(most_radians.min(std::f32::consts::PI));
    if from.dot(to) >= cos {
        return to;
    }
    let (aside, sine) = (to - from * from.dot(to)).direction_and_length();
    (from * cos + if sine > 1e-4 { aside } else { from.perpendicular().direction_and_length().0 } * sin)
        .direction_and_length()
        .0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_limited_to_its_angle() {
        assert_eq!(turned(Vec3::X, Vec3::Z, 2.0), Vec3::Z);
        let part = turned(Vec3::X, Vec3::Z, std::f32::consts::FRAC_PI_6);
        assert!(part.abs_diff_eq(Vec3::new(0.866_025, 0.0, 0.5), 1e-5));
        let about = turned(Vec3::X, -Vec3::X, std::f32::consts::FRAC_PI_3);
        assert!((about.x - 0.5).abs() < 1e-5 && about.is_normalized());
    }

    #[test]
    fn a_leap_is_level_at_its_higher_end() {
        assert!(leap(Vec3::new(2.0, -2.0, 0.0), 0.75).abs_diff_eq(Vec3::new(2.0, -1.0, 0.0), 1e-6));
        assert!(leap(Vec3::new(2.0, 2.0, 0.0), 0.75).abs_diff_eq(Vec3::new(1.0, 2.0, 0.0), 1e-6));
    }
}
