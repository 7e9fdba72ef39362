//! Costs from a few landmarks to every node. The difference between two nodes' costs bounds the way between them
//! from below, far more tightly than a straight line does.
//!
//! That bound holds as long as no edge of the graph is cheaper than the difference across it. So landmarks take every
//! door to be open, and serve any keys. Edits that make ways dearer keep the bound, and their tiles [`inherit`] their
//! costs; for the rest, [`settle`] lowers costs until it is true again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use wide::f32x16;

use super::graph::RowFinder;
use super::nodes::{Bearings, LANDMARKS, Node};
use crate::filter::Rules;
use crate::geometry::{Rect, along, lesser};
use crate::mesh::{LinkEnd, Sector, Table};
use crate::queue::Queue;
use crate::tasks::Workers;

/// The cost from a landmark that has no way here. It is finite, so that two of them differ by zero.
pub const UNKNOWN: f32 = 1e30;

/// An island with fewer nodes than this is searched quickly enough without landmarks.
const LEAST_NODES: usize = 32;

/// The nodes of all sectors, numbered in one row.
struct Nodes<'a> {
    table: &'a Table<Sector>,
    /// By slot.
    firsts: Vec<u32>,
    /// By node.
    slots: Vec<u32>,
}

/// Picks landmarks round the edge of each island, and returns every sector's bearings.
pub fn survey(table: &Table<Sector>, rules: &Rules, workers: Workers) -> Vec<(u32, Arc<[Bearings]>)> {
    let rules = &rules.with_all_keys();
    let whole: Vec<&Sector> = table.iter().map(|(_, sector)| sector).filter(|sector| !sector.is_crowded()).collect();
    workers.map_with(&whole, RowFinder::default, |finder, sector| sector.graph(rules).complete(finder));
    let mut nodes = Nodes { table, firsts: vec![0; table.slot_count()], slots: Vec::new() };
    let mut islands: BTreeMap<u32, Vec<(u32, Vec2)>> = BTreeMap::new();
    for (slot, sector) in table.iter() {
        nodes.firsts[slot as usize] = nodes.slots.len() as u32;
        for node in sector.nodes.iter() {
            if rules.rate_of(sector.face(node.poly)).is_finite() {
                islands.entry(sector.island(node.poly)).or_default().push((nodes.slots.len() as u32, node.at));
            }
            nodes.slots.push(slot);
        }
    }
    islands.retain(|_, members| members.len() >= LEAST_NODES);
    let landmarks: [usize; LANDMARKS] = std::array::from_fn(|k| k);
    let costs =
        workers.map(&landmarks, |&k| nodes.costs_from(islands.values().filter_map(|members| pick(members, k)), rules));
    let bearings = |slot: u32, sector: &Sector| {
        let first = nodes.firsts[slot as usize] as usize;
        (first..first + sector.nodes.len()).map(|node| std::array::from_fn(|k| costs[k][node])).collect()
    };
    table.iter().map(|(slot, sector)| (slot, bearings(slot, sector))).collect()
}

/// The node nearest to the `k`th of evenly spaced points round the members' bounds.
fn pick(members: &[(u32, Vec2)], k: usize) -> Option<u32> {
    const PER_SIDE: usize = LANDMARKS / 4;
    let corners = Rect::around(members.iter().map(|member| member.1)).corners();
    let spot = along(corners[k / PER_SIDE], corners[(k / PER_SIDE + 1) % 4], (k % PER_SIDE) as f32 / PER_SIDE as f32);
    members.iter().min_by_key(|member| member.1.distance_squared(spot).to_bits()).map(|member| member.0)
}

