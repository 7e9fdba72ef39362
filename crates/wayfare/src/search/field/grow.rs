//! Grows a cost field by Dijkstra's search. Expanding a label prices its polygon's corners, and passes the label on
//! through each edge on which it is the cheapest somewhere.

use super::compare::{Probe, Record, beats, chance_between};
use super::tree::{Gate, TreeNode};
use super::{CostField, Label, NONE};
use crate::math::geometry::{closest_on_segment, greater, lesser, next_index, position_in_prefix};
use crate::mesh::{Edge, LinkedTile, MeshData, PolyRef, Pricing};
use crate::search::input::Heuristic;

/// A corner of the polygon that is being expanded.
#[derive(Clone, Copy, Debug)]
pub(super) struct PricedCorner {
    pub probe: Probe,
    /// Its index in the tree, or `NONE` until a portal needs it there.
    index: u32,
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
        self.records.fit(mesh.linked_tiles.slot_count());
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
    fn first_record(&mut self, slot: u32, linked: &LinkedTile) -> usize {
        self.records.first(slot, linked.adjacency.edges.len() + linked.nodes.len(), Record::NONE)
    }

    fn expand(&mut self, mesh: &MeshData, pricing: &impl Pricing, priority: f32, index: u32) {
        let Label { gate, poly_ref, parent, link, .. } = self.labels[index as usize];
        let linked = mesh.linked_tile(poly_ref.slot);
        let polygon = linked.polygon(poly_ref.index);
        let (edges, rate) = (linked.edges(polygon), pricing.rate_at(poly_ref, polygon));
        if rate.is_infinite() {
            return;
        }
        self.labels[index as usize].rate = rate;
        let first = self.first_record(poly_ref.slot, linked);
        let before =
            self.labels.get(parent as usize).filter(|_| link == NONE).map(|label| (label.poly_ref, label.rate));
        // A source or the end of a link may be the cheapest only round itself, far from every edge.
        let mut is_kept = self.price_corners(index, edges, first + polygon.first as usize)
            || (before.is_none() && self.probe(index, self.tree.node(gate.left).at).wins());
        for (k, edge) in edges.iter().enumerate() {
            let ends = [k, next_index(k, edges.len())];
            // A way gains by turning back only if it has stepped out onto cheaper ground.
            let is_return = before.is_some_and(|(back, rate_before)| back == edge.to && rate_before <= rate);
            let leads_on = !(is_return || edge.to.is_none());
            if (is_kept & !leads_on) || !self.wins_on(index, [&self.corners[k].probe, &self.corners[ends[1]].probe]) {
                continue;
            }
            is_kept = true;
            let next_rate = if leads_on { pricing.rate_in(mesh, edge.to) } else { f32::INFINITY };
            let passage = Passage { label: index, priority, ends, to: edge.to, next_rate };
            if next_rate == rate && self.may_win_beyond(mesh, &passage) {
                self.pass(mesh, &passage);
            } else if next_rate != rate && next_rate.is_finite() {
                self.refract(mesh, &passage);
            }
        }
        if polygon.has_links {
            is_kept |= self.take_links(mesh, pricing, first + linked.adjacency.edges.len(), index);
        }
        if is_kept {
            let head = self.touch(poly_ref.slot, linked) + poly_ref.index as usize;
            let sibling = std::mem::replace(&mut self.heads.values[head], index);
            self.labels[index as usize].sibling = sibling;
            self.reached.extend((sibling == NONE).then_some((priority, poly_ref)));
        }
    }

    /// Fills `corners` for a label, and sets the records that it beats there. Returns whether it has beaten any.
    #[inline]
    fn price_corners(&mut self, label: u32, edges: &[Edge], records: usize) -> bool {
        let (Label { gate, rate, .. }, count, mut wins) = (self.labels[label as usize], edges.len(), false);
        let (right, left) = (*self.tree.node(gate.right), *self.tree.node(gate.left));
        if self.corners.len() < count {
            self.corners.resize(count, PricedCorner { probe: Probe { node: left, rival: Record::NONE }, index: NONE });
        }
        let (corners, records) = (&mut self.corners[..count], &mut self.records.values[records..][..count]);
        let mut set = |k: usize, node: TreeNode, index: u32| {
            let probe = Probe { node, rival: records[k].challenge(label, node.cost) };
            wins |= probe.wins();
            corners[k] = PricedCorner { probe, index };
        };
        // A gate that is a whole edge has its two nodes already. It was entered from behind, so its left end comes first.
        let entry = position_in_prefix(edges, count, |edge| edge.at == left.at);
        let (mut next, mut missing) = (0, count);
        if let Some(k) = entry.filter(|&k| edges[next_index(k, count)].at == right.at) {
            set(k, left, gate.left);
            set(next_index(k, count), right, gate.right);
            (next, missing) = (next_index(next_index(k, count), count), count - 2);
        }
        while missing > 0 {
            let mut ks = [next; 4];
            for lane in 1..4 {
                ks[lane] = if lane < missing { next_index(ks[lane - 1], count) } else { ks[lane - 1] };
            }
            let points = [edges[ks[0]].at, edges[ks[1]].at, edges[ks[2]].at, edges[ks[3]].at];
            let nodes = self.tree.extend_four(gate, points, rate, label);
            (0..missing.min(4)).for_each(|lane| set(ks[lane], nodes[lane], NONE));
            (next, missing) = (next_index(ks[3], count), missing.saturating_sub(4));
        }
        wins
    }

