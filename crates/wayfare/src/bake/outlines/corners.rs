//! Finds the corners of an outline inside a cell, where no link passes.
//!
//! Such a corner lies on an edge of a face. Of all the candidates, only their convex hull is checked against the
//! ground and kept, so a cell's outline is short however much clutter the cell holds.

use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::bake::heightfield::{Crossing, Entry, Face, Facing, Heightfield, Line, edges_in, select};
use crate::bake::metrics::{Metrics, SLACK};
use crate::geometry::{Rect, closest_on_segment, floor, greater, height_range, lesser, narrow, plan};

/// What stands out from an outline by less than this share of the radius is left out.
const TOLERANCE: f32 = 0.01;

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
    #[inline]
    fn left_of(from: Vec2, to: Vec2) -> Self {
        let normal = (to - from).perp().normalize_or_zero();
        Self { normal, offset: normal.dot(from) }
    }

    #[inline]
    fn depth(&self, at: Vec2) -> f32 {
        self.normal.dot(at) - self.offset
    }
}

/// The ground that an outline leaves free before any corner is known: all before a chord, and perhaps a nook behind it.
struct FreeSide {
    chord: HalfPlane,
    nook: Option<[HalfPlane; 2]>,
}

impl FreeSide {
    const ALL: Self = Self { chord: HalfPlane { normal: Vec2::ZERO, offset: -1.0 }, nook: None };

    #[inline]
    fn depth(&self, at: Vec2) -> f32 {
        let depth = self.chord.depth(at);
        self.nook.map_or(depth, |[first, second]| greater(depth, lesser(first.depth(at), second.depth(at))))
    }

    /// A bit for each edge of a face that may lie deeper in it than a tolerance.
    #[inline(always)]
    fn may_meet(&self, face: &Face, tolerance: f32) -> u8 {
        let [x, _, z] = face.corners;
        let meets = |side: &HalfPlane| {
            let along = x * f32x4::splat(side.normal.x) + z * f32x4::splat(side.normal.y);
            along.simd_gt(f32x4::splat(side.offset + tolerance)).to_bitmask() as u8
        };
        let edges = |side: &HalfPlane| meets(side) | meets(side) >> 1 | meets(side) << 3;
        edges(&self.chord) | self.nook.map_or(0, |[first, second]| edges(&first) & edges(&second))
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
        // A chord along one side of the cell says nothing of where the barrier ends, and a short one has no direction.
        if patch.nodes >= 4 || from.distance(to) < 2.0 * metrics.padding + cell.tolerance {
            if patch.nodes >= 3 {
                self.gather(&cell, &FreeSide::ALL, false);
                if let Some(corner) = self.furthest(&cell, |at| closest_on_segment(at, from, to).distance(at)) {
                    self.add_hull_through(&cell, from, corner, to);
                }
            }
            return &self.found;
        }
        let chord = HalfPlane::left_of(from, to);
        let nook = cell.nook(patch, ends, &chord);
        let free =
            FreeSide { chord, nook: nook.map(|nook| [HalfPlane::left_of(from, nook), HalfPlane::left_of(nook, to)]) };
        self.gather(&cell, &free, false);
        match self.furthest(&cell, |at| free.depth(at)) {
            None => self.found.extend(nook),
            Some(corner) => self.add_hull_through(&cell, from, corner, to),
        }
        &self.found
    }

