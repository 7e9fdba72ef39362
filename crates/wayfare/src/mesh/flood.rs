//! The cheapest ways from one point to every polygon of its tile.

use glam::Vec2;

use super::polygons::Polygons;
use super::sight::Sight;
use crate::geometry::{closest_on_segment, ring};
use crate::queue::Queue;

/// The parent of a polygon that cannot be reached.
pub const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// For each polygon: the next one on the way back. The first polygon is its own parent.
    pub parents: Vec<u16>,
    /// For each polygon: the cost of entering it; negative once it is settled.
    costs: Vec<f32>,
    sights: Vec<Sight>,
    queue: Queue,
}

impl Flood {
    /// `rates` has the cost of a metre in each polygon. Returns how many polygons were reached.
    pub fn run(&mut self, polygons: &Polygons, rates: &[f32], first: usize, from: Vec2) -> u32 {
        self.parents.clear();
        self.parents.resize(rates.len(), UNREACHED);
        self.costs.clear();
        self.costs.extend(rates.iter().map(|rate| if rate.is_finite() { f32::INFINITY } else { -1.0 }));
        self.sights.resize(rates.len(), Sight::default());
        if rates[first].is_finite() {
            (self.parents[first], self.sights[first]) = (first as u16, Sight::from(from, 0.0));
            self.queue.push(0.0, first as u32);
        }
        let mut reached = 0;
        while let Some((_, poly)) = self.queue.pop() {
            if std::mem::replace(&mut self.costs[poly as usize], -1.0) >= 0.0 {
                self.expand(polygons, rates, poly as usize);
                reached += 1;
            }
        }
        reached
    }

    #[inline]
    fn expand(&mut self, polygons: &Polygons, rates: &[f32], poly: usize) {
        let (sight, rate) = (self.sights[poly], rates[poly]);
        for (right, left) in ring(polygons.corners_of(poly)) {
            let other = right.across as usize;
            let Some(&known) = self.costs.get(other).filter(|&&known| known >= 0.0) else { continue };
            let next = sight.through(right.at, left.at, rate);
            let entry = closest_on_segment(next.root, right.at, left.at);
            let cost = next.cost_to(entry, rate);
            if cost < known {
                (self.costs[other], self.parents[other]) = (cost, poly as u16);
                self.sights[other] = if rates[other] == rate { next } else { Sight::from(entry, cost) };
                self.queue.push(cost, other as u32);
            }
        }
    }

    /// Infinite if the point cannot be reached.
    pub fn cost_to(&self, rates: &[f32], poly: usize, point: Vec2) -> f32 {
        if self.parents[poly] == UNREACHED { f32::INFINITY } else { self.sights[poly].cost_to(point, rates[poly]) }
    }
}
