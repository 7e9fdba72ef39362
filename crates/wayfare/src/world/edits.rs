//! Records where the published meshes lag behind the items and the geometry.
//!
//! A batch lists tiles and boxes, not the edits themselves: a publish rebuilds those places from the current items.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::meshes::{AgentMesh, PublishedMeshes, TileData};
use super::replaced::Replaced;
use super::tile_index::TileIndex;
use crate::carve::{Cutter, Effect};
use crate::math::geometry::{Rect, from_xz};
use crate::mesh::TileCoord;

/// The places that one publish has to rebuild.
#[derive(Clone, Default)]
pub struct EditBatch {
    /// The tiles in which an obstacle, an area volume or a door was added, moved or removed.
    pub recut_tiles: BTreeSet<TileCoord>,
    /// The tiles in which a door was opened or shut.
    pub door_tiles: BTreeSet<TileCoord>,
    /// The tiles to bake again from the level.
    pub rebake_tiles: BTreeSet<TileCoord>,
    /// The tiles to load, or with `None` to unload.
    pub streamed_tiles: BTreeMap<TileCoord, Option<TileData>>,
    /// The ids of the links that were added, changed or removed.
    pub edited_links: BTreeSet<u64>,
    /// Where the edited links had their ends before.
    pub old_link_rects: Vec<Rect>,
    /// The agent types that were added, whose meshes have no tiles yet.
    pub new_agent_meshes: Vec<AgentMesh>,
    /// Boxes round the ground that edited items may change.
    pub ground_bounds: Vec<(Vec3, Vec3)>,
    /// Whether any edit may open ground or make it cheaper.
    pub may_open: bool,
    /// The boxes of the flight volume in which an item has changed.
    pub volume_item_bounds: Vec<(Vec3, Vec3)>,
    /// The boxes of the flight volume in which the level has changed.
    pub volume_geometry_bounds: Vec<(Vec3, Vec3)>,
    /// The published state of the edited obstacles, doors and geometry.
    pub replaced: Replaced,
}

impl EditBatch {
    /// Whether the batch leaves nothing to rebuild.
    pub fn is_empty(&self) -> bool {
        self.recut_tiles.is_empty()
            && self.door_tiles.is_empty()
            && self.rebake_tiles.is_empty()
            && self.streamed_tiles.is_empty()
            && self.edited_links.is_empty()
            && self.new_agent_meshes.is_empty()
            && self.volume_item_bounds.is_empty()
            && self.volume_geometry_bounds.is_empty()
            && self.replaced.is_empty()
    }

    /// Whether the batch loads, unloads or bakes a tile.
    pub fn replaces_tile(&self, coord: TileCoord) -> bool {
        self.streamed_tiles.contains_key(&coord) || self.rebake_tiles.contains(&coord)
    }

    /// Takes back an older batch whose publish failed. Where both stream a tile, this batch's edit counts.
    pub fn merge_older(&mut self, mut older: Self) {
        self.recut_tiles.append(&mut older.recut_tiles);
        self.door_tiles.append(&mut older.door_tiles);
        self.rebake_tiles.append(&mut older.rebake_tiles);
        self.edited_links.append(&mut older.edited_links);
        self.old_link_rects.append(&mut older.old_link_rects);
        self.ground_bounds.append(&mut older.ground_bounds);
        self.volume_item_bounds.append(&mut older.volume_item_bounds);
        self.volume_geometry_bounds.append(&mut older.volume_geometry_bounds);
        self.replaced.merge_older(older.replaced);
        self.may_open |= older.may_open;
        older.streamed_tiles.append(&mut self.streamed_tiles);
        older.new_agent_meshes.append(&mut self.new_agent_meshes);
        (self.streamed_tiles, self.new_agent_meshes) = (older.streamed_tiles, older.new_agent_meshes);
    }
}

/// The pending batch, lent to an edit together with what the edit needs to find the tiles that it touches.
pub struct EditRecorder<'a> {
    pub pending: &'a mut EditBatch,
    /// The batch of a background publish that is under way.
    pub in_flight: Option<&'a EditBatch>,
    pub published: &'a PublishedMeshes,
}

impl EditRecorder<'_> {
    /// Whether an edit that is not yet published loads, unloads or bakes a tile.
    pub fn will_replace_tile(&self, coord: TileCoord) -> bool {
        self.batches().any(|batch| batch.replaces_tile(coord))
    }

    /// Records that the ground and the air round a cutter change, and returns the tiles that it reaches.
    pub fn mark_cutter(&mut self, cutter: &Cutter, index: &TileIndex) -> Vec<TileCoord> {
        let (rect, (low, high)) = (cutter.body.rect(), cutter.body.bounds);
        // An area volume marks only the ground inside it. Other cutters block agents that are beside or below them.
        let (margin, below) = match cutter.effect {
            Effect::Paint(_) => (0.01, 0.1),
            _ => (index.margin(), self.max_agent_height()),
        };
        if self.published.volume().is_some() {
            self.pending.volume_item_bounds.push(cutter.body.bounds);
        }
        self.pending
            .ground_bounds
            .push((from_xz(rect.min - margin, low.y - below), from_xz(rect.max + margin, high.y + 0.1)));
        if !index.is_oversized(rect) {
            return index.tiles(rect).collect();
        }
        // A tile that does not exist yet is cut when it arrives, unless a background publish is building it already.
        let (rect, tile_size) = (rect.grown(index.margin()), self.published.mesh().tile_size());
        let bases =
            self.published.agent_meshes().iter().flat_map(|agent_mesh| agent_mesh.bases.within(rect, tile_size));
        let arriving =
            self.in_flight.iter().flat_map(|batch| batch.rebake_tiles.iter().chain(batch.streamed_tiles.keys()));
        bases.map(|(_, base)| base.tile.coord).chain(arriving.copied()).collect()
    }

    fn batches(&self) -> impl Iterator<Item = &EditBatch> {
        self.in_flight.into_iter().chain([&*self.pending])
    }

    fn max_agent_height(&self) -> f32 {
        let unpublished = self.batches().flat_map(|batch| &batch.new_agent_meshes);
        let all = self.published.agent_meshes().iter().chain(unpublished);
        all.map(|agent_mesh| agent_mesh.clearance().height).fold(0.0, f32::max)
    }
}
