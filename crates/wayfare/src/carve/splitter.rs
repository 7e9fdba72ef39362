//! Splits convex polygons along lines, and keeps their neighbours joined edge to edge.

use glam::Vec2;

use crate::math::geometry::{
    Rect, cyclic_pairs, exact_orientation, lerp_clamped, next_index, previous_index, signed_area,
};
use crate::mesh::{OPEN, Poly, PolyVertex, Polygons, Tile, WALL};

/// Within this many metres of the origin, `f32` is over 30 times finer than the thinnest piece that is cut off. Only a
/// very short cut needs checking there.
const FINE_RANGE: f32 = 512.0;

/// A line that keeps what is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CutLine {
    pub point: Vec2,
    /// A unit vector to the left.
    pub inward: Vec2,
}

impl CutLine {
    pub fn through(a: Vec2, b: Vec2) -> Self {
        Self { point: a, inward: (b - a).perp().normalize_or_zero() }
    }

    pub fn depth(&self, at: Vec2) -> f32 {
        self.inward.dot(at - self.point)
    }

    /// Where it crosses an edge. On a tile's border that does not depend on the edge's ends, so both tiles agree.
    fn crossing(&self, from: PolyVertex, to: Vec2) -> Vec2 {
        let (a, axis) = (from.at, usize::from(from.at.x == to.x));
        let mut at = lerp_clamped(a, to, self.depth(a) / (self.depth(a) - self.depth(to)));
        if from.across == OPEN {
            let (point, inward, other) = (self.point.as_dvec2(), self.inward.as_dvec2(), 1 - axis);
            let exact = (point[axis] + (point[other] - f64::from(a[other])) * inward[other] / inward[axis]) as f32;
            at[axis] = if (exact - a[axis]) * (to[axis] - exact) > 0.0 { exact } else { at[axis] };
        }
        at
    }
}

/// The state of a polygon while it is being cut.
#[derive(Clone, Copy, Debug)]
pub struct PieceState {
    pub bounds: Rect,
    /// Nothing else is cut from it: it is to be removed, or has got its area.
    pub is_done: bool,
}

/// Polygons that are being cut. A changed polygon gets new corners at the end of the list.
pub struct Splitter {
    pub polygons: Polygons,
    /// By polygon.
    pub pieces: Vec<PieceState>,
    /// A vertex this near a line is on it, so that no sliver is cut off.
    pub near: f32,
    /// The polygons that were divided, and those that are to go, since the last [`finish_shape`](Self::finish_shape).
    divided: Vec<usize>,
    removed: Vec<usize>,
    outline: Vec<PolyVertex>,
    /// The indices in `outline` of the vertices that the present cut adds.
    crossings: Vec<usize>,
}

impl Splitter {
    pub fn new(tile: &Tile, near: f32) -> Self {
        /// Room for this many more polygons is enough for a small obstacle, so that the lists need not grow.
        const SPARE: usize = 48;
        let (source, room) = (&tile.polygons, tile.len() + SPARE);
        let mut polygons = Polygons {
            polys: Vec::with_capacity(room),
            corners: Vec::with_capacity(source.corners.len() + 16 * SPARE),
        };
        polygons.polys.extend(&source.polys);
        polygons.corners.extend(&source.corners);
        let mut pieces = Vec::with_capacity(room);
        pieces.extend((0..tile.len()).map(|poly| PieceState { bounds: tile.boxes.rect(poly), is_done: false }));
        let (divided, outline) = (Vec::with_capacity(2 * SPARE), Vec::with_capacity(SPARE));
        Self { polygons, pieces, near, divided, removed: Vec::new(), outline, crossings: Vec::new() }
    }

    pub fn remove(&mut self, poly: usize) {
        self.pieces[poly].is_done = true;
        self.removed.push(poly);
    }

