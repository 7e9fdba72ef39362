//! The cheapest ways from one point to every polygon of its tile.

use glam::Vec2;

use super::polygons::Polygons;
use super::sight::Sight;
use crate::geometry::{closest_on_segment, ring};

/// The parent of a polygon that cannot be reached.
pub const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// For each polygon: the next one on the way back. The first polygon is its own parent.
    pub parents: Vec<u16>,
    /// For each polygon: the cost of a metre in it, and its centre. Ways into it are compared there, since the
    /// way that merely touches it first is often not the best way on.
    ground: Vec<(f32, Vec2)>,
    /// For each polygon: the cost of reaching its centre; negative once it is settled.
    costs: Vec<f32>,
    sights: Vec<Sight>,
    /// The polygons that are reached but not settled. They are so few that a scan beats a heap.
    front: Vec<u32>,
}

impl Flood {
    /// Turns to a tile's polygons, given the cost of a metre in each.
    pub fn load(&mut self, polygons: &Polygons, rates: impl Iterator<Item = f32>) {
        let centre = |poly: usize| polygons.points_of(poly).sum::<Vec2>() / polygons.polys[poly].count as f32;
        self.ground.clear();
        self.ground.extend(rates.enumerate().map(|(poly, rate)| (rate, centre(poly))));
        self.sights.resize(self.ground.len(), Sight::default());
    }

    /// Returns how many polygons were reached.
    pub fn run(&mut self, polygons: &Polygons, first: usize, from: Vec2) -> u32 {
        self.parents.clear();
        self.parents.resize(self.ground.len(), UNREACHED);
        self.costs.clear();
        self.costs.extend(self.ground.iter().map(|ground| if ground.0.is_finite() { f32::INFINITY } else { -1.0 }));
        if self.ground[first].0.is_finite() {
            (self.parents[first], self.sights[first], self.costs[first]) = (first as u16, Sight::from(from, 0.0), 0.0);
            self.front.push(first as u32);
        }
        let mut reached = 0;
        let key = |costs: &[f32], (place, &poly): (u64, &u32)| u64::from(costs[poly as usize].to_bits()) << 32 | place;
        while let Some(cheapest) = (0..).zip(&self.front).map(|entry| key(&self.costs, entry)).min() {
            let poly = self.front.swap_remove(cheapest as u32 as usize) as usize;
            self.costs[poly] = -1.0;
            self.expand(polygons, poly);
            reached += 1;
        }
        reached
    }

    #[inline]
    fn expand(&mut self, polygons: &Polygons, poly: usize) {
        let (sight, rate) = (self.sights[poly], self.ground[poly].0);
        for (right, left) in ring(polygons.corners_of(poly)) {
            let other = right.across as usize;
            let Some(&known) = self.costs.get(other).filter(|&&known| known >= 0.0) else { continue };
            let ((next_rate, centre), mut next) = (self.ground[other], sight.through(right.at, left.at, rate));
            if next_rate != rate {
                let entry = closest_on_segment(next.root, right.at, left.at);
                next = Sight::from(entry, next.cost_to(entry, rate));
            }
            let cost = next.cost_to(centre, next_rate);
            if cost < known {
                (self.costs[other], self.parents[other], self.sights[other]) = (cost, poly as u16, next);
                if known.is_infinite() {
                    self.front.push(other as u32);
                }
            }
        }
    }

    /// Infinite if the point cannot be reached.
    #[inline]
    pub fn cost_to(&self, poly: usize, point: Vec2) -> f32 {
        if self.parents[poly] == UNREACHED {
            f32::INFINITY
        } else {
            self.sights[poly].cost_to(point, self.ground[poly].0)
        }
    }
}
