//! From a route to the velocity that an agent wants.

use glam::Vec3;

use super::lookout::look_ahead;
use crate::crowd::state::{Body, Cast, Corner, Detail, Ending, Space, Walk, slack};
use crate::crowd::terms::{Agent, AgentState, CrowdSettings};
use crate::geometry::{greater, lesser};
use crate::steer::{Vector, off_line};

/// How far a turn may carry an agent wide, in radii. More is faster round corners, and hits more walls.
const DRIFT: f32 = 0.6;

/// An agent counts as at least this wide when it rounds corners, in metres.
const LEAST_RADIUS: f32 = 0.1;

/// A flier takes any bend at this many metres a second.
const CRAWL: f32 = 0.1;

/// How many corners ahead it slows down for.
const LOOKAHEAD: usize = 16;

/// An agent that is off its line checks that it still sees its corner about once in this many seconds.
const GLANCE_SECONDS: f32 = 0.2;

#[inline]
pub fn choose_detail(observers: &[Vec3], settings: &CrowdSettings, at: Vec3) -> Detail {
    let squared = observers.iter().map(|observer| observer.distance_squared(at)).reduce(lesser).unwrap_or(0.0);
    match |distance: f32| squared > distance * distance {
        is_beyond if is_beyond(settings.plain_following_beyond) => Detail::PlainFollowing,
        is_beyond if is_beyond(settings.no_avoidance_beyond) => Detail::NoAvoidance,
        is_beyond if is_beyond(settings.fewer_repaths_beyond) => Detail::FewerRepaths,
        _ => Detail::Full,
    }
}

#[inline]
pub fn steer<V: Vector>(cast: Cast, index: usize, body: &mut Body) {
    let (agent, walk) = (&cast.specs[index], &cast.walks[index]);
    (body.stride, body.is_lost) = (f32::INFINITY, false);
    (body.jostle.excuse, body.jostle.blocker, body.jostle.touches_group) = (None, None, false);
    body.halt();
    if body.state != AgentState::OnMesh || walk.corners.is_empty() {
        return;
    }
    pass_corners::<V>(cast, index, body);
    if (cast.tick + index as u64).is_multiple_of(((GLANCE_SECONDS / cast.dt) as u64).max(1).next_power_of_two()) {
        glance::<V>(cast, index, body);
    }
    let (at, corner) = (body.place.at(), &walk.corners[body.cursor]);
    let (heading, distance) = V::from_world(corner.position - body.place.position).split();
    body.remaining = distance + corner.rest + walk.beyond;
    if body.detail < Detail::NoAvoidance {
        look_ahead(cast, index, body);
    }
    if !body.is_held() && distance > slack(at) / 4.0 {
        let is_plain = body.detail == Detail::PlainFollowing;
        let speed = if is_plain {
            agent.speed
        } else {
            speed_for_turns(agent, &walk.corners[body.cursor..], heading, distance)
        };
        let speed = lesser(lesser(speed, body.pace.unwrap_or(speed)), speed_for_stops(agent, body, walk, cast.dt));
        (body.preferred, body.desired) = ((heading * speed).to_world(), (heading * speed).to_world());
        let is_last = body.cursor + 1 == walk.corners.len();
        if is_plain || (corner.link.is_some() && body.hold.is_none()) || (is_last && !body.brakes) {
            body.stride = distance;
        }
    }
}

