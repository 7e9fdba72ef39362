//! From a route to the velocity that an agent wants.

use glam::Vec3;

use super::glance::glance;
use super::medium::Medium;
use crate::avoidance::Vector;
use crate::crowd::api::{Agent, AgentState, Avoidance, CrowdSettings, Driver};
use crate::crowd::state::{Body, Cast, Corner, Detail, Ending, Gaze, Walk, slack};
use crate::crowd::traffic::{backs_off, scan_ahead};
use crate::math::geometry::{greater, lesser};

/// How far a turn may carry an agent wide, in radii. More is faster round corners, and hits more walls.
const DRIFT: f32 = 0.6;

/// An agent counts as at least this wide when it rounds corners, in metres.
const LEAST_RADIUS: f32 = 0.1;

/// A flier takes any bend at this many metres a second.
const CRAWL: f32 = 0.1;

/// How many corners ahead it slows down for.
const LOOKAHEAD: usize = 16;

/// An agent that is off its line checks that it still sees its corner at one choice in this many.
const GLANCE_ROUNDS: u32 = 2;

/// An agent that has got nowhere for this many seconds may be overshooting its corner.
const OVERSHOOT_SECONDS: f32 = 0.5;

/// One that is wedged backs off at this share of its speed.
const BACK_OFF: f32 = 0.3;

/// Ground that costs this many times as much as an agent's route is a wall to its steering, until it has got nowhere
/// for this many seconds.
const DEAR: f32 = 4.0;
const DEAR_PATIENCE: f32 = 2.0;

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
pub fn steer<V: Medium>(cast: Cast, index: usize, body: &mut Body) {
    let (agent, walk) = (&cast.specs[index], &cast.walks[index]);
    (body.stride, body.is_lost) = (f32::INFINITY, false);
    body.halt();
    body.dearest = None;
    if body.state != AgentState::OnMesh {
        return;
    }
    if body.steering.is_some() {
        obey_steering::<V>(cast, index, body);
    } else {
        body.dearest = if agent.fly { None } else { dearest_ground(cast, index, body) };
        if !walk.corners.is_empty() {
            follow_route::<V>(cast, index, body);
        }
    }
    if body.precedence.giving_way.is_some() {
        body.desired = body.wish();
    }
}

/// An agent that is steered to a stop is idle again once it stands.
fn obey_steering<V: Medium>(cast: Cast, index: usize, body: &mut Body) {
    let agent = &cast.specs[index];
    let wish = V::from_world(body.steering.filter(|_| !body.is_stopped).unwrap_or_default()).at_most(agent.speed);
    let wish = (V::confine(cast, index, body, wish * cast.dt) * (1.0 / cast.dt)).at_most(wish.length());
    (body.preferred, body.desired) = (wish.to_world(), wish.to_world());
    if body.steering == Some(Vec3::ZERO) && (body.velocity == Vec3::ZERO || agent.driver != Driver::Player) {
        (body.steering, body.gaze) = (None, Gaze::Fixed);
    }
}

/// The most that ground may cost for avoidance to take an agent onto it, if any costs more.
#[inline(always)]
fn dearest_ground(cast: Cast, index: usize, body: &Body) -> Option<f32> {
    let ground = cast.whole_ground(index, body);
    if ground.rules().dearest <= DEAR * ground.rules().cheapest || body.precedence.delay > DEAR_PATIENCE {
        return None;
    }
    let legs = cast.walks[index].corners.iter().skip(body.cursor).take(2).map(|corner| corner.rate);
    let dearest = DEAR * legs.fold(ground.mesh.rate(body.place.key, ground.rules()), greater);
    (ground.rules().dearest > dearest).then_some(dearest)
}

#[inline]
fn follow_route<V: Medium>(cast: Cast, index: usize, body: &mut Body) {
    let (agent, walk) = (&cast.specs[index], &cast.walks[index]);
    pass_corners::<V>(cast, index, body);
    if cast.is_turn_of(index) && cast.is_round_of(index, GLANCE_ROUNDS) {
        glance::<V>(cast, index, body);
    }
    let (at, corner) = (body.place.at(), &walk.corners[body.cursor]);
    let (heading, distance) = V::from_world(corner.position - body.place.position).split();
    body.remaining = distance + corner.rest + walk.beyond;
    if body.detail < Detail::NoAvoidance && agent.avoidance != Avoidance::Off {
        scan_ahead(cast, index, body);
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
        if backs_off(cast, index, body) {
            body.desired *= -BACK_OFF;
        }
        let is_last = body.cursor + 1 == walk.corners.len();
        // One that overshoots a corner to and fro cannot see the next from either side, so it must touch this one.
        let is_close =
            body.precedence.delay > OVERSHOOT_SECONDS && distance < V::from_world(body.velocity).length() * cast.dt;
        if is_plain || is_close || (corner.link.is_some() && body.hold.is_none()) || (is_last && !body.brakes) {
            body.stride = distance;
        }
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
        Ending::Goal => lesser(in_stage, in_stage + walk.beyond - walk.short),
        _ => in_stage,
    };
    let runs_through = walk.ending == Ending::Goal && walk.outline.is_empty() && !body.brakes;
    let mut speed = if runs_through && to_stop > 0.0 { agent.speed } else { stopping_speed(agent, to_stop, dt) };
    if let Some((hold, (_, distance))) = body.hold.zip(walk.gate(body.cursor, at)) {
        speed = lesser(speed, stopping_speed(agent, distance - hold, dt));
    }
    if let Some(stop) = body.door_stop {
        speed = lesser(speed, stopping_speed(agent, body.remaining - stop, dt));
    }
    if let Some(way_left) = body.claims.way_left(body.remaining) {
        speed = lesser(speed, stopping_speed(agent, way_left, dt));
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