    /// Moves the part of a polygon that is outside a line into a new polygon. Says whether any is left inside.
    pub fn trim(&mut self, poly: usize, line: CutLine) -> bool {
        let near = self.near;
        let side =
            |corner: &PolyVertex| i8::from(line.depth(corner.at) > near) - i8::from(line.depth(corner.at) < -near);
        let corners = self.polygons.corners_of(poly);
        self.outline.clear();
        self.crossings.clear();
        // The outline is turned to start where the line enters; what is outside then ends where it leaves.
        let (mut here, mut is_inside, mut enters) = (side(&corners[0]), false, None);
        for (a, b) in cyclic_pairs(corners) {
            let next = side(&b);
            self.outline.push(a);
            if here * next < 0 {
                self.crossings.push(self.outline.len());
                self.outline.push(PolyVertex { at: line.crossing(a, b.at), ..a });
            }
            enters = enters.or((here >= 0 && next < 0).then(|| self.outline.len() - 1));
            (here, is_inside) = (next, is_inside || next > 0);
        }
        let Some(enters) = enters.filter(|_| is_inside) else { return is_inside };
        let count = self.outline.len();
        self.outline.rotate_left(enters);
        self.crossings.iter_mut().for_each(|k| *k = if *k < enters { *k + count - enters } else { *k - enters });
        let leaves = (2..count).find(|&k| side(&self.outline[k]) >= 0).unwrap_or(count - 1);
        self.round_crossings(leaves);
        for number in 0..self.crossings.len() {
            let [from, crossing, to] = self.around(self.crossings[number]);
            self.insert_vertex(crossing.across as usize, [to.at, from.at], crossing.at);
        }
        self.divide(poly, leaves);
        true
    }

    /// A vertex of `outline`, between the one before it and the one after.
    fn around(&self, k: usize) -> [PolyVertex; 3] {
        let count = self.outline.len();
        [previous_index(k, count), k, next_index(k, count)].map(|k| self.outline[k])
    }

    /// Where a polygon is thinner than `f32` can tell, the nearest numbers for a cut's ends may leave a piece or a
    /// neighbour without area. This tries the numbers next to them. An end on the tile's border stays, since the next
    /// tile has it too.
    fn round_crossings(&mut self, leaves: usize) {
        let ends = [0, leaves].map(|k| self.outline[k].at);
        let is_safe =
            ends[0].abs().max_element() < FINE_RANGE && ends[0].distance_squared(ends[1]) > self.near * self.near;
        if is_safe || self.is_cut_sound(leaves) {
            return;
        }
        let choices = |k: usize| if self.crossings.contains(&k) && self.outline[k].across != OPEN { 9 } else { 1 };
        let (firsts, seconds) = (choices(0), choices(leaves));
        for first in adjacent_points(ends[0]).take(firsts) {
            for second in adjacent_points(ends[1]).take(seconds) {
                (self.outline[0].at, self.outline[leaves].at) = (first, second);
                if self.is_cut_sound(leaves) {
                    return;
                }
            }
        }
        [self.outline[0].at, self.outline[leaves].at] = ends;
    }

    /// Whether a cut from the first vertex of `outline` to `leaves` has a length, and leaves an area to both pieces and
    /// to their neighbours.
    fn is_cut_sound(&self, leaves: usize) -> bool {
        let (outside, inside) = (&self.outline[..=leaves], self.outline[leaves..].iter().chain(&self.outline[..1]));
        self.outline[0].at != self.outline[leaves].at
            && signed_area(outside.iter().map(|corner| corner.at)) > 0.0
            && signed_area(inside.map(|corner| corner.at)) > 0.0
            && self.crossings.iter().all(|&k| self.suits_neighbour(self.around(k)))
    }

    /// Whether the polygon across an edge can gain a vertex on it, and neither lose its area nor touch its own far side.
    fn suits_neighbour(&self, [from, PolyVertex { at, across }, to]: [PolyVertex; 3]) -> bool {
        let touches = |(a, b): (PolyVertex, PolyVertex)| {
            let is_opposite = (b.at - a.at).dot(to.at - from.at) > 0.0 && (at - a.at).dot(at - b.at) <= 0.0;
            is_opposite && exact_orientation(a.at, b.at, at) <= 0.0
        };
        across >= OPEN
            || (self.polygons.area_of(across as usize) + exact_orientation(to.at, at, from.at) / 2.0 > 0.0
                && !cyclic_pairs(self.polygons.corners_of(across as usize)).any(touches))
    }

    /// Makes `outline[..=leaves]` a new polygon, and the rest the polygon `poly`.
    fn divide(&mut self, poly: usize, leaves: usize) {
        let (Poly { attributes: ground, heights, .. }, new) =
            (self.polygons.polys[poly], self.polygons.polys.len() as u32);
        for k in 0..leaves {
            let (a, b) = (self.outline[k], self.outline[k + 1]);
            if let Some(edge) = self.find_edge(a.across as usize, [b.at, a.at]) {
                self.polygons.corners[edge].across = new;
            }
        }
        let closing = PolyVertex { at: self.outline[leaves].at, across: poly as u32 };
        self.polygons.push(self.outline[..leaves].iter().copied().chain([closing]), ground, heights);
        let first = self.polygons.corners.len();
        self.polygons.corners.extend(&self.outline[leaves..]);
        self.polygons.corners.push(PolyVertex { at: self.outline[0].at, across: new });
        self.repoint(poly, first);
        let piece = |poly: usize| PieceState { bounds: Rect::around(self.polygons.points_of(poly)), is_done: false };
        self.pieces[poly] = piece(poly);
        self.pieces.push(piece(new as usize));
        self.divided.extend([poly, new as usize]);
    }