/// For an agent that was pushed off its line: cuts a corner that it no longer needs, goes back to one that it needs
/// again, or finds that it is lost.
fn glance<V: Vector>(cast: Cast, index: usize, body: &mut Body) {
    let corners = &cast.walks[index].corners;
    let (last, corner) = (&corners[body.cursor.saturating_sub(1)], &corners[body.cursor]);
    let [behind, ahead] = [last, corner].map(|corner| V::from_world(corner.position - body.place.position));
    if off_line(behind, ahead) <= slack(body.place.at()) {
        return;
    }
    let space = cast.space(index, body);
    let is_shortcut = |next: &Corner| {
        // A flier keeps to its curve unless it has been pushed well off it.
        let Space::Ground(ground) = &space else { return off_line(behind, ahead) > cast.specs[index].radius };
        let first = ground.trace(body.place, corner.at(), |_| {});
        let second = ground.trace(ground.place(first.key, first.at), next.at(), |_| {});
        first.hit.is_some() || ground.trace(body.place, next.at(), |_| {}).cost <= first.cost + second.cost
    };
    let stride = if cast.specs[index].fly { LOOKAHEAD } else { 1 };
    let onward =
        corners[body.cursor..].windows(2).take(stride).take_while(|leg| leg[0].link.is_none() && !leg[0].is_detour);
    let skipped = onward.take_while(|leg| space.sees(body.place, leg[1].position) && is_shortcut(&leg[1])).count();
    if skipped > 0 {
        body.cursor += skipped;
    } else if !space.sees(body.place, corner.position) {
        let behind = (1..body.cursor).rev().take(stride).take_while(|&k| corners[k].link.is_none());
        let seen = behind.into_iter().find(|&k| space.sees(body.place, corners[k].position));
        (body.is_lost, body.cursor) = (seen.is_none(), seen.unwrap_or(body.cursor));
    }
}

/// Moves the cursor past the corners that the agent is at or beyond, as long as it sees the next.
#[inline]
fn pass_corners<V: Vector>(cast: Cast, index: usize, body: &mut Body) {
    let (corners, offset) = (&cast.walks[index].corners, |from: Vec3, to: Vec3| V::from_world(to - from));
    let near =
        greater(V::from_world(body.velocity).length() * cast.dt, greater(cast.specs[index].radius, LEAST_RADIUS) / 2.0);
    while let [corner @ Corner { link: None, .. }, next, ..] = &corners[body.cursor..] {
        let (past, came_from) =
            (offset(corner.position, body.place.position), corners[body.cursor.saturating_sub(1)].position);
        let is_reached = past.length() <= near || past.dot(offset(came_from, corner.position)) > 0.0;
        if !(past.length() <= slack(body.place.at())
            || (is_reached && cast.space(index, body).sees(body.place, next.position)))
        {
            break;
        }
        body.cursor += 1;
    }
}

/// The most speed from which it can slow down enough for each turn ahead.
#[inline]
fn speed_for_turns<V: Vector>(agent: &Agent, ahead: &[Corner], heading: V, distance: f32) -> f32 {
    // A change of velocity by v takes v² / (2 grip) metres.
    let change_squared = 2.0 * agent.grip() * DRIFT * greater(agent.radius, LEAST_RADIUS);
    let (mut limit_squared, mut last) = (agent.speed * agent.speed, heading);
    for leg in ahead.windows(2).take(LOOKAHEAD) {
        let shed = 2.0 * agent.braking() * (distance + (ahead[0].rest - leg[0].rest));
        if shed >= limit_squared {
            break;
        }
        let (direction, length) = V::from_world(leg[1].position - leg[0].position).split();
        let direction = if length > 0.0 { direction } else { last };
        let mut turn_squared = greater((direction - heading).squared(), (direction - last).squared());
        if agent.fly {
            // Its legs are the chords of a curve, which it takes at the speed that the bend's radius allows.
            turn_squared = (direction - last).squared();
            let bend = greater(length, DRIFT * agent.radius) / greater(turn_squared.sqrt(), 1e-6);
            let turned = agent.turn_rate.to_radians() * bend;
            limit_squared =
                lesser(limit_squared, greater(lesser(turned * turned, agent.braking() * bend), CRAWL * CRAWL) + shed);
        }
        limit_squared = lesser(limit_squared, change_squared / greater(turn_squared, 1e-9) + shed);
        last = direction;
    }
    limit_squared.sqrt()
}

/// The most speed from which it can stop where it must.
#[inline]
fn speed_for_stops(agent: &Agent, body: &Body, walk: &Walk, dt: f32) -> f32 {
    let at = body.place.at();
    let in_stage = body.remaining - walk.beyond;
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
