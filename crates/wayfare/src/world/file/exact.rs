//! The state of a world's publishing, field by field, which a snapshot needs to go on with the same bits.
//!
//! It is part of the snapshot's `exct` section, so any change here needs a new version of that.

use std::sync::Arc;

use super::sections::check_kinds;
use super::version_store::VersionStore;
use super::world_snapshot::{read_kinds, write_kinds};
use crate::error::Error;
use crate::file::{Reader, Writer, read_area, require, stored};
use crate::tasks::Background;
use crate::world::changes::Changes;
use crate::world::rebuild::Built;
use crate::world::state::{Pending, Running, World};

impl World {
    pub(super) fn write_exact(&self, out: &mut Writer, version_store: &mut VersionStore, was_cancelled: bool) {
        out.u8(self.highest_area.0);
        out.put(&self.journal);
        write_batch(out, version_store, &self.pending);
        out.option(self.running.as_ref(), |out, running| {
            write_batch(out, version_store, &running.batch);
            out.u32(running.age);
            let built = (!was_cancelled).then(|| running.work.revived().wait().ok()).flatten();
            out.option(built.as_ref(), |out, built| {
                write_kinds(out, version_store, &built.kinds);
                version_store.put_volume(out, built.volume.as_ref());
                out.put(&built.changes);
            });
        });
    }

    pub(super) fn read_exact(&mut self, input: &mut Reader, version_store: &VersionStore) -> Result<(), Error> {
        (self.highest_area, self.journal) = (self.highest_area.max(read_area(input)?), input.get()?);
        self.pending = read_batch(input, version_store, self)?;
        self.running = input.option(|input| read_running(input, version_store, self))?;
        check_kinds(self.all_kinds().cloned().collect())?;
        self.reindex(0.0);
        Ok(())
    }
}

fn read_running(input: &mut Reader, version_store: &VersionStore, world: &World) -> Result<Running, Error> {
    let (batch, age) = (read_batch(input, version_store, world)?, input.u32()?);
    let built = input.option(|input| {
        let kinds = check_kinds(read_kinds(input, version_store)?)?;
        Ok(Built { kinds, volume: version_store.get_volume(input)?, changes: input.get()? })
    })?;
    let count = world.kinds.len() + batch.kinds.len();
    require(built.as_ref().is_none_or(|built| built.kinds.len() == count), "an agent type is missing")?;
    Ok(Running { batch, age, work: Arc::new(Background::finished(built.ok_or(Error::Cancelled))) })
}

fn write_batch(out: &mut Writer, version_store: &mut VersionStore, batch: &Pending) {
    let Pending { cut, locked, baked, streamed, links, link_rects, kinds, bounds, may_open, refilled, rebaked } = batch;
    [cut, locked, baked].into_iter().for_each(|tiles| out.put(tiles));
    out.put(streamed);
    out.put(links);
    out.put(link_rects);
    write_kinds(out, version_store, kinds);
    out.put(bounds);
    out.put(may_open);
    out.put(refilled);
    out.put(rebaked);
}

fn read_batch(input: &mut Reader, version_store: &VersionStore, world: &World) -> Result<Pending, Error> {
    let batch = Pending {
        cut: input.get()?,
        locked: input.get()?,
        baked: input.get()?,
        streamed: input.get()?,
        links: input.get()?,
        link_rects: input.get()?,
        kinds: read_kinds(input, version_store)?,
        bounds: input.get()?,
        may_open: input.get()?,
        refilled: input.get()?,
        rebaked: input.get()?,
    };
    batch.streamed.iter().try_for_each(|(&coord, tile)| world.check_streamed(coord, tile.as_ref()))?;
    let are_small =
        batch.link_rects.iter().all(|rect| (rect.max - rect.min).abs().cmple(glam::Vec2::splat(301.0)).all());
    require(are_small, "a link's end is out of range").map(|()| batch)
}

stored! {
    Changes { version, tiles, bounds, air, links, dangling, costs_changed, may_have_opened, link_ends };
}