    fn repoint(&mut self, poly: usize, first: usize) {
        let poly = &mut self.polygons.polys[poly];
        (poly.first, poly.count) = (first as u32, (self.polygons.corners.len() - first) as u32);
    }

    /// Returns the index in `corners` of a polygon's edge, or `None` if `poly` is `WALL` or `OPEN`. Only in a tile from
    /// a damaged file can a neighbour lack the edge.
    fn find_edge(&self, poly: usize, [from, to]: [Vec2; 2]) -> Option<usize> {
        let first = self.polygons.polys.get(poly)?.first as usize;
        cyclic_pairs(self.polygons.corners_of(poly)).position(|(a, b)| a.at == from && b.at == to).map(|k| first + k)
    }

    fn insert_vertex(&mut self, poly: usize, edge: [Vec2; 2], at: Vec2) {
        let Some(edge) = self.find_edge(poly, edge) else { return };
        let (old, first) = (self.polygons.polys[poly], self.polygons.corners.len());
        let corners = &mut self.polygons.corners;
        corners.extend_from_within(old.first as usize..=edge);
        corners.push(PolyVertex { at, across: corners[edge].across });
        corners.extend_from_within(edge + 1..(old.first + old.count) as usize);
        self.repoint(poly, first);
    }

    /// Ends the cut of one shape, at a cost that depends only on what it touched. The polygons are then just as they
    /// would be in a finished tile, so cutting that tile further gives the same as going on here.
    pub fn finish_shape(&mut self) {
        while let Some(poly) = self.divided.pop() {
            self.straighten_border(poly);
        }
        // The last polygons fill the gaps, so that the rest keep their numbers and most neighbours their joins.
        self.removed.sort_unstable();
        while let Some(poly) = self.removed.pop() {
            self.rename(poly, WALL);
            let last = self.pieces.len() - 1;
            if last != poly {
                self.rename(last, poly as u32);
            }
            self.polygons.polys.swap_remove(poly);
            self.pieces.swap_remove(poly);
        }
    }

    /// Changes what a polygon's neighbours call it.
    fn rename(&mut self, poly: usize, name: u32) {
        let (Polygons { polys, corners }, range) =
            (&mut self.polygons, |poly: &Poly| poly.first as usize..(poly.first + poly.count) as usize);
        for corner in range(&polys[poly]) {
            let Some(neighbour) = polys.get(corners[corner].across as usize) else { continue };
            corners[range(neighbour)]
                .iter_mut()
                .filter(|back| back.across == poly as u32)
                .for_each(|back| back.across = name);
        }
    }

    /// Drops the vertices that only split a stretch of the tile's border.
    fn straighten_border(&mut self, poly: usize) {
        let corners = self.polygons.corners_of(poly);
        let is_needless = |k: usize| {
            let (a, b, c) =
                (corners[previous_index(k, corners.len())], corners[k], corners[next_index(k, corners.len())]);
            b.across == OPEN && a.across == OPEN && (a.at.x == c.at.x || a.at.y == c.at.y)
        };
        if corners.iter().all(|corner| corner.across != OPEN) {
            return;
        }
        self.outline.clear();
        self.outline.extend((0..corners.len()).filter(|&k| !is_needless(k)).map(|k| corners[k]));
        if (3..corners.len()).contains(&self.outline.len()) {
            let first = self.polygons.corners.len();
            self.polygons.corners.extend(&self.outline);
            self.repoint(poly, first);
        }
    }

    /// The polygons, without the corners that they no longer use.
    pub fn finish(self) -> Polygons {
        debug_assert!(self.divided.is_empty() && self.removed.is_empty());
        let Polygons { mut polys, corners: old } = self.polygons;
        let mut corners = Vec::with_capacity(polys.iter().map(|poly| poly.count as usize).sum());
        for poly in &mut polys {
            let first = std::mem::replace(&mut poly.first, corners.len() as u32);
            corners.extend_from_slice(&old[first as usize..][..poly.count as usize]);
        }
        Polygons { polys, corners }
    }
}

/// A point, and then the eight round it that `f32` can hold.
fn adjacent_points(at: Vec2) -> impl Iterator<Item = Vec2> {
    let [xs, ys] = [at.x, at.y].map(|value| [value, value.next_down(), value.next_up()]);
    xs.into_iter().flat_map(move |x| ys.map(|y| Vec2::new(x, y)))
}
