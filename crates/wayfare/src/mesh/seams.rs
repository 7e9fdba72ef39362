//! Joins polygons along *seams*, which are open edges that are parallel to an axis, as those on a tile's border are.

use glam::Vec2;

use super::polygon_list::{OPEN, Poly, PolyVertex, Polygons};
use super::surface::HeightSurface;
use crate::math::geometry::{greater, lesser};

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

impl Poly {
    /// The index after that of its last corner.
    fn end(&self) -> u32 {
        self.first + self.count
    }

    /// The index of the corner that follows one of its own.
    fn after(&self, corner: u32) -> usize {
        (if corner + 1 == self.end() { self.first } else { corner + 1 }) as usize
    }
}

impl Polygons {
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
        openings.sort_by_key(|opening| opening.corner);
        let (mut splitter, old) = (SeamSplitter(&openings), std::mem::take(&mut self.corners));
        for poly in &mut self.polys {
            let first = self.corners.len() as u32;
            for corner in poly.first..poly.end() {
                let (from, to) = (old[corner as usize], old[poly.after(corner)].at);
                splitter.split(corner, [from.at, to], from.across, |at, across| {
                    self.corners.push(PolyVertex { at, across })
                });
            }
            (poly.first, poly.count) = (first, self.corners.len() as u32 - first);
        }
    }

    /// Every open edge that is parallel to an axis, ordered by side, line and extent.
    pub fn seams(&self) -> Vec<Seam> {
        let corners =
            (0..).zip(&self.polys).flat_map(|(index, poly)| (poly.first..poly.end()).map(move |k| (index, k)));
        self.seams_at(&Vec::from_iter(corners.filter(|&(_, corner)| self.corners[corner as usize].across == OPEN)))
    }

    /// As [`seams`](Self::seams), given the polygon and the corner of each open edge.
    pub(super) fn seams_at(&self, open: &[(u32, u32)]) -> Vec<Seam> {
        debug_assert!(self.is_packed());
        let mut seams = Vec::with_capacity(open.len());
        for &(poly, corner) in open {
            let [a, b] = [corner as usize, self.polys[poly as usize].after(corner)].map(|k| self.corners[k].at + 0.0);
            let Some(side) = side_of([a, b]) else { continue };
            let axis = usize::from(side % 2);
            let (line, low, high) = (a[1 - axis], lesser(a[axis], b[axis]), greater(a[axis], b[axis]));
            seams.push(Seam { side, line, low, high, poly, corner });
        }
        seams.sort_by(|a, b| {
            a.side.cmp(&b.side).then_with(|| a.line.total_cmp(&b.line)).then_with(|| a.low.total_cmp(&b.low))
        });
        seams
    }

    /// The start and the end of a seam's edge.
    #[inline]
    pub fn ends_of(&self, seam: &Seam) -> [Vec2; 2] {
        [seam.corner as usize, self.polys[seam.poly as usize].after(seam.corner)].map(|corner| self.corners[corner].at)
    }

    /// Whether each polygon's corners follow those of the one before, with none unused.
    fn is_packed(&self) -> bool {
        let end = self.polys.iter().try_fold(0, |end, poly| (poly.first == end).then(|| poly.end()));
        end == Some(self.corners.len() as u32)
    }
}

/// The way that an edge faces, if it is parallel to an axis.
#[inline]
fn side_of([a, b]: [Vec2; 2]) -> Option<u8> {
    match (a.x == b.x, a.y == b.y) {
        (false, true) => Some(if a.x < b.x { 0 } else { 2 }),
        (true, false) => Some(if a.y < b.y { 1 } else { 3 }),
        _ => None,
    }
}

/// Splits edges at some openings. It must be given the edges in the order of those, and the openings of one edge must be
/// in rising order, as [`match_seams`] finds them.
pub struct SeamSplitter<'a, T>(pub &'a [SeamOpening<T>]);

impl<T: Copy> SeamSplitter<'_, T> {
    /// Emits the start and target of each stretch of a corner's edge. Between openings the target is `other`.
    #[inline]
    pub fn split(&mut self, corner: u32, [a, b]: [Vec2; 2], other: T, emit: impl FnMut(Vec2, T)) {
        let own;
        (own, self.0) = self.0.split_at(self.0.iter().take_while(|opening| opening.corner == corner).count());
        split_edge(a, b, own, other, emit);
    }
}

#[inline]
fn split_edge<T: Copy>(a: Vec2, b: Vec2, openings: &[SeamOpening<T>], other: T, mut emit: impl FnMut(Vec2, T)) {
    debug_assert!(openings.is_sorted_by_key(|opening| opening.low));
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
    // Most lines have one storey, and then no seam has a rival.
    let [is_ours_single, is_theirs_single] =
        [ours.2, theirs.2].map(|seams| seams.windows(2).all(|pair| pair[0].high <= pair[1].low));
    for (i, a) in ours.2.iter().enumerate() {
        passed += theirs.2[passed..].iter().take_while(|b| b.high <= a.low).count();
        ours_passed += ours.2[ours_passed..i].iter().take_while(|other| other.high <= a.low).count();
        for (j, b) in theirs.2.iter().enumerate().skip(passed).take_while(|(_, b)| b.low < a.high) {
            let (low, high) = (greater(a.low, b.low), lesser(a.high, b.high));
            let (p, q) = ((&ours.0.polys[a.poly as usize], ours.1), (&theirs.0.polys[b.poly as usize], theirs.1));
            if low < high
                && level_with(p, q, a.point(low.midpoint(high)), gap)
                && (is_ours_single || is_nearest(ours, ours_passed, i, q, [low, high], gap))
                && (is_theirs_single || is_nearest(theirs, passed, j, p, [low, high], gap))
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
#[inline]
pub fn level_with(a: (&Poly, &[HeightSurface]), b: (&Poly, &[HeightSurface]), at: Vec2, gap: f32) -> bool {
    let ([a_low, a_high], [b_low, b_high]) = (a.0.heights, b.0.heights);
    if a_low > b_high + gap || b_low > a_high + gap {
        return false;
    }
    (a_high <= b_low + gap && b_high <= a_low + gap) || (height_of(a, at) - height_of(b, at)).abs() <= gap
}
