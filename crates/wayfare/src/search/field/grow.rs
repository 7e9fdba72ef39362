//! Grows a cost field by Dijkstra's search. Expanding a label prices its polygon's samples, and passes the label on
//! through each edge on which it has won one.

use glam::Vec2;

use super::tree::{Gate, TreeNode};
use super::{CostField, Label, NONE};
use crate::math::geometry::{closest_on_segment, greater, lesser, next_index};
use crate::mesh::{Edge, LinkedTile, MeshData, PolyRef, Pricing};

/// An edge longer than this many metres is sampled in its middle too, since a way may be the best only there.
const LONG_EDGE: f32 = 3.0;

/// Returns whether a cost is lower than another by enough to be worth a label. A smaller margin than 0.1% keeps many
/// more labels, and a larger one adds up along a way.
#[inline]
pub(super) fn beats(cost: f32, best: f32) -> bool {
    cost < best * 0.999 - 1e-3
}

/// A corner of the polygon that is being expanded.
#[derive(Clone, Copy, Debug)]
pub(super) struct PricedCorner {
    pub node: TreeNode,
    /// Its index in the tree, or `NONE` until a portal needs it there.
    index: u32,
    has_won: bool,
}

/// A label on its way out of its polygon through one edge.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub label: u32,
    /// The priority that the label had, which those that follow from it may not undercut.
    pub priority: f32,
    /// The indices in `corners` of the edge's right and left end.
    pub ends: [usize; 2],
    pub to: PolyRef,
    pub next_rate: f32,
}

impl CostField {
    /// Grows until it is complete up to the cost `until`, or for `budget` expansions.
    pub fn grow(&mut self, mesh: &MeshData, until: f32, budget: u64) {
        self.grow_priced(mesh, &self.rules.clone(), until, budget);
    }

