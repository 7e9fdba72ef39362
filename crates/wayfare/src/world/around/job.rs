//! The background bake of the tiles that were started in one tick.

use std::sync::Arc;

use crate::bake::{MeshInstance, TileInput, TiledLevel, bake_tile_inputs};
use crate::error::Error;
use crate::flight::volume::{AirTile, TileGrid};
use crate::mesh::{Tile, TileCoord};
use crate::tasks::{Background, Workers};

/// The meshes that the game has supplied for one tile.
pub type SuppliedMeshes = Arc<[Arc<MeshInstance>]>;

#[derive(Clone)]
pub struct BakedTile {
    /// A tile for each baked agent type, or `None` where that type has no ground.
    pub ground: Result<Vec<Option<Arc<Tile>>>, Error>,
    /// The air over it, if the volume is baked around agents.
    pub air: Option<Result<AirTile, Error>>,
}

/// The instances that a tile is baked from: those of the level, and then those that were supplied.
fn instances<'a>(
    level: &'a TiledLevel,
    supplied: Option<&'a SuppliedMeshes>,
) -> impl Iterator<Item = &'a Arc<MeshInstance>> {
    let own = (0..level.len()).filter_map(|number| level.instance(number));
    own.chain(supplied.into_iter().flat_map(|meshes| meshes.iter()))
}

/// The triangles near a tile.
pub fn gather(coord: TileCoord, level: &TiledLevel, supplied: Option<&SuppliedMeshes>) -> TileInput {
    TileInput::gather(coord, instances(level, supplied), &level.agents)
}

/// Work that a clone shares. It is cancelled when the last clone is dropped.
#[derive(Clone)]
pub struct BakeJob(Arc<Background<Vec<(TileCoord, BakedTile)>>>);

impl BakeJob {
    pub fn start(
        level: Arc<TiledLevel>,
        grid: Option<TileGrid>,
        tiles: Vec<(TileCoord, Option<SuppliedMeshes>)>,
        threads: usize,
    ) -> Self {
        Self(Arc::new(Background::start(move |progress| {
            Ok(Workers::new(threads).map(&tiles, |(coord, supplied)| {
                let input = [gather(*coord, &level, supplied.as_ref())];
                let ground =
                    bake_tile_inputs(&input, &level.agents, progress, Workers::ONE).map(|tiles| tiles.concat());
                let air = grid.as_ref().map(|grid| grid.bake(*coord, instances(&level, supplied.as_ref()), progress));
                (*coord, BakedTile { ground, air })
            }))
        })))
    }

    /// Waits for the job, and returns its tiles.
    pub fn wait(&self) -> Vec<(TileCoord, BakedTile)> {
        self.0.wait().expect("only dropping a job cancels it")
    }
}
