//! Picks points of a range: evenly spread ones for a caller to score, and the cheapest one that passes a test.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::range::{JitteredGrid, Range};
use crate::error::{Error, check_range};
use crate::limits::MAX_CANDIDATES;
use crate::math::geometry::{signed_area, to_xz};
use crate::mesh::MeshPoint;
use crate::query::{Location, MAX_DISTANCE, slide};

/// The search for the cheapest point tries open ground at points this many metres apart, which is half a person's width.
const OPEN_SPACING: f32 = 0.5;
/// It tries the edges of polygons at points this many metres apart, since a narrow patch of cover starts at a wall.
const EDGE_SPACING: f32 = 0.25;
/// The best point is then moved in steps that shrink to this many metres, which is the error of the mesh's own edge.
const FINEST_STEP: f32 = 0.03;
/// Each step tries this many directions, so that one of them runs nearly along the edge of what is allowed.
const DIRECTIONS: u32 = 24;
/// At most this many steps are tried, which bounds the calls of the test.
const MAX_STEPS: usize = 40;

/// A point in range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Where it is.
    pub location: Location,
    /// The cost of walking there from the start of the range.
    pub cost: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CandidateFinder {
    found: Vec<Candidate>,
    /// The points of one polygon that are to be tested, with their costs.
    trials: Vec<(f32, Vec2)>,
    part: Vec<Vec2>,
}

impl CandidateFinder {
    pub fn spread(&mut self, range: Range, spacing: f32, seed: u64) -> Result<&[Candidate], Error> {
        let grid = JitteredGrid::new(check_range("spacing", spacing, 0.01, MAX_DISTANCE)?, seed);
        let count = self.least_area(range) / f64::from(spacing * spacing);
        if count > MAX_CANDIDATES as f64 {
            let cause = format!("a spacing of {spacing} m gives about {count:.0} candidates");
            return Err(Error::TooLarge(format!("{cause}; the limit is {MAX_CANDIDATES}")));
        }
        self.found.clear();
        for &(_, poly_ref) in range.polygons() {
            range.visit_grid(poly_ref, grid, &mut self.part, |at, cost| {
                self.found.push(Candidate { location: Location::new(range.mesh, range.on_ground(poly_ref, at)), cost });
            });
        }
        Ok(&self.found)
    }

    /// Returns the sum of each polygon's largest part in range, in square metres.
    fn least_area(&mut self, range: Range) -> f64 {
        let largest_parts = range.polygons().iter().map(|&(_, poly_ref)| {
            let mut largest = 0.0f64;
            range
                .visit_parts(poly_ref, &mut self.part, |part| largest = largest.max(signed_area(part.iter().copied())));
            largest
        });
        largest_parts.sum()
    }

    /// Tries the polygons from the cheapest on, until none can hold a cheaper point than the best so far.
    pub fn cheapest(&mut self, mut range: Range, mut accept: impl FnMut(Vec3) -> bool) -> Option<Candidate> {
        let start = (*range.field.goals.first()?)?;
        let mut best = accept(start.position).then_some((0.0, start));
        for &(least, poly_ref) in range.polygons() {
            if best.is_some_and(|(cost, _)| cost <= least) {
                break;
            }
            self.trials.clear();
            let mut add = |at: Vec2, cost: f32| self.trials.push((cost, at));
            range.visit_grid(poly_ref, JitteredGrid::new(OPEN_SPACING, 0), &mut self.part, &mut add);
            range.visit_edges(poly_ref, EDGE_SPACING, &mut self.part, &mut add);
            self.trials.sort_unstable_by_key(|&(cost, at)| [cost, at.x, at.y].map(f32::to_bits));
            let mut points = self.trials.iter().map(|&(cost, at)| (cost, range.on_ground(poly_ref, at)));
            if let Some(found) = points.find(|(_, point)| accept(point.position)) {
                (best, range.limit) = (Some(found), found.0);
            }
        }
        let (cost, point) = refine(range, best?, accept);
        Some(Candidate { location: Location::new(range.mesh, point), cost })
    }
}

/// Moves an accepted point to cheaper accepted ones nearby, by a pattern search with shrinking steps.
fn refine(range: Range, mut best: (f32, MeshPoint), mut accept: impl FnMut(Vec3) -> bool) -> (f32, MeshPoint) {
    let mut step = OPEN_SPACING;
    for _ in 0..MAX_STEPS {
        let (cost, from) = best;
        for k in 0..DIRECTIONS {
            let direction = Vec2::from(libm::sincosf(TAU * k as f32 / DIRECTIONS as f32));
            let (poly_ref, at) = slide(range.mesh, &range.field.rules, from, to_xz(from.position) + direction * step);
            let there = (range.field.cost_at(poly_ref, at), range.on_ground(poly_ref, at));
            if there.0 < best.0 - 1e-3 && accept(there.1.position) {
                best = there;
            }
        }
        step *= if best.0 < cost { 1.0 } else { 0.5 };
        if step < FINEST_STEP {
            break;
        }
    }
    best
}
