//! Grows a cost field by Dijkstra's search, back from the goals.

use glam::Vec2;

use super::{CostField, Label, NONE};
use crate::math::geometry::{closest_on_segment, greater, lerp_clamped, next_index};
use crate::mesh::filter::UNLOCKED;
use crate::mesh::{Funnel, LinkedTile, MeshData, PolyRef};

/// A label must cost less than this share of the best at a sample to be kept. Nearer 1 keeps many more.
const MARGIN: f32 = 0.998;

/// An edge longer than this many metres is sampled in its middle too, since a way may be the best only there.
const LONG_EDGE: f32 = 3.0;

/// Where the cost changes, the way may bend at points this many metres apart. Each such point costs a label.
const BEND_SPACING: f32 = 2.0;
/// One edge has at most this many such points.
const MAX_BENDS: usize = 8;

impl CostField {
    /// Grows until it is complete up to the cost `until`, or for `budget` expansions.
    pub fn grow(&mut self, mesh: &MeshData, until: f32, budget: u64) {
        self.polygons.fit(mesh.linked_tiles.slot_count());
        self.samples.fit(mesh.linked_tiles.slot_count());
        let end = self.expansions.saturating_add(budget);
        while self.expansions < end && self.settled_cost() <= until {
            let Some((cost, index)) = self.queue.pop() else { return };
            self.expansions += 1;
            self.expand(mesh, cost, index);
        }
    }

    pub(super) fn offer(&mut self, mesh: &MeshData, cost: f32, label: Label) {
        self.polygons.first(label.poly_ref.slot, mesh.linked_tile(label.poly_ref.slot).tile().len(), NONE);
        self.queue.push(cost, self.labels.len() as u32);
        self.labels.push(label);
    }

    /// Records a cost at a sample if it beats the best so far, and returns whether it does.
    #[inline]
    fn wins(&mut self, sample: usize, cost: f32) -> bool {
        let best = &mut self.samples.values[sample];
        let wins = cost < *best * MARGIN - 1e-3;
        *best = if wins { cost } else { *best };
        wins
    }

    fn expand(&mut self, mesh: &MeshData, cost: f32, index: u32) {
        let label = self.labels[index as usize];
        let (funnel, poly_ref, linked) = (label.funnel, label.poly_ref, mesh.linked_tile(label.poly_ref.slot));
        let polygon = linked.polygon(poly_ref.index);
        let (rate, edges) = (self.rules.rate_of(polygon), linked.edges(polygon));
        let first =
            self.samples.first(poly_ref.slot, 2 * linked.adjacency.edges.len() + linked.nodes.len(), f32::INFINITY);
        let is_source = label.onward == NONE || label.link != NONE;
        let came_from = if is_source { PolyRef::NONE } else { self.labels[label.onward as usize].poly_ref };
        let samples = first + 2 * polygon.first as usize;
        let wins_first = self.wins(samples, funnel.cost_to(edges[0].at, rate));
        let (mut wins_start, mut is_kept) = (wins_first, is_source);
        for (k, edge) in edges.iter().enumerate() {
            let next = next_index(k, edges.len());
            let (right, left) = (edge.at, edges[next].at);
            let wins_end =
                if next == 0 { wins_first } else { self.wins(samples + 2 * next, funnel.cost_to(left, rate)) };
            let wins_middle = right.distance_squared(left) > LONG_EDGE * LONG_EDGE
                && self.wins(samples + 2 * k + 1, funnel.cost_to(right.midpoint(left), rate));
            if std::mem::replace(&mut wins_start, wins_end) | wins_end | wins_middle {
                is_kept = true;
                if edge.to != came_from {
                    self.cross(mesh, (cost, index), rate, edge.to, [right, left]);
                }
            }
        }
        if polygon.has_links {
            is_kept |= self.take_links(mesh, linked, first + 2 * linked.adjacency.edges.len(), index);
        }
        if is_kept {
            let head = self.polygons.first(poly_ref.slot, linked.tile().len(), NONE) + poly_ref.index as usize;
            self.labels[index as usize].sibling = std::mem::replace(&mut self.polygons.values[head], index);
        }
    }

    #[inline]
    fn cross(
        &mut self,
        mesh: &MeshData,
        (least, onward): (f32, u32),
        rate: f32,
        poly_ref: PolyRef,
        [right, left]: [Vec2; 2],
    ) {
        let (Label { funnel, goal, .. }, next_rate) = (self.labels[onward as usize], mesh.rate(poly_ref, &self.rules));
        if next_rate.is_infinite() {
            return;
        }
        let through = funnel.through(right, left, rate);
        let nearest = closest_on_segment(through.root, right, left);
        let mut offer = |funnel: Funnel, cost: f32| {
            self.offer(mesh, greater(cost, least), Label { funnel, poly_ref, onward, link: NONE, sibling: NONE, goal });
        };
        if next_rate == rate {
            return offer(through, through.root_cost + rate * through.root.distance(nearest));
        }
        let count = ((right.distance(left) / BEND_SPACING) as usize + 1).min(MAX_BENDS);
        for bend in (0..=count).map(|k| lerp_clamped(right, left, k as f32 / count as f32)).chain([nearest]) {
            let cost = through.cost_to(bend, rate);
            offer(Funnel::from(bend, cost), cost);
        }
    }

    /// Goes back along the links that end in a label's polygon. Says whether the label is the best for any.
    fn take_links(&mut self, mesh: &MeshData, linked: &LinkedTile, samples: usize, onward: u32) -> bool {
        let (Label { funnel, poly_ref, goal, .. }, mut is_best) = (self.labels[onward as usize], false);
        for (node, _) in linked.ends_in(poly_ref.index) {
            let cost = funnel.cost_to(linked.nodes[node].at, self.rules.rate_of(linked.polygon(poly_ref.index)));
            let Some(adjacent) = linked.adjacent_nodes(node).first() else { continue };
            let Some(far) = mesh.linked_tile(adjacent.slot).end_of(adjacent.node as usize).filter(|far| far.departs)
            else {
                continue;
            };
            let (poly_ref, rate) =
                (PolyRef { slot: adjacent.slot, index: far.poly }, self.rules.rate(far.area, UNLOCKED));
            // An edit at the far end matters to the field, whatever is decided here.
            self.polygons.first(poly_ref.slot, mesh.linked_tile(poly_ref.slot).tile().len(), NONE);
            if rate.is_finite() && mesh.rate(poly_ref, &self.rules).is_finite() && self.wins(samples + node, cost) {
                let funnel = Funnel::from(
                    mesh.linked_tile(adjacent.slot).nodes[adjacent.node as usize].at,
                    cost + far.cost * rate,
                );
                self.offer(
                    mesh,
                    funnel.root_cost,
                    Label { funnel, poly_ref, onward, link: adjacent.node, sibling: NONE, goal },
                );
                is_best = true;
            }
        }
        is_best
    }
}
