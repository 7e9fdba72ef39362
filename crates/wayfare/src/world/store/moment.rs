//! A world as it is at one moment, with its unpublished edits and its level: what a snapshot keeps of it.

use std::sync::Arc;

use super::sections::{check_kinds, read_kind, write_kind};
use super::shelf::Shelf;
use crate::bake::{Instance, Source};
use crate::error::Error;
use crate::file::{
    Reader, Writer, check_count, damaged, read_area, read_areas, read_geometry, require, write_areas, write_geometry,
};
use crate::file::{stored, stored_as};
use crate::world::background::Background;
use crate::world::changes::Changes;
use crate::world::items::{AgentType, ObstacleId};
use crate::world::reader::WorldReader;
use crate::world::rebuild::{Built, Kind, TileData};
use crate::world::state::{Pending, Running, World};

pub struct Moment {
    world: World,
    /// Whether its background publish had been cancelled by then.
    was_cancelled: bool,
}

impl World {
    pub(crate) fn moment(&self) -> Moment {
        let was_cancelled = self.running.as_ref().is_some_and(|running| running.work.progress.check().is_err());
        Moment { world: self.copy(), was_cancelled }
    }

    /// Its readers stay with it.
    pub(crate) fn return_to(&mut self, moment: &Moment) {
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

impl Moment {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// This waits for a background publish, and stores its result.
    pub fn write(&self, out: &mut Writer, shelf: &mut Shelf) {
        let world = &self.world;
        write_kinds(out, shelf, &world.kinds);
        shelf.put_volume(out, world.volume.as_ref());
        world.write_digest(out);
        out.u8(world.highest_area.0);
        out.put(&world.journal);
        write_batch(out, shelf, &world.pending);
        out.option(world.running.as_ref(), |out, running| {
            write_batch(out, shelf, &running.batch);
            out.u32(running.age);
            let built = (!self.was_cancelled).then(|| running.work.revived().wait().ok()).flatten();
            out.option(built.as_ref(), |out, built| {
                write_kinds(out, shelf, &built.kinds);
                shelf.put_volume(out, built.volume.as_ref());
                out.put(&built.changes);
            });
        });
        out.option(world.source.as_ref(), |out, source| {
            out.list(&Vec::from_iter(source.meshes()), |out, &mesh| out.option(mesh, write_geometry));
        });
    }

    pub fn read(input: &mut Reader, shelf: &Shelf) -> Result<Self, Error> {
        let mut world = World::of_kinds(check_kinds(read_kinds(input, shelf)?)?);
        world.volume = shelf.get_volume(input)?;
        (world.version, world.areas) = (input.u64()?, read_areas(input)?);
        check_count(world.version)?;
        world.read_items(input)?;
        (world.highest_area, world.journal) = (world.highest_area.max(read_area(input)?), input.get()?);
        world.pending = read_batch(input, shelf, &world)?;
        world.running = input.option(|input| {
            let (batch, age) = (read_batch(input, shelf, &world)?, input.u32()?);
            let built = input.option(|input| {
                Ok(Built {
                    kinds: check_kinds(read_kinds(input, shelf)?)?,
                    volume: shelf.get_volume(input)?,
                    changes: input.get()?,
                })
            })?;
            let count = world.kinds.len() + batch.kinds.len();
            require(built.as_ref().is_none_or(|built| built.kinds.len() == count), "an agent type is missing")?;
            Ok(Running { batch, age, work: Arc::new(Background::finished(built.ok_or(Error::Cancelled))) })
        })?;
        check_kinds(world.all_kinds().cloned().collect())?;
        world.reindex(0.0);
        world.source = input.option(|input| read_source(input, &world).map(Arc::new))?;
        Ok(Self { world, was_cancelled: false })
    }
}

fn write_kinds(out: &mut Writer, shelf: &mut Shelf, kinds: &[Kind]) {
    out.list(kinds, |out, kind| {
        shelf.put(out, &kind.mesh);
        write_kind(out, kind);
    });
}

fn read_kinds(input: &mut Reader, shelf: &Shelf) -> Result<Vec<Kind>, Error> {
    input.list(|input| shelf.get(input).and_then(|mesh| read_kind(input, Kind::new(mesh))))
}

fn write_batch(out: &mut Writer, shelf: &mut Shelf, batch: &Pending) {
    let Pending { cut, locked, baked, streamed, links, link_rects, kinds, bounds, may_open, refilled, rebaked } = batch;
    [cut, locked, baked].into_iter().for_each(|tiles| out.put(tiles));
    out.put(streamed);
    out.put(links);
    out.put(link_rects);
    write_kinds(out, shelf, kinds);
    out.put(bounds);
    out.put(may_open);
    out.put(refilled);
    out.put(rebaked);
}

fn read_batch(input: &mut Reader, shelf: &Shelf, world: &World) -> Result<Pending, Error> {
    let batch = Pending {
        cut: input.get()?,
        locked: input.get()?,
        baked: input.get()?,
        streamed: input.get()?,
        links: input.get()?,
        link_rects: input.get()?,
        kinds: read_kinds(input, shelf)?,
        bounds: input.get()?,
        may_open: input.get()?,
        refilled: input.get()?,
        rebaked: input.get()?,
    };
    for (&coord, tile) in batch.streamed.iter().filter_map(|(coord, tile)| Some((coord, tile.as_ref()?))) {
        require(tile.coord == coord, "a tile is in the wrong place").and(world.check_tile(tile).map_err(damaged))?;
    }
    let are_small =
        batch.link_rects.iter().all(|rect| (rect.max - rect.min).abs().cmple(glam::Vec2::splat(301.0)).all());
    require(are_small, "a link's end is out of range").map(|()| batch)
}

fn read_source(input: &mut Reader, world: &World) -> Result<Source, Error> {
    let mut source = Source::new(world.baked_agents().map_err(damaged)?);
    input.list(|input| {
        let instance = input.option(read_geometry)?.map(|mesh| Arc::new(Instance::new(Arc::new(mesh))));
        source.set(source.len(), instance, |_| {}).map_err(damaged)
    })?;
    Ok(source)
}

stored! {
    Changes { version, tiles, bounds, air, links, dangling, costs_changed, may_have_opened, link_ends };
    AgentType(index);
    ObstacleId(id);
}

stored_as! {
    [TileData]: |tile, out| out.blob(&tile.to_bytes()), |input| Self::from_bytes(input.blob()?);
    [crate::carve::Shape]: |shape, out| super::items::write_shape(out, shape), |input| super::items::read_shape(input);
}
