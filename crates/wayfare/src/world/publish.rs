//! Applies the pending edits, here or in the background.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::changes::Changes;
use super::rebuild::{AgentMesh, Built, Job, Relinking, TileWork};
use super::state::{Pending, Running, World};
use crate::error::{Error, check_threads};
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{Rect, lift, plan};
use crate::mesh::{LinkId, TileCoord};
use crate::tasks::{Background, Progress};

impl World {
    /// Applies all edits so far in one step, and says what changed. If it fails, nothing changes and the edits stay.
    ///
    /// While a background publish is under way this is [`Error::Unfinished`].
    pub fn publish(&mut self) -> Result<Changes, Error> {
        self.check_ready()?;
        if !self.has_edits() {
            return Ok(Changes { version: self.version, ..Changes::default() });
        }
        let batch = std::mem::take(&mut self.pending);
        let built = self.plan(&batch).run(&Progress::new());
        self.commit(batch, built)
    }

    /// Starts applying all edits so far on another thread. The world can be read and edited meanwhile; later edits
    /// wait for the next publish. Nothing is published until [`finish_publish`](Self::finish_publish).
    pub fn publish_in_background(&mut self) -> Result<Progress, Error> {
        self.check_ready()?;
        let batch = std::mem::take(&mut self.pending);
        let job = self.plan(&batch);
        let work = Arc::new(Background::start(move |progress| job.run(progress)));
        let progress = work.progress().clone();
        self.running = Some(Running { batch, age: 0, work });
        Ok(progress)
    }

