//! The points of a cell that may be corners of an outline. Each lies on an edge of a face.

use glam::{Vec2, Vec3};

use super::cell::{Cell, in_band};
use super::free_side::FreeSide;
use crate::bake::heightfield::{Entry, Facing, Line, Piece, edges_in, select};
use crate::bake::metrics::{Metrics, SLACK};
use crate::geometry::{ceil, greater, height_range, lesser, narrow, plan};

/// The most edges of floors that are examined in one cell. With more than this, links find the ledges well enough.
const MAX_LEDGES: u32 = 48;

/// How far apart the points are at which a walker tries the way down from an edge, in radii.
const PROBE_SPACING: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub at: Vec2,
    /// For one that is still to be checked: the edge that it lies on, from its own end.
    pub edge: Option<[Vec3; 2]>,
}

#[derive(Default)]
pub struct Candidates {
    pub list: Vec<Candidate>,
    /// Whether any is the top of a steep side, which is a wall to the ground below it.
    pub has_brink: bool,
    covered: Vec<[f32; 2]>,
    /// Whether some of that cover is a steep face that leads down.
    has_descent: bool,
    pieces: Vec<Piece>,
}

impl Candidates {
    /// Gathers the candidates on the free side.
    #[inline]
    pub fn gather(&mut self, cell: &Cell, free: &FreeSide, is_closed: bool) {
        self.list.clear();
        self.has_brink = false;
        let Metrics { climb, height, padding, .. } = *cell.metrics;
        let band = [cell.ground[0] + climb, cell.ground[1] + height];
        let (mut ledges, mut brink) = (0, None);
        let may_end_here = |entry: &Entry| {
            let lowest = if entry.facing == Facing::Floor { cell.ground[0] - climb } else { band[0] };
            (entry.edges != 0) & entry.reaches([lowest, band[1]])
        };
        for &Entry { face: index, edges, .. } in select(cell.entries, may_end_here) {
            let face = &cell.field.soup.faces[index as usize];
            for edge in edges_in(edges & free.may_meet(face, cell.tolerance)).map(|edge| face.edge(edge)) {
                self.add_ends_in_band(cell, edge, band, free, is_closed);
                // A high edge may be a ledge for only a stretch in the middle, where the ground beside it is low.
                let is_high = face.is_floor()
                    && greater(edge[0].y, edge[1].y) > *brink.get_or_insert_with(|| cell.lowest_brink());
                let may_be_ledge = face.is_floor()
                    && ledges < MAX_LEDGES
                    && lesser(edge[0].y, edge[1].y) <= cell.ground[1] + climb
                    && edge[0].distance_squared(edge[1]) > 4.0 * padding * padding
                    && (!is_closed || is_high || edge.iter().any(|&end| cell.rect.contains(plan(end))));
                if may_be_ledge {
                    ledges += 1;
                    self.has_descent = false;
                    self.add_ledge(cell, edge);
                    if is_high && self.has_descent {
                        self.add_brinks(cell, edge, index, free);
                    }
                }
            }
        }
    }

    /// Adds the ends of the part of an edge in the cell that may be between the agent's knees and its head.
    #[inline]
    fn add_ends_in_band(&mut self, cell: &Cell, [a, b]: [Vec3; 2], band: [f32; 2], free: &FreeSide, is_closed: bool) {
        let Some(span) = in_band([a, b], band) else { return };
        // Each cell has its own idea of the ground, so a corner on their border could be left to the other by both.
        let Some(inside) = cell.rect.grown(cell.metrics.cell / 16.0).clip_segment(plan(a), plan(b)) else { return };
        let shares = [greater(span[0], inside[0]), lesser(span[1], inside[1])];
        for end in (0..2).filter(|&end| shares[0] <= shares[1] && (!is_closed || shares[end] == span[end])) {
            let at = plan(a).lerp(plan(b), shares[end]);
            if free.depth(at) > cell.tolerance {
                let edge = [a.lerp(b, inside[end]), a.lerp(b, inside[1 - end])];
                self.list.push(Candidate { at, edge: Some(edge) });
            }
        }
    }

