//! Stores a snapshot's unpublished edits in a form that does not depend on the publisher's fields.
//!
//! The items and the level are stored as last edited, so a batch says only where the published meshes and volume lag
//! behind them.

use glam::Vec3;

use crate::error::Error;
use crate::file::{Reader, Writer, damaged, stored};
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::mesh::TileCoord;
use crate::world::agent_type::AgentType;
use crate::world::edits::EditBatch;
use crate::world::meshes::{AgentMesh, TileData};
use crate::world::state::World;

struct SavedBatch {
    /// The tiles in which an obstacle, an area or a door has changed, and those in which the level has.
    item_tiles: Vec<TileCoord>,
    geometry_tiles: Vec<TileCoord>,
    /// The tiles to load, or with `None` to unload.
    streamed: Vec<(TileCoord, Option<TileData>)>,
    /// The ids of the links that were added, changed or removed.
    links: Vec<u64>,
    /// Each new agent type, as the one that it is made from and its radius.
    agent_types: Vec<(AgentType, f32)>,
    /// The boxes of the volume in which an item has changed, and those in which the level has.
    item_boxes: Vec<(Vec3, Vec3)>,
    geometry_boxes: Vec<(Vec3, Vec3)>,
}

stored! {
    SavedBatch { item_tiles, geometry_tiles, streamed, links, agent_types, item_boxes, geometry_boxes };
}

impl SavedBatch {
    fn new(batch: &EditBatch) -> Self {
        let agent_type = |new: &AgentMesh| Some((AgentType(new.parent? as u8), new.clearance().radius));
        debug_assert!(batch.new_agent_meshes.iter().all(|new| new.parent.is_some()), "a new type is made from another");
        Self {
            item_tiles: batch.recut_tiles.union(&batch.door_tiles).copied().collect(),
            geometry_tiles: batch.rebake_tiles.iter().copied().collect(),
            streamed: batch.streamed_tiles.clone().into_iter().collect(),
            links: batch.edited_links.iter().copied().collect(),
            agent_types: batch.new_agent_meshes.iter().filter_map(agent_type).collect(),
            item_boxes: batch.volume_item_bounds.clone(),
            geometry_boxes: batch.volume_geometry_bounds.clone(),
        }
    }
}

impl World {
    pub(super) fn write_unpublished_edits(&self, out: &mut Writer) {
        out.put(&Vec::from_iter(self.publisher.batches().map(SavedBatch::new)));
    }

    /// Makes all stored batches pending. What they leave out is assumed to be the worst case: that each edit may open
    /// a way, and may change its tiles anywhere.
    pub(super) fn read_unpublished_edits(&mut self, input: &mut Reader) -> Result<(), Error> {
        input.list(|input| input.get().and_then(|batch| self.add_saved_batch(batch)))?;
        let (has_edits, tile_size) = (self.has_edits(), self.mesh().tile_size());
        let pending = self.publisher.pending_mut();
        let tiles = self.published.agent_meshes().iter().flat_map(|agent_mesh| agent_mesh.mesh.0.linked_tiles.iter());
        let ends = tiles.flat_map(|(_, linked)| &linked.content.ends);
        let edited_ends = ends.filter(|end| pending.edited_links.contains(&end.link.0));
        pending.old_link_rects = edited_ends.map(|end| Rect::around([to_xz(end.at)])).collect();
        let column = |rect: Rect| (from_xz(rect.min, -MAX_COORDINATE), from_xz(rect.max, MAX_COORDINATE));
        pending.ground_bounds = pending.recut_tiles.iter().map(|coord| column(coord.rect(tile_size))).collect();
        pending.may_open = has_edits;
        Ok(())
    }

    fn add_saved_batch(&mut self, batch: SavedBatch) -> Result<(), Error> {
        batch.streamed.iter().try_for_each(|(coord, tile)| self.published.check_stored_tile(*coord, tile.as_ref()))?;
        for (like, radius) in batch.agent_types {
            self.add_agent_radius(like, radius).map_err(damaged)?;
        }
        let pending = self.publisher.pending_mut();
        pending.recut_tiles.extend(batch.item_tiles);
        pending.rebake_tiles.extend(batch.geometry_tiles);
        pending.streamed_tiles.extend(batch.streamed);
        pending.edited_links.extend(batch.links);
        pending.volume_item_bounds.extend(batch.item_boxes);
        pending.volume_geometry_bounds.extend(batch.geometry_boxes);
        Ok(())
    }
}
