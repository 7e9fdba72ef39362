//! The background bake of the tiles that were started in one tick.

use std::sync::Arc;

use crate::bake::{MeshInstance, TileInput, TiledLevel, bake_tile_inputs};
use crate::error::Error;
use crate::mesh::{Tile, TileCoord};
use crate::tasks::{Background, Workers};

/// The meshes that the game has supplied for one tile.
pub type SuppliedMeshes = Arc<[Arc<MeshInstance>]>;

/// A tile for each baked agent type, or `None` where that type has no ground.
type BakedTile = Result<Vec<Option<Arc<Tile>>>, Error>;

/// The triangles near a tile: those of the level, and then those that were supplied.
pub fn gather(coord: TileCoord, level: &TiledLevel, supplied: Option<&SuppliedMeshes>) -> TileInput {
    let instances = (0..level.len()).filter_map(|number| level.instance(number));
    TileInput::gather(coord, instances.chain(supplied.into_iter().flat_map(|meshes| meshes.iter())), &level.agents)
}

/// Work that a clone shares. It is cancelled when the last clone is dropped.
#[derive(Clone)]
pub struct BakeJob(Arc<Background<Vec<(TileCoord, BakedTile)>>>);

impl BakeJob {
    pub fn start(level: Arc<TiledLevel>, tiles: Vec<(TileCoord, Option<SuppliedMeshes>)>, threads: usize) -> Self {
        Self(Arc::new(Background::start(move |progress| {
            Ok(Workers::new(threads).map(&tiles, |(coord, supplied)| {
                let input = [gather(*coord, &level, supplied.as_ref())];
                (*coord, bake_tile_inputs(&input, &level.agents, progress, Workers::ONE).map(|tiles| tiles.concat()))
            }))
        })))
    }

    /// Waits for the job, and returns its tiles.
    pub fn wait(&self) -> Vec<(TileCoord, BakedTile)> {
        self.0.wait().expect("only dropping a job cancels it")
    }
}
