//! Grows a cost field by Dijkstra's search, back from the goals.

use glam::Vec2;

use super::{Field, Label, NONE};
use crate::math::geometry::{after, along, closest_on_segment, greater};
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

impl Field {
    /// Grows until it is complete up to the cost `until`, or for `budget` expansions.
    pub fn grow(&mut self, mesh: &MeshData, until: f32, budget: u64) {
        self.faces.fit(mesh.linked_tiles.slot_count());
        self.samples.fit(mesh.linked_tiles.slot_count());
        let end = self.expansions.saturating_add(budget);
        while self.expansions < end && self.reach() <= until {
            let Some((cost, index)) = self.queue.pop() else { return };
            self.expansions += 1;
            self.expand(mesh, cost, index);
        }
    }

    pub(super) fn offer(&mut self, mesh: &MeshData, cost: f32, label: Label) {
        self.faces.first(label.key.slot, mesh.linked_tile(label.key.slot).tile().len(), NONE);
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
        let (funnel, key, linked_tile) = (label.funnel, label.key, mesh.linked_tile(label.key.slot));
        let face = linked_tile.face(key.index);
        let (rate, edges) = (self.rules.rate_of(face), linked_tile.edges(face));
        let first = self.samples.first(
            key.slot,
            2 * linked_tile.adjacency.edges.len() + linked_tile.nodes.len(),
            f32::INFINITY,
        );
        let is_source = label.onward == NONE || label.link != NONE;
        let came_from = if is_source { PolyRef::NONE } else { self.labels[label.onward as usize].key };
        let samples = first + 2 * face.first as usize;
        let wins_first = self.wins(samples, funnel.cost_to(edges[0].at, rate));
        let (mut wins_start, mut is_kept) = (wins_first, is_source);
        for (k, edge) in edges.iter().enumerate() {
            let next = after(k, edges.len());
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
        if face.has_links {
            is_kept |= self.take_links(mesh, linked_tile, first + 2 * linked_tile.adjacency.edges.len(), index);
        }
        if is_kept {
            let head = self.faces.first(key.slot, linked_tile.tile().len(), NONE) + key.index as usize;
            self.labels[index as usize].sibling = std::mem::replace(&mut self.faces.values[head], index);
        }
    }

    #[inline]
    fn cross(
        &mut self,
        mesh: &MeshData,
        (least, onward): (f32, u32),
        rate: f32,
        key: PolyRef,
        [right, left]: [Vec2; 2],
    ) {
        let (Label { funnel, goal, .. }, next_rate) = (self.labels[onward as usize], mesh.rate(key, &self.rules));
        if next_rate.is_infinite() {
            return;
        }
        let through = funnel.through(right, left, rate);
        let nearest = closest_on_segment(through.root, right, left);
        let mut offer = |funnel: Funnel, cost: f32| {
            self.offer(mesh, greater(cost, least), Label { funnel, key, onward, link: NONE, sibling: NONE, goal });
        };
        if next_rate == rate {
            return offer(through, through.spent + rate * through.root.distance(nearest));
        }
        let count = ((right.distance(left) / BEND_SPACING) as usize + 1).min(MAX_BENDS);
        for bend in (0..=count).map(|k| along(right, left, k as f32 / count as f32)).chain([nearest]) {
            let cost = through.cost_to(bend, rate);
            offer(Funnel::from(bend, cost), cost);
        }
    }

    /// Goes back along the links that end in a label's polygon. Says whether the label is the best for any.
    fn take_links(&mut self, mesh: &MeshData, linked_tile: &LinkedTile, samples: usize, onward: u32) -> bool {
        let (Label { funnel, key, goal, .. }, mut is_best) = (self.labels[onward as usize], false);
        for (node, _) in linked_tile.ends_in(key.index) {
            let cost = funnel.cost_to(linked_tile.nodes[node].at, self.rules.rate_of(linked_tile.face(key.index)));
            let Some(adjacent_node) = linked_tile.adjacent_nodes(node).first() else { continue };
            let Some(far) =
                mesh.linked_tile(adjacent_node.slot).end_of(adjacent_node.node as usize).filter(|far| far.departs)
            else {
                continue;
            };
            let (key, rate) =
                (PolyRef { slot: adjacent_node.slot, index: far.poly }, self.rules.rate(far.area, UNLOCKED));
            // An edit at the far end matters to the field, whatever is decided here.
            self.faces.first(key.slot, mesh.linked_tile(key.slot).tile().len(), NONE);
            if rate.is_finite() && mesh.rate(key, &self.rules).is_finite() && self.wins(samples + node, cost) {
                let funnel = Funnel::from(
                    mesh.linked_tile(adjacent_node.slot).nodes[adjacent_node.node as usize].at,
                    cost + far.cost * rate,
                );
                self.offer(
                    mesh,
                    funnel.spent,
                    Label { funnel, key, onward, link: adjacent_node.node, sibling: NONE, goal },
                );
                is_best = true;
            }
        }
        is_best
    }
}
