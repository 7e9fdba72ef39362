//! Dividing a level's tiles among shards.

use super::job::ShardJob;
use super::label::ShardLabel;
use crate::bake::metrics::BakeMetrics;
use crate::bake::pipeline::{mesh_header, read_level};
use crate::bake::tiled_level::TiledLevel;
use crate::error::{Error, check_range};
use crate::file::LevelHash;
use crate::level::Level;
use crate::limits::MAX_SHARDS;
use crate::mesh::TileCoord;
use crate::mesh::bake_settings::{BakeSettings, resolve_agents};
use crate::tasks::Workers;

/// A tile takes about as long to bake as this many more triangles in it would.
const TILE_WEIGHT: u64 = 100;

/// A bake, divided into jobs that can run anywhere. Merging their shards gives the bytes of a single bake.
///
/// ```
/// # use wayfare::*;
/// let mut level = Level::new();
/// level.add(&TriMesh::cuboid([100.0, 2.0, 100.0])?, Affine3A::IDENTITY)?;
/// let agents = [BakeSettings::default()];
///
/// let plan = ShardPlan::new(&level, &agents, 3)?;
/// let mut shards = Vec::new();
/// for index in 0..plan.count() {
///     let sent = plan.job(index)?.to_bytes();
///     let returned = ShardJob::from_bytes(&sent)?.bake(0, &Progress::new())?.to_bytes();
///     shards.push(Shard::from_bytes(&returned)?);
/// }
/// assert_eq!(World::merge(&shards, 0)?.to_bytes()?, World::bake(&level, &agents)?.to_bytes()?);
/// # Ok::<(), Error>(())
/// ```
pub struct ShardPlan {
    label: ShardLabel,
    source: TiledLevel,
    /// The tiles of each shard.
    tiles: Vec<Vec<TileCoord>>,
}

impl std::fmt::Debug for ShardPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShardPlan").field("count", &self.count()).finish_non_exhaustive()
    }
}

impl ShardPlan {
    /// Divides the bake of a level for these agents into `count` parts of about equal work, up to 65,536.
    ///
    /// Planning reads all of the level's triangles, to find its solids. Every machine makes the same plan.
    pub fn new(level: &Level, agents: &[BakeSettings], count: usize) -> Result<Self, Error> {
        let agents = &resolve_agents(agents)?;
        check_range("shards", count as f32, 1.0, MAX_SHARDS as f32)?;
        let workers = Workers::new(agents[0].threads);
        let geometry = LevelHash::new(level, workers).ordered();
        let source = read_level(level, agents.iter().map(BakeMetrics::new).collect(), workers)?;
        let headers = agents.iter().map(|agent| mesh_header(level, agent)).collect();
        Ok(Self { label: ShardLabel { index: 0, count, geometry, headers }, tiles: divide(&source, count), source })
    }

    /// How many shards there are.
    pub fn count(&self) -> usize {
        self.label.count
    }

    /// The job for the shard with this index, counted from 0. It holds only the triangles near that shard's tiles.
    pub fn job(&self, index: usize) -> Result<ShardJob, Error> {
        check_range("shard", index as f32, 0.0, (self.count() - 1) as f32)?;
        let tiles = self.tiles[index].clone();
        Ok(ShardJob {
            label: ShardLabel { index, ..self.label.clone() },
            geometry: self.source.extract(&tiles)?.into(),
            tiles,
        })
    }
}

/// Divides the sorted tiles into runs of about equal work. Runs are strips, so few triangles belong to two shards.
fn divide(source: &TiledLevel, count: usize) -> Vec<Vec<TileCoord>> {
    let (tiles, weight) = (source.tiles(), |coord| TILE_WEIGHT + source.triangles_near(coord) as u64);
    let total: u64 = tiles.iter().map(|&coord| weight(coord)).sum();
    let (mut runs, mut before) = (vec![Vec::new(); count], 0);
    for coord in tiles {
        runs[(before * count as u64 / total) as usize].push(coord);
        before += weight(coord);
    }
    runs
}
