//! Computes the velocity that an agent wants. It heads for the next corner, as fast as the turns and stops ahead allow.

use glam::Vec3;

use super::corners::check_corner;
use super::medium::Medium;
use super::natural::{heading_to_route, loose_reach};
use crate::avoidance::Vector;
use crate::crowd::agents::{AgentBody, AgentRoute, DetailLevel, LookTarget, RouteCorner, RouteEnd, TickInput};
use crate::crowd::api::{Agent, AgentState, Avoidance, CrowdSettings, Driver};
use crate::crowd::space::{GroundSpace, point_tolerance};
use crate::crowd::traffic::{backs_off, scan_ahead};
use crate::math::geometry::{greater, lesser};
use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;

/// How far a turn may carry an agent wide, in radii. More is faster round corners, and hits more walls.
const DRIFT: f32 = 0.6;
/// An agent rounds corners as if its radius were at least this many metres.
const LEAST_RADIUS: f32 = 0.1;
/// A flier may take any bend at this many metres a second, so that it never comes to a stop.
const MIN_FLIGHT_SPEED: f32 = 0.1;
/// An agent slows down for at most this many corners ahead.
const LOOKAHEAD: usize = 16;
/// An agent checks that it still sees its corner at one choice of velocity in this many.
const CORNER_CHECK_ROUNDS: u32 = 2;
/// An agent that has got nowhere for this many seconds may be overshooting its corner.
const OVERSHOOT_SECONDS: f32 = 0.5;
/// An agent that is wedged backs off at this share of its speed.
const BACK_OFF: f32 = 0.3;
/// Steering treats ground as a wall if it costs over this many times as much as the agent's route.
const COSTLY_FACTOR: f32 = 4.0;
/// Steering allows such ground again once the agent has made no progress for this many seconds.
const COSTLY_PATIENCE: f32 = 2.0;

#[inline]
pub fn choose_detail(observers: &[Vec3], settings: &CrowdSettings, at: Vec3) -> DetailLevel {
    let squared = observers.iter().map(|observer| observer.distance_squared(at)).reduce(lesser).unwrap_or(0.0);
    match |distance: f32| squared > distance * distance {
        is_beyond if is_beyond(settings.plain_following_beyond) => DetailLevel::PlainFollowing,
        is_beyond if is_beyond(settings.no_avoidance_beyond) => DetailLevel::NoAvoidance,
        is_beyond if is_beyond(settings.fewer_repaths_beyond) => DetailLevel::FewerRepaths,
        _ => DetailLevel::Full,
    }
}

/// Whether a mesh has areas that steering may treat as walls, for an agent with the default filter.
pub fn has_costly_areas(mesh: &NavMesh) -> bool {
    let ground = GroundSpace::new(mesh, &Filter::default());
    ground.rules().max_rate > COSTLY_FACTOR * ground.rules().min_rate
}

/// Sets an agent's preferred and desired velocity. Without `has_costly_ground`, no area is too costly to step on.
#[inline(always)]
pub fn steer<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody, has_costly_ground: bool) {
    let (agent, route) = (&input.params[index], &input.routes[index]);
    (body.max_step, body.is_lost) = (f32::INFINITY, false);
    body.halt();
    body.max_ground_cost.set(None);
    if body.state != AgentState::OnMesh {
        return;
    }
    if body.steering.is_some() {
        obey_steering::<V>(input, index, body);
    } else {
        if has_costly_ground && !agent.fly {
            body.max_ground_cost.set(max_ground_cost(input, index, body));
        }
        if !route.corners.is_empty() {
            follow_route::<V>(input, index, body);
        }
    }
    if body.right_of_way.giving_way.is_some() {
        body.desired = body.intended_velocity();
    }
}

/// Follows the velocity that the game steers by. An agent that is steered to a stop becomes idle again.
fn obey_steering<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody) {
    let agent = &input.params[index];
    let intended =
        V::from_world(body.steering.get().filter(|_| !body.is_stopped).unwrap_or_default()).at_most(agent.speed);
    let intended = (V::confine(input, index, body, intended * input.dt) * (1.0 / input.dt)).at_most(intended.length());
    (body.preferred, body.desired) = (intended.to_world(), intended.to_world());
    if body.steering.get() == Some(Vec3::ZERO) && (body.velocity == Vec3::ZERO || agent.driver != Driver::Player) {
        body.look_target = LookTarget::Fixed;
        body.steering.set(None);
    }
}

