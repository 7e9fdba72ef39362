//! Queues tiles to be loaded, unloaded or baked at the next publish.

use super::level_geometry::LevelGeometry;
use crate::error::Error;
use crate::mesh::TileCoord;
use crate::world::edits::EditRecorder;
use crate::world::meshes::TileData;

impl LevelGeometry {
    /// Queues an unload, unless the tile has no ground and is not about to get any.
    pub fn unload_tile(&mut self, coord: TileCoord, edits: &mut EditRecorder) {
        if self.around.is_none() && (edits.will_replace_tile(coord) || edits.published.has_tile(coord)) {
            edits.pending.streamed_tiles.insert(coord, None);
        }
    }

    fn check_streamed_by_game(&self) -> Result<(), Error> {
        let cause = "cannot be loaded into a world that is baked around agents; call `set_bake_points` instead";
        if self.around.is_some() { Err(Error::value("tile", cause)) } else { Ok(()) }
    }

    /// Queues a load, and a bake too if the tile's data may be out of date.
    pub fn load_tile(&mut self, tile: TileData, edits: &mut EditRecorder) -> Result<(), Error> {
        self.check_streamed_by_game()?;
        edits.published.check_tile(&tile)?;
        if self.outdated_tiles.contains(&tile.coord) {
            edits.pending.rebake_tiles.insert(tile.coord);
        }
        edits.pending.streamed_tiles.insert(tile.coord, Some(tile));
        edits.pending.may_open = true;
        Ok(())
    }

    /// Has an unloaded tile baked, by loading an empty tile in its place and marking that as outdated.
    pub fn bake_tile(&mut self, coord: TileCoord, edits: &mut EditRecorder) -> Result<(), Error> {
        self.check_streamed_by_game()?;
        self.source_mut()?;
        if !edits.published.is_unloaded(coord) && !edits.will_replace_tile(coord) {
            return Ok(());
        }
        self.outdated_tiles.insert(coord);
        self.load_tile(edits.published.empty_tile(coord), edits)
    }
}
