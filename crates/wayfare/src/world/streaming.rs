//! Loading and unloading tiles.

use super::rebuild::TileData;
use super::state::World;
use crate::error::Error;
use crate::mesh::{Header, TileCoord};

impl World {
    /// The published tiles that are loaded, in order.
    pub fn tiles(&self) -> Vec<TileCoord> {
        let mut tiles: Vec<_> =
            self.kinds.iter().flat_map(|kind| kind.bases.iter()).map(|(_, base)| base.tile.coord).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// A published tile, to keep or save before it is unloaded; `None` if it is empty or not loaded.
    pub fn tile(&self, coord: TileCoord) -> Option<TileData> {
        let baked = self.kinds.iter().filter(|kind| kind.parent.is_none());
        let bases: Vec<_> = baked.map(|kind| (kind.mesh.0.header.clone(), kind.base(coord).cloned())).collect();
        bases.iter().any(|base| base.1.is_some()).then_some(TileData { coord, bases })
    }

    /// Unloads a tile. Its [state](crate::NavMesh::tile_state) then says so, and links into it come loose.
    /// An empty tile stays empty.
    pub fn unload_tile(&mut self, coord: TileCoord) {
        if self.is_coming(coord) || self.kinds.iter().any(|kind| kind.base(coord).is_some()) {
            self.pending.streamed.insert(coord, None);
        }
    }

    /// Loads a tile, in any order. It must come from a world with this one's origin, tile size and baked agent types.
    pub fn load_tile(&mut self, tile: TileData) -> Result<(), Error> {
        self.check_tile(&tile)?;
        if self.outdated.contains(&tile.coord) {
            self.pending.baked.insert(tile.coord);
        }
        self.pending.streamed.insert(tile.coord, Some(tile));
        self.pending.may_open = true;
        Ok(())
    }

    pub(super) fn check_tile(&self, tile: &TileData) -> Result<(), Error> {
        let key = |header: &Header| (header.origin, header.tile_size, header.settings.clone());
        let ours = self.kinds.iter().filter(|kind| kind.parent.is_none()).map(|kind| key(&kind.mesh.0.header));
        if !ours.eq(tile.bases.iter().map(|base| key(&base.0))) {
            let TileCoord { x, z } = tile.coord;
            return Err(Error::value(
                "tile",
                format!("{x}, {z} was baked with another origin, tile size or agent than this world"),
            ));
        }
        Ok(())
    }

    /// Loads an unloaded tile by baking it from the level, where its data was not kept.
    pub fn bake_tile(&mut self, coord: TileCoord) -> Result<(), Error> {
        self.source_mut()?;
        if self.mesh().0.unloaded.at(coord).is_none() && !self.is_coming(coord) {
            return Ok(());
        }
        self.outdated.insert(coord);
        let baked = self.kinds.iter().filter(|kind| kind.parent.is_none());
        self.load_tile(TileData { coord, bases: baked.map(|kind| (kind.mesh.0.header.clone(), None)).collect() })
    }

    /// Whether edits that are not yet published load, unload or bake a tile.
    fn is_coming(&self, coord: TileCoord) -> bool {
        let mut batches = self.running.iter().map(|running| &running.batch).chain([&self.pending]);
        batches.any(|batch| batch.streamed.contains_key(&coord) || batch.baked.contains(&coord))
    }
}
