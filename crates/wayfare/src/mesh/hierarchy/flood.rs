//! Dijkstra's search within one tile, which finds the cheapest way from one point to every polygon of the tile.

use std::ops::Range;

use glam::Vec2;

use crate::math::geometry::{closest_on_segment, cyclic_pairs};
use crate::mesh::{Funnel, Polygons};

/// The parent of a polygon that cannot be reached.
pub const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// For each polygon: the next one on the way back. The first polygon is its own parent.
    pub parents: Vec<u16>,
    flood_polygons: Vec<FloodPolygon>,
    /// The edges between polygons that may be entered.
    portals: Vec<FloodPortal>,
    /// For each polygon: the cost of reaching its centre; negative once it is settled.
    costs: Vec<f32>,
    funnels: Vec<Funnel>,
    /// The polygons that are reached but not settled, each under its cost. They are so few that a list in falling
    /// order beats a heap.
    front: Vec<u64>,
}

#[derive(Clone, Debug)]
struct FloodPolygon {
    /// The cost of a metre.
    rate: f32,
    /// Ways into a polygon are compared here, since the way that merely touches it first is often not the best way on.
    centre: Vec2,
    portals: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
struct FloodPortal {
    right: Vec2,
    left: Vec2,
    to: usize,
}

impl Flood {
    /// Prepares for searches in a tile's polygons, given the cost of a metre in each.
    pub fn load(&mut self, polygons: &Polygons, rates: impl Iterator<Item = f32>) {
        self.flood_polygons.clear();
        self.flood_polygons.extend(rates.map(|rate| FloodPolygon { rate, centre: Vec2::ZERO, portals: 0..0 }));
        self.portals.clear();
        self.portals.reserve(polygons.corners.len());
        for poly in 0..self.flood_polygons.len() {
            let (first, corners) = (self.portals.len(), polygons.corners_of(poly));
            for (right, left) in cyclic_pairs(corners) {
                if self.flood_polygons.get(right.across as usize).is_some_and(|ground| ground.rate.is_finite()) {
                    self.portals.push(FloodPortal { right: right.at, left: left.at, to: right.across as usize });
                }
            }
            let ground = &mut self.flood_polygons[poly];
            (ground.centre, ground.portals) =
                (polygons.points_of(poly).sum::<Vec2>() / corners.len() as f32, first..self.portals.len());
        }
        self.funnels.resize(self.flood_polygons.len(), Funnel::default());
    }

    /// Searches from the point `from`, which lies in the polygon `first`.
    pub fn run(&mut self, first: usize, from: Vec2) {
        debug_assert!(self.flood_polygons.len() <= usize::from(UNREACHED) && self.front.is_empty());
        self.parents.clear();
        self.parents.resize(self.flood_polygons.len(), UNREACHED);
        self.costs.clear();
        self.costs.resize(self.flood_polygons.len(), f32::INFINITY);
        if self.flood_polygons[first].rate.is_finite() {
            (self.parents[first], self.funnels[first]) = (first as u16, Funnel::from(from, 0.0));
            self.front.push(first as u64);
        }
        while let Some(poly) = self.front.pop().map(|key| key as u32 as usize) {
            if std::mem::replace(&mut self.costs[poly], -1.0) >= 0.0 {
                self.expand(poly);
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, poly: usize) {
        let (funnel, FloodPolygon { rate, portals, .. }) = (self.funnels[poly], self.flood_polygons[poly].clone());
        for &FloodPortal { right, left, to } in &self.portals[portals] {
            if self.costs[to] < 0.0 {
                continue;
            }
            let (beyond, mut next) = (&self.flood_polygons[to], funnel.through(right, left, rate));
            if beyond.rate != rate {
                let entry = closest_on_segment(next.root, right, left);
                next = Funnel::from(entry, next.cost_to(entry, rate));
            }
            // There is no other way into a dead end, and none out of it.
            let is_dead_end = beyond.portals.len() == 1;
            let cost = if is_dead_end { -1.0 } else { next.cost_to(beyond.centre, beyond.rate) };
            if cost < self.costs[to] {
                (self.costs[to], self.parents[to], self.funnels[to]) = (cost, poly as u16, next);
                if !is_dead_end {
                    insert(&mut self.front, u64::from(cost.to_bits()) << 32 | to as u64);
                }
            }
        }
    }

    /// Returns the cost from the start to a point of a polygon. It is infinite if the point cannot be reached.
    #[inline]
    pub fn cost_to(&self, poly: usize, point: Vec2) -> f32 {
        if self.parents[poly] == UNREACHED {
            f32::INFINITY
        } else {
            self.funnels[poly].cost_to(point, self.flood_polygons[poly].rate)
        }
    }
}

/// Keeps a list in falling order, with no branch on what is in it.
#[inline(always)]
fn insert(list: &mut Vec<u64>, mut key: u64) {
    list.iter_mut().for_each(|other| (*other, key) = (key.max(*other), key.min(*other)));
    list.push(key);
}
