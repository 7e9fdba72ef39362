//! Traces the edge of a range as closed lines.
//!
//! In each polygon, the parts in range are united. Their sides either cross the polygon or lie on its edges. A stretch on
//! an edge belongs to the outline unless the polygon across it has the same stretch, so walls need no case of their own.
//! The segments that are left are then joined end to start.

use glam::{Vec2, Vec3};

use super::range::Range;
use crate::math::clip::{Clipper, from_lattice, to_lattice};
use crate::math::geometry::{ceil, cyclic_pairs, floor, greater, lerp_clamped, lesser, signed_area, to_xz};
use crate::mesh::PolyRef;
use crate::search::{TileValues, tolerance};

/// A point this many metres from an edge is on it. Uniting parts moves their corners by up to a millimetre.
const ON_EDGE: f32 = 0.002;
/// The start of the next segment is sought within this many metres, which covers the stretches that were too short
/// to keep.
const JOIN_REACH: f32 = 0.01;
/// On uneven ground an outline has a point at least every so many metres, so that it can be drawn without sinking in.
const GROUND_STEP: f32 = 0.5;

/// A stretch of a polygon's edge that is in range on that polygon's side.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// The polygon, and the one across the edge.
    sides: [PolyRef; 2],
    ends: [Vec2; 2],
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    poly_ref: PolyRef,
    ends: [Vec3; 2],
    /// The cell of its start, by which segments are sorted and looked up.
    cell: (i32, i32),
    is_used: bool,
}

