//! Finds the corners of an outline inside a cell, where no link passes.
//!
//! Such a corner lies on an edge of a triangle. Of all the candidates, only their convex hull is checked against the
//! ground and kept, so a cell's outline is short however much clutter the cell holds.

use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::bake::heightfield::{Crossing, Entry, Facing, Heightfield, Line, Triangle, select};
use crate::bake::metrics::{Metrics, SLACK};
use crate::geometry::{Rect, greater, height_range, lesser, narrow, plan};

/// What stands out from an outline by less than this share of the radius is left out.
const TOLERANCE: f32 = 0.016;

/// The most candidates that are checked in one cell. It bounds the work on scanned surfaces.
const MAX_CHECKS: u32 = 48;

/// The linked nodes of one stretch of ground at the corners of a cell.
pub struct Patch {
    pub cell: [i32; 2],
    /// The lowest and highest of them.
    pub heights: [f32; 2],
    pub nodes: u32,
}

#[derive(Clone, Copy)]
struct Candidate {
    at: Vec2,
    /// For one that is still to be checked: the edge that it lies on, from its own end.
    edge: Option<[Vec3; 2]>,
}

/// The side of a line on which the ground is.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: Vec2,
    offset: f32,
}

impl HalfPlane {
    const ALL: Self = Self { normal: Vec2::ZERO, offset: -1.0 };

    #[inline]
    fn through(point: Vec2, normal: Vec2) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    fn left_of(from: Vec2, to: Vec2) -> Self {
        Self::through(from, (to - from).perp().normalize_or_zero())
    }

    #[inline]
    fn depth(&self, at: Vec2) -> f32 {
        self.normal.dot(at) - self.offset
    }
}

/// The cell in hand.
struct Cell<'a> {
    field: &'a Heightfield,
    metrics: &'a Metrics,
    entries: &'a [Entry],
    rect: Rect,
    ground: [f32; 2],
    tolerance: f32,
}

#[derive(Default)]
pub struct Corners {
    candidates: Vec<Candidate>,
    found: Vec<Vec2>,
    covered: Vec<[f32; 2]>,
    checks: u32,
    has_wall: bool,
}

impl Corners {
    /// The corners from one crossing to the next, which have the ground on their left.
    #[inline]
    pub fn between(&mut self, field: &Heightfield, patch: &Patch, ends: [&Crossing; 2], metrics: &Metrics) -> &[Vec2] {
        let (cell, from, to) = (Cell::new(field, patch, metrics), plan(ends[0].at), plan(ends[1].at));
        self.found.clear();
        let is_short = from.distance_squared(to) < 4.0 * cell.tolerance * cell.tolerance;
        if is_short && patch.nodes < 3 {
            return &self.found;
        }
        // Both crossings of a thin wall are at one place, and the wall ends somewhere in the cell.
        let inwards = || HalfPlane::through(from, (cell.rect.min.midpoint(cell.rect.max) - from).normalize_or_zero());
        let chord = if is_short { inwards() } else { HalfPlane::left_of(from, to) };
        let nook = cell.nook(ends, &chord);
        let sides = nook.map_or([chord; 2], |nook| [HalfPlane::left_of(from, nook), HalfPlane::left_of(nook, to)]);
        self.gather(&cell, sides, false);
        match self.furthest(&cell, |at| lesser(sides[0].depth(at), sides[1].depth(at))) {
            None => self.found.extend(nook),
            Some(corner) => self.add_hull_through(&cell, from, corner, to),
        }
        &self.found
    }

    /// A closed outline round what a cell with four open sides holds, and whether any of that is a wall.
    pub fn within(&mut self, field: &Heightfield, patch: &Patch, metrics: &Metrics) -> (&[Vec2], bool) {
        let cell = Cell::new(field, patch, metrics);
        self.found.clear();
        self.gather(&cell, [HalfPlane::ALL; 2], true);
        if let Some(first) = self.furthest(&cell, |at| at.x - cell.rect.min.x + metrics.cell) {
            self.found.push(first);
            if let Some(second) = self.furthest(&cell, |at| at.distance(first)) {
                self.add_hull_through(&cell, first, second, first);
                self.found.push(first);
            }
        }
        (&self.found, self.has_wall)
    }

