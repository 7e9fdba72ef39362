//! Builds a `MeshData` from tiles, and replaces some of them to make the next version.
//!
//! A replacement links the changed tiles and their neighbours again, mends the island labels round them, and updates
//! their landmark costs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::hierarchy::islands::{self, RegionGraph, UNLABELLED};
use super::hierarchy::landmarks::{self, UNKNOWN};
use super::hierarchy::nodes::LANDMARKS;
use super::join::ALL_SIDES;
use super::linked_tile::{LinkedTile, TileContent};
use super::navmesh::{MeshData, MeshHeader, NavMesh, Shortcut};
use super::table::TileTable;
use super::tile::TileCoord;
use crate::error::Error;
use crate::level::area::{Area, Areas};
use crate::limits::MAX_FILTERS;
use crate::mesh::filter::{Filter, FilterRules};
use crate::tasks::Workers;

/// The least number of tiles that are linked on several threads. For fewer, waking the threads costs more than it
/// saves.
const MIN_PARALLEL_TILES: usize = 16;

impl MeshData {
    /// Joins tiles and labels their islands. The result has no landmarks yet.
    pub fn assemble(header: MeshHeader, contents: Vec<TileContent>, workers: Workers) -> Self {
        Self::assemble_in(TileTable::default(), header, contents, workers)
    }

    /// Does the same as [`assemble`](Self::assemble) in an empty table that may have slots already.
    pub fn assemble_in(
        linked_tiles: TileTable<LinkedTile>,
        header: MeshHeader,
        contents: Vec<TileContent>,
        workers: Workers,
    ) -> Self {
        let mut version = Self {
            header: Arc::new(header),
            linked_tiles,
            filters: Arc::default(),
            areas_in_use: Area::GROUND.bit(),
            blockers: 0,
            door_parts: 0,
            shortcuts: Arc::default(),
            next_island: 0,
            unloaded: TileTable::default(),
            baked: None,
            tiles_since_landmarks: [contents.len(), 0],
        };
        version.linked_tiles.reserve(contents.iter().map(|content| content.tile.coord));
        let put = |content: TileContent| Some((version.put(content.tile.coord, Some(content))?, ALL_SIDES));
        let slots = Vec::from_iter(contents.into_iter().filter_map(put));
        version.join(&slots, |_| true, workers);
        version.next_island = islands::label_all(&mut version.linked_tiles);
        version
    }

    /// Finds landmarks for one more filter.
    pub fn add_landmarks(&mut self, filter: Filter, workers: Workers) {
        let (filter_index, rules) = (self.filters.len(), self.rules(&filter));
        Arc::make_mut(&mut self.filters).push((filter, rules));
        let slots: Vec<u32> = self.linked_tiles.iter().map(|(slot, _)| slot).collect();
        self.forget_landmark_costs(&slots, filter_index);
        self.select_landmarks(filter_index, workers);
    }

    fn select_landmarks(&mut self, filter_index: usize, workers: Workers) {
        for (slot, landmark_costs) in
            landmarks::select_landmarks(&self.linked_tiles, &self.filters[filter_index].1, workers)
        {
            self.update(slot, |linked| linked.landmark_costs[filter_index] = landmark_costs);
        }
    }

    /// Adds, replaces and removes tiles, at a cost that depends on them and their neighbours alone.
    /// `only_blocks` promises that no way within a tile gets cheaper where its polygons change.
    pub fn replace(&mut self, changes: Vec<(TileCoord, Option<TileContent>)>, only_blocks: bool, workers: Workers) {
        let workers = if changes.len() < MIN_PARALLEL_TILES { Workers::ONE } else { workers };
        self.linked_tiles.reserve(changes.iter().filter(|change| change.1.is_some()).map(|change| change.0));
        let (before, areas_before) = (self.linked_tiles.clone(), self.areas_in_use);
        let coords: Vec<TileCoord> = changes.iter().map(|change| change.0).collect();
        let mut changed: Vec<u32> =
            changes.into_iter().filter_map(|(coord, content)| self.put(coord, content)).collect();
        changed.sort_unstable();
        let (old_regions, mut touched, mut added) = (RegionGraph::of(&before, &changed), Vec::with_capacity(16), 0);
        for (coord, slot) in coords.into_iter().filter_map(|coord| Some((coord, self.linked_tiles.slot(coord)?))) {
            let (old, new) = (before.get(slot), self.linked_tiles.get(slot));
            added += usize::from(old.is_none() && new.is_some());
            self.add_touched((coord, slot), [old, new], &mut touched);
        }
        // A batch that changes much of the mesh is worth new landmark costs, which may then be higher.
        let mut repriced = changed.clone();
        repriced.retain(|&slot| self.is_large_share(changed.len()) || !self.inherit_caches(slot, &before, only_blocks));
        drop(before);
        touched.sort_unstable();
        touched.dedup_by(|later, first| {
            first.1 |= if later.0 == first.0 { later.1 } else { 0 };
            later.0 == first.0
        });
        self.join(&touched, |slot| changed.binary_search(&slot).is_ok(), workers);
        islands::mend(&mut self.linked_tiles, &changed, old_regions, &mut self.next_island);
        if self.areas_in_use != areas_before {
            self.refresh_rules();
        }
        // New tiles take their landmark costs from their neighbours, which is no use once most of those are new too.
        self.tiles_since_landmarks[1] += added;
        let is_outgrown = self.tiles_since_landmarks[1] >= self.tiles_since_landmarks[0].max(MIN_PARALLEL_TILES);
        if is_outgrown {
            self.tiles_since_landmarks = [self.linked_tiles.iter().count(), 0];
        }
        (0..self.filters.len())
            .for_each(|filter_index| self.update_landmarks(&repriced, filter_index, is_outgrown, workers));
    }

