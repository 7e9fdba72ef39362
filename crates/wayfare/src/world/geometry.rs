//! Baking a world, and changing its geometry later.

use std::sync::Arc;

use glam::Affine3A;

use super::level::LevelRecord;
use super::rebuild::{AgentMesh, Base};
use super::state::World;
use crate::bake::{Assembled, BakeReport, Instance, Metrics, Shard, Source, bake_level, merge_shards};
use crate::error::{Error, check_threads};
use crate::file::LevelHash;
use crate::flight::volume::{Volume, VolumeSettings};
use crate::level::{GeometryId, Level, TriMesh};
use crate::mesh::bake_settings::BakeSettings;
use crate::tasks::{Progress, Workers};

impl World {
    /// Bakes a level for each of these agents, in one pass over its geometry, which the world keeps for later edits.
    /// The agents become its types, in order, and share one tile size. The first one's thread count is used.
    pub fn bake(level: &Level, agents: &[BakeSettings]) -> Result<Self, Error> {
        Ok(Self::bake_with(level, agents, &Progress::new())?.0)
    }

    /// As [`bake`](Self::bake), with progress, cancellation and the time of each stage.
    pub fn bake_with(level: &Level, agents: &[BakeSettings], progress: &Progress) -> Result<(Self, BakeReport), Error> {
        let baked = bake_level(level, agents, progress)?;
        let mut world = Self::of_meshes(baked.meshes);
        (world.source, world.threads) = (Some(Arc::new(baked.source)), agents[0].threads);
        let hash = LevelHash::new(level, Workers::new(world.threads));
        world.level = Some(LevelRecord::new(hash.ordered()));
        Ok((world, baked.report))
    }

    /// As [`bake`](Self::bake), with a volume for fliers if there are settings for one. There then need be no agents.
    /// `progress` follows the volume, and then the ground.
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
        let mut world = Self::of_meshes(merge_shards(shards, Workers::new(threads))?);
        (world.level, world.threads) = (shards.first().map(|shard| LevelRecord::new(shard.level_hash())), threads);
        Ok(world)
    }

    fn of_meshes(meshes: Vec<Assembled>) -> Self {
        let kinds = meshes.into_iter().map(|(mesh, with_specks)| {
            let mut kind = AgentMesh::new(mesh);
            for whole in with_specks {
                kind.bases.put(whole.coord, kind.base(whole.coord).map(|base| Base { whole, ..base.clone() }));
            }
            kind
        });
        Self::of_kinds(kinds.collect())
    }

    pub(super) fn baked_agents(&self) -> Result<Vec<Metrics>, Error> {
        if self.volume.is_some() && self.mesh().settings().is_none() && self.mesh().tile_count() == 0 {
            return Ok(Vec::new());
        }
        let baked = self.kinds.iter().filter(|kind| kind.parent.is_none());
        let agents: Option<_> = baked.map(|kind| kind.mesh.0.header.baked_settings().map(Metrics::new)).collect();
        agents.ok_or_else(|| Error::value("level", "cannot be given to a mesh made from polygons"))
    }

    /// Adds an instance of a mesh to the level. The next publish bakes the tiles that it touches, with the same
    /// result as baking the whole level again.
    pub fn add_geometry(&mut self, mesh: &TriMesh, transform: Affine3A) -> Result<GeometryId, Error> {
        let id = GeometryId(self.source.as_ref().map_or(0, |source| source.len() as u32));
        self.edit_geometry(id, Some(mesh.placed(transform)?)).map(|()| id)
    }

    /// Moves or replaces an instance, which [`Level::add`] or [`add_geometry`](Self::add_geometry) named.
    pub fn set_geometry(&mut self, id: GeometryId, mesh: &TriMesh, transform: Affine3A) -> Result<(), Error> {
        self.check_geometry(id)?;
        self.edit_geometry(id, Some(mesh.placed(transform)?))
    }

    /// Removes an instance.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<(), Error> {
        self.check_geometry(id)?;
        self.edit_geometry(id, None)
    }

    fn check_geometry(&self, id: GeometryId) -> Result<(), Error> {
        if self.source.as_ref().is_some_and(|source| !source.has(id.0 as usize)) { Err(Error::StaleId) } else { Ok(()) }
    }

    pub(super) fn source_mut(&mut self) -> Result<&mut Source, Error> {
        let cause = "cannot be baked without the level; make the world with `World::bake`, or call `set_level`";
        self.source.as_mut().map(Arc::make_mut).ok_or_else(|| Error::value("geometry", cause))
    }

    fn edit_geometry(&mut self, id: GeometryId, mesh: Option<TriMesh>) -> Result<(), Error> {
        let source = self.source_mut()?;
        let (mesh, is_new) = (mesh.map(Arc::new), id.0 as usize == source.len());
        let instance = mesh.clone().map(|mesh| Arc::new(Instance::new(mesh)));
        let mut tiles = Vec::new();
        let mut boxes: Vec<_> =
            source.instance(id.0 as usize).into_iter().chain(&instance).map(|own| own.bounds).collect();
        let edited = source.set(id.0 as usize, instance, |coord| tiles.push(coord));
        if edited.is_ok() {
            boxes.extend(source.update_sky(|coord| tiles.push(coord))?);
        }
        // A new mesh that is refused has used up its id all the same.
        if let Some(record) = self.level.as_mut().filter(|_| edited.is_ok() || is_new) {
            Arc::make_mut(record).edits.insert(id.0, mesh.filter(|_| edited.is_ok()));
        }
        edited?;
        self.pending
            .rebaked
            .extend(boxes.into_iter().filter(|bounds| self.volume.is_some() && bounds.0.x <= bounds.1.x));
        self.outdated.extend(&tiles);
        self.pending.baked.extend(tiles);
        self.pending.may_open = true;
        Ok(())
    }
}