    fn add_hull_through(&mut self, cell: &Cell, from: Vec2, corner: Vec2, to: Vec2) {
        self.add_hull(cell, from, corner);
        self.found.push(corner);
        self.add_hull(cell, corner, to);
    }

    /// Adds the corners of the hull that lie left of a chord, in order.
    fn add_hull(&mut self, cell: &Cell, from: Vec2, to: Vec2) {
        let chord = HalfPlane::left_of(from, to);
        if let Some(corner) = self.furthest(cell, |at| chord.depth(at)) {
            self.add_hull_through(cell, from, corner, to);
        }
    }

    /// Takes out the real corner with the greatest depth, if that is beyond the tolerance.
    #[inline]
    fn furthest(&mut self, cell: &Cell, depth: impl Fn(Vec2) -> f32) -> Option<Vec2> {
        while !self.candidates.is_empty() {
            let (mut best, mut most) = (None, cell.tolerance);
            for (index, candidate) in self.candidates.iter().enumerate() {
                if depth(candidate.at) > most {
                    (best, most) = (Some(index), depth(candidate.at));
                }
            }
            let Candidate { at, edge } = self.candidates.swap_remove(best?);
            let Some(edge) = edge else { return Some(at) };
            self.checks += 1;
            if self.checks > MAX_CHECKS {
                self.candidates.retain(|candidate| candidate.edge.is_none());
            } else if let Some(at) = cell.blocking_point(edge, at) {
                self.has_wall = true;
                self.candidates.push(Candidate { at, edge: None });
            }
        }
        None
    }

    /// Gathers the candidates that are inside both half-planes.
    #[inline]
    fn gather(&mut self, cell: &Cell, sides: [HalfPlane; 2], is_closed: bool) {
        self.candidates.clear();
        (self.checks, self.has_wall) = (0, false);
        let Metrics { climb, height, padding, .. } = *cell.metrics;
        let band = [cell.ground[0] + climb, cell.ground[1] + height];
        let limits = sides.map(|side| side.offset + cell.tolerance);
        let reaches = |side: usize, corner: Vec3| sides[side].normal.dot(plan(corner)) > limits[side];
        let stands_out = |a: Vec3, b: Vec3, c: Vec3| {
            (reaches(0, a) | reaches(0, b) | reaches(0, c)) & (reaches(1, a) | reaches(1, b) | reaches(1, c))
        };
        let mut ledges = 0;
        let may_end_here = |entry: &Entry| {
            let lowest = if entry.facing == Facing::Floor { cell.ground[0] - climb } else { band[0] };
            (entry.edges != 0) & entry.reaches([lowest, band[1]])
        };
        for &Entry { triangle, edges, .. } in select(cell.entries, may_end_here) {
            let triangle = &cell.field.soup.triangles[triangle as usize];
            if !stands_out(triangle.corners[0], triangle.corners[1], triangle.corners[2]) {
                continue;
            }
            for edge in (0..3).filter(|edge| edges >> edge & 1 != 0).map(|edge| triangle.edge(edge)) {
                if !stands_out(edge[0], edge[1], edge[1]) {
                    continue;
                }
                self.add_ends_in_band(cell, edge, band, &sides);
                let may_be_ledge = triangle.is_floor()
                    && ledges < MAX_CHECKS
                    && lesser(edge[0].y, edge[1].y) <= cell.ground[1] + climb
                    && edge[0].distance_squared(edge[1]) > 4.0 * padding * padding
                    && (!is_closed || edge.iter().any(|&end| cell.rect.contains(plan(end))));
                if may_be_ledge {
                    ledges += 1;
                    self.add_ledge(cell, edge);
                }
            }
        }
    }