    /// Lists the tiles that must be joined again when one is replaced, each with the sides that have changed.
    fn add_touched(
        &self,
        (coord, slot): (TileCoord, u32),
        [old, new]: [Option<&LinkedTile>; 2],
        touched: &mut Vec<(u32, u8)>,
    ) {
        let mut own = 0;
        for side in (0..4).filter(|&side| !old.zip(new).is_some_and(|(old, new)| old.has_same_border(new, side))) {
            own |= 1 << side;
            touched.extend(self.linked_tiles.slot(coord.beside(side)).map(|beside| (beside, 1 << ((side + 2) % 4))));
        }
        let ends = old.into_iter().chain(new).flat_map(|linked| &linked.content.ends);
        touched.extend(ends.filter_map(|end| Some((self.linked_tiles.slot(end.far)?, 0))).chain([(slot, own)]));
    }

    /// Returns whether so many tiles are a large share of the mesh.
    fn is_large_share(&self, tiles: usize) -> bool {
        tiles >= MIN_PARALLEL_TILES && 8 * tiles > self.tiles_since_landmarks[0]
    }

    /// Copies the graphs and landmark costs that still hold from the tile that was in a slot before. Returns whether
    /// the landmark costs were copied.
    fn inherit_caches(&mut self, slot: u32, before: &TileTable<LinkedTile>, only_blocks: bool) -> bool {
        let Some((old, new)) = before.get(slot).zip(self.linked_tiles.get_mut(slot)) else { return false };
        // Tiles are compared by value, since a world that was loaded shares other ones and must go on alike.
        if !old.tile().has_same_geometry(new.tile()) {
            return false;
        }
        let is_same_tile = old.stamp == new.stamp && old.tile().polygons == new.tile().polygons;
        if is_same_tile && old.content.ends == new.content.ends {
            new.graphs = old.graphs.clone();
        }
        let landmark_costs = (is_same_tile || only_blocks).then(|| landmarks::inherit(old, new)).flatten();
        landmark_costs.map(|landmark_costs| new.landmark_costs = landmark_costs).is_some()
    }

    fn update_landmarks(&mut self, slots: &[u32], filter_index: usize, needs_landmarks: bool, workers: Workers) {
        self.forget_landmark_costs(slots, filter_index);
        if needs_landmarks || self.is_large_share(slots.len()) {
            self.select_landmarks(filter_index, workers);
        } else {
            landmarks::lower_costs(
                &mut self.linked_tiles,
                slots,
                filter_index,
                &self.filters[filter_index].1,
                self.header.tile_size,
            );
        }
    }

    /// Returns a copy with some tiles replaced but not linked. It serves only for finding points.
    pub fn preview(&self, contents: &BTreeMap<TileCoord, Option<TileContent>>) -> Self {
        let mut preview = self.clone();
        for (&coord, content) in contents {
            preview
                .linked_tiles
                .put(coord, content.clone().map(|content| LinkedTile::new(content, self.header.tile_size)));
        }
        preview
    }

    /// Changes the default costs and include bits. Polygons stay; the landmark costs of the tiles concerned are found again.
    pub fn set_areas(&mut self, areas: Areas, workers: Workers) {
        Arc::make_mut(&mut self.header).areas = areas;
        let before = self.filters.clone();
        self.refresh_rules();
        for (filter_index, (_, old)) in before.iter().enumerate() {
            let new = &self.filters[filter_index].1;
            let changed = (0..old.rates.len())
                .filter(|&area| old.rates[area] != new.rates[area])
                .fold(0, |bits, area| bits | 1 << area);
            if changed != 0 {
                let concerned = self.linked_tiles.iter().filter(|(_, linked)| linked.content.areas() & changed != 0);
                self.update_landmarks(
                    &concerned.map(|(slot, _)| slot).collect::<Vec<_>>(),
                    filter_index,
                    false,
                    workers,
                );
            }
        }
    }

    pub fn refresh_rules(&mut self) {
        let fresh: Vec<(Filter, FilterRules)> =
            self.filters.iter().map(|(filter, _)| (filter.clone(), self.rules(filter))).collect();
        self.filters = Arc::new(fresh);
    }

