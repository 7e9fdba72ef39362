//! Edits the level's geometry, and loads and unloads tiles.

use glam::Affine3A;

use crate::error::Error;
use crate::level::{GeometryId, Level, TriMesh};
use crate::mesh::TileCoord;
use crate::world::meshes::TileData;
use crate::world::state::World;

impl World {
    /// Gives a world that was loaded or merged the level that it was baked from, so that its geometry can be edited.
    /// The world applies its earlier edits to that, and every [`GeometryId`](crate::GeometryId) keeps its meaning.
    /// Nothing is baked until the next edit.
    ///
    /// A level that has those edits already is accepted too. It then counts as the original, with its own ids. Any
    /// other level is refused, unless the world does not know which level it came from. That is so if it was made from
    /// a bare mesh or a volume, or was read from a file of format version 1.
    pub fn set_level(&mut self, level: &Level) -> Result<(), Error> {
        self.sight = self.sight.outdated();
        self.geometry.set_level(level, &self.published, self.publisher.threads)
    }

    /// Adds an instance of a mesh to the level. The next publish bakes the tiles that it touches, with the same
    /// result as baking the whole level again.
    pub fn add_geometry(&mut self, mesh: &TriMesh, transform: Affine3A) -> Result<GeometryId, Error> {
        self.edit_geometry(|geometry, edits| geometry.add(mesh, transform, edits))
    }

    /// Moves or replaces an instance. Its id comes from [`Level::add`] or [`add_geometry`](Self::add_geometry).
    pub fn set_geometry(&mut self, id: GeometryId, mesh: &TriMesh, transform: Affine3A) -> Result<(), Error> {
        self.edit_geometry(|geometry, edits| geometry.set(id, mesh, transform, edits))
    }

    /// Removes an instance.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<(), Error> {
        self.edit_geometry(|geometry, edits| geometry.remove(id, edits))
    }

    /// The published tiles that are loaded, in order.
    pub fn tiles(&self) -> Vec<TileCoord> {
        self.published.tiles()
    }

    /// A published tile, to keep or save before it is unloaded; `None` if it is empty or not loaded.
    pub fn tile(&self, coord: TileCoord) -> Option<TileData> {
        self.published.tile(coord)
    }

    /// Unloads a tile. Its [state](crate::NavMesh::tile_state) then says so, and links into it are detached.
    /// An empty tile stays empty. A world that is [baked around agents](Self::bake_around) ignores the call.
    pub fn unload_tile(&mut self, coord: TileCoord) {
        self.edit_geometry(|geometry, edits| geometry.unload_tile(coord, edits));
    }

    /// Loads a tile, in any order. It must come from a world with this one's origin, tile size and baked agent types.
    pub fn load_tile(&mut self, tile: TileData) -> Result<(), Error> {
        self.edit_geometry(|geometry, edits| geometry.load_tile(tile, edits))
    }

    /// Loads an unloaded tile by baking it from the level. Use this if you did not keep its [`TileData`].
    pub fn bake_tile(&mut self, coord: TileCoord) -> Result<(), Error> {
        self.edit_geometry(|geometry, edits| geometry.bake_tile(coord, edits))
    }
}