    /// Adds the ends of the part of an edge that may be between the agent's knees and its head.
    #[inline]
    fn add_ends_in_band(&mut self, cell: &Cell, [a, b]: [Vec3; 2], band: [f32; 2], sides: &[HalfPlane; 2]) {
        let Some(span) = in_band([a, b], band) else { return };
        for (share, edge) in [(span[0], [a, b]), (span[1], [b, a])] {
            let at = plan(a).lerp(plan(b), share);
            if cell.rect.contains(at)
                && sides.iter().all(|side| side.depth(at) > cell.tolerance)
                && self.candidates.last().is_none_or(|last| last.at != at || last.edge.is_some_and(|e| e[0] != edge[0]))
            {
                self.candidates.push(Candidate { at, edge: Some(edge) });
            }
        }
    }

    /// Adds the ends of the stretches of a floor's edge that have no ground beyond them.
    fn add_ledge(&mut self, cell: &Cell, [a, b]: [Vec3; 2]) {
        let Metrics { climb, height, padding, .. } = *cell.metrics;
        let (direction, length) = plan(b - a).normalize_and_length();
        let aside = direction.perp() * (padding + SLACK);
        let Some([first, last]) = cell.rect.clip_segment(plan(a) + aside, plan(b) + aside) else { return };
        let ends = [a.lerp(b, first), a.lerp(b, last)];
        let line = Line { start: plan(ends[0]) + aside, direction, length: length * (last - first) };
        let [low, high] = height_range(ends.map(|end| end.y));
        if high < cell.ground[0] - climb || low > cell.ground[1] + climb || line.length < SLACK {
            return;
        }
        let edge_height = |at: f32| ends[0].y + (ends[1].y - ends[0].y) * at / line.length;
        self.covered.clear();
        for entry in select(cell.entries, |entry| entry.facing.is_up() & entry.reaches([low - climb, high + height])) {
            let (other, index) = (&cell.field.soup.triangles[entry.triangle as usize], entry.triangle);
            let piece = match other.facing {
                Facing::Floor => line.cut_floor(other, index),
                // The top of a cliff is a ledge too.
                Facing::Steep if other.heights[0] >= low - climb || other.heights[1] > high + climb => {
                    line.cut_face(other, index)
                }
                _ => None,
            };
            let Some(piece) = piece else { continue };
            let above = [0, 1].map(|end| piece.heights[end] - edge_height(piece.span[end]));
            let mut span = [0.0, 1.0];
            narrow(&mut span, above[0] + climb, above[1] + climb);
            narrow(&mut span, height - above[0], height - above[1]);
            let covered = span.map(|share| piece.span[0] + (piece.span[1] - piece.span[0]) * share);
            if covered[0] <= 0.0 && covered[1] >= line.length {
                return;
            }
            self.covered.extend((span[0] < span[1]).then_some(covered));
        }
        self.covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        self.covered.push([line.length; 2]);
        let mut from = 0.0;
        for &[start, end] in &self.covered {
            // A shorter stretch is a crack between steep faces, which have no padding.
            if lesser(start, line.length) - from > padding {
                let bare = [greater(from - padding, 0.0), lesser(start + padding, line.length)];
                self.candidates.extend(bare.map(|at| Candidate { at: line.point(at) - aside, edge: None }));
            }
            from = greater(from, end);
        }
    }
}

impl<'a> Cell<'a> {
    #[inline]
    fn new(field: &'a Heightfield, patch: &Patch, metrics: &'a Metrics) -> Self {
        let [x, z] = patch.cell;
        let rect = Rect { min: metrics.column(x, z), max: metrics.column(x + 1, z + 1) };
        let (entries, tolerance) = (field.bins.in_cell(x, z), TOLERANCE * metrics.radius);
        Self { field, metrics, entries, rect, ground: patch.heights, tolerance }
    }

