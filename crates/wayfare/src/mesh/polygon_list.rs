//! A list of convex polygons with their adjacency, which is the form that tiles are built and stored in.
//!
//! It also joins polygons: along equal edges, and along *seams*, which are open edges that are parallel to an axis.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::surface::HeightSurface;
use crate::level::area::Area;
use crate::math::geometry::{cyclic_pairs, greater, lesser, next_index, signed_area};

/// The value of `across` for an edge with nothing behind it.
pub const WALL: u32 = u32::MAX;
/// The value of `across` for an edge that is not joined yet. In a finished tile, such edges are on the border.
pub const OPEN: u32 = u32::MAX - 1;

/// A vertex, and the edge from it to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolyVertex {
    pub at: Vec2,
    /// A polygon's index, `WALL` or `OPEN`.
    pub across: u32,
}

/// The attributes of a polygon: where its heights come from, its area and its door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PolyAttributes {
    pub surface: u32,
    pub area: Area,
    /// The door that the polygon is part of, counted from 1; or 0.
    pub door: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Poly {
    pub first: u32,
    pub count: u32,
    pub attributes: PolyAttributes,
    /// The lowest and the highest ground in it.
    pub heights: [f32; 2],
}

/// Counter-clockwise convex polygons. Two that are joined share a whole edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygons {
    pub polys: Vec<Poly>,
    pub corners: Vec<PolyVertex>,
}

/// An open edge that is parallel to an axis.
#[derive(Clone, Copy, Debug)]
pub struct Seam {
    /// The way it faces: 0 to 3 for -Z, +X, +Z, -X.
    pub side: u8,
    /// Where its line lies.
    pub line: f32,
    /// Its extent along that line.
    pub low: f32,
    pub high: f32,
    pub poly: u32,
    pub corner: u32,
}

/// A stretch of an open edge that leads to `target`.
#[derive(Clone, Copy, Debug)]
pub struct SeamOpening<T> {
    pub corner: u32,
    pub low: f32,
    pub high: f32,
    pub target: T,
}

impl Seam {
    pub fn point(&self, along: f32) -> Vec2 {
        if self.side.is_multiple_of(2) { Vec2::new(along, self.line) } else { Vec2::new(self.line, along) }
    }
}

impl Polygons {
    pub fn corners_of(&self, poly: usize) -> &[PolyVertex] {
        let Poly { first, count, .. } = self.polys[poly];
        &self.corners[first as usize..][..count as usize]
    }

