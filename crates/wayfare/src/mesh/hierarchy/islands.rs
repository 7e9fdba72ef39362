//! Labels the islands, which are the connected parts of a mesh.
//!
//! A *region* is a connected part of one tile, and an island is a set of regions that touch. After an edit the labels
//! are mended by searching round it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::math::sets::DisjointSets;
use crate::mesh::{LinkedTile, TileTable};

/// The label of a region that is new.
pub const UNLABELLED: u32 = u32::MAX;

/// A slot, and a region of its tile.
pub type RegionRef = (u32, u32);

/// Visits each of a tile's regions that is `wanted` with a region that it touches. A pair may come several times.
#[inline]
fn contacts(
    table: &TileTable<LinkedTile>,
    linked: &LinkedTile,
    wanted: impl Fn(u32) -> bool,
    mut visit: impl FnMut(u32, RegionRef),
) {
    let region = |linked: &LinkedTile, node: usize| linked.tile().regions[linked.nodes[node].poly as usize];
    let mut last = None;
    for node in (0..linked.nodes.len()).filter(|&node| wanted(region(linked, node))) {
        for adjacent in linked.adjacent_nodes(node) {
            let Some(other) = table.get(adjacent.slot) else { continue };
            let pair = (region(linked, node), (adjacent.slot, region(other, adjacent.node as usize)));
            // The nodes along a border mostly join the same two regions.
            if last.replace(pair) != Some(pair) {
                visit(pair.0, pair.1);
            }
        }
    }
}

/// The regions of some tiles.
pub struct RegionGraph {
    /// Each region with its label, in order.
    regions: Vec<(RegionRef, u32)>,
    /// Each region with one that it touches, in order.
    contacts: Vec<(RegionRef, RegionRef)>,
}

impl RegionGraph {
    /// Lists the regions in these sorted slots.
    pub fn of(table: &TileTable<LinkedTile>, slots: &[u32]) -> Self {
        let mut graph = Self { regions: Vec::with_capacity(16), contacts: Vec::with_capacity(32) };
        for (slot, linked) in slots.iter().filter_map(|&slot| Some((slot, table.get(slot)?))) {
            graph.regions.extend((0..).zip(&linked.islands).map(|(region, &label)| ((slot, region), label)));
            contacts(table, linked, |_| true, |region, other| graph.contacts.push(((slot, region), other)));
        }
        graph.contacts.sort_unstable();
        graph.contacts.dedup();
        graph
    }

    fn names(&self) -> impl Iterator<Item = RegionRef> {
        self.regions.iter().map(|region| region.0)
    }
}

/// Mends the labels after the tiles in some sorted slots have been replaced. `old` has the regions that they had.
pub fn mend(table: &mut TileTable<LinkedTile>, changed: &[u32], old: RegionGraph, next_label: &mut u32) {
    let new = RegionGraph::of(table, changed);
    // Most edits leave as many regions as there were, and each touches the same others.
    if new.contacts == old.contacts && new.names().eq(old.names()) {
        for ((slot, region), label) in old.regions {
            table.get_mut(slot).into_iter().for_each(|linked| linked.islands[region as usize] = label);
        }
        return;
    }
    let touched = old.contacts.iter().map(|contact| contact.1).filter(|other| changed.binary_search(&other.0).is_err());
    let mut seeds = Vec::from_iter(touched.chain(new.names()));
    seeds.sort_unstable();
    seeds.dedup();
    relabel(table, &seeds, next_label);
}

/// Labels every region afresh, and returns the first label not used.
pub fn label_all(table: &mut TileTable<LinkedTile>) -> u32 {
    let (mut ranges, mut count) = (vec![0..0; table.slot_count()], 0);
    for (slot, linked) in table.iter() {
        ranges[slot as usize] = count..count + linked.tile().region_areas.len();
        count = ranges[slot as usize].end;
    }
    let mut sets = DisjointSets::new(count);
    let number = |(slot, region): RegionRef| ranges[slot as usize].start as u32 + region;
    for (slot, linked) in table.iter() {
        contacts(table, linked, |_| true, |region, other| sets.union(number((slot, region)), number(other)));
    }
    let (labels, count) = sets.labels();
    for (slot, range) in (0..).zip(ranges) {
        if let Some(linked) = table.get_mut(slot) {
            linked.islands = labels[range].to_vec();
        }
    }
    count as u32
}

/// Searches that spread in step from the regions round an edit, and merge where they meet.
struct Fronts {
    sets: DisjointSets,
    owners: FxHashMap<RegionRef, u32>,
    visited: Vec<RegionRef>,
    queue: VecDeque<RegionRef>,
}

/// Labels the regions round an edit. `seeds` are the new regions, and all that touched a region that is gone.
///
/// It stops as soon as every old island has at most one front left and no front has two islands, so its cost is
/// that of the way round the edit, or of the smaller side if an island has been cut in two.
fn relabel(table: &mut TileTable<LinkedTile>, seeds: &[RegionRef], next_label: &mut u32) {
    let label =
        |(slot, region): RegionRef| table.get(slot).map_or(UNLABELLED, |linked| linked.islands[region as usize]);
    let is_new = |region: &RegionRef| label(*region) == UNLABELLED;
    let new = seeds.iter().copied().filter(is_new);
    let mut fronts = Fronts {
        sets: DisjointSets::new(seeds.len()),
        owners: seeds.iter().copied().zip(0..).collect(),
        visited: seeds.to_vec(),
        queue: VecDeque::with_capacity(2 * seeds.len()),
    };
    fronts.queue.extend(new.clone().chain(seeds.iter().copied().filter(|seed| !is_new(seed))));
    // The new regions alone mostly settle it.
    let mut steps = new.count();
    let mut kept = loop {
        (0..steps).for_each(|_| fronts.advance(table));
        if let Some(kept) = fronts.verdict(label) {
            break kept;
        }
        steps = fronts.queue.len();
    };
    for region in std::mem::take(&mut fronts.visited) {
        let front = fronts.sets.find(fronts.owners[&region]);
        let label = *kept
            .entry(front)
            .or_insert_with(|| std::mem::replace(next_label, next_label.wrapping_add(1) % UNLABELLED));
        if table.get(region.0).is_some_and(|linked| linked.islands[region.1 as usize] != label)
            && let Some(linked) = table.get_mut(region.0)
        {
            linked.islands[region.1 as usize] = label;
        }
    }
}

impl Fronts {
    fn advance(&mut self, table: &TileTable<LinkedTile>) {
        let Some((slot, region)) = self.queue.pop_front() else { return };
        let owner = self.owners[&(slot, region)];
        let Some(linked) = table.get(slot) else { return };
        contacts(
            table,
            linked,
            |ours| ours == region,
            |_, other| {
                if let Some(&theirs) = self.owners.get(&other) {
                    self.sets.union(owner, theirs);
                } else {
                    self.owners.insert(other, owner);
                    self.visited.push(other);
                    self.queue.push_back(other);
                }
            },
        );
    }

    /// Returns the label that each unfinished front keeps, or `None` while that is not decided. The regions beyond a
    /// front have the labels of its queued regions, so it is decided once fronts and labels match one to one.
    fn verdict(&mut self, label: impl Fn(RegionRef) -> u32) -> Option<FxHashMap<u32, u32>> {
        let (mut by_front, mut by_label) = (FxHashMap::default(), FxHashMap::default());
        for &region in &self.queue {
            let (front, label) = (self.sets.find(self.owners[&region]), label(region));
            if *by_front.entry(front).or_insert(label) != label || *by_label.entry(label).or_insert(front) != front {
                return None;
            }
        }
        Some(by_front)
    }
}
