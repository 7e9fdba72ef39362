//! Moves a path up or down into a band of height above the ground.
//!
//! The path keeps its course as seen from above. It is cut into short legs, and each point between two legs goes as far
//! towards the band as leaves both clear. The points at which the path need not bend are then dropped again.

use glam::Vec3;

use super::space::SearchSpace;
use crate::math::geometry::{greater, lesser, to_xz};

/// A path is cut into at most this many more legs than it has, which bounds the work for a long flight.
const MAX_LEGS: f32 = 2048.0;

/// The length of leg to aim for, in cells or in radii, whichever is longer.
const LEAST_LEG: f32 = 2.0;

/// How many metres a flier climbs or sinks for each metre forwards, to get into its band.
const SLOPE: f32 = 1.0;

/// How often each point is moved. A neighbour that has moved may let it go further.
const ROUNDS: usize = 4;

/// A flier aims this share of the band's width inside it, and a straight leg may stray as far.
const INSET: f32 = 0.25;

/// Moves `points` into a band of heights, given in cells. `scratch` is scratch memory.
pub fn keep_to_band(space: SearchSpace, band: [f32; 2], points: &mut Vec<Vec3>, scratch: &mut Vec<Vec3>) {
    let cell = (1 << space.tree.frame.coarse) as f32;
    let inset = lesser(INSET * (band[1] - band[0]), greater(band[0], cell));
    let leg = greater(LEAST_LEG * greater(cell, space.radii.placed), super::shorten::length(points) / MAX_LEGS);
    scratch.clear();
    for ends in points.windows(2) {
        let count = (ends[0].distance(ends[1]) / leg) as u32 + 1;
        scratch.extend((0..count).map(|k| ends[0] + (ends[1] - ends[0]) * (k as f32 / count as f32)));
    }
    scratch.push(points[points.len() - 1]);
    std::mem::swap(points, scratch);
    aim(space, [band[0] + inset, band[1] - inset], points, scratch);
    for _ in 0..ROUNDS {
        (1..points.len() - 1).for_each(|k| approach(space, points, k, scratch[k]));
    }
    let strays = |line: &[Vec3]| {
        let (from, way) = (line[0], (line[line.len() - 1] - line[0]).normalize_or_zero());
        line.iter().any(|&point| (point - from).cross(way).length() > greater(inset, cell / 4.0))
    };
    super::shorten::skip(points, |line| !strays(line) && super::shorten::is_shortcut(space, line));
}

/// Gives each point its target: in the band, as far as the climb from the start and the descent to the goal allow.
fn aim(space: SearchSpace, [low, high]: [f32; 2], points: &[Vec3], aims: &mut Vec<Vec3>) {
    let (bounds, last) = (space.tree.frame.bounds, points.len() - 1);
    aims.clear();
    aims.extend(points.iter().map(|&point| {
        // Where nothing is below, the floor of the volume counts as the ground.
        let hit = space.tree.sweep(point, point.with_y(0.0), space.radii.swept);
        let ground = hit.map_or(bounds.min.y, |hit| point.y * (1.0 - hit.share) - space.radii.swept);
        bounds.nearest(point.with_y(point.y.clamp(ground + low, ground + greater(high, low))))
    }));
    let rise =
        |k: usize| SLOPE * to_xz(points[k]).distance(to_xz(points[k + 1])) + (points[k].y - points[k + 1].y).abs();
    let pairs = || (0..last).map(|k| (k, k + 1, rise(k))).chain((0..last).rev().map(|k| (k + 1, k, rise(k))));
    // The flier climbs before the ground rises, and sinks after the ground has fallen.
    pairs().for_each(|(from, to, rise)| aims[to].y = greater(aims[to].y, aims[from].y - rise));
    (aims[0], aims[last]) = (points[0], points[last]);
    for (from, to, rise) in pairs().filter(|pair| pair.1 != 0 && pair.1 != last) {
        aims[to].y = aims[to].y.clamp(aims[from].y - rise, aims[from].y + rise);
    }
}

/// Moves point `k` as far towards its target as keeps its legs clear and out of dearer air.
fn approach(space: SearchSpace, points: &mut [Vec3], k: usize, aim: Vec3) {
    let [before, at, after] = [points[k - 1], points[k], points[k + 1]];
    let rate =
        |via: Vec3| (space.cost(before, via) + space.cost(via, after)) / (before.distance(via) + via.distance(after));
    let is_allowed = |&via: &Vec3| {
        [before, at, after].iter().all(|&end| space.is_clear(end, via))
            && (space.costs.is_uniform || rate(via) <= 1.001 * rate(at))
    };
    if (aim.y - at.y).abs() > space.tree.frame.margin {
        points[k] =
            [1.0, 0.5, 0.25, 0.1].into_iter().map(|share| at + (aim - at) * share).find(is_allowed).unwrap_or(at);
    }
}
