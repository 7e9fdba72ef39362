//! Moves the end of a crossing aside when somebody stands there.

use glam::Vec2;

use crate::avoidance::{AgentDisc, MotionState, Vector};
use crate::crowd::agents::{AgentBody, TickInput};
use crate::math::geometry::{greater, to_xz};
use crate::mesh::MeshPoint;

/// An agent on a link looks at its landing for this many seconds before it gets there.
pub const LANDING_SECONDS: f32 = 1.0;
/// An agent lands where it overlaps nobody by more than this share of the summed radii.
const OVERLAP: f32 = 0.05;
/// An agent may change its landing again and again, but stays within this many radii of the link's end.
const FURTHEST: f32 = 4.5;
/// However slow an agent is, it makes for another landing at this many metres a second.
const LEAST_SPEED: f32 = 0.5;
/// The landings that an agent tries, as radii aside and ahead. None is straight ahead, since the agent would have to
/// pass through whoever stands in the way.
const OFFSETS: [[f32; 2]; 9] =
    [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [2.1, 0.0], [-2.1, 0.0], [1.8, 1.5], [-1.8, 1.5], [3.5, 0.0], [-3.5, 0.0]];

#[inline(never)]
pub fn choose_landing<V: Vector>(
    input: &TickInput,
    discs: &[AgentDisc<V>],
    near: &[u32],
    index: usize,
    body: &mut AgentBody,
) {
    let (ground, radius) = (input.ground(index, body), input.params[index].radius);
    let ahead = to_xz(body.place.position - body.position).normalize_or(to_xz(body.facing).normalize_or(Vec2::X));
    let is_free = |at: Vec2| {
        let others =
            near.iter().map(|&other| &discs[other as usize]).filter(|other| other.state != MotionState::Landing);
        others.into_iter().all(|other| {
            let then = to_xz((other.position + other.velocity * body.transit_seconds).to_world());
            then.distance(at) >= (1.0 - OVERLAP) * (radius + other.radius)
        })
    };
    let end = input.routes[index].corners.get(body.cursor.saturating_sub(1));
    let is_near_end = |place: &MeshPoint| end.is_none_or(|end| end.at().distance(place.at()) <= FURTHEST * radius);
    let mut places =
        OFFSETS.iter().map(|[aside, on]| ground.walk(body.place, (ahead.perp() * *aside + ahead * *on) * radius));
    if !is_free(body.place.at())
        && let Some(place) = places.find(|place| is_free(place.at()) && is_near_end(place))
    {
        // The longer way takes longer, so that the agent is not flung there.
        let [before, after] = [body.place, place].map(|end| end.position.distance(body.position));
        let speed = greater(before / body.transit_seconds, greater(input.params[index].speed, LEAST_SPEED));
        (body.place, body.transit_seconds) = (place, greater(body.transit_seconds, after / speed));
    }
}