    /// A closed outline round what a cell with four open sides holds, and whether any of that is a wall.
    pub fn within(&mut self, field: &Heightfield, patch: &Patch, metrics: &Metrics) -> (&[Vec2], bool) {
        let cell = Cell::new(field, patch, metrics);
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
            } else if let Some(start) = cell.blocking_point(edge, at) {
                // The ground may be another where the point has moved to.
                let is_settled = plan(start).distance(at) <= 2.0 * cell.tolerance;
                self.has_wall |= is_settled;
                self.candidates.push(Candidate { at: plan(start), edge: (!is_settled).then_some([start, edge[1]]) });
            }
        }
        None
    }

    /// Gathers the candidates on the free side.
    #[inline]
    fn gather(&mut self, cell: &Cell, free: &FreeSide, is_closed: bool) {
        self.candidates.clear();
        (self.checks, self.has_wall) = (0, false);
        let Metrics { climb, height, padding, .. } = *cell.metrics;
        let band = [cell.ground[0] + climb, cell.ground[1] + height];
        let mut ledges = 0;
        let may_end_here = |entry: &Entry| {
            let lowest = if entry.facing == Facing::Floor { cell.ground[0] - climb } else { band[0] };
            (entry.edges != 0) & entry.reaches([lowest, band[1]])
        };
        for &Entry { face, edges, .. } in select(cell.entries, may_end_here) {
            let face = &cell.field.soup.faces[face as usize];
            for edge in edges_in(edges & free.may_meet(face, cell.tolerance)).map(|edge| face.edge(edge)) {
                self.add_ends_in_band(cell, edge, band, free, is_closed);
                let may_be_ledge = face.is_floor()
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
            let (other, index) = (&cell.field.soup.faces[entry.face as usize], entry.face);
            let piece = match other.facing {
                Facing::Floor => line.cut_floor(other, index),
                // The top of a cliff is a ledge too.
                Facing::Steep if other.slope.dot(aside) > 0.0 || other.narrowest_rise() <= climb => {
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
    fn nook(&self, patch: &Patch, [from, to]: [&Crossing; 2], chord: &HalfPlane) -> Option<Vec2> {
        let sine = from.tangent.perp_dot(to.tangent);
        if sine.abs() < 0.02 {
            return None;
        }
        let at = plan(from.at) + from.tangent * (plan(to.at - from.at).perp_dot(to.tangent) / sine);
        let (padding, along) = (self.metrics.padding, plan(to.at - from.at));
        let is_between = (at - plan(from.at)).dot(along) > 0.0 && (at - plan(to.at)).dot(along) < 0.0;
        // Barriers that end before they meet leave a mouth, and the point may then lie on open ground beyond it.
        // The edge of a slope can stop being a barrier anywhere along it.
        let reaches = |end: &Crossing| {
            let face = &self.field.soup.faces[end.face as usize];
            face.slope == Vec2::ZERO && face.rect.grown(padding).contains(at)
        };
        let is_nook = is_between && chord.depth(at) < -SLACK && self.rect.grown(1.5 * padding).contains(at);
        (is_nook && ((reaches(from) && reaches(to)) || self.is_alone(patch))).then_some(at)
    }

    /// Whether the cell has no other ground on the storey of a patch.
    fn is_alone(&self, patch: &Patch) -> bool {
        let ([x, z], [low, high], gap) = (patch.cell, patch.heights, self.metrics.storey_gap);
        let nodes = (0..4).flat_map(|k| self.field.in_column(x + k % 2, z + k / 2));
        nodes.filter(|&node| (low - gap..high + gap).contains(&self.field.nodes[node].y)).count()
            == patch.nodes as usize
    }

    /// The end of the part of an edge that stops a walker, judged from the real ground beside `near`.
    fn blocking_point(&self, edge: [Vec3; 2], near: Vec2) -> Option<Vec3> {
        let Metrics { climb, height, .. } = *self.metrics;
        let spans = self.ground_round(near).into_iter().filter_map(|y| in_band(edge, [y + climb, y + height]));
        spans.map(|span| span[0]).reduce(lesser).map(|share| edge[0].lerp(edge[1], share))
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
        let [first, last] = [at - away, at + away].map(|corner| self.metrics.in_cells(corner).to_array().map(floor));
        for cell in (first[1]..=last[1]).flat_map(|z| (first[0]..=last[0]).map(move |x| self.field.bins.in_cell(x, z)))
        {
            for entry in select(cell, |entry| (entry.facing == Facing::Floor) & entry.reaches([low, high])) {
                let floor = &self.field.soup.faces[entry.face as usize];
                if floor.rect.overlaps(near) {
                    let (y, holds) = floor_at(floor, [x, z]);
                    highest = (holds & y.simd_gt(highest) & y.simd_lt(f32x4::splat(high))).select(y, highest);
                }
            }
        }
        highest.to_array().map(|y| if y > low { y } else { self.ground[1] })
    }
}

/// A floor's height at four points, and a mask of those that it holds with its padding.
#[inline]
fn floor_at(floor: &Face, [x, z]: [f32x4; 2]) -> (f32x4, f32x4) {
    let (rect, splat) = (floor.rect.grown(floor.padding), f32x4::splat);
    let mut holds = x.simd_ge(splat(rect.min.x)) & x.simd_le(splat(rect.max.x));
    holds &= z.simd_ge(splat(rect.min.y)) & z.simd_le(splat(rect.max.y));
    let [east, south, offsets] = [floor.normals[0], floor.normals[1], floor.offsets].map(f32x4::to_array);
    for edge in 0..4 {
        holds &= (x * splat(east[edge]) + z * splat(south[edge])).simd_le(splat(offsets[edge] + floor.padding));
    }
    let corner = floor.corner(0);
    (
        splat(corner.y) + (x - splat(corner.x)) * splat(floor.slope.x) + (z - splat(corner.z)) * splat(floor.slope.y),
        holds,
    )
}

/// The part of an edge between two heights, as shares of its length.
#[inline]
fn in_band([a, b]: [Vec3; 2], [low, high]: [f32; 2]) -> Option<[f32; 2]> {
    let mut span = [0.0, 1.0];
    narrow(&mut span, a.y - low, b.y - low);
    narrow(&mut span, high - a.y, high - b.y);
    (span[0] < span[1]).then_some(span)
}
