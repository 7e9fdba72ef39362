//! Raises the heuristic by the cost of the expensive ground round a goal, which every way there must cross.
//!
//! The plain heuristic takes all ground to be the cheapest. With a goal deep in a marsh, a search would then try
//! everything far and wide before it paid for the last metres.

use glam::Vec2;

use super::input::SearchInput;
use super::tile_values::TileValues;
use crate::math::geometry::{closest_on_segment, cyclic_pairs, lesser};
use crate::mesh::PolyRef;

/// At most this many polygons are examined, which keeps the preparation short beside the search.
const MAX_POLYGONS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct GoalSurcharge {
    goal: Vec2,
    /// Within this many metres of the goal, no ground that leads to it is cheaper than its own.
    radius: f32,
    /// How much more a metre costs there than the cheapest.
    excess: f32,
    is_seen: TileValues<bool>,
    queue: crate::math::queue::PriorityQueue,
    polygons: Vec<PolyRef>,
}

impl GoalSurcharge {
    /// Spreads from the goal, nearest edge first, until it comes to cheaper ground or a link.
    pub fn measure(&mut self, input: &SearchInput) {
        let SearchInput { mesh, rules, start, goal } = *input;
        let rate = mesh.rate(goal.poly_ref, rules);
        (self.goal, self.radius, self.excess) = (goal.at(), 0.0, rate - rules.min_rate);
        if self.excess == 0.0 {
            return;
        }
        self.is_seen.clear(mesh.linked_tiles.slot_count());
        self.queue.clear();
        self.polygons.clear();
        self.polygons.push(goal.poly_ref);
        self.queue.push(0.0, 0);
        let limit = start.at().distance(self.goal);
        while let Some((distance, number)) = self.queue.pop() {
            let (poly_ref, linked) =
                (self.polygons[number as usize], mesh.linked_tile(self.polygons[number as usize].slot));
            let polygon = linked.polygon(poly_ref.index);
            self.radius = lesser(self.radius.max(distance), limit);
            if distance >= limit
                || rules.rate_of(polygon) < rate
                || polygon.has_links
                || self.polygons.len() > MAX_POLYGONS
            {
                return;
            }
            let first = self.is_seen.first(poly_ref.slot, linked.adjacency.polygons.len(), false);
            if std::mem::replace(&mut self.is_seen.values[first + poly_ref.index as usize], true) {
                continue;
            }
            for (a, b) in cyclic_pairs(linked.edges(polygon)).filter(|(a, _)| mesh.rate(a.to, rules).is_finite()) {
                self.queue
                    .push(closest_on_segment(self.goal, a.at, b.at).distance(self.goal), self.polygons.len() as u32);
                self.polygons.push(a.to);
            }
        }
    }

    pub fn clear(&mut self) {
        self.radius = 0.0;
    }

    /// What the way from a point costs at least, on top of an estimate at the cheapest rate.
    #[inline]
    pub fn surcharge(&self, from: Vec2) -> f32 {
        if self.radius == 0.0 { 0.0 } else { self.excess * lesser(self.radius, from.distance(self.goal)) }
    }
}
