//! Finds the way out for the agents that an edit has covered, and spreads them out so that they do not all step out to one place.

use glam::{Vec2, Vec3};

use crate::crowd::agents::{AgentBody, Agents};
use crate::crowd::api::AgentState;
use crate::crowd::space::{AgentSpace, ReservedSpots};
use crate::math::geometry::{greater, lesser};
use crate::mesh::MeshPoint;
use crate::world::Changes;

/// An agent steps out at its own speed, or faster if that would take more than this many seconds.
const STEP_OUT_SECONDS: f32 = 1.8;
/// An agent tries this many places, half a radius apart, along its way out.
const TRIES: u32 = 64;
/// An agent that sees no way out looks for one from points in this many directions.
const HEADINGS: usize = 12;
/// The cosine and sine of the 30 degrees between two of those.
const TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);
/// The points lie this many metres away, or at the wall before that.
const LEGS: [f32; 4] = [0.5, 1.0, 2.0, 4.0];

/// The seconds that stepping out takes.
pub fn step_out_seconds(distance: f32, speed: f32) -> f32 {
    (distance / speed).min(STEP_OUT_SECONDS)
}

/// How far from a point an edit can have removed the ground, in metres. This bounds the search for an agent that has no
/// way out.
pub fn step_out_reach(changes: &Changes, at: Vec3) -> f32 {
    /// A hole in uneven ground can be wider than its box, so this many metres are added.
    const MARGIN: f32 = 8.0;
    let furthest = |&(min, max): &(Vec3, Vec3)| (min - at).abs().max((max - at).abs()).length();
    let boxes = changes.bounds.iter().chain(&changes.air);
    if changes.costs_changed { f32::INFINITY } else { MARGIN + boxes.map(furthest).fold(0.0, greater) }
}

/// Where an agent steps out to, and by which corner.
pub type WayOut = (MeshPoint, Option<Vec3>);

/// The nearest place of `space` within `furthest` metres that could be walked to in the space `old`: in a straight
/// line, or failing that round one corner.
pub fn way_out(space: &AgentSpace, old: &AgentSpace, body: &AgentBody, furthest: f32) -> Option<WayOut> {
    let in_sight = |from: MeshPoint, at, reach| space.nearest_where(at, reach, |place| old.sees(from, place.position));
    if let Some(place) = in_sight(body.place, body.position, furthest) {
        return Some((place, None));
    }
    let headings = std::iter::successors(Some(Vec2::X), |heading| Some(TURN.rotate(*heading))).take(HEADINGS);
    let corners = headings.flat_map(|heading| LEGS.map(|metres| old.walk(body.place, heading * metres)));
    let ways = corners.filter_map(|corner| {
        let first = corner.position.distance(body.position);
        let place = in_sight(corner, corner.position, lesser(furthest - first, 2.0 * LEGS[3]).max(0.0))?;
        Some((first + corner.position.distance(place.position), place, corner.position))
    });
    let shortest = ways.filter(|way| way.0 <= furthest).min_by_key(|way| way.0.to_bits());
    shortest.map(|(_, place, corner)| (place, Some(corner)))
}

/// Gives each agent that is stepping out a free place. The deepest take the nearest places, and those before them go on
/// further, so that none overtakes another.
pub fn spread_evicted(agents: &mut Agents, mut evicted: Vec<usize>) {
    let (bodies, params) = (&agents.bodies, &agents.params);
    evicted.retain(|&index| bodies[index].state == AgentState::SteppingOut);
    evicted.sort_by_key(|&index| !bodies[index].step_out_distance().to_bits());
    let cell = evicted.iter().fold(0.01, |cell, &index| greater(cell, 2.0 * params[index].radius));
    let mut taken = ReservedSpots::new(cell);
    for index in evicted {
        let (agent, space, body) = (&agents.params[index], agents.space(index), &agents.bodies[index]);
        let way = body.place.position - body.transit_corner.get().unwrap_or(body.position);
        let step = if agent.fly { way } else { way.with_y(0.0) }.normalize_or_zero() * agent.radius / 2.0;
        let onward = std::iter::successors(Some(body.place), |&place| Some(space.slide(place, step)));
        let is_free = |place: &MeshPoint| taken.is_free(place.position, agent.radius);
        let place = onward.take(TRIES as usize).find(is_free).unwrap_or(body.place);
        taken.add(place.position, agent.radius);
        let is_in_sight = space.sees(body.place, place.position);
        let body = &mut agents.bodies[index];
        if is_in_sight {
            (body.place, body.home) = (place, place.position);
            body.transit_seconds = step_out_seconds(body.step_out_distance(), agent.speed);
        }
    }
}
