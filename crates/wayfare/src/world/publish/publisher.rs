//! Collects edits, starts the jobs that apply them here or in the background, and installs the results.

use std::sync::Arc;

use super::job::{PublishInput, PublishJob, PublishOutput};
use crate::error::Error;
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::mesh::{LinkId, TileCoord};
use crate::tasks::{Background, Progress};
use crate::world::changes::Changes;
use crate::world::edits::{EditBatch, EditRecorder};
use crate::world::items::ItemStore;
use crate::world::meshes::{AgentMesh, PublishedMeshes};
use crate::world::replaced::Replaced;
use crate::world::streaming::LevelGeometry;
use crate::world::tile_index::is_oversized;

/// A world's unpublished edits, and the state of its publishing. A clone shares the work of a background publish.
#[derive(Clone, Default)]
pub struct Publisher {
    /// The edits since the last publish began.
    pub(super) pending: EditBatch,
    pub(super) background: Option<BackgroundPublish>,
    /// What has been published since a crowd last asked; `None` if none ever has.
    pub(super) journal: Option<Changes>,
    /// How many threads large jobs use; 0 means all cores.
    pub threads: usize,
    /// How many publishes have edited the level, and how many an obstacle or a door.
    sight_changes: (u64, u64),
}

/// A batch that is being applied in the background.
#[derive(Clone)]
pub(super) struct BackgroundPublish {
    pub batch: EditBatch,
    /// How many ticks of a crowd have begun since it was started.
    pub age: u32,
    pub work: Arc<Background<PublishOutput>>,
}

impl Publisher {
    pub fn recorder<'a>(&'a mut self, published: &'a PublishedMeshes) -> EditRecorder<'a> {
        let in_flight = self.background.as_ref().map(|background| &background.batch);
        EditRecorder { pending: &mut self.pending, in_flight, published }
    }

    pub fn pending_mut(&mut self) -> &mut EditBatch {
        &mut self.pending
    }

    /// The unpublished batches, oldest first: that of a background publish if there is one, and the pending one.
    pub fn batches(&self) -> impl Iterator<Item = &EditBatch> {
        self.background.iter().map(|background| &background.batch).chain([&self.pending])
    }

    /// Whether any edit waits for the next publish. Edits of the areas are not recorded, so those are compared.
    pub fn has_edits(&self, published: &PublishedMeshes, items: &ItemStore) -> bool {
        !self.pending.is_empty() || items.areas() != published.mesh().areas()
    }

    pub fn sight_changes(&self) -> (u64, u64) {
        self.sight_changes
    }

    /// Gives the batches of a snapshot what they have replaced, oldest first. Batches that were joined share theirs.
    pub fn restore_replaced(&mut self, all: Vec<Replaced>) {
        let mut all = all.into_iter();
        if let Some(background) = &mut self.background {
            background.batch.replaced = all.next().unwrap_or_default();
        }
        all.rev().for_each(|older| self.pending.replaced.merge_older(older));
    }

    pub fn is_publishing(&self) -> bool {
        self.background.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.background.as_ref().is_some_and(|background| background.work.is_busy())
    }