/// The most that ground may cost for avoidance to take an agent onto it, if any costs more.
#[inline(always)]
fn max_ground_cost(input: &TickInput, index: usize, body: &AgentBody) -> Option<f32> {
    let ground = input.unrestricted_ground(index, body);
    if ground.rules().max_rate <= COSTLY_FACTOR * ground.rules().min_rate || body.right_of_way.delay > COSTLY_PATIENCE {
        return None;
    }
    let legs = input.routes[index].corners.iter().skip(body.cursor).take(2).map(|corner| corner.rate);
    let max_rate = COSTLY_FACTOR * legs.fold(ground.mesh.rate(body.place.poly_ref, ground.rules()), greater);
    (ground.rules().max_rate > max_rate).then_some(max_rate)
}

#[inline]
fn follow_route<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody) {
    let (agent, route) = (&input.params[index], &input.routes[index]);
    let is_natural = !V::IS_FLYING && !agent.path_style().is_plain();
    pass_corners::<V>(input, index, body, if is_natural { loose_reach(input, index, body) } else { 0.0 });
    if input.is_turn_of(index) && input.is_round_of(index, CORNER_CHECK_ROUNDS) {
        check_corner::<V>(input, index, body);
    }
    let (at, corner) = (body.place.at(), &route.corners[body.cursor]);
    let (heading, distance) = V::from_world(corner.position - body.place.position).direction_and_length();
    body.remaining = distance + corner.to_last_corner + route.beyond;
    if body.detail < DetailLevel::NoAvoidance && agent.avoidance != Avoidance::Off {
        scan_ahead(input, index, body);
    }
    if !body.is_held() && distance > point_tolerance(at) / 4.0 {
        let is_plain = body.detail == DetailLevel::PlainFollowing;
        let speed = if is_plain {
            agent.speed
        } else {
            speed_for_turns(agent, &route.corners[body.cursor..], heading, distance)
        };
        let speed =
            lesser(lesser(speed, body.pace.get().unwrap_or(speed)), speed_for_stops(agent, body, route, input.dt));
        let way_back = if is_natural { heading_to_route(input, index, body) } else { None };
        let heading = way_back.map_or(heading, V::from_world);
        (body.preferred, body.desired) = ((heading * speed).to_world(), (heading * speed).to_world());
        if backs_off(input, index, body) {
            body.desired *= -BACK_OFF;
        }
        let is_last = body.cursor + 1 == route.corners.len();
        // An agent that overshoots a corner to and fro cannot see the next from either side, so it must touch this one.
        let is_close =
            body.right_of_way.delay > OVERSHOOT_SECONDS && distance < V::from_world(body.velocity).length() * input.dt;
        if is_plain
            || is_close
            || (corner.link.is_some() && body.link_wait.is_none())
            || (is_last && !body.brakes_at_goal)
        {
            body.max_step = distance;
        }
    }
}

/// Moves the cursor past the corners that the agent is at, within `reach` of or beyond, as long as it sees the next.
#[inline]
fn pass_corners<V: Vector>(input: &TickInput, index: usize, body: &mut AgentBody, reach: f32) {
    let (corners, offset) = (&input.routes[index].corners, |from: Vec3, to: Vec3| V::from_world(to - from));
    let near = greater(
        V::from_world(body.velocity).length() * input.dt,
        greater(input.params[index].radius, LEAST_RADIUS) / 2.0,
    );
    while let [corner, next, ..] = &corners[body.cursor..]
        && corner.link.is_none()
    {
        let (past, came_from) =
            (offset(corner.position, body.place.position), corners[body.cursor.saturating_sub(1)].position);
        let is_reached = past.length() <= greater(near, reach) || past.dot(offset(came_from, corner.position)) > 0.0;
        if !(past.length() <= point_tolerance(body.place.at())
            || (is_reached && input.space(index, body).sees(body.place, next.position)))
        {
            break;
        }
        body.cursor += 1;
    }
}

