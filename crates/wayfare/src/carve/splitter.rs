//! Splits convex polygons along lines, and keeps their neighbours joined edge to edge.

use glam::Vec2;

use crate::geometry::{after, along, before, ring};
use crate::mesh::{Corner, OPEN, Poly, Polygons};

/// A line that keeps what is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub point: Vec2,
    /// A unit vector to the left.
    pub inward: Vec2,
}

impl Line {
    pub fn through(a: Vec2, b: Vec2) -> Self {
        Self { point: a, inward: (b - a).perp().normalize_or_zero() }
    }

    pub fn depth(&self, at: Vec2) -> f32 {
        self.inward.dot(at - self.point)
    }

    /// Where it crosses an edge. On a tile's border that does not depend on the edge's ends, so both tiles agree.
    fn crossing(&self, from: Corner, to: Vec2) -> Vec2 {
        let (a, axis) = (from.at, usize::from(from.at.x == to.x));
        let mut at = along(a, to, self.depth(a) / (self.depth(a) - self.depth(to)));
        if from.across == OPEN {
            let (point, inward, other) = (self.point.as_dvec2(), self.inward.as_dvec2(), 1 - axis);
            let exact = (point[axis] + (point[other] - f64::from(a[other])) * inward[other] / inward[axis]) as f32;
            at[axis] = if (exact - a[axis]) * (to[axis] - exact) > 0.0 { exact } else { at[axis] };
        }
        at
    }
}

/// Polygons under the knife. A changed polygon gets new corners at the end of the list.
pub struct Splitter {
    pub polygons: Polygons,
    pub removed: Vec<bool>,
    /// A vertex this near a line is on it, so that no sliver is cut off.
    pub near: f32,
    /// How many corners there were at first.
    uncut: usize,
    outline: Vec<Corner>,
}

impl Splitter {
    pub fn new(source: &Polygons, near: f32) -> Self {
        /// Enough for a small obstacle, so that nothing is moved.
        const SPARE: usize = 32;
        let mut polygons = Polygons {
            polys: Vec::with_capacity(source.polys.len() + SPARE),
            corners: Vec::with_capacity(source.corners.len() + 16 * SPARE),
        };
        polygons.polys.extend(&source.polys);
        polygons.corners.extend(&source.corners);
        let (removed, uncut) = (vec![false; source.polys.len()], source.corners.len());
        Self { removed, polygons, near, uncut, outline: Vec::with_capacity(SPARE) }
    }

    /// Moves the part of a polygon that is outside a line into a new polygon. Says whether any is left inside.
    pub fn trim(&mut self, poly: usize, line: Line) -> bool {
        let near = self.near;
        let side = |corner: &Corner| i8::from(line.depth(corner.at) > near) - i8::from(line.depth(corner.at) < -near);
        let has = |wanted: i8| self.polygons.corners_of(poly).iter().any(|corner| side(corner) == wanted);
        if !has(1) || !has(-1) {
            return has(1);
        }
        self.outline.clear();
        for k in 0..self.polygons.polys[poly].count as usize {
            let corners = self.polygons.corners_of(poly);
            let (a, b) = (corners[k], corners[after(k, corners.len())]);
            self.outline.push(a);
            if side(&a) * side(&b) < 0 {
                let at = line.crossing(a, b.at);
                self.outline.push(Corner { at, ..a });
                self.insert_vertex(a.across as usize, [b.at, a.at], at);
            }
        }
        // The outline is turned to start where the line enters; what is outside then ends where it leaves.
        let count = self.outline.len();
        let enters = (0..count).find(|&k| side(&self.outline[k]) >= 0 && side(&self.outline[after(k, count)]) < 0);
        self.outline.rotate_left(enters.unwrap_or(0));
        let leaves = (2..count).find(|&k| side(&self.outline[k]) >= 0).unwrap_or(count - 1);
        self.divide(poly, leaves);
        true
    }

    /// Makes `outline[..=leaves]` a new polygon, and the rest the polygon `poly`.
    fn divide(&mut self, poly: usize, leaves: usize) {
        let (Poly { ground, heights, .. }, new) = (self.polygons.polys[poly], self.polygons.polys.len() as u32);
        for k in 0..leaves {
            let (a, b) = (self.outline[k], self.outline[k + 1]);
            if let Some(edge) = self.find_edge(a.across as usize, [b.at, a.at]) {
                self.polygons.corners[edge].across = new;
            }
        }
        let closing = Corner { at: self.outline[leaves].at, across: poly as u32 };
        self.polygons.push(self.outline[..leaves].iter().copied().chain([closing]), ground, heights);
        self.removed.push(false);
        let first = self.polygons.corners.len();
        self.polygons.corners.extend(&self.outline[leaves..]);
        self.polygons.corners.push(Corner { at: self.outline[0].at, across: new });
        self.repoint(poly, first);
    }

    fn repoint(&mut self, poly: usize, first: usize) {
        let poly = &mut self.polygons.polys[poly];
        (poly.first, poly.count) = (first as u32, (self.polygons.corners.len() - first) as u32);
    }

    /// The index in `corners` of a polygon's edge; `None` also if there is no such polygon.
    fn find_edge(&self, poly: usize, [from, to]: [Vec2; 2]) -> Option<usize> {
        let first = self.polygons.polys.get(poly)?.first as usize;
        ring(self.polygons.corners_of(poly)).position(|(a, b)| a.at == from && b.at == to).map(|k| first + k)
    }

    fn insert_vertex(&mut self, poly: usize, edge: [Vec2; 2], at: Vec2) {
        let Some(edge) = self.find_edge(poly, edge) else { return };
        let (old, first) = (self.polygons.polys[poly], self.polygons.corners.len());
        let corners = &mut self.polygons.corners;
        corners.extend_from_within(old.first as usize..=edge);
        corners.push(Corner { at, across: corners[edge].across });
        corners.extend_from_within(edge + 1..(old.first + old.count) as usize);
        self.repoint(poly, first);
    }

    /// The polygons that are left. Vertices that only split a stretch of the tile's border are dropped.
    pub fn finish(mut self) -> Polygons {
        for poly in 0..self.polygons.polys.len() {
            let corners = self.polygons.corners_of(poly);
            if (self.polygons.polys[poly].first as usize) < self.uncut
                || corners.iter().all(|corner| corner.across != OPEN)
            {
                continue;
            }
            let is_needless = |k: usize| {
                let (a, b, c) = (corners[before(k, corners.len())], corners[k], corners[after(k, corners.len())]);
                a.across == OPEN && b.across == OPEN && (a.at.x == c.at.x || a.at.y == c.at.y)
            };
            self.outline.clear();
            self.outline.extend((0..corners.len()).filter(|&k| !is_needless(k)).map(|k| corners[k]));
            if (3..corners.len()).contains(&self.outline.len()) {
                let first = self.polygons.corners.len();
                self.polygons.corners.extend(&self.outline);
                self.repoint(poly, first);
            }
        }
        // The last polygons fill the gaps, so that the rest keep their numbers and most neighbours their joins.
        let mut order: Vec<usize> = (0..self.removed.len()).collect();
        (0..order.len()).rev().filter(|&poly| self.removed[poly]).for_each(|poly| _ = order.swap_remove(poly));
        self.polygons.selected(&order)
    }
}
