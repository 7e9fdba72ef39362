//! A world as it is at one moment, with its unpublished edits and its level: what a snapshot keeps of it.

use std::sync::Arc;

use super::sections::{check_kinds, read_kind, write_kind};
use super::version_store::VersionStore;
use crate::bake::{Instance, Source};
use crate::error::Error;
use crate::file::{Reader, Writer, check_count, damaged, read_areas, read_geometry, write_areas, write_geometry};
use crate::file::{Section, stored, stored_as};
use crate::world::items::{AgentType, ObstacleId};
use crate::world::reader::WorldReader;
use crate::world::rebuild::{AgentMesh, TileData};
use crate::world::state::World;

pub struct WorldSnapshot {
    world: World,
    /// Whether its background publish had been cancelled by then.
    was_cancelled: bool,
}

impl World {
    pub(crate) fn moment(&self) -> WorldSnapshot {
        let was_cancelled = self.running.as_ref().is_some_and(|running| running.work.progress().check().is_err());
        WorldSnapshot { world: self.copy(), was_cancelled }
    }

    /// Its readers stay with it.
    pub(crate) fn return_to(&mut self, moment: &WorldSnapshot) {
        let mut world = moment.world.copy();
        if let Some(running) = world.running.as_mut().filter(|_| !moment.was_cancelled) {
            running.work = running.work.revived();
        }
        (world.reader, world.threads) = (self.reader.clone(), self.threads);
        world.show_readers();
        *self = world;
    }

    /// What shows that two worlds have drifted apart, without their meshes.
    pub(crate) fn write_digest(&self, out: &mut Writer) {
        out.u64(self.version);
        write_areas(out, &self.areas);
        self.write_items(out);
    }

    fn copy(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            volume: self.volume.clone(),
            reader: self.reader.clone(),
            areas: self.areas.clone(),
            obstacles: self.obstacles.clone(),
            moving: self.moving.clone(),
            loose: self.loose.clone(),
            volumes: self.volumes.clone(),
            doors: self.doors.clone(),
            links: self.links.clone(),
            cutters: self.cutters.clone(),
            cutter_index: self.cutter_index.clone(),
            link_index: self.link_index.clone(),
            source: self.source.clone(),
            level: self.level.clone(),
            outdated: self.outdated.clone(),
            pending: self.pending.clone(),
            running: self.running.clone(),
            journal: self.journal.clone(),
            ..*self
        }
    }
}

/// The copy shares its meshes, and a publish that is under way. It has readers of its own.
impl Clone for World {
    fn clone(&self) -> Self {
        let world = Self { reader: WorldReader::new(Vec::new()), journal: None, ..self.copy() };
        world.show_readers();
        world
    }
}

impl WorldSnapshot {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn into_world(self) -> World {
        self.world
    }

    pub fn write(&self, out: &mut Writer, version_store: &mut VersionStore) {
        let world = &self.world;
        write_kinds(out, version_store, &world.kinds);
        version_store.put_volume(out, world.volume.as_ref());
        world.write_digest(out);
        out.option(world.source.as_ref(), |out, source| {
            out.list(&Vec::from_iter(source.meshes()), |out, &mesh| out.option(mesh, write_geometry));
        });
        world.write_edits(out);
    }

    /// This waits for a background publish, and stores its result.
    pub fn write_exact(&self, out: &mut Writer, version_store: &mut VersionStore) {
        self.world.write_exact(out, version_store, self.was_cancelled);
    }

    /// `exact` is what [`write_exact`](Self::write_exact) wrote, if that can be used.
    pub fn read(
        input: &mut Reader,
        exact: Option<&mut Reader>,
        version_store: &VersionStore,
        sections: &[Section],
    ) -> Result<Self, Error> {
        let mut world = World::of_kinds(check_kinds(read_kinds(input, version_store)?)?);
        world.volume = version_store.get_volume(input)?;
        (world.version, world.areas) = (input.u64()?, read_areas(input)?);
        check_count(world.version)?;
        world.read_items(input)?;
        world.source = input.option(|input| read_source(input, &world).map(Arc::new))?;
        world.read_level_record(sections)?;
        match exact {
            Some(exact) => world.read_exact(exact, version_store)?,
            None => world.read_edits(input).map(|()| world.list_items_in_volume())?,
        }
        Ok(Self { world, was_cancelled: false })
    }
}

pub fn write_kinds(out: &mut Writer, version_store: &mut VersionStore, kinds: &[AgentMesh]) {
    out.list(kinds, |out, kind| {
        version_store.put(out, &kind.mesh);
        write_kind(out, kind);
    });
}

pub fn read_kinds(input: &mut Reader, version_store: &VersionStore) -> Result<Vec<AgentMesh>, Error> {
    input.list(|input| version_store.get(input).and_then(|mesh| read_kind(input, AgentMesh::new(mesh))))
}

fn read_source(input: &mut Reader, world: &World) -> Result<Source, Error> {
    let mut source = Source::new(world.baked_agents().map_err(damaged)?);
    input.list(|input| {
        let instance = input.option(read_geometry)?.map(|mesh| Arc::new(Instance::new(Arc::new(mesh))));
        source.set(source.len(), instance, |_| {}).map_err(damaged)
    })?;
    source.update_sky(|_| {}).map(|_| source)
}

stored! {
    AgentType(index);
    ObstacleId(id);
}

stored_as! {
    [TileData]: |tile, out| out.blob(&tile.to_bytes()), |input| Self::from_bytes(input.blob()?);
    [crate::carve::Shape]: |shape, out| crate::file::write_shape(out, shape), |input| crate::file::read_shape(input);
}
