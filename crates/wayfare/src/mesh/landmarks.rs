//! Costs from a few landmarks to every node. The difference between two nodes' costs bounds the way between them
//! from below, far more tightly than a straight line does.
//!
//! That bound holds as long as no edge of the graph is cheaper than the difference across it. Edits that make ways
//! dearer keep this true; for the rest, [`settle`] lowers costs until it is true again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use wide::f32x16;

use super::sector::{Bearings, LANDMARKS, Sector};
use super::table::Table;
use crate::filter::Rules;
use crate::geometry::{Rect, along, lesser};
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
pub fn survey(table: &Table<Sector>, layer: usize, rules: &Rules, workers: Workers) -> Vec<(u32, Arc<[Bearings]>)> {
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
    let costs = workers
        .map(&landmarks, |&k| nodes.costs_from(islands.values().filter_map(|members| pick(members, k)), layer, rules));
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
    fn costs_from(&self, sources: impl Iterator<Item = u32>, layer: usize, rules: &Rules) -> Vec<f32> {
        let (mut costs, mut queue) = (vec![UNKNOWN; self.slots.len()], Queue::default());
        for source in sources {
            costs[source as usize] = 0.0;
            queue.push(0.0, source);
        }
        while let Some((cost, entry)) = queue.pop() {
            let slot = self.slots[entry as usize];
            let Some(sector) = self.table.get(slot).filter(|_| cost == costs[entry as usize]) else { continue };
            let (first, count) = (self.firsts[slot as usize] as usize, sector.nodes.len());
            let row = &sector.layers[layer].graph.costs[(entry as usize - first) * count..][..count];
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

/// Lowers the bearings of these sectors to what their neighbours allow, and passes on every drop worth a tenth of a
/// tile or more. Smaller ones would cost more to spread than they cost in path length.
pub fn settle(table: &mut Table<Sector>, changed: &[u32], layer: usize, rules: &Rules, tile_size: f32) {
    let slack = 0.1 * tile_size * rules.cheapest;
    let mut pending: VecDeque<u32> = changed.iter().copied().collect();
    let mut queued: rustc_hash::FxHashSet<u32> = changed.iter().copied().collect();
    while let Some(slot) = pending.pop_front() {
        queued.remove(&slot);
        let Some(sector) = table.get(slot) else { continue };
        let bearings = lowered(table, sector, layer, rules);
        for (node, ours) in bearings.iter().enumerate() {
            for mate in sector.mates(node) {
                let cost = sector.crossing_cost(node, mate, rules) + slack;
                let Some(theirs) = table.get(mate.slot).map(|other| &other.layers[layer].bearings[mate.node as usize])
                else {
                    continue;
                };
                if (f32x16::from(*ours) + cost).simd_lt(f32x16::from(*theirs)).any() && queued.insert(mate.slot) {
                    pending.push_back(mate.slot);
                }
            }
        }
        if let Some(sector) = table.get_mut(slot) {
            sector.layers[layer].bearings = bearings.into();
        }
    }
}

fn lowered(table: &Table<Sector>, sector: &Sector, layer: usize, rules: &Rules) -> Vec<Bearings> {
    let lower = |ours: f32x16, theirs: f32x16, cost: f32| ours.fast_min(theirs + cost);
    let mut entered: Vec<f32x16> = sector.layers[layer].bearings.iter().map(|&bearings| bearings.into()).collect();
    for (node, ours) in entered.iter_mut().enumerate() {
        for (mate, other) in sector.mates(node).iter().filter_map(|mate| Some((mate, table.get(mate.slot)?))) {
            let back = other.crossing_cost(mate.node as usize, mate, rules);
            *ours = lower(*ours, other.layers[layer].bearings[mate.node as usize].into(), back);
        }
    }
    let rows = sector.layers[layer].graph.costs.chunks(entered.len().max(1));
    let through_tile = |(node, &ours): (usize, &f32x16)| {
        entered.iter().zip(rows.clone()).fold(ours, |ours, (&from, row)| lower(ours, from, row[node])).to_array()
    };
    entered.iter().enumerate().map(through_tile).collect()
}
