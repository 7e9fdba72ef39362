//! A snapshot's unpublished edits. Its items and its level are stored as last edited, so a batch says only where the
//! published meshes and volume lag behind them.

use glam::Vec3;

use crate::error::Error;
use crate::file::{Reader, Writer, damaged, require, stored};
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{Rect, lift, plan};
use crate::mesh::TileCoord;
use crate::world::items::AgentType;
use crate::world::rebuild::{AgentMesh, TileData};
use crate::world::state::{Pending, World};

struct Batch {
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
    Batch { item_tiles, geometry_tiles, streamed, links, agent_types, item_boxes, geometry_boxes };
}

impl Batch {
    fn new(pending: &Pending) -> Self {
        let agent_type = |kind: &AgentMesh| Some((AgentType(kind.parent? as u8), kind.clearance().radius));
        debug_assert!(pending.kinds.iter().all(|kind| kind.parent.is_some()), "a new type is made from another");
        Self {
            item_tiles: pending.cut.union(&pending.locked).copied().collect(),
            geometry_tiles: pending.baked.iter().copied().collect(),
            streamed: pending.streamed.clone().into_iter().collect(),
            links: pending.links.iter().copied().collect(),
            agent_types: pending.kinds.iter().filter_map(agent_type).collect(),
            item_boxes: pending.refilled.clone(),
            geometry_boxes: pending.rebaked.clone(),
        }
    }
}

impl World {
    /// The batch of a background publish comes first, since it is the older.
    pub(super) fn write_edits(&self, out: &mut Writer) {
        let batches = self.running.iter().map(|running| &running.batch).chain([&self.pending]);
        out.put(&Vec::from_iter(batches.map(Batch::new)));
    }

    /// All batches wait for the next publish.
    pub(super) fn read_edits(&mut self, input: &mut Reader) -> Result<(), Error> {
        input.list(|input| input.get().and_then(|batch| self.add_batch(batch)))?;
        self.pending.link_rects = self.ends_of_edited_links();
        let rects = self.pending.cut.iter().map(|coord| coord.rect(self.mesh().tile_size()));
        let column = |rect: Rect| (lift(rect.min, -MAX_COORDINATE), lift(rect.max, MAX_COORDINATE));
        (self.pending.bounds, self.pending.may_open) = (rects.map(column).collect(), self.has_edits());
        Ok(())
    }

    fn add_batch(&mut self, batch: Batch) -> Result<(), Error> {
        batch.streamed.iter().try_for_each(|(coord, tile)| self.check_streamed(*coord, tile.as_ref()))?;
        for (like, radius) in batch.agent_types {
            self.add_agent_radius(like, radius).map_err(damaged)?;
        }
        self.pending.cut.extend(batch.item_tiles);
        self.pending.baked.extend(batch.geometry_tiles);
        self.pending.streamed.extend(batch.streamed);
        self.pending.links.extend(batch.links);
        self.pending.refilled.extend(batch.item_boxes);
        self.pending.rebaked.extend(batch.geometry_boxes);
        Ok(())
    }

    /// Where the published meshes still have ends of links that were edited since.
    fn ends_of_edited_links(&self) -> Vec<Rect> {
        let linked_tiles = self.kinds.iter().flat_map(|kind| kind.mesh.0.linked_tiles.iter());
        let ends = linked_tiles.flat_map(|(_, linked)| &linked.content.ends);
        ends.filter(|end| self.pending.links.contains(&end.link.0)).map(|end| Rect::around([plan(end.at)])).collect()
    }

    pub(super) fn check_streamed(&self, coord: TileCoord, tile: Option<&TileData>) -> Result<(), Error> {
        let Some(tile) = tile else { return Ok(()) };
        require(tile.coord == coord, "a tile is in the wrong place")?;
        self.check_tile(tile).map_err(damaged)
    }
}