    /// Adds the ends of the stretches of a floor's edge that have no ground beyond them.
    fn add_ledge(&mut self, cell: &Cell, [a, b]: [Vec3; 2]) {
        let Metrics { climb, padding, .. } = *cell.metrics;
        let (direction, length) = plan(b - a).normalize_and_length();
        let aside = direction.perp() * (padding + SLACK);
        let Some([first, last]) = cell.rect.clip_segment(plan(a) + aside, plan(b) + aside) else { return };
        let ends = [a.lerp(b, first), a.lerp(b, last)];
        let line = Line { start: plan(ends[0]) + aside, direction, length: length * (last - first) };
        let [low, high] = height_range(ends.map(|end| end.y));
        if high < cell.ground[0] - climb || low > cell.ground[1] + climb || line.length < SLACK {
            return;
        }
        if self.find_cover(cell, &line, ends.map(|end| end.y)) {
            return;
        }
        self.covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        self.covered.push([line.length; 2]);
        let mut from = 0.0;
        for &[start, end] in &self.covered {
            // A shorter stretch is a crack between steep faces, which have no padding.
            if lesser(start, line.length) - from > padding {
                let bare = [greater(from - padding, 0.0), lesser(start + padding, line.length)];
                self.list.extend(bare.map(|at| Candidate { at: line.point(at) - aside, edge: None }));
            }
            from = greater(from, end);
        }
    }

    /// Adds the points of a floor's edge from which steep faces lead down by more than a step. That depends on the
    /// ground at their foot, which may change anywhere along the edge, so a walker tries it.
    #[cold]
    fn add_brinks(&mut self, cell: &Cell, [a, b]: [Vec3; 2], floor: u32, free: &FreeSide) {
        let lowest = cell.lowest_brink();
        let Some([first, last]) = cell.rect.clip_segment(plan(a), plan(b)) else { return };
        let (direction, length) = plan(b - a).normalize_and_length();
        let count = ceil(length * (last - first) / (PROBE_SPACING * cell.metrics.radius));
        for at in (0..count).map(|k| a.lerp(b, first + (last - first) * (k as f32 + 0.5) / count as f32)) {
            if at.y > lowest
                && free.depth(plan(at)) > cell.tolerance
                && cell.field.is_brink(floor, at, direction.perp(), &mut self.pieces, cell.metrics)
            {
                self.list.push(Candidate { at: plan(at), edge: None });
                self.has_brink = true;
            }
        }
    }

    /// Lists the stretches of a line beside an edge that have ground within a step below the edge, or anywhere up to
    /// head height above it. Says whether one of them is the whole line.
    fn find_cover(&mut self, cell: &Cell, line: &Line, heights: [f32; 2]) -> bool {
        let (Metrics { climb, height, .. }, [low, high]) = (*cell.metrics, height_range(heights));
        let edge_height = |at: f32| heights[0] + (heights[1] - heights[0]) * at / line.length;
        self.covered.clear();
        for entry in select(cell.entries, |entry| entry.facing.is_up() & entry.reaches([low - climb, high + height])) {
            let (other, index) = (&cell.field.soup.faces[entry.face as usize], entry.face);
            let piece = match other.facing {
                Facing::Floor => line.cut_floor(other, index),
                // The top of a cliff is a ledge too.
                Facing::Steep if other.slope.dot(line.direction.perp()) > 0.0 || other.narrowest_rise() <= climb => {
                    line.cut_face(other, index)
                }
                _ => None,
            };
            let Some(piece) = piece else { continue };
            self.has_descent |= other.facing == Facing::Steep && other.slope.dot(line.direction.perp()) <= 0.0;
            let above = [0, 1].map(|end| piece.heights[end] - edge_height(piece.span[end]));
            let mut span = [0.0, 1.0];
            narrow(&mut span, above[0] + climb, above[1] + climb);
            narrow(&mut span, height - above[0], height - above[1]);
            let covered = span.map(|share| piece.span[0] + (piece.span[1] - piece.span[0]) * share);
            if covered[0] <= 0.0 && covered[1] >= line.length {
                return true;
            }
            self.covered.extend((span[0] < span[1]).then_some(covered));
        }
        false
    }
}