    /// Whether a background publish is still working, so that [`finish_publish`](Self::finish_publish) would wait.
    pub fn is_busy(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.work.is_busy())
    }

    /// Waits for the background publish and makes it the current version; `None` if there is none.
    ///
    /// For the same result on every machine, call this a fixed number of ticks after starting it. To never wait,
    /// call it once the world [is not busy](Self::is_busy). If it was cancelled, its edits stay pending.
    pub fn finish_publish(&mut self) -> Result<Option<Changes>, Error> {
        let Some(Running { batch, work, .. }) = self.running.take() else { return Ok(None) };
        self.commit(batch, work.wait()).map(Some)
    }

    /// Whether a background publish has been started and is yet to be [finished](Self::finish_publish).
    pub fn is_publishing(&self) -> bool {
        self.running.is_some()
    }

    /// Whether any edit is waiting to be published.
    pub fn has_edits(&self) -> bool {
        let Pending { cut, locked, baked, streamed, links, kinds, refilled, rebaked, .. } = &self.pending;
        cut.len()
            + locked.len()
            + baked.len()
            + streamed.len()
            + links.len()
            + kinds.len()
            + refilled.len()
            + rebaked.len()
            > 0
            || self.areas != *self.mesh().areas()
    }

    /// Sets how many threads a large publish uses, up to 1024; 0, the default, means all cores.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        check_threads(threads).map(|_| self.threads = threads)
    }

    /// All that was published since the last call, whoever asked for it; `None` at the first call.
    pub(crate) fn take_journal(&mut self) -> Option<Changes> {
        self.journal.replace(Changes::default())
    }

    /// Counts a tick against the background publish, and says how many it has had; `None` if there is none.
    pub(crate) fn age_publish(&mut self) -> Option<u32> {
        let running = self.running.as_mut()?;
        running.age = running.age.saturating_add(1);
        Some(running.age)
    }

    /// The agent types as they will be once every edit so far is published. This waits for a background publish.
    pub(super) fn edited_kinds(&self) -> Result<Cow<'_, [AgentMesh]>, Error> {
        if self.running.is_some() {
            let mut finished = self.clone();
            // If that publish was cancelled or has failed, its edits are pending in the copy.
            _ = finished.finish_publish();
            return finished.edited_kinds().map(|kinds| kinds.into_owned().into());
        }
        if !self.has_edits() {
            return Ok(Cow::Borrowed(&self.kinds));
        }
        self.check_ready()?;
        Ok(Job { air: None, ..self.plan(&self.pending) }.run(&Progress::new())?.kinds.into())
    }

    fn plan(&self, batch: &Pending) -> Job {
        let is_loaded = |coord: &&TileCoord| {
            batch.streamed.get(coord).map_or(self.mesh().0.unloaded.at(**coord).is_none(), Option::is_some)
        };
        let parcels = self
            .source
            .iter()
            .flat_map(|source| batch.baked.iter().filter(is_loaded).map(|&coord| source.parcel(coord)));
        // Ground that was baked beside an unloaded tile has kept the scraps that lead into that.
        let loaded = batch.streamed.iter().filter(|(_, data)| data.is_some() && !self.outdated.is_empty());
        let sifted = loaded.map(|(&coord, _)| coord).collect();
        let tiles: BTreeMap<_, _> =
            self.reach_of(batch, &sifted).into_iter().map(|coord| (coord, self.work_for(coord, batch))).collect();
        Job {
            kinds: self.kinds.iter().chain(&batch.kinds).cloned().collect(),
            known_kinds: self.kinds.len(),
            areas: self.areas.clone(),
            relinking: self.relinking(tiles.keys().copied(), batch),
            tiles,
            sifted,
            parcels: parcels.collect(),
            agents: self.source.as_ref().map(|source| source.agents.clone()).unwrap_or_default(),
            streamed: batch.streamed.clone(),
            air: self.air_work(batch),
            only_blocks: !batch.may_open,
            threads: self.threads,
        }
    }

    pub(super) fn relinking(&self, tiles: impl Iterator<Item = TileCoord>, batch: &Pending) -> Relinking {
        let ids = tiles.flat_map(|coord| self.link_index.at(coord)).chain(batch.links.iter().copied());
        let links: BTreeMap<_, _> = ids.map(|id| (LinkId(id), self.links.get(&id).cloned())).collect();
        let rects = links.values().flatten().flat_map(|link| link.rects()).chain(batch.link_rects.iter().copied());
        let leaps = links.iter().filter_map(|(&id, link)| Some((id, link.as_ref().filter(|link| link.is_leap())?)));
        let bodies = leaps.map(|(id, link)| (id, self.bodies_near(link))).collect();
        Relinking { tiles: rects.flat_map(|rect| self.link_index.tiles(rect)).collect(), bodies, links }
    }

    /// Every tile that a batch can change. New ground reaches a tile further, through specks; a resized type follows
    /// its parent's tiles a tile further, and has specks of its own.
    fn reach_of(&self, batch: &Pending, sifted: &BTreeSet<TileCoord>) -> BTreeSet<TileCoord> {
        let widen = |tiles: &BTreeSet<TileCoord>| -> BTreeSet<TileCoord> {
            tiles.iter().flat_map(|coord| coord.around()).collect()
        };
        let mut tiles = widen(&(&batch.baked | sifted));
        tiles.extend(batch.streamed.keys());
        if self.kinds.iter().any(|kind| kind.parent.is_some()) || !batch.kinds.is_empty() {
            tiles = widen(&widen(&tiles));
        }
        if !batch.kinds.is_empty() {
            tiles.extend(self.kinds.iter().flat_map(|kind| kind.bases.iter()).map(|(_, base)| base.tile.coord));
        }
        tiles.extend(batch.cut.iter().chain(&batch.locked));
        tiles
    }

    pub(super) fn work_for(&self, coord: TileCoord, batch: &Pending) -> TileWork {
        let mut cutters: Vec<_> =
            self.cutter_index.at(coord).filter_map(|id| Some((id, self.cutters.get(&id)?))).collect();
        cutters.sort_by_key(|&(id, cutter)| cutter.rank(id));
        let doors = cutters.iter().filter_map(|&(id, _)| Some((id, self.doors.get(&id)?)));
        TileWork {
            locks: doors.map(|(id, door)| (id, door.lock())).collect(),
            cutters: cutters.into_iter().map(|(_, cutter)| cutter.clone()).collect(),
            is_edited: batch.cut.contains(&coord) || batch.locked.contains(&coord),
        }
    }

    /// Whether a rectangle may touch any of these tiles, which are in order.
    fn touches(&self, rect: Rect, tiles: &[TileCoord]) -> bool {
        if self.cutter_index.is_vast(rect) {
            return !tiles.is_empty();
        }
        TileCoord::within(rect, self.mesh().tile_size()).any(|coord| tiles.binary_search(&coord).is_ok())
    }

    /// Refuses to start a publish beside another, or after an area in use was taken out of the table.
    fn check_ready(&self) -> Result<(), Error> {
        if self.running.is_some() { Err(Error::Unfinished) } else { self.check_area(self.highest_area) }
    }

    fn commit(&mut self, batch: Pending, built: Result<Built, Error>) -> Result<Changes, Error> {
        let Built { kinds, volume, mut changes } = match built {
            Ok(built) => built,
            Err(error) => {
                self.pending.restore(batch);
                return Err(error);
            }
        };
        changes.links.extend(batch.links.iter().map(|&id| LinkId(id)));
        changes.link_ends.extend(batch.link_rects);
        changes.tiles.extend(batch.streamed.keys());
        sort_unique(&mut changes.tiles);
        sort_unique(&mut changes.links);
        sort_unique(&mut changes.dangling);
        changes.bounds = batch.bounds;
        changes.bounds.retain(|&(min, max)| self.touches(Rect { min: plan(min), max: plan(max) }, &changes.tiles));
        let is_new_ground = |coord: &&TileCoord| {
            coord.around().any(|near| batch.baked.contains(&near) || batch.streamed.contains_key(&near))
        };
        let is_resized = kinds.iter().any(|kind| kind.parent.is_some());
        for coord in changes
            .tiles
            .iter()
            .filter(|coord| is_new_ground(coord) || (is_resized && coord.around().any(|near| is_new_ground(&&near))))
        {
            let rect = coord.rect(self.mesh().tile_size());
            changes.bounds.push((lift(rect.min, -MAX_COORDINATE), lift(rect.max, MAX_COORDINATE)));
        }
        changes.may_have_opened =
            !changes.is_empty() && (batch.may_open || changes.costs_changed || !changes.links.is_empty());
        self.version += u64::from(!changes.is_empty());
        (self.kinds, self.volume) = (kinds, volume);
        self.show_readers();
        if let Some(journal) = self.journal.as_mut().filter(|_| !changes.is_empty()) {
            journal.absorb(&changes);
        }
        Ok(Changes { version: self.version, ..changes })
    }
}

fn sort_unique<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
