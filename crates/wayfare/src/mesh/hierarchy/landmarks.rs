//! Costs from a few landmarks to every node, for the ALT heuristic (Goldberg and Harrelson, 2005). The difference
//! between two nodes' costs is a lower bound on the way between them, and a far tighter one than a straight line.
//!
//! That bound holds as long as no edge of the graph is cheaper than the difference across it. So landmarks take every
//! door to be open, and serve any keys. An edit that only raises costs keeps the bound, and its tiles [`inherit`] their
//! landmark costs. After any other edit, [`lower_costs`] lowers them until the bound holds again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use wide::f32x16;

use super::graph::RowFinder;
use super::nodes::{GraphNode, LANDMARKS, LandmarkCosts};
use crate::math::geometry::{Rect, lerp_clamped, lesser};
use crate::math::queue::PriorityQueue;
use crate::mesh::filter::FilterRules;
use crate::mesh::{LinkEnd, LinkedTile, TileTable};
use crate::tasks::Workers;

/// The cost from a landmark that has no way here. It is finite, so that two of them differ by zero.
pub const UNKNOWN: f32 = 1e30;

/// An island with fewer nodes than this is searched quickly enough without landmarks.
const LEAST_NODES: usize = 32;

/// The nodes of all tiles, numbered in one row.
struct NumberedNodes<'a> {
    table: &'a TileTable<LinkedTile>,
    /// By slot.
    firsts: Vec<u32>,
    /// By node.
    slots: Vec<u32>,
}

/// Picks landmarks round the edge of each island, and returns every tile's landmark costs.
pub fn select_landmarks(
    table: &TileTable<LinkedTile>,
    rules: &FilterRules,
    workers: Workers,
) -> Vec<(u32, Arc<[LandmarkCosts]>)> {
    let rules = &rules.with_all_keys();
    let whole: Vec<&LinkedTile> =
        table.iter().map(|(_, linked)| linked).filter(|linked| !linked.is_crowded()).collect();
    workers.map_with(&whole, RowFinder::default, |finder, linked| linked.graph(rules).complete(finder));
    let mut nodes = NumberedNodes { table, firsts: vec![0; table.slot_count()], slots: Vec::new() };
    let mut islands: BTreeMap<u32, Vec<(u32, Vec2)>> = BTreeMap::new();
    for (slot, linked) in table.iter() {
        nodes.firsts[slot as usize] = nodes.slots.len() as u32;
        for node in linked.nodes.iter() {
            if rules.rate_of(linked.polygon(node.poly)).is_finite() {
                islands.entry(linked.island(node.poly)).or_default().push((nodes.slots.len() as u32, node.at));
            }
            nodes.slots.push(slot);
        }
    }
    islands.retain(|_, members| members.len() >= LEAST_NODES);
    let landmarks: [usize; LANDMARKS] = std::array::from_fn(|k| k);
    let costs =
        workers.map(&landmarks, |&k| nodes.costs_from(islands.values().filter_map(|members| pick(members, k)), rules));
    let landmark_costs = |slot: u32, linked: &LinkedTile| {
        let first = nodes.firsts[slot as usize] as usize;
        (first..first + linked.nodes.len()).map(|node| std::array::from_fn(|k| costs[k][node])).collect()
    };
    table.iter().map(|(slot, linked)| (slot, landmark_costs(slot, linked))).collect()
}

/// The node nearest to the `k`th of evenly spaced points round the members' bounds.
fn pick(members: &[(u32, Vec2)], k: usize) -> Option<u32> {
    const PER_SIDE: usize = LANDMARKS / 4;
    let corners = Rect::around(members.iter().map(|member| member.1)).corners();
    let spot =
        lerp_clamped(corners[k / PER_SIDE], corners[(k / PER_SIDE + 1) % 4], (k % PER_SIDE) as f32 / PER_SIDE as f32);
    members.iter().min_by_key(|member| member.1.distance_squared(spot).to_bits()).map(|member| member.0)
}