    /// Returns whether a label may also be the cheapest on its edge in the polygon beyond. Most that are not are on their
    /// way back to where the field has come from, so this saves their expansions.
    #[inline]
    fn may_win_beyond(&mut self, mesh: &MeshData, passage: &Passage) -> bool {
        let linked = mesh.linked_tile(passage.to.slot);
        let polygon = linked.polygon(passage.to.index);
        let first = self.first_record(passage.to.slot, linked) + polygon.first as usize;
        let (records, edges) = (&self.records.values[first..], linked.edges(polygon));
        // A polygon's first label sets all of its records.
        if records[0].label == NONE {
            return true;
        }
        let [right, left] = self.ends_of(passage);
        edges.iter().position(|edge| edge.at == left.at).is_none_or(|k| {
            let right = Probe { node: right, rival: records[next_index(k, edges.len())] };
            let left = Probe { node: left, rival: records[k] };
            right.wins() || left.wins() || chance_between([&right, &left], passage.next_rate).is_some()
        })
    }

    /// Passes a label on into a polygon of the same cost.
    #[inline]
    fn pass(&mut self, mesh: &MeshData, passage: &Passage) {
        let ends = self.ends_of(passage);
        let Some(priority) = self.priority(passage, &ends, least_between(&ends, passage.next_rate)) else { return };
        let gate = Gate { right: self.add_corner(passage.ends[0]), left: self.add_corner(passage.ends[1]) };
        self.offer_beyond(mesh, passage, priority, gate);
    }

    #[inline(always)]
    fn ends_of(&self, passage: &Passage) -> [TreeNode; 2] {
        [self.corners[passage.ends[0]].probe.node, self.corners[passage.ends[1]].probe.node]
    }

    /// Returns a corner's index in the tree, and adds it there if it has none.
    #[inline(always)]
    fn add_corner(&mut self, corner: usize) -> u32 {
        let corner = &mut self.corners[corner];
        if corner.index == NONE {
            corner.index = self.tree.add(corner.probe.node);
        }
        corner.index
    }

    /// Returns the priority of a label that enters between two points for at least `cost`, unless that is past the limit.
    #[inline]
    pub(super) fn priority(&self, passage: &Passage, [right, left]: &[TreeNode; 2], cost: f32) -> Option<f32> {
        let nearest = |target: &Heuristic| closest_on_segment(target.goal(), right.at, left.at);
        let to_go = self.target.as_ref().map_or(0.0, |target| self.estimate(target, nearest(target)));
        (cost <= self.limit).then(|| greater(cost + to_go, passage.priority))
    }

    #[inline]
    pub(super) fn offer_beyond(&mut self, mesh: &MeshData, passage: &Passage, priority: f32, gate: Gate) {
        let Passage { label: parent, to: poly_ref, next_rate: rate, .. } = *passage;
        let source = self.labels[parent as usize].source;
        self.offer(mesh, priority, Label { gate, poly_ref, rate, parent, link: NONE, sibling: NONE, source });
    }

    /// Follows the links that touch a label's polygon, in the field's direction. Returns whether the label is the best
    /// for any. `records` is the index of the record of the tile's first node.
    fn take_links(&mut self, mesh: &MeshData, pricing: &impl Pricing, records: usize, parent: u32) -> bool {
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
            if rate.is_finite()
                && cost.is_finite()
                && cost <= self.limit
                && beats(here, self.records.values[records + node].challenge(parent, here).cost)
            {
                let gate = self.tree.add_point(at, cost, self.labels.len() as u32);
                let priority = cost + self.target.as_ref().map_or(0.0, |target| self.estimate(target, at));
                self.offer(mesh, priority, Label { gate, poly_ref, rate, parent, link, sibling: NONE, source });
                is_best = true;
            }
        }
        is_best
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