    pub fn points_of(&self, poly: usize) -> impl Iterator<Item = Vec2> + Clone + '_ {
        self.corners_of(poly).iter().map(|corner| corner.at)
    }

    pub fn area_of(&self, poly: usize) -> f64 {
        signed_area(self.points_of(poly))
    }

    /// Returns whether each edge that leads to a polygon is also an edge of that one, and leads back.
    pub fn are_neighbours_mutual(&self) -> bool {
        (0..self.polys.len()).all(|poly| {
            let mut portals = cyclic_pairs(self.corners_of(poly)).filter(|(a, _)| a.across < OPEN);
            portals.all(|(a, b)| {
                let mut back = cyclic_pairs(self.corners_of(a.across as usize));
                back.any(|(c, d)| (c.across as usize, c.at, d.at) == (poly, b.at, a.at))
            })
        })
    }

    pub fn push(&mut self, corners: impl IntoIterator<Item = PolyVertex>, ground: PolyAttributes, heights: [f32; 2]) {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        self.polys.push(Poly { first, count: self.corners.len() as u32 - first, attributes: ground, heights });
    }

    /// Returns the polygons that `order` lists, in that order. Edges that led to any other polygon become walls.
    pub fn selected(&self, order: &[usize]) -> Self {
        let mut renamed = vec![WALL; self.polys.len()];
        order.iter().zip(0..).for_each(|(&old, new)| renamed[old] = new);
        let rename =
            |c: &PolyVertex| PolyVertex { at: c.at, across: *renamed.get(c.across as usize).unwrap_or(&c.across) };
        let corners = order.iter().map(|&poly| self.polys[poly].count as usize).sum();
        let mut result = Self { polys: Vec::with_capacity(order.len()), corners: Vec::with_capacity(corners) };
        for &poly in order {
            result.push(
                self.corners_of(poly).iter().map(rename),
                self.polys[poly].attributes,
                self.polys[poly].heights,
            );
        }
        result
    }

    /// Joins open edges, of polygons from `first` on, that have the same two ends and that `fit` accepts.
    pub fn join_equal_edges(&mut self, first: usize, fit: impl Fn(&Poly, &Poly, Vec2) -> bool) {
        let bits = |p: Vec2| (p + 0.0).to_array().map(f32::to_bits);
        let mut waiting: FxHashMap<_, Vec<(usize, usize)>> = FxHashMap::default();
        for index in first..self.polys.len() {
            let poly = self.polys[index];
            let (start, count) = (poly.first as usize, poly.count as usize);
            for k in 0..count {
                let (corner, end) = (self.corners[start + k], self.corners[start + next_index(k, count)].at);
                if corner.across != OPEN {
                    continue;
                }
                let twin = waiting.get_mut(&(bits(end), bits(corner.at))).and_then(|twins| {
                    let at = twins.iter().position(|t| fit(&poly, &self.polys[t.0], corner.at.midpoint(end)))?;
                    Some(twins.swap_remove(at))
                });
                match twin {
                    Some((other, twin)) => {
                        self.corners[start + k].across = other as u32;
                        self.corners[twin].across = index as u32;
                    }
                    None => waiting.entry((bits(corner.at), bits(end))).or_default().push((index, start + k)),
                }
            }
        }
    }

    /// Joins open edges that overlap along a line parallel to an axis, splitting them to match.
    /// What is left of a split edge stays open.
    pub fn join_seams(&mut self, surfaces: &[HeightSurface], gap: f32) {
        let seams = self.seams();
        let mut openings = Vec::new();
        let lines: Vec<&[Seam]> = seams.chunk_by(|a, b| (a.side, a.line) == (b.side, b.line)).collect();
        for ours in lines.iter().filter(|line| line[0].side < 2) {
            let order =
                |line: &&[Seam]| line[0].side.cmp(&(ours[0].side + 2)).then(line[0].line.total_cmp(&ours[0].line));
            if let Ok(theirs) = lines.binary_search_by(order) {
                match_seams((self, surfaces, ours), (self, surfaces, lines[theirs]), gap, |a, b, low, high| {
                    openings.push(SeamOpening { corner: a.corner, low, high, target: b.poly });
                    openings.push(SeamOpening { corner: b.corner, low, high, target: a.poly });
                });
            }
        }
        if openings.is_empty() {
            return;
        }
        let (mut corners, mut ranges) = (Vec::new(), Vec::new());
        self.split(
            &mut openings,
            |across| across,
            |at, across| PolyVertex { at, across },
            &mut corners,
            |_, first, count| {
                ranges.push((first, count));
            },
        );
        self.polys.iter_mut().zip(ranges).for_each(|(poly, range)| (poly.first, poly.count) = range);
        self.corners = corners;
    }

    /// Every open edge that is parallel to an axis, ordered by side, line and extent.
    pub fn seams(&self) -> Vec<Seam> {
        let mut seams = Vec::with_capacity(self.corners.iter().filter(|corner| corner.across == OPEN).count());
        for (index, poly) in self.polys.iter().enumerate() {
            for (k, (a, b)) in cyclic_pairs(self.corners_of(index)).enumerate().filter(|(_, (a, _))| a.across == OPEN) {
                let (a, b) = (a.at + 0.0, b.at + 0.0);
                let (side, line, low, high) = match (a.x == b.x, a.y == b.y) {
                    (false, true) if a.x < b.x => (0, a.y, a.x, b.x),
                    (true, false) if a.y < b.y => (1, a.x, a.y, b.y),
                    (false, true) => (2, a.y, b.x, a.x),
                    (true, false) => (3, a.x, b.y, a.y),
                    _ => continue,
                };
                seams.push(Seam { side, line, low, high, poly: index as u32, corner: poly.first + k as u32 });
            }
        }
        seams.sort_by(|a, b| {
            a.side.cmp(&b.side).then_with(|| a.line.total_cmp(&b.line)).then_with(|| a.low.total_cmp(&b.low))
        });
        seams
    }

    /// Writes the edges to `out`, with open ones split at their openings, and tells `done` where each polygon's are.
    pub fn split<T: Copy, E>(
        &self,
        openings: &mut [SeamOpening<T>],
        target: impl Fn(u32) -> T,
        edge: impl Fn(Vec2, T) -> E,
        out: &mut Vec<E>,
        mut done: impl FnMut(usize, u32, u32),
    ) {
        openings.sort_by(|a, b| a.corner.cmp(&b.corner).then_with(|| a.low.total_cmp(&b.low)));
        let mut rest = &*openings;
        out.reserve(self.corners.len() + openings.len());
        for (index, poly) in self.polys.iter().enumerate() {
            let (first, corners) = (out.len(), self.corners_of(index));
            if rest.first().is_none_or(|opening| opening.corner >= poly.first + poly.count) {
                out.extend(corners.iter().map(|corner| edge(corner.at, target(corner.across))));
            } else {
                for (k, (a, b)) in cyclic_pairs(corners).enumerate() {
                    let count = rest.iter().take_while(|opening| opening.corner == poly.first + k as u32).count();
                    split_edge(a.at, b.at, &rest[..count], target(a.across), |at, to| out.push(edge(at, to)));
                    rest = &rest[count..];
                }
            }
            done(index, first as u32, (out.len() - first) as u32);
        }
    }
}