impl NumberedNodes<'_> {
    /// Dijkstra's search. Costs within a tile are already the least, so only a node entered from outside is queued.
    fn costs_from(&self, sources: impl Iterator<Item = u32>, rules: &FilterRules) -> Vec<f32> {
        let (mut costs, mut queue) = (vec![UNKNOWN; self.slots.len()], PriorityQueue::default());
        let (mut finder, mut row, mut exits) = (RowFinder::default(), Vec::new(), Vec::new());
        for source in sources {
            costs[source as usize] = 0.0;
            queue.push(0.0, source);
        }
        while let Some((cost, entry)) = queue.pop() {
            let slot = self.slots[entry as usize];
            let Some(linked) = self.table.get(slot).filter(|_| cost == costs[entry as usize]) else { continue };
            let first = self.firsts[slot as usize] as usize;
            least_costs(linked, entry as usize - first, rules, &mut finder, &mut row);
            // Few exits get cheaper, and which is hard to predict, so they are listed without a branch.
            exits.resize(exits.len().max(row.len()), 0);
            let mut found = 0;
            for (exit, (step, &known)) in row.iter().zip(&costs[first..]).enumerate() {
                exits[found] = exit;
                found += usize::from((cost + step < known) | (first + exit == entry as usize));
            }
            for &exit in &exits[..found] {
                let there = cost + row[exit];
                costs[first + exit] = lesser(there, costs[first + exit]);
                for adjacent in linked.adjacent_nodes(exit) {
                    let (next, beyond) = (
                        self.firsts[adjacent.slot as usize] + adjacent.node,
                        there + linked.crossing_cost(exit, adjacent, rules),
                    );
                    if beyond < costs[next as usize] {
                        costs[next as usize] = beyond;
                        queue.push(beyond, next);
                    }
                }
            }
        }
        costs
    }
}

/// Fills `costs` with a lower bound on the cost from a node to each node of its tile. In a crowded tile the bound is 0,
/// which keeps the work linear.
#[inline]
fn least_costs(linked: &LinkedTile, from: usize, rules: &FilterRules, finder: &mut RowFinder, costs: &mut Vec<f32>) {
    costs.clear();
    if linked.is_crowded() {
        let free = |to: usize| if region(linked, to) == region(linked, from) { 0.0 } else { f32::INFINITY };
        costs.extend((0..linked.nodes.len()).map(free));
    } else {
        let graph = linked.graph(rules);
        costs.extend(graph.row(from, finder).costs().take(linked.nodes.len()).map(|cost| cost * graph.scale));
    }
}

fn region(linked: &LinkedTile, node: usize) -> usize {
    linked.tile().regions[linked.nodes[node].poly as usize] as usize
}

/// Returns landmark costs for a tile that has the geometry of `old` and no cheaper ways. Each node takes those of the
/// old node at its place. The result is `None` if some node has no such predecessor.
pub fn inherit(old: &LinkedTile, new: &LinkedTile) -> Option<Vec<Arc<[LandmarkCosts]>>> {
    let surface = |linked: &LinkedTile, poly: u32| linked.tile().polygons.polys[poly as usize].attributes.surface;
    let sides = [0, 1, 2, 3].map(|side| old.nodes_on(side));
    let predecessor = |index: usize| {
        let node = &new.nodes[index];
        if let Some(end) = new.end_of(index) {
            let same = old.node_of(end.link, end.end)?;
            return old.end_of(same).filter(|old| LinkEnd { poly: end.poly, ..**old } == *end).map(|_| same);
        }
        let middle = node.low.midpoint(node.high);
        let holds = |other: &GraphNode| {
            (other.low..=other.high).contains(&middle) && surface(old, other.poly) == surface(new, node.poly)
        };
        sides[usize::from(node.side)].clone().find(|&other| holds(&old.nodes[other]))
    };
    let mut sources = Vec::with_capacity(new.nodes.len());
    for index in 0..new.nodes.len() {
        sources.push(predecessor(index)?);
    }
    let is_same = sources.iter().copied().eq(0..old.nodes.len());
    let carry = |landmark_costs: &Arc<[LandmarkCosts]>| {
        if is_same { landmark_costs.clone() } else { sources.iter().map(|&node| landmark_costs[node]).collect() }
    };
    Some(old.landmark_costs.iter().map(carry).collect())
}

