//! Makes a world by baking a level, or by merging the shards of a bake.

use crate::bake::{AssembledMesh, BakeReport, Shard, bake_level, merge_shards};
use crate::error::{Error, check_threads};
use crate::file::LevelHash;
use crate::flight::volume::{Volume, VolumeSettings};
use crate::level::Level;
use crate::mesh::bake_settings::BakeSettings;
use crate::tasks::{Progress, Workers};
use crate::world::meshes::{AgentMesh, BaseTile};
use crate::world::state::World;
use crate::world::streaming::LevelGeometry;

impl World {
    /// Bakes a level for each of these agents, in one pass over its geometry, which the world keeps for later edits.
    /// The agents become its types, in order, and share one tile size. The first one's thread count is used.
    pub fn bake(level: &Level, agents: &[BakeSettings]) -> Result<Self, Error> {
        Ok(Self::bake_with(level, agents, &Progress::new())?.0)
    }

    /// As [`bake`](Self::bake), with progress, cancellation and the time of each stage.
    pub fn bake_with(level: &Level, agents: &[BakeSettings], progress: &Progress) -> Result<(Self, BakeReport), Error> {
        let baked = bake_level(level, agents, progress)?;
        let (mut world, threads) = (Self::from_baked_meshes(baked.meshes), agents[0].threads);
        world.geometry = LevelGeometry::new(LevelHash::new(level, Workers::new(threads)).ordered(), Some(baked.source));
        world.publisher.threads = threads;
        Ok((world, baked.report))
    }

    /// As [`bake`](Self::bake), with a volume for fliers if there are settings for one. With a volume, `agents` may be
    /// empty. `progress` follows the volume, and then the ground.
    pub fn bake_with_volume(
        level: &Level,
        agents: &[BakeSettings],
        volume: Option<&VolumeSettings>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let volume = volume.map(|settings| Volume::bake_with(level, settings, progress)).transpose()?;
        match volume.map(|baked| baked.0) {
            Some(volume) if agents.is_empty() => {
                let mut world = Self::from_volume(volume);
                world.set_level(level).map(|()| world)
            }
            volume => {
                let mut world = Self::bake_with(level, agents, progress)?.0;
                volume.map_or(Ok(()), |volume| world.set_volume(volume)).map(|()| world)
            }
        }
    }

    /// Joins all shards of a [`ShardPlan`](crate::ShardPlan), in any order, on this many threads; 0 means all cores.
    /// The world is that of a single bake, without its level. A missing, doubled or mismatched shard is an error.
    pub fn merge(shards: &[Shard], threads: usize) -> Result<Self, Error> {
        check_threads(threads)?;
        let mut world = Self::from_baked_meshes(merge_shards(shards, Workers::new(threads))?);
        world.geometry = shards.first().map(|shard| LevelGeometry::new(shard.level_hash(), None)).unwrap_or_default();
        world.publisher.threads = threads;
        Ok(world)
    }

    fn from_baked_meshes(meshes: Vec<AssembledMesh>) -> Self {
        let agent_meshes = meshes.into_iter().map(|(mesh, unfiltered_tiles)| {
            let mut agent_mesh = AgentMesh::new(mesh);
            for unfiltered in unfiltered_tiles {
                let coord = unfiltered.coord;
                agent_mesh.bases.put(coord, agent_mesh.base(coord).map(|base| BaseTile { unfiltered, ..base.clone() }));
            }
            agent_mesh
        });
        Self::from_agent_meshes(agent_meshes.collect())
    }
}