/// The highest speed from which an agent can slow down enough for each turn ahead.
#[inline]
fn speed_for_turns<V: Vector>(agent: &Agent, ahead: &[RouteCorner], heading: V, distance: f32) -> f32 {
    // A change of velocity by v takes v² / (2 grip) metres.
    let change_squared = 2.0 * agent.grip() * DRIFT * greater(agent.radius, LEAST_RADIUS);
    let (mut limit_squared, mut last) = (agent.speed * agent.speed, heading);
    for leg in ahead.windows(2).take(LOOKAHEAD) {
        let shed = 2.0 * agent.braking() * (distance + (ahead[0].to_last_corner - leg[0].to_last_corner));
        if shed >= limit_squared {
            break;
        }
        let (direction, length) = V::from_world(leg[1].position - leg[0].position).direction_and_length();
        let direction = if length > 0.0 { direction } else { last };
        let mut turn_squared = greater((direction - heading).squared(), (direction - last).squared());
        if agent.fly {
            // A flier's legs are the chords of a curve, which it takes at the speed that the bend's radius allows.
            turn_squared = (direction - last).squared();
            let bend = greater(length, DRIFT * agent.radius) / greater(turn_squared.sqrt(), 1e-6);
            let turned = agent.turn_rate.to_radians() * bend;
            limit_squared = lesser(
                limit_squared,
                greater(lesser(turned * turned, agent.braking() * bend), MIN_FLIGHT_SPEED * MIN_FLIGHT_SPEED) + shed,
            );
        }
        limit_squared = lesser(limit_squared, change_squared / greater(turn_squared, 1e-9) + shed);
        last = direction;
    }
    limit_squared.sqrt()
}

/// The highest speed from which an agent can stop for its goal, a link, a door or a lane.
#[inline(always)]
fn speed_for_stops(agent: &Agent, body: &AgentBody, route: &AgentRoute, dt: f32) -> f32 {
    let at = body.place.at();
    let in_stage = body.remaining - route.beyond;
    let to_stop = match route.ending {
        RouteEnd::Goal => lesser(in_stage, in_stage + route.beyond - route.short),
        _ => in_stage,
    };
    let runs_through = route.ending == RouteEnd::Goal && route.portals.is_empty() && !body.brakes_at_goal;
    // For most agents the stop is too far off to matter, which spares a root and two divisions.
    let is_far = 2.0 * agent.braking() * (to_stop - agent.speed * dt) > agent.speed * agent.speed;
    let mut speed =
        if is_far || (runs_through && to_stop > 0.0) { agent.speed } else { stopping_speed(agent, to_stop, dt) };
    if let Some((link_wait, (_, distance))) = body.link_wait.get().zip(route.next_link(body.cursor, at)) {
        speed = lesser(speed, stopping_speed(agent, distance - link_wait, dt));
    }
    if let Some(stop) = body.door_stop.get() {
        speed = lesser(speed, stopping_speed(agent, body.remaining - stop, dt));
    }
    if let Some(way_left) = body.claims.way_left(body.remaining) {
        speed = lesser(speed, stopping_speed(agent, way_left, dt));
    }
    speed
}

/// The speed from which an agent that brakes evenly in each tick stops after this distance.
#[inline]
fn stopping_speed(agent: &Agent, distance: f32, dt: f32) -> f32 {
    let (distance, half_drop) = (greater(distance, 0.0), agent.braking() * dt / 2.0);
    let squared = 2.0 * agent.braking() * distance;
    lesser(squared / ((half_drop * half_drop + squared).sqrt() + half_drop), distance / dt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braking_at_the_stopping_speed_ends_at_the_distance() {
        let agent = Agent::at(Vec3::ZERO);
        let (dt, drop) = (0.05, agent.braking() * 0.05);
        for ticks in [1, 5, 40] {
            let distance = (1..=ticks).map(|tick| tick as f32 * drop * dt).sum();
            assert!((stopping_speed(&agent, distance, dt) - ticks as f32 * drop).abs() < 1e-3, "{ticks} ticks");
        }
    }
}