/// Lowers the landmark costs of these tiles to what their neighbours allow, and passes on every drop of a tenth of a
/// tile or more. Smaller drops would cost more time to spread than they cost in path length.
pub fn lower_costs(
    table: &mut TileTable<LinkedTile>,
    changed: &[u32],
    filter_index: usize,
    rules: &FilterRules,
    tile_size: f32,
) {
    let (rules, mut finder) = (&rules.with_all_keys(), RowFinder::default());
    let slack = 0.1 * tile_size * rules.min_rate;
    let mut pending: VecDeque<u32> = changed.iter().copied().collect();
    let mut queued: rustc_hash::FxHashSet<u32> = changed.iter().copied().collect();
    while let Some(slot) = pending.pop_front() {
        queued.remove(&slot);
        let Some(linked) = table.get(slot) else { continue };
        let landmark_costs = lowered(table, linked, filter_index, rules, &mut finder);
        for (node, ours) in landmark_costs.iter().enumerate() {
            for adjacent in linked.adjacent_nodes(node) {
                let cost = linked.crossing_cost(node, adjacent, rules) + slack;
                let Some(theirs) =
                    table.get(adjacent.slot).map(|other| &other.landmark_costs[filter_index][adjacent.node as usize])
                else {
                    continue;
                };
                if (f32x16::from(*ours) + cost).simd_lt(f32x16::from(*theirs)).any() && queued.insert(adjacent.slot) {
                    pending.push_back(adjacent.slot);
                }
            }
        }
        if let Some(linked) = table.get_mut(slot) {
            linked.landmark_costs[filter_index] = landmark_costs.into();
        }
    }
}

/// Returns a tile's landmark costs, lowered by the ways in from its neighbours.
fn lowered(
    table: &TileTable<LinkedTile>,
    linked: &LinkedTile,
    filter_index: usize,
    rules: &FilterRules,
    finder: &mut RowFinder,
) -> Vec<LandmarkCosts> {
    let lower = |ours: f32x16, theirs: f32x16, cost: f32| ours.fast_min(theirs + cost);
    let mut entered: Vec<f32x16> =
        linked.landmark_costs[filter_index].iter().map(|&landmark_costs| landmark_costs.into()).collect();
    for (node, ours) in entered.iter_mut().enumerate() {
        for (adjacent, other) in
            linked.adjacent_nodes(node).iter().filter_map(|adjacent| Some((adjacent, table.get(adjacent.slot)?)))
        {
            let back = other.crossing_cost(adjacent.node as usize, adjacent, rules);
            *ours = lower(*ours, other.landmark_costs[filter_index][adjacent.node as usize].into(), back);
        }
    }
    if linked.is_crowded() {
        let mut least = vec![f32x16::splat(UNKNOWN); linked.islands.len()];
        for (node, &ours) in entered.iter().enumerate() {
            least[region(linked, node)] = least[region(linked, node)].fast_min(ours);
        }
        return (0..entered.len()).map(|node| least[region(linked, node)].to_array()).collect();
    }
    linked.graph(rules).complete(finder);
    let (mut least, mut row) = (entered.clone(), Vec::new());
    for (node, &from) in entered.iter().enumerate() {
        least_costs(linked, node, rules, finder, &mut row);
        least.iter_mut().zip(&row).for_each(|(ours, &cost)| *ours = lower(*ours, from, cost));
    }
    least.into_iter().map(f32x16::to_array).collect()
}
