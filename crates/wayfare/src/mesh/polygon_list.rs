//! A list of convex polygons with their adjacency, which is the form that tiles are built and stored in.

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::level::area::Area;
use crate::math::geometry::{cyclic_pairs, next_index, signed_area};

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

    /// Returns whether any vertex lies more than `depth` inside the line between the two next to it.
    pub fn has_dent(&self, depth: f32) -> bool {
        (0..self.polys.len()).any(|poly| {
            let corners @ [.., a, b] = self.corners_of(poly) else { return false };
            let (mut a, mut b, mut has_dent) = (a.at, b.at, false);
            for c in corners.iter().map(|corner| corner.at) {
                let inside = (c - a).perp_dot(b - a);
                has_dent |= inside * inside.abs() > depth * depth * a.distance_squared(c);
                (a, b) = (b, c);
            }
            has_dent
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
}
