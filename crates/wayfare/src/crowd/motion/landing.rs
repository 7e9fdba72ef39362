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
/// Where no landing is free, an agent changes to one that overlaps less by at least this share.
const LEAST_GAIN: f32 = 0.1;
/// An agent leaves a landing to another that gets there first, by less than this many hundredths of a second. One that
/// is earlier still will have gone on.
const LANDING_LEAD: u8 = 30;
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
    let overlap = |at: Vec2| overlap_at(at, discs, near, index, body.transit_seconds);
    let present = overlap(body.place.at());
    if present <= OVERLAP {
        return;
    }
    let end = input.routes[index].corners.get(body.cursor.saturating_sub(1));
    let is_near_end = |place: &MeshPoint| end.is_none_or(|end| end.at().distance(place.at()) <= FURTHEST * radius);
    let places =
        OFFSETS.iter().map(|[aside, on]| ground.walk(body.place, (ahead.perp() * *aside + ahead * *on) * radius));
    let best = places.filter(is_near_end).map(|place| (overlap(place.at()), place)).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, place)) = best.filter(|best| best.0 <= greater(OVERLAP, present - LEAST_GAIN)) {
        // The longer way takes longer, so that the agent is not flung there.
        let [before, after] = [body.place, place].map(|end| end.position.distance(body.position));
        let speed = greater(before / body.transit_seconds, greater(input.params[index].speed, LEAST_SPEED));
        (body.place, body.transit_seconds) = (place, greater(body.transit_seconds, after / speed));
    }
}

/// How deep an agent that lands in some seconds would be in any other, as a share of the summed radii. It is at least
/// `OVERLAP`, so that all free places are equal.
fn overlap_at<V: Vector>(at: Vec2, discs: &[AgentDisc<V>], near: &[u32], index: usize, seconds: f32) -> f32 {
    let me = &discs[index];
    let is_there = |&(number, other): &(usize, &AgentDisc<V>)| {
        let is_first = (other.landing_in, number) < (me.landing_in, index);
        other.state != MotionState::Landing || (is_first && me.landing_in - other.landing_in < LANDING_LEAD)
    };
    let depth = |(_, other): (usize, &AgentDisc<V>)| {
        1.0 - to_xz((other.position + other.velocity * seconds).to_world()).distance(at) / (me.radius + other.radius)
    };
    near.iter()
        .map(|&other| (other as usize, &discs[other as usize]))
        .filter(is_there)
        .map(depth)
        .fold(OVERLAP, greater)
}