fn cell_of(at: Vec2) -> (i32, i32) {
    (floor(at.x / JOIN_REACH), floor(at.y / JOIN_REACH))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outlines {
    pub is_traced: bool,
    pub area: f64,
    points: Vec<Vec3>,
    /// The range of each line in `points`.
    lines: Vec<std::ops::Range<usize>>,
    /// For each polygon, whether all of it is in range.
    is_whole: TileValues<bool>,
    stretches: Vec<Stretch>,
    segments: Vec<Segment>,
    /// The parts of one polygon: their corners, and the range of each among those.
    corners: Vec<Vec2>,
    parts: Vec<std::ops::Range<usize>>,
    covered: Vec<[f32; 2]>,
}

impl Outlines {
    pub fn lines(&self) -> impl Iterator<Item = &[Vec3]> {
        self.lines.iter().map(|line| &self.points[line.clone()])
    }

    pub fn trace(&mut self, range: Range, part: &mut Vec<Vec2>) {
        (self.is_traced, self.area) = (true, 0.0);
        self.stretches.clear();
        self.segments.clear();
        self.is_whole.clear(range.mesh.linked_tiles.slot_count());
        let mut clipper = None;
        for &(_, poly_ref) in range.polygons() {
            self.add_polygon(range, poly_ref, part, &mut clipper);
        }
        range.polygons().iter().for_each(|&(_, poly_ref)| self.add_whole_edges(range, poly_ref));
        self.stretches.sort_by_key(|stretch| stretch.sides);
        (0..self.stretches.len()).for_each(|index| self.add_unmatched(range, self.stretches[index]));
        self.join(range);
    }

    fn add_polygon(&mut self, range: Range, poly_ref: PolyRef, part: &mut Vec<Vec2>, clipper: &mut Option<Clipper>) {
        self.corners.clear();
        self.parts.clear();
        let is_whole = range.visit_parts(poly_ref, part, |part| {
            self.parts.push(self.corners.len()..self.corners.len() + part.len());
            self.corners.extend(part);
        });
        if is_whole {
            let tile = range.mesh.linked_tile(poly_ref.slot).tile();
            let first = self.is_whole.first(poly_ref.slot, tile.len(), false);
            self.is_whole.values[first + poly_ref.index as usize] = true;
            self.area += tile.polygons.area_of(poly_ref.index as usize);
            return;
        }
        if self.parts.len() > 1 {
            self.unite_parts(clipper.get_or_insert_default());
        }
        for index in 0..self.parts.len() {
            part.clear();
            part.extend(&self.corners[self.parts[index].clone()]);
            self.area += signed_area(part.iter().copied());
            cyclic_pairs(part).for_each(|(a, b)| self.add_side(range, poly_ref, [a, b]));
        }
    }

    /// Files the edges of a polygon that is wholly in range. Most lie between two such polygons, and are left out.
    fn add_whole_edges(&mut self, range: Range, poly_ref: PolyRef) {
        if !self.is_whole(poly_ref) {
            return;
        }
        for (a, b) in cyclic_pairs(range.mesh.edges(poly_ref)) {
            if a.to.is_none() {
                self.add_segment(range, poly_ref, [a.at, b.at]);
            } else if !self.is_whole(a.to) {
                self.stretches.push(Stretch { sides: [poly_ref, a.to], ends: [a.at, b.at] });
            }
        }
    }

    fn is_whole(&self, poly_ref: PolyRef) -> bool {
        self.is_whole.of(poly_ref.slot).is_some_and(|values| values[poly_ref.index as usize])
    }

    /// Replaces the parts by the outlines and holes of their union.
    fn unite_parts(&mut self, clipper: &mut Clipper) {
        let origin = self.corners[0];
        for part in self.parts.drain(..) {
            clipper.add(&Vec::from_iter(self.corners[part].iter().map(|&at| to_lattice(at - origin))));
        }
        self.corners.clear();
        for outline in clipper.finish().iter().flatten() {
            self.parts.push(self.corners.len()..self.corners.len() + outline.len());
            self.corners.extend(outline.iter().map(|&point| origin + from_lattice(point)));
        }
    }

    /// Files a side of a part as stretches of the edges that it lies on, or else as a segment of the outline.
    fn add_side(&mut self, range: Range, poly_ref: PolyRef, [from, to]: [Vec2; 2]) {
        let (near, mut is_on_edge) = (ON_EDGE + tolerance(from, to), false);
        for (a, b) in cyclic_pairs(range.mesh.edges(poly_ref)) {
            let (along, length) = (b.at - a.at).normalize_and_length();
            let [start, end] = [from, to].map(|at| along.dot(at - a.at));
            if start < end && [from, to].iter().all(|&at| along.perp_dot(at - a.at).abs() <= near) {
                is_on_edge = true;
                let ends = [start, end].map(|distance| lerp_clamped(a.at, b.at, distance / length));
                self.stretches.extend((ends[0] != ends[1]).then_some(Stretch { sides: [poly_ref, a.to], ends }));
            }
        }
        if !is_on_edge {
            self.add_segment(range, poly_ref, [from, to]);
        }
    }

    /// Adds the parts of a stretch that are out of range on its far side to the outline.
    fn add_unmatched(&mut self, range: Range, Stretch { sides: [own, other], ends: [from, to] }: Stretch) {
        let (along, length) = (to - from).normalize_and_length();
        let facing = &self.stretches[self.stretches.partition_point(|stretch| stretch.sides < [other, own])..];
        let facing = facing.iter().take_while(|stretch| stretch.sides == [other, own]);
        self.covered.clear();
        self.covered.extend(facing.map(|stretch| [1, 0].map(|end| along.dot(stretch.ends[end] - from))));
        self.covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        self.covered.push([length; 2]);
        let mut done = 0.0;
        for index in 0..self.covered.len() {
            let [start, end] = self.covered[index].map(|distance| lesser(distance, length));
            if start - done > ON_EDGE {
                self.add_segment(range, own, [done, start].map(|distance| lerp_clamped(from, to, distance / length)));
            }
            done = greater(done, end);
        }
    }

    /// Polygons run clockwise as seen from above, so the segment is turned round.
    fn add_segment(&mut self, range: Range, poly_ref: PolyRef, [from, to]: [Vec2; 2]) {
        let ends = [to, from].map(|at| range.mesh.on_ground(poly_ref, at));
        self.segments.push(Segment { poly_ref, ends, cell: cell_of(to_xz(ends[0])), is_used: false });
    }

    fn join(&mut self, range: Range) {
        self.points.clear();
        self.lines.clear();
        self.segments.sort_by_key(|segment| segment.cell);
        for first in 0..self.segments.len() {
            if self.segments[first].is_used {
                continue;
            }
            let (start, mut index) = (self.points.len(), first);
            loop {
                self.add_points(range, self.segments[index]);
                // The first segment stays free, so that the line can close.
                index = self.successor(self.segments[index].ends[1], index, first);
                self.segments[index].is_used = true;
                if index == first {
                    break;
                }
            }
            self.close(start);
        }
    }

    /// Returns the free segment that starts nearest to a point, looking ever further. `first` is the last resort.
    fn successor(&self, end: Vec3, current: usize, first: usize) -> usize {
        let gap = |index: usize| {
            let offset = self.segments[index].ends[0] - end;
            // Two polygons may differ by a step in their height at one point, but not by a storey.
            to_xz(offset).length() + offset.y.abs() * JOIN_REACH
        };
        // A segment that starts at exactly this point is nearly always there, and the first look finds it.
        let (mut best, mut reach) = (first, 0.0);
        loop {
            let (low, high) = (cell_of(to_xz(end) - reach), cell_of(to_xz(end) + reach));
            for column in low.0..=high.0 {
                let from = self.segments.partition_point(|segment| segment.cell < (column, low.1));
                let near = (from..self.segments.len()).take_while(|&k| self.segments[k].cell <= (column, high.1));
                for index in near.filter(|&index| !self.segments[index].is_used && index != current) {
                    best = if gap(index) < gap(best) { index } else { best };
                }
            }
            if gap(best) <= reach {
                return best;
            }
            reach = greater(4.0 * reach, JOIN_REACH);
        }
    }

    /// Adds a segment's start to the line, and points along it where the ground is uneven.
    fn add_points(&mut self, range: Range, Segment { poly_ref, ends: [from, to], .. }: Segment) {
        let surface = range.mesh.linked_tile(poly_ref.slot).tile().surface_of(poly_ref.index as usize);
        let count = if surface.plane.is_some() { 1 } else { ceil(from.distance(to) / GROUND_STEP).max(1) };
        let between = (1..count).map(|k| lerp_clamped(to_xz(from), to_xz(to), k as f32 / count as f32));
        self.points.push(from);
        self.points.extend(between.map(|at| range.mesh.on_ground(poly_ref, at)));
    }

    /// Ends the line that began at the point `start`, or drops it if it is only a leftover of rounding.
    fn close(&mut self, start: usize) {
        let line = &self.points[start..];
        if signed_area(line.iter().map(|&point| to_xz(point))).abs() < f64::from(JOIN_REACH * JOIN_REACH) {
            return self.points.truncate(start);
        }
        self.points.push(self.points[start]);
        self.lines.push(start..self.points.len());
    }
}
