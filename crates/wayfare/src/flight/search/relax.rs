//! Moves the corners of a line to where it costs least, in air of mixed costs.
//!
//! Shortening only cuts corners off. But the cheapest way bends where the cost changes, as light does, and that is often
//! outside the line that the search found. So each corner tries steps in several directions, which get ever shorter.

use glam::Vec3;

use super::shorten::{is_shortcut, skip};
use super::space::SearchSpace;

/// The most times that the whole line is gone over. One corner's move lets its neighbours move further.
const ROUNDS: usize = 4;

/// How many steps a corner tries in a round. The length is halved after each that gains nothing.
const STEPS: usize = 8;

/// The first step, as a share of the distance between the corner's neighbours.
const FIRST_STEP: f32 = 0.2;

/// A step must save this share of the cost of the corner's two legs, so that rounding moves nothing.
const LEAST_GAIN: f32 = 0.001;

/// Lowers the cost of a clear line in place. It stays clear, and keeps its ends. `scratch` is scratch memory.
pub fn relax(space: SearchSpace, points: &mut Vec<Vec3>, scratch: &mut Vec<Vec3>) {
    if space.costs.is_uniform {
        return;
    }
    for _ in 0..ROUNDS {
        halve_legs(space, points, scratch);
        let mut has_moved = false;
        for k in 1..points.len() - 1 {
            let corner = cheaper_corner(space, [points[k - 1], points[k], points[k + 1]]);
            has_moved |= std::mem::replace(&mut points[k], corner) != corner;
        }
        skip(points, |line| is_shortcut(space, line));
        if !has_moved {
            return;
        }
    }
}

/// Adds a corner in the middle of each leg that is not all in open air, so that the leg can bend.
fn halve_legs(space: SearchSpace, points: &mut Vec<Vec3>, halved: &mut Vec<Vec3>) {
    halved.clear();
    halved.push(points[0]);
    for leg in points.windows(2) {
        let is_plain = space.cost(leg[0], leg[1]) == leg[0].distance(leg[1]);
        halved.extend((!is_plain).then(|| leg[0].midpoint(leg[1])).into_iter().chain([leg[1]]));
    }
    std::mem::swap(points, halved);
}

/// Returns the cheapest place that is found for the middle one of three points.
fn cheaper_corner(space: SearchSpace, [before, mut corner, after]: [Vec3; 3]) -> Vec3 {
    let cost_via = |at: Vec3| space.cost(before, at) + space.cost(at, after);
    let is_clear =
        |at: Vec3| space.tree.frame.bounds.holds(at) && space.is_clear(before, at) && space.is_clear(at, after);
    let (mut least, mut step) = (cost_via(corner), FIRST_STEP * before.distance(after));
    // A corner in open air is as taut as shortening has made it.
    if least == before.distance(corner) + corner.distance(after) {
        return corner;
    }
    for _ in 0..STEPS {
        // A step along one leg keeps that leg clear of what it skirts, however that is turned.
        let [back, on] = [before, after].map(|end| (end - corner).normalize_or_zero());
        let start = corner;
        for direction in [Vec3::X, Vec3::Y, Vec3::Z, back, on].into_iter().flat_map(|axis| [axis, -axis]) {
            let at = corner + direction * step;
            let cost = cost_via(at);
            if cost < least * (1.0 - LEAST_GAIN) && is_clear(at) {
                (corner, least) = (at, cost);
            }
        }
        step *= if corner == start { 0.5 } else { 1.0 };
    }
    corner
}
