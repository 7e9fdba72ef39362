//! From a route to the velocity that an agent wants.

use glam::Vec2;

use crate::crowd::state::{Agents, Body, Corner, Ending, Walk, slack};
use crate::crowd::terms::{Agent, AgentState};
use crate::geometry::{closest_on_segment, greater, lesser, plan};

/// How far a turn may carry an agent wide, in radii. More is faster round corners, and hits more walls.
const DRIFT: f32 = 0.6;

/// An agent counts as at least this wide when it rounds corners, in metres.
const LEAST_RADIUS: f32 = 0.1;

/// How many corners ahead it slows down for.
const LOOKAHEAD: usize = 16;

/// An agent that is off its line checks that it still sees its corner once in this many ticks.
const GLANCE_TICKS: u64 = 8;

pub fn steer(agents: &Agents, index: usize) -> Body {
    let (agent, walk) = (&agents.specs[index], &agents.walks[index]);
    let mut body = Body { desired: Vec2::ZERO, stride: f32::INFINITY, is_lost: false, ..agents.bodies[index] };
    if body.state != AgentState::OnMesh || walk.corners.is_empty() {
        return body;
    }
    pass_corners(agents, index, &mut body);
    let (at, corner) = (body.place.at(), &walk.corners[body.cursor]);
    if (agents.tick + index as u64).is_multiple_of(GLANCE_TICKS) {
        let line = closest_on_segment(at, walk.corners[body.cursor.saturating_sub(1)].at(), corner.at());
        body.is_lost = line.distance(at) > slack(at) && !agents.ground(index).sees(body.place, corner.position);
    }
    let (heading, distance) = (corner.at() - at).normalize_and_length();
    if !body.is_held() && distance > slack(at) / 4.0 {
        let speed = speed_for_turns(agent, &walk.corners[body.cursor..], heading, distance);
        body.desired = heading * lesser(speed, speed_for_stops(agent, &body, walk, agents.dt));
        let is_last = body.cursor + 1 == walk.corners.len();
        if (corner.link.is_some() && body.hold.is_none()) || (is_last && !body.brakes) {
            body.stride = distance;
        }
    }
    body
}

/// Moves the cursor past the corners that the agent is at or beyond, as long as it sees the next.
#[inline]
fn pass_corners(agents: &Agents, index: usize, body: &mut Body) {
    let (corners, at) = (&agents.walks[index].corners, body.place.at());
    let near =
        greater(plan(body.velocity).length() * agents.dt, greater(agents.specs[index].radius, LEAST_RADIUS) / 2.0);
    while let [corner @ Corner { link: None, .. }, next, ..] = &corners[body.cursor..] {
        let (distance, came_from) = (at.distance(corner.at()), corners[body.cursor.saturating_sub(1)].at());
        let is_reached = distance <= near || (at - corner.at()).dot(corner.at() - came_from) > 0.0;
        if !(distance <= slack(at) || (is_reached && agents.ground(index).sees(body.place, next.position))) {
            break;
        }
        body.cursor += 1;
    }
}

/// The most speed from which it can slow down enough for each turn ahead.
#[inline]
fn speed_for_turns(agent: &Agent, ahead: &[Corner], heading: Vec2, distance: f32) -> f32 {
    // A change of velocity by v takes v² / (2 grip) metres.
    let change_squared = 2.0 * agent.grip() * DRIFT * greater(agent.radius, LEAST_RADIUS);
    let (mut limit_squared, mut last) = (agent.speed * agent.speed, heading);
    for leg in ahead.windows(2).take(LOOKAHEAD) {
        let shed = 2.0 * agent.braking() * (distance + (ahead[0].rest - leg[0].rest));
        if shed >= limit_squared {
            break;
        }
        let direction = (leg[1].at() - leg[0].at()).normalize_or(last);
        let turn_squared = greater(direction.distance_squared(heading), direction.distance_squared(last));
        limit_squared = lesser(limit_squared, change_squared / greater(turn_squared, 1e-9) + shed);
        last = direction;
    }
    limit_squared.sqrt()
}

/// The most speed from which it can stop where it must.
#[inline]
fn speed_for_stops(agent: &Agent, body: &Body, walk: &Walk, dt: f32) -> f32 {
    let at = body.place.at();
    let in_stage = walk.remaining(body.cursor, at) - walk.beyond;
    let to_stop = match walk.ending {
        Ending::Goal => lesser(in_stage, in_stage + walk.beyond - agent.stopping_distance),
        _ => in_stage,
    };
    let runs_through = walk.ending == Ending::Goal && walk.outline.is_empty() && !body.brakes;
    let mut speed = if runs_through && to_stop > 0.0 { agent.speed } else { stopping_speed(agent, to_stop, dt) };
    if let Some((hold, (_, distance))) = body.hold.zip(walk.gate(body.cursor, at)) {
        speed = lesser(speed, stopping_speed(agent, distance - hold, dt));
    }
    speed
}

/// The speed that, less by the same amount in each tick, covers this distance.
#[inline]
fn stopping_speed(agent: &Agent, distance: f32, dt: f32) -> f32 {
    let (distance, half_drop) = (greater(distance, 0.0), agent.braking() * dt / 2.0);
    let squared = 2.0 * agent.braking() * distance;
    lesser(squared / ((half_drop * half_drop + squared).sqrt() + half_drop), distance / dt)
}