    /// Whether there is a background publish that has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.background.as_ref().is_some_and(|background| background.work.progress().check().is_err())
    }

    /// Starts the background publish again, if it has been cancelled.
    pub fn restart_if_cancelled(&mut self) {
        if let Some(background) = &mut self.background {
            background.work = background.work.restarted_if_cancelled();
        }
    }

    /// Counts a tick against the background publish, and returns how many it has had; `None` if there is none.
    pub fn count_tick(&mut self) -> Option<u32> {
        let background = self.background.as_mut()?;
        background.age = background.age.saturating_add(1);
        Some(background.age)
    }

    pub fn publish(
        &mut self,
        published: &mut PublishedMeshes,
        items: &ItemStore,
        geometry: &LevelGeometry,
    ) -> Result<Changes, Error> {
        self.check_ready(items)?;
        if !self.has_edits(published, items) {
            return Ok(Changes { version: published.version(), ..Changes::default() });
        }
        let batch = std::mem::take(&mut self.pending);
        let input = PublishInput { published, items, geometry, threads: self.threads };
        let output = PublishJob::plan(&batch, input).run(&Progress::new());
        self.commit(batch, output, published)
    }

    pub fn start_in_background(
        &mut self,
        published: &PublishedMeshes,
        items: &ItemStore,
        geometry: &LevelGeometry,
    ) -> Result<Progress, Error> {
        self.check_ready(items)?;
        let batch = std::mem::take(&mut self.pending);
        let job = PublishJob::plan(&batch, PublishInput { published, items, geometry, threads: self.threads });
        let work = Arc::new(Background::start(move |progress| job.run(progress)));
        let progress = work.progress().clone();
        self.background = Some(BackgroundPublish { batch, age: 0, work });
        Ok(progress)
    }

    /// Waits for the background publish and installs its result; `None` if there is none.
    pub fn finish(&mut self, published: &mut PublishedMeshes) -> Result<Option<Changes>, Error> {
        let Some(BackgroundPublish { batch, work, .. }) = self.background.take() else { return Ok(None) };
        self.commit(batch, work.wait(), published).map(Some)
    }

    /// Builds the meshes that publishing the pending edits would give, and leaves the edits pending.
    pub fn dry_run(
        &self,
        published: &PublishedMeshes,
        items: &ItemStore,
        geometry: &LevelGeometry,
    ) -> Result<Vec<AgentMesh>, Error> {
        self.check_ready(items)?;
        let input = PublishInput { published, items, geometry, threads: self.threads };
        Ok(PublishJob::plan_without_volume(&self.pending, input).run(&Progress::new())?.agent_meshes)
    }

    /// Returns what was published since the last call. The first call starts the journal, and returns `None`.
    pub fn take_journal(&mut self) -> Option<Changes> {
        self.journal.replace(Changes::default())
    }

    pub fn drop_journal(&mut self) {
        self.journal = None;
    }

    pub fn add_to_journal(&mut self, changes: &Changes) {
        if let Some(journal) = &mut self.journal {
            journal.merge(changes);
        }
    }

    /// Refuses to start a publish beside another, or after an area in use was taken out of the table.
    fn check_ready(&self, items: &ItemStore) -> Result<(), Error> {
        if self.is_publishing() { Err(Error::Unfinished) } else { items.check_area(items.highest_area()) }
    }

    /// Installs a job's output, or makes its batch pending again if the job failed.
    fn commit(
        &mut self,
        batch: EditBatch,
        output: Result<PublishOutput, Error>,
        published: &mut PublishedMeshes,
    ) -> Result<Changes, Error> {
        debug_assert!(!self.is_publishing(), "batches are committed in the order of their edits");
        let PublishOutput { agent_meshes, volume, mut changes } = match output {
            Ok(output) => output,
            Err(error) => {
                self.pending.merge_older(batch);
                return Err(error);
            }
        };
        self.sight_changes.0 += u64::from(!batch.replaced.geometry.is_empty());
        self.sight_changes.1 += u64::from(!batch.replaced.items.is_empty());
        let has_resized_type = agent_meshes.iter().any(|agent_mesh| agent_mesh.parent.is_some());
        complete_changes(&mut changes, batch, published.mesh().tile_size(), has_resized_type);
        published.set_version(published.version() + u64::from(!changes.is_empty()));
        published.replace(agent_meshes, volume);
        if !changes.is_empty() {
            self.add_to_journal(&changes);
        }
        Ok(Changes { version: published.version(), ..changes })
    }
}

/// Adds to what a job found the changes that follow from its batch, and puts the lists in order.
fn complete_changes(changes: &mut Changes, mut batch: EditBatch, tile_size: f32, has_resized_type: bool) {
    changes.links.extend(batch.edited_links.iter().map(|&id| LinkId(id)));
    changes.link_ends.append(&mut batch.old_link_rects);
    changes.tiles.extend(batch.streamed_tiles.keys());
    sort_unique(&mut changes.tiles);
    sort_unique(&mut changes.links);
    sort_unique(&mut changes.dangling);

    // An item's box counts only if a tile under it has really changed.
    changes.bounds = std::mem::take(&mut batch.ground_bounds);
    changes
        .bounds
        .retain(|&(min, max)| may_touch(Rect { min: to_xz(min), max: to_xz(max) }, &changes.tiles, tile_size));

    // Near a tile that was baked or streamed, the ground may have changed anywhere and at any height.
    let is_near_new_ground = |coord: TileCoord| coord.around().any(|near| batch.replaces_tile(near));
    for &coord in &changes.tiles {
        if is_near_new_ground(coord) || (has_resized_type && coord.around().any(is_near_new_ground)) {
            let rect = coord.rect(tile_size);
            changes.bounds.push((from_xz(rect.min, -MAX_COORDINATE), from_xz(rect.max, MAX_COORDINATE)));
        }
    }
    changes.may_have_opened =
        !changes.is_empty() && (batch.may_open || changes.costs_changed || !changes.links.is_empty());
}

/// Whether a rectangle may touch any of these tiles, which are sorted.
fn may_touch(rect: Rect, tiles: &[TileCoord], tile_size: f32) -> bool {
    if is_oversized(rect, tile_size) {
        return !tiles.is_empty();
    }
    TileCoord::within(rect, tile_size).any(|coord| tiles.binary_search(&coord).is_ok())
}

fn sort_unique<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