impl Nodes<'_> {
    /// Dijkstra's search. Costs within a tile are already the least, so only a node entered from outside is queued.
    fn costs_from(&self, sources: impl Iterator<Item = u32>, rules: &Rules) -> Vec<f32> {
        let (mut costs, mut queue) = (vec![UNKNOWN; self.slots.len()], Queue::default());
        let (mut finder, mut row) = (RowFinder::default(), Vec::new());
        for source in sources {
            costs[source as usize] = 0.0;
            queue.push(0.0, source);
        }
        while let Some((cost, entry)) = queue.pop() {
            let slot = self.slots[entry as usize];
            let Some(sector) = self.table.get(slot).filter(|_| cost == costs[entry as usize]) else { continue };
            let first = self.firsts[slot as usize] as usize;
            least_costs(sector, entry as usize - first, rules, &mut finder, &mut row);
            for (exit, step) in row.iter().enumerate() {
                let there = cost + step;
                if there >= costs[first + exit] && first + exit != entry as usize {
                    continue;
                }
                costs[first + exit] = lesser(there, costs[first + exit]);
                for mate in sector.mates(exit) {
                    let (next, beyond) =
                        (self.firsts[mate.slot as usize] + mate.node, there + sector.crossing_cost(exit, mate, rules));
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

/// Fills `costs` with no more than the cost from a node to each of its tile. A crowded tile is crossed for nothing.
#[inline]
fn least_costs(sector: &Sector, from: usize, rules: &Rules, finder: &mut RowFinder, costs: &mut Vec<f32>) {
    costs.clear();
    if sector.is_crowded() {
        let free = |to: usize| if region(sector, to) == region(sector, from) { 0.0 } else { f32::INFINITY };
        costs.extend((0..sector.nodes.len()).map(free));
    } else {
        let graph = sector.graph(rules);
        costs.extend(graph.row(from, finder).costs().take(sector.nodes.len()).map(|cost| cost * graph.scale));
    }
}

fn region(sector: &Sector, node: usize) -> usize {
    sector.tile().regions[sector.nodes[node].poly as usize] as usize
}

/// The bearings of a sector with the footing of `old`, in which no way is cheaper than it was there: each node takes those of the old node that
/// stood for its place. It is `None` if some node has no such forerunner.
pub fn inherit(old: &Sector, new: &Sector) -> Option<Vec<Arc<[Bearings]>>> {
    let surface = |sector: &Sector, poly: u32| sector.tile().polygons.polys[poly as usize].ground.surface;
    let forerunner = |index: usize| {
        let node = &new.nodes[index];
        if let Some(end) = new.end_of(index) {
            let same = old.node_of(end.link, end.end)?;
            return old.end_of(same).filter(|old| LinkEnd { poly: end.poly, ..**old } == *end).map(|_| same);
        }
        let middle = node.low.midpoint(node.high);
        let holds = |other: &Node| {
            (other.low..=other.high).contains(&middle) && surface(old, other.poly) == surface(new, node.poly)
        };
        old.nodes_on(node.side).find(|(_, other)| holds(other)).map(|(index, _)| index as usize)
    };
    let sources: Vec<usize> = (0..new.nodes.len()).map(forerunner).collect::<Option<_>>()?;
    let is_same = sources.iter().copied().eq(0..old.nodes.len());
    let carry = |bearings: &Arc<[Bearings]>| {
        if is_same { bearings.clone() } else { sources.iter().map(|&node| bearings[node]).collect() }
    };
    Some(old.bearings.iter().map(carry).collect())
}

/// Lowers the bearings of these sectors to what their neighbours allow, and passes on every drop worth a tenth of a
/// tile or more. Smaller ones would cost more to spread than they cost in path length.
pub fn settle(table: &mut Table<Sector>, changed: &[u32], layer: usize, rules: &Rules, tile_size: f32) {
    let (rules, mut finder) = (&rules.with_all_keys(), RowFinder::default());
    let slack = 0.1 * tile_size * rules.cheapest;
    let mut pending: VecDeque<u32> = changed.iter().copied().collect();
    let mut queued: rustc_hash::FxHashSet<u32> = changed.iter().copied().collect();
    while let Some(slot) = pending.pop_front() {
        queued.remove(&slot);
        let Some(sector) = table.get(slot) else { continue };
        let bearings = lowered(table, sector, layer, rules, &mut finder);
        for (node, ours) in bearings.iter().enumerate() {
            for mate in sector.mates(node) {
                let cost = sector.crossing_cost(node, mate, rules) + slack;
                let Some(theirs) = table.get(mate.slot).map(|other| &other.bearings[layer][mate.node as usize]) else {
                    continue;
                };
                if (f32x16::from(*ours) + cost).simd_lt(f32x16::from(*theirs)).any() && queued.insert(mate.slot) {
                    pending.push_back(mate.slot);
                }
            }
        }
        if let Some(sector) = table.get_mut(slot) {
            sector.bearings[layer] = bearings.into();
        }
    }
}

fn lowered(
    table: &Table<Sector>,
    sector: &Sector,
    layer: usize,
    rules: &Rules,
    finder: &mut RowFinder,
) -> Vec<Bearings> {
    let lower = |ours: f32x16, theirs: f32x16, cost: f32| ours.fast_min(theirs + cost);
    let mut entered: Vec<f32x16> = sector.bearings[layer].iter().map(|&bearings| bearings.into()).collect();
    for (node, ours) in entered.iter_mut().enumerate() {
        for (mate, other) in sector.mates(node).iter().filter_map(|mate| Some((mate, table.get(mate.slot)?))) {
            let back = other.crossing_cost(mate.node as usize, mate, rules);
            *ours = lower(*ours, other.bearings[layer][mate.node as usize].into(), back);
        }
    }
    if sector.is_crowded() {
        let mut least = vec![f32x16::splat(UNKNOWN); sector.islands.len()];
        for (node, &ours) in entered.iter().enumerate() {
            least[region(sector, node)] = least[region(sector, node)].fast_min(ours);
        }
        return (0..entered.len()).map(|node| least[region(sector, node)].to_array()).collect();
    }
    sector.graph(rules).complete(finder);
    let (mut least, mut row) = (entered.clone(), Vec::new());
    for (node, &from) in entered.iter().enumerate() {
        least_costs(sector, node, rules, finder, &mut row);
        least.iter_mut().zip(&row).for_each(|(ours, &cost)| *ours = lower(*ours, from, cost));
    }
    least.into_iter().map(f32x16::to_array).collect()
}