    pub fn update(&mut self, slot: u32, change: impl FnOnce(&mut LinkedTile)) {
        debug_assert!((slot as usize) < self.linked_tiles.slot_count());
        self.linked_tiles.get_mut(slot).map(change);
    }

    fn put(&mut self, coord: TileCoord, content: Option<TileContent>) -> Option<u32> {
        let slot = self.linked_tiles.slot(coord)?;
        let blockers = |content: &TileContent| {
            content.locks.iter().filter(|locks| !locks.is_empty()).count()
                + content.ends.iter().filter(|end| !end.departs).count()
        };
        self.blockers -= self.linked_tiles.get(slot).map_or(0, |old| blockers(&old.content));
        self.door_parts -= self.linked_tiles.get(slot).map_or(0, |old| old.content.doors.len());
        let linked = content.map(|content| {
            self.blockers += blockers(&content);
            self.door_parts += content.doors.len();
            self.areas_in_use |= content.areas();
            let mut linked = LinkedTile::new(content, self.header.tile_size);
            linked.islands = vec![UNLABELLED; linked.tile().region_areas.len()];
            // Joining copies from this for the sides that have not changed.
            self.linked_tiles.get(slot).into_iter().for_each(|old| linked.adjacency = old.adjacency.clone());
            linked
        });
        self.linked_tiles.set(slot, linked);
        Some(slot)
    }

    /// Links these tiles to their neighbours on the sides that have changed, and updates the list of shortcuts. Empty
    /// slots are skipped.
    fn join(&mut self, tiles: &[(u32, u8)], is_new: impl Fn(u32) -> bool + Sync, workers: Workers) {
        let joined = workers.map(tiles, |&(slot, sides)| {
            let linked = self.linked_tiles.get(slot)?;
            let join = |sides, is_new| linked.join(slot, sides, is_new, &self.linked_tiles, self.header.storey_gap);
            let adjacency = join(sides, is_new(slot));
            debug_assert!(
                (sides == ALL_SIDES && is_new(slot)) || adjacency.leads_as(&join(ALL_SIDES, true)),
                "the other sides are unchanged"
            );
            Some(adjacency)
        });
        let slots = tiles.iter().map(|tile| tile.0);
        for (slot, adjacency) in slots.clone().zip(joined).filter_map(|(slot, adjacency)| Some((slot, adjacency?))) {
            self.update(slot, |linked| linked.adjacency = adjacency);
        }
        let found: Vec<Shortcut> = slots.clone().flat_map(|slot| self.shortcuts_from(slot)).collect();
        if !found.is_empty() || !self.shortcuts.is_empty() {
            let joined: rustc_hash::FxHashSet<u32> = slots.collect();
            let kept = self.shortcuts.iter().filter(|shortcut| !joined.contains(&shortcut.slot));
            self.shortcuts = Arc::new(kept.copied().chain(found).collect());
        }
    }

    fn shortcuts_from(&self, slot: u32) -> impl Iterator<Item = Shortcut> + '_ {
        self.linked_tiles.get(slot).into_iter().flat_map(move |linked| {
            (linked.nodes.len() - linked.content.ends.len()..linked.nodes.len()).filter_map(move |node| {
                let (end, adjacent) = (linked.end_of(node)?, linked.adjacent_nodes(node).first()?);
                let (from, to) =
                    (linked.nodes[node].at, self.linked_tile(adjacent.slot).nodes[adjacent.node as usize].at);
                (end.departs && end.cost < 0.99 * from.distance(to)).then_some(Shortcut {
                    slot,
                    from,
                    to,
                    cost: end.cost,
                })
            })
        })
    }

    /// Sets the landmark costs of these tiles to `UNKNOWN`.
    fn forget_landmark_costs(&mut self, slots: &[u32], filter_index: usize) {
        for &slot in slots {
            self.update(slot, |linked| {
                linked.landmark_costs.resize(linked.landmark_costs.len().max(filter_index + 1), Arc::default());
                linked.landmark_costs[filter_index] = linked.nodes.iter().map(|_| [UNKNOWN; LANDMARKS]).collect();
            });
        }
    }
}

impl NavMesh {
    /// Prepares the mesh for a filter that is used often. This speeds up the filter's long paths if it changes the cost
    /// of much of the ground, or excludes much of it. Keys make no difference.
    ///
    /// Every filter works without this. The prepared data is saved with the mesh and follows its edits, so each
    /// registered filter makes edits a little slower. Clones made earlier are not changed.
    pub fn register_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        if self.0.filters.iter().any(|(known, _)| known == filter) {
            return Ok(());
        }
        if self.0.filters.len() > MAX_FILTERS {
            return Err(Error::TooLarge(format!("a mesh can have at most {MAX_FILTERS} registered filters")));
        }
        Arc::make_mut(&mut self.0).add_landmarks(filter.clone(), Workers::ALL);
        Ok(())
    }
}