    /// Does the same as [`grow`](Self::grow) with other costs than those of its rules. They must be the same in each call.
    pub fn grow_priced(&mut self, mesh: &MeshData, pricing: &impl Pricing, until: f32, budget: u64) {
        self.heads.fit(mesh.linked_tiles.slot_count());
        self.samples.fit(mesh.linked_tiles.slot_count());
        let end = self.expansions.saturating_add(budget);
        while self.expansions < end && self.settled_cost() <= until {
            let Some((priority, index)) = self.queue.pop() else { return };
            self.expansions += 1;
            self.expand(mesh, pricing, priority, index);
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, mesh: &MeshData, priority: f32, label: Label) {
        self.touch(label.poly_ref.slot, mesh.linked_tile(label.poly_ref.slot));
        self.queue.push(priority, self.labels.len() as u32);
        self.labels.push(label);
    }

    /// Notes that the field depends on a tile, and returns the index of that tile's first head.
    #[inline]
    fn touch(&mut self, slot: u32, linked: &LinkedTile) -> usize {
        self.heads.first(slot, linked.adjacency.polygons.len(), NONE)
    }

    #[inline]
    fn first_sample(&mut self, slot: u32, linked: &LinkedTile) -> usize {
        self.samples.first(slot, 2 * linked.adjacency.edges.len() + linked.nodes.len(), f32::INFINITY)
    }

    /// Records a cost at a sample if it beats the best so far, and returns whether it does.
    #[inline]
    fn wins(&mut self, sample: usize, cost: f32) -> bool {
        let best = &mut self.samples.values[sample];
        let wins = beats(cost, *best);
        *best = if wins { cost } else { *best };
        wins
    }

    fn expand(&mut self, mesh: &MeshData, pricing: &impl Pricing, priority: f32, index: u32) {
        let Label { poly_ref, parent, link, .. } = self.labels[index as usize];
        let linked = mesh.linked_tile(poly_ref.slot);
        let polygon = linked.polygon(poly_ref.index);
        let (edges, rate) = (linked.edges(polygon), pricing.rate_at(poly_ref, polygon));
        if rate.is_infinite() {
            return;
        }
        self.labels[index as usize].rate = rate;
        let first = self.first_sample(poly_ref.slot, linked);
        let samples = first + 2 * polygon.first as usize;
        self.price_corners(index, edges, samples);

        let before =
            self.labels.get(parent as usize).filter(|_| link == NONE).map(|label| (label.poly_ref, label.rate));
        let beam = self.beam_of(index);
        let mut is_kept = before.is_none_or(|(_, rate_before)| rate_before != rate) && self.wins_at_entry(index);
        for (k, edge) in edges.iter().enumerate() {
            let ends = [k, next_index(k, edges.len())];
            let line = [edge.at, edges[ends[1]].at];
            let is_long = line[0].distance_squared(line[1]) > LONG_EDGE * LONG_EDGE;
            let middle = if is_long { self.price(index, line[0].midpoint(line[1])).cost } else { f32::INFINITY };
            let wins_sample =
                self.wins(samples + 2 * k + 1, middle) | ends.iter().any(|&end| self.corners[end].has_won);
            let wins_beam = beam.is_some_and(|beam| self.wins_along_beam(index, &beam, line));
            is_kept |= wins_sample | wins_beam;
            // A way gains by turning back only if it has stepped out onto cheaper ground.
            let is_return = before.is_some_and(|(back, rate_before)| back == edge.to && rate_before <= rate);
            if !(wins_sample | wins_beam) || edge.to.is_none() || is_return {
                continue;
            }
            let next_rate = pricing.rate_in(mesh, edge.to);
            let passage = Passage { label: index, priority, ends, to: edge.to, next_rate };
            if next_rate == rate && (wins_beam || self.wins_beyond(mesh, &passage, middle)) {
                self.pass(mesh, &passage);
            } else if next_rate != rate && next_rate.is_finite() {
                self.refract(mesh, &passage);
            }
        }
        if polygon.has_links {
            is_kept |= self.take_links(mesh, pricing, first + 2 * linked.adjacency.edges.len(), index);
        }
        if is_kept {
            let head = self.touch(poly_ref.slot, linked) + poly_ref.index as usize;
            let sibling = std::mem::replace(&mut self.heads.values[head], index);
            self.labels[index as usize].sibling = sibling;
            self.reached.extend((sibling == NONE).then_some((priority, poly_ref)));
        }
    }

    /// Fills `corners` for a label, and records its costs at their samples.
    #[inline]
    fn price_corners(&mut self, label: u32, edges: &[Edge], samples: usize) {
        let Gate { right, left } = self.labels[label as usize].gate;
        let (right_at, left_at) = (self.tree.node(right).at, self.tree.node(left).at);
        self.corners.clear();
        for (k, edge) in edges.iter().enumerate() {
            let (node, index) = match (edge.at == right_at, edge.at == left_at) {
                (false, false) => (self.price(label, edge.at), NONE),
                (is_right, _) => {
                    let index = if is_right { right } else { left };
                    (*self.tree.node(index), index)
                }
            };
            let has_won = self.wins(samples + 2 * k, node.cost);
            self.corners.push(PricedCorner { node, index, has_won });
        }
    }

    /// Returns whether a label would also win one of its edge's samples in the polygon beyond. Most that would not are
    /// on their way back to where the field has come from, so this saves their expansions.
    #[inline]
    fn wins_beyond(&mut self, mesh: &MeshData, passage: &Passage, middle: f32) -> bool {
        let linked = mesh.linked_tile(passage.to.slot);
        let polygon = linked.polygon(passage.to.index);
        let samples = self.first_sample(passage.to.slot, linked) + 2 * polygon.first as usize;
        let ([right, left], edges) = (passage.ends.map(|end| self.corners[end].node), linked.edges(polygon));
        edges.iter().position(|edge| edge.at == left.at).is_none_or(|k| {
            let best = &self.samples.values[samples..];
            beats(left.cost, best[2 * k])
                | beats(middle, best[2 * k + 1])
                | beats(right.cost, best[2 * next_index(k, edges.len())])
        })
    }

    /// Passes a label on into a polygon of the same cost.
    #[inline]
    fn pass(&mut self, mesh: &MeshData, passage: &Passage) {
        let ends = passage.ends.map(|end| self.corners[end].node);
        let Some(priority) = self.priority(passage, &ends, least_between(&ends, passage.next_rate)) else { return };
        let [right, left] = passage.ends.map(|end| {
            let corner = &mut self.corners[end];
            if corner.index == NONE {
                corner.index = self.tree.add(corner.node);
            }
            corner.index
        });
        self.offer_beyond(mesh, passage, priority, Gate { right, left });
    }

    /// Returns the priority of a label that enters between two points for at least `cost`, unless that is past the limit.
    #[inline]
    pub(super) fn priority(&self, passage: &Passage, [right, left]: &[TreeNode; 2], cost: f32) -> Option<f32> {
        let to_go = self.target.as_ref().map_or(0.0, |to| to.from(closest_on_segment(to.goal(), right.at, left.at)));
        (cost <= self.limit).then(|| greater(cost + to_go, passage.priority))
    }

    #[inline]
    pub(super) fn offer_beyond(&mut self, mesh: &MeshData, passage: &Passage, priority: f32, gate: Gate) {
        let Passage { label: parent, to: poly_ref, next_rate: rate, .. } = *passage;
        let source = self.labels[parent as usize].source;
        self.offer(mesh, priority, Label { gate, poly_ref, rate, parent, link: NONE, sibling: NONE, source });
    }

    /// Follows the links that touch a label's polygon, in the field's direction. Returns whether the label is the best
    /// for any. `samples` is the index of the sample of the tile's first node.
    fn take_links(&mut self, mesh: &MeshData, pricing: &impl Pricing, samples: usize, parent: u32) -> bool {
        let (Label { poly_ref, source, .. }, mut is_best) = (self.labels[parent as usize], false);
        let linked = mesh.linked_tile(poly_ref.slot);
        for (node, near) in linked.ends_in(poly_ref.index) {
            let Some(adjacent) = linked.adjacent_nodes(node).first() else { continue };
            let beyond = mesh.linked_tile(adjacent.slot);
            let Some(far) = beyond.end_of(adjacent.node as usize) else { continue };
            let (entered, link) = if self.is_forward { (near, node as u32) } else { (far, adjacent.node) };
            if !entered.departs {
                continue;
            }
            // An edit at the far end matters to the field, whatever is decided here.
            self.touch(adjacent.slot, beyond);
            let (poly_ref, at) =
                (PolyRef { slot: adjacent.slot, index: far.poly }, beyond.nodes[adjacent.node as usize].at);
            let (here, rate) = (self.price(parent, linked.nodes[node].at).cost, pricing.rate_in(mesh, poly_ref));
            let cost = here + pricing.link_cost(entered);
            if rate.is_finite() && cost.is_finite() && cost <= self.limit && self.wins(samples + node, here) {
                let gate = self.tree.add_point(at, cost, self.labels.len() as u32);
                let priority = cost + self.target.as_ref().map_or(0.0, |target| target.from(at));
                self.offer(mesh, priority, Label { gate, poly_ref, rate, parent, link, sibling: NONE, source });
                is_best = true;
            }
        }
        is_best
    }

    /// Returns whether a label is cheaper at a point than all that its polygon keeps.
    pub(super) fn is_best_at(&self, index: u32, at: Vec2) -> bool {
        let cost = self.price(index, at).cost;
        self.labels_of(self.labels[index as usize].poly_ref).all(|(other, _)| beats(cost, self.price(other, at).cost))
    }

    /// Returns whether a label that starts at a root is the best there, since that may be far from every sample.
    fn wins_at_entry(&self, index: u32) -> bool {
        let Gate { right, left } = self.labels[index as usize].gate;
        self.is_best_at(index, self.tree.node(right).at.midpoint(self.tree.node(left).at))
    }
}

/// Returns a lower bound on the cost along a portal. That cost is convex, so it lies above its tangents at both ends.
#[inline]
pub(super) fn least_between([right, left]: &[TreeNode; 2], rate: f32) -> f32 {
    let across = (left.at - right.at) * rate;
    let (falls, rises) = (right.slope(across), left.slope(across));
    let at_ends = lesser(right.cost, left.cost);
    if falls >= 0.0 || rises <= 0.0 {
        return at_ends;
    }
    greater(lesser(right.cost + falls * (left.cost - rises - right.cost) / (falls - rises), at_ends), 0.0)
}
