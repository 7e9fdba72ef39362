//! Spreads out the agents that an edit has covered, so that they do not all step out to one place.

use glam::Vec3;

use crate::crowd::agents::Agents;
use crate::crowd::api::AgentState;
use crate::crowd::space::ReservedSpots;
use crate::math::geometry::greater;
use crate::mesh::MeshPoint;
use crate::world::Changes;

/// An agent steps out at its own speed, or faster if that would take more than this many seconds.
const STEP_OUT_SECONDS: f32 = 1.8;
/// An agent tries this many places, half a radius apart, along its way out.
const TRIES: u32 = 64;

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

/// Gives each agent that is stepping out a free place. The deepest take the nearest places, and those before them go on
/// further, so that none overtakes another.
pub fn spread_evicted(agents: &mut Agents, mut evicted: Vec<usize>) {
    let (bodies, params) = (&agents.bodies, &agents.params);
    evicted.retain(|&index| bodies[index].state == AgentState::SteppingOut);
    evicted.sort_by_key(|&index| !bodies[index].position.distance(bodies[index].place.position).to_bits());
    let cell = evicted.iter().fold(0.01, |cell, &index| greater(cell, 2.0 * params[index].radius));
    let mut taken = ReservedSpots::new(cell);
    for index in evicted {
        let (agent, space, body) = (&agents.params[index], agents.space(index), &agents.bodies[index]);
        let way = body.place.position - body.position;
        let step = if agent.fly { way } else { way.with_y(0.0) }.normalize_or_zero() * agent.radius / 2.0;
        let onward = std::iter::successors(Some(body.place), |&place| Some(space.slide(place, step)));
        let is_free = |place: &MeshPoint| taken.is_free(place.position, agent.radius);
        let place = onward.take(TRIES as usize).find(is_free).unwrap_or(body.place);
        taken.add(place.position, agent.radius);
        let is_in_sight = space.sees(body.place, place.position);
        let body = &mut agents.bodies[index];
        if is_in_sight {
            (body.place, body.home) = (place, place.position);
            body.transit_seconds = step_out_seconds(body.position.distance(place.position), agent.speed);
        }
    }
}
