//! The stage of a publish that gives a volume the air over the tiles that were baked around agents, and drops the rest.
//!
//! The air over a new tile was baked in the background together with its ground. It follows from the tile's triangles
//! alone, so it is not stored with a pending edit. Where it is missing, after an edit or a load, it is baked here.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::bake::MeshInstance;
use crate::error::Error;
use crate::flight::volume::{AirTile, Octree, TileGrid};
use crate::math::geometry::Bounds;
use crate::mesh::TileCoord;
use crate::tasks::{Progress, Workers};
use crate::world::around::SuppliedMeshes;
use crate::world::edits::EditBatch;
use crate::world::streaming::LevelGeometry;

enum AirChange {
    Drop,
    Load(AirTile),
    Bake(Option<SuppliedMeshes>),
}

pub struct AirTileJob {
    grid: TileGrid,
    tiles: Vec<(TileCoord, AirChange)>,
    /// The level's instances, if any tile is to be baked.
    level: Vec<Arc<MeshInstance>>,
}

impl AirTileJob {
    /// Returns `None` if the volume is baked whole, or the batch changes no tile.
    pub fn plan(tree: &Octree, batch: &EditBatch, geometry: &LevelGeometry) -> Option<Self> {
        let (grid, around) = (tree.tile_grid()?.clone(), geometry.around.as_ref()?);
        let change = |coord| match around.baked_tile(coord) {
            Some(held) => held.air.clone().map_or_else(|| AirChange::Bake(held.supplied.clone()), AirChange::Load),
            None => AirChange::Drop,
        };
        let coords = BTreeSet::from_iter(batch.streamed_tiles.keys().chain(&batch.rebake_tiles));
        let tiles = Vec::from_iter(coords.into_iter().map(|&coord| (coord, change(coord))));
        let mut job = Self { grid, tiles, level: Vec::new() };
        if job.bakes_geometry() {
            job.level.extend(geometry.instances().cloned());
        }
        (!job.tiles.is_empty()).then_some(job)
    }

    pub fn bakes_geometry(&self) -> bool {
        self.tiles.iter().any(|(_, change)| matches!(change, AirChange::Bake(_)))
    }

    /// Changes the tiles, and returns a box round the air of each.
    pub fn run(&self, tree: &mut Octree, workers: Workers, progress: &Progress) -> Result<Vec<Bounds>, Error> {
        let tiles = workers.map(&self.tiles, |(coord, change)| match change {
            AirChange::Drop => Ok((*coord, None)),
            AirChange::Load(tile) => Ok((*coord, Some(tile.clone()))),
            AirChange::Bake(supplied) => {
                let instances = self.level.iter().chain(supplied.iter().flat_map(|meshes| meshes.iter()));
                self.grid.bake(*coord, instances, progress).map(|tile| (*coord, Some(tile)))
            }
        });
        let changed = tree.replace_tiles(&tiles.into_iter().collect::<Result<Vec<_>, _>>()?, workers, progress);
        progress.check().map(|()| changed)
    }
}