    /// Where the barriers at two crossings meet, if that is in the cell and behind the chord between them.
    #[inline]
    fn nook(&self, [from, to]: [&Crossing; 2], chord: &HalfPlane) -> Option<Vec2> {
        let sine = from.tangent.perp_dot(to.tangent);
        if sine.abs() < 0.02 {
            return None;
        }
        let at = plan(from.at) + from.tangent * (plan(to.at - from.at).perp_dot(to.tangent) / sine);
        (chord.depth(at) < -SLACK && self.rect.grown(1.5 * self.metrics.padding).contains(at)).then_some(at)
    }

    /// The end of the part of an edge that stops a walker, judged from the real ground beside `near`.
    fn blocking_point(&self, edge: [Vec3; 2], near: Vec2) -> Option<Vec2> {
        let Metrics { climb, height, cell, .. } = *self.metrics;
        let spans = self.ground_round(near).into_iter().filter_map(|y| in_band(edge, [y + climb, y + height]));
        let share = spans.map(|span| span[0]).reduce(lesser)?;
        Some(plan(edge[0]).lerp(plan(edge[1]), share)).filter(|&at| self.rect.grown(cell / 4.0).contains(at))
    }

    /// The highest floor at four points that lie just beyond the padding from a point. An obstacle that is under
    /// ground on all sides, such as the underside of a ramp, is met by no walker.
    fn ground_round(&self, at: Vec2) -> [f32; 4] {
        let Metrics { climb, height, padding, cell, gradient, .. } = *self.metrics;
        let away = padding + 5.0 * SLACK;
        let x = f32x4::splat(at.x) + f32x4::from_array([-away, away, -away, away]);
        let z = f32x4::splat(at.y) + f32x4::from_array([-away, -away, away, away]);
        let (low, high) = (self.ground[0] - climb - cell * gradient, self.ground[1] + height);
        let (near, mut highest) = (Rect { min: at, max: at }.grown(away + padding), f32x4::splat(low));
        for entry in select(self.entries, |entry| (entry.facing == Facing::Floor) & entry.reaches([low, high])) {
            let floor = &self.field.soup.triangles[entry.triangle as usize];
            if floor.rect.overlaps(near) {
                let (y, holds) = floor_at(floor, [x, z]);
                highest = (holds & y.simd_gt(highest) & y.simd_lt(f32x4::splat(high))).select(y, highest);
            }
        }
        highest.to_array().map(|y| if y > low { y } else { self.ground[1] })
    }
}

/// A floor's height at four points, and a mask of those that it holds with its padding.
#[inline]
fn floor_at(floor: &Triangle, [x, z]: [f32x4; 2]) -> (f32x4, f32x4) {
    let (rect, splat) = (floor.rect.grown(floor.padding), f32x4::splat);
    let mut holds = x.simd_ge(splat(rect.min.x)) & x.simd_le(splat(rect.max.x));
    holds &= z.simd_ge(splat(rect.min.y)) & z.simd_le(splat(rect.max.y));
    let [east, south, offsets] = [floor.normals[0], floor.normals[1], floor.offsets].map(f32x4::to_array);
    for edge in 0..3 {
        holds &= (x * splat(east[edge]) + z * splat(south[edge])).simd_le(splat(offsets[edge] + floor.padding));
    }
    let corner = floor.corners[0];
    (splat(corner.y) + (x - splat(corner.x)) * splat(floor.slope.x) + (z - splat(corner.z)) * splat(floor.slope.y), holds)
}

/// The part of an edge between two heights, as shares of its length.
#[inline]
fn in_band([a, b]: [Vec3; 2], [low, high]: [f32; 2]) -> Option<[f32; 2]> {
    let mut span = [0.0, 1.0];
    narrow(&mut span, a.y - low, b.y - low);
    narrow(&mut span, high - a.y, high - b.y);
    (span[0] < span[1]).then_some(span)
}
