//! Finds the corners of an outline inside a cell, where no link passes.
//!
//! Only the convex hull of the candidates is checked against the ground and kept, by quickhull. So a cell's outline is
//! short however much clutter the cell holds.

use glam::{Vec2, Vec3};

use super::candidates::{CornerCandidate, CornerCandidates};
use super::cell::{CellGround, OutlineCell};
use super::free_side::{FreeSide, HalfPlane};
use crate::bake::heightfield::{BarrierCrossing, Heightfield};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{closest_on_segment, greater, to_xz};

/// After this many checks in one cell, only candidates well above the ground are checked. After twice as many, none
/// is. This bounds the work on scanned surfaces, which have thousands at the height of a step.
const MAX_CHECKS: u32 = 48;

#[derive(Default)]
pub struct CornerFinder {
    candidates: CornerCandidates,
    found: Vec<Vec2>,
    checks: u32,
    has_wall: bool,
}

impl CornerFinder {
    /// The corners from one crossing to the next, which have the ground on their left.
    #[inline]
    pub fn between(
        &mut self,
        field: &Heightfield,
        cell_ground: &CellGround,
        ends: [&BarrierCrossing; 2],
        metrics: &BakeMetrics,
    ) -> &[Vec2] {
        let (cell, from, to) = (OutlineCell::new(field, cell_ground, metrics), to_xz(ends[0].at), to_xz(ends[1].at));
        self.found.clear();
        // A chord along one side of the cell says nothing of where the barrier ends, and a short one has no direction.
        if cell_ground.nodes >= 4 || from.distance(to) < 2.0 * metrics.padding + cell.tolerance {
            if cell_ground.nodes >= 3 {
                self.gather(&cell, &FreeSide::ALL, false);
                if let Some(corner) = self.furthest(&cell, |at| closest_on_segment(at, from, to).distance(at)) {
                    self.add_hull_through(&cell, from, corner, to);
                }
            }
            return &self.found;
        }
        let chord = HalfPlane::left_of(from, to);
        let notch = cell.notch(cell_ground, ends, &chord);
        let free = FreeSide {
            chord,
            notch: notch.map(|notch| [HalfPlane::left_of(from, notch), HalfPlane::left_of(notch, to)]),
        };
        self.gather(&cell, &free, false);
        match self.furthest(&cell, |at| free.depth(at)) {
            None => self.found.extend(notch),
            Some(corner) => self.add_hull_through(&cell, from, corner, to),
        }
        &self.found
    }

    /// A closed outline round the obstacles in a cell whose four sides are linked, and whether any of them is a wall.
    pub fn within(&mut self, field: &Heightfield, cell_ground: &CellGround, metrics: &BakeMetrics) -> (&[Vec2], bool) {
        let cell = OutlineCell::new(field, cell_ground, metrics);
        self.found.clear();
        self.gather(&cell, &FreeSide::ALL, true);
        if let Some(first) = self.furthest(&cell, |at| at.x - cell.rect.min.x + metrics.cell) {
            self.found.push(first);
            if let Some(second) = self.furthest(&cell, |at| at.distance(first)) {
                self.add_hull_through(&cell, first, second, first);
                self.found.push(first);
            }
        }
        (&self.found, self.has_wall)
    }

    #[inline]
    fn gather(&mut self, cell: &OutlineCell, free: &FreeSide, is_closed: bool) {
        self.candidates.gather(cell, free, is_closed);
        (self.checks, self.has_wall) = (0, self.candidates.ledges.has_drop_off);
    }

    fn add_hull_through(&mut self, cell: &OutlineCell, from: Vec2, corner: Vec2, to: Vec2) {
        self.add_hull(cell, from, corner);
        self.found.push(corner);
        self.add_hull(cell, corner, to);
    }

    /// Adds the corners of the hull that lie left of a chord, in order.
    fn add_hull(&mut self, cell: &OutlineCell, from: Vec2, to: Vec2) {
        let chord = HalfPlane::left_of(from, to);
        if let Some(corner) = self.furthest(cell, |at| chord.depth(at)) {
            self.add_hull_through(cell, from, corner, to);
        }
    }

    /// Removes and returns the deepest candidate that proves to be a corner, if its depth is beyond the tolerance.
    #[inline]
    fn furthest(&mut self, cell: &OutlineCell, depth: impl Fn(Vec2) -> f32) -> Option<Vec2> {
        while !self.candidates.list.is_empty() {
            let (mut best, mut most) = (None, cell.tolerance);
            for (index, candidate) in self.candidates.list.iter().enumerate() {
                if depth(candidate.at) > most {
                    (best, most) = (Some(index), depth(candidate.at));
                }
            }
            let CornerCandidate { at, edge } = self.candidates.list.swap_remove(best?);
            let Some(edge) = edge else { return Some(at) };
            self.checks += 1;
            if self.checks.is_multiple_of(MAX_CHECKS) {
                let least =
                    if self.checks == MAX_CHECKS { cell.ground[1] + 2.0 * cell.metrics.climb } else { f32::INFINITY };
                let is_high = |[a, b]: [Vec3; 2]| greater(a.y, b.y) > least;
                self.candidates.list.retain(|candidate| candidate.edge.is_none_or(is_high));
            }
            if let Some(start) = cell.blocking_point(edge, at) {
                // A point that has moved is checked again, since the ground may have another height there.
                let is_settled = to_xz(start).distance(at) <= 2.0 * cell.tolerance;
                self.has_wall |= is_settled;
                self.candidates
                    .list
                    .push(CornerCandidate { at: to_xz(start), edge: (!is_settled).then_some([start, edge[1]]) });
            }
        }
        None
    }
}