/// Emits the start and target of each stretch of the edge from `a` to `b`; between openings the target is `other`.
fn split_edge<T: Copy>(a: Vec2, b: Vec2, openings: &[SeamOpening<T>], other: T, mut emit: impl FnMut(Vec2, T)) {
    let axis = usize::from(a.x == b.x);
    let sign = if a[axis] < b[axis] { 1.0 } else { -1.0 };
    let mut at = a;
    for k in 0..openings.len() {
        let opening = &openings[if sign > 0.0 { k } else { openings.len() - 1 - k }];
        let (start, end) = if sign > 0.0 { (opening.low, opening.high) } else { (opening.high, opening.low) };
        if (start - at[axis]) * sign > 0.0 {
            emit(at, other);
            at[axis] = start;
        }
        if (end - at[axis]) * sign > 0.0 {
            emit(at, opening.target);
            at[axis] = end;
        }
    }
    if openings.is_empty() || at[axis] != b[axis] {
        emit(at, other);
    }
}

/// Polygons, their surfaces, and their seams along one line in order.
pub type SeamLine<'a> = (&'a Polygons, &'a [HeightSurface], &'a [Seam]);

/// Reports where seams of two facing lines overlap with less than `gap` between their heights.
///
/// Where several could be joined, only two that are each other's nearest in height are, so both sides agree.
pub fn match_seams(ours: SeamLine, theirs: SeamLine, gap: f32, mut found: impl FnMut(&Seam, &Seam, f32, f32)) {
    let (mut passed, mut ours_passed) = (0, 0);
    for (i, a) in ours.2.iter().enumerate() {
        passed += theirs.2[passed..].iter().take_while(|b| b.high <= a.low).count();
        ours_passed += ours.2[ours_passed..i].iter().take_while(|other| other.high <= a.low).count();
        for (j, b) in theirs.2.iter().enumerate().skip(passed).take_while(|(_, b)| b.low < a.high) {
            let (low, high) = (greater(a.low, b.low), lesser(a.high, b.high));
            let (p, q) = ((&ours.0.polys[a.poly as usize], ours.1), (&theirs.0.polys[b.poly as usize], theirs.1));
            if low < high
                && level_with(p, q, a.point(low.midpoint(high)), gap)
                && is_nearest(ours, ours_passed, i, q, [low, high], gap)
                && is_nearest(theirs, passed, j, p, [low, high], gap)
            {
                found(a, b, low, high);
            }
        }
    }
}

/// Returns whether seam `index` of a line is nearer in height to `partner` than any other seam that overlaps the same
/// stretch. The seams before `first` are known not to overlap it.
#[inline]
fn is_nearest(
    line: SeamLine,
    first: usize,
    index: usize,
    partner: (&Poly, &[HeightSurface]),
    [low, high]: [f32; 2],
    gap: f32,
) -> bool {
    let poly = |k: usize| (&line.0.polys[line.2[k].poly as usize], line.1);
    let rivals =
        (first..line.2.len()).take_while(|&k| line.2[k].low < high).filter(|&k| k != index && line.2[k].high > low);
    rivals.into_iter().all(|rival| {
        let at = line.2[index].point(greater(low, line.2[rival].low).midpoint(lesser(high, line.2[rival].high)));
        let rank = |k: usize| ((height_of(poly(k), at) - height_of(partner, at)).abs().to_bits(), k);
        !level_with(poly(rival), partner, at, gap) || rank(index) < rank(rival)
    })
}

fn height_of((poly, surfaces): (&Poly, &[HeightSurface]), at: Vec2) -> f32 {
    surfaces[poly.attributes.surface as usize].height(at)
}

/// Whether two polygons are within `gap` of each other in height at a point.
pub fn level_with(a: (&Poly, &[HeightSurface]), b: (&Poly, &[HeightSurface]), at: Vec2, gap: f32) -> bool {
    let ([a_low, a_high], [b_low, b_high]) = (a.0.heights, b.0.heights);
    if a_low > b_high + gap || b_low > a_high + gap {
        return false;
    }
    (a_high <= b_low + gap && b_high <= a_low + gap) || (height_of(a, at) - height_of(b, at)).abs() <= gap
}
