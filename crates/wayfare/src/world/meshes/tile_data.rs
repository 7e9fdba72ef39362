//! The unit of streaming: one tile for all agent types.

use std::sync::Arc;

use super::agent_mesh::BaseTile;
use crate::mesh::{MeshHeader, TileCoord};

/// One tile of a world as it was baked, for all of its agent types: what streaming loads.
/// Obstacles, areas, doors and links belong to the world, and apply to a tile whenever it is loaded.
#[derive(Clone, Debug)]
pub struct TileData {
    pub(crate) coord: TileCoord,
    /// For each type that was baked from the level: its mesh's header, and its tile if it has ground here.
    pub(crate) bases: Vec<(Arc<MeshHeader>, Option<BaseTile>)>,
}

impl TileData {
    /// Where it belongs.
    pub fn coord(&self) -> TileCoord {
        self.coord
    }
}
