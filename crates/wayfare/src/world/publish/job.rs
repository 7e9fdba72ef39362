//! Plans the work of one publish, and runs its stages in order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cut_tile::TileCutters;
use super::relink::{ChangedTiles, RelinkJob};
use super::volume_job::VolumeJob;
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::level::area::Areas;
use crate::mesh::{TileContent, TileCoord};
use crate::tasks::{Progress, Workers};
use crate::world::agent_type::AgentType;
use crate::world::changes::Changes;
use crate::world::edits::EditBatch;
use crate::world::items::ItemStore;
use crate::world::meshes::{AgentMesh, PublishedMeshes};
use crate::world::streaming::{BaseTileJob, LevelGeometry, ReachJob};

/// With fewer tiles than this, waking other threads costs more than it saves.
const MIN_PARALLEL_TILES: usize = 8;

/// The parts of a world that a publish copies from.
#[derive(Clone, Copy)]
pub struct PublishInput<'a> {
    pub published: &'a PublishedMeshes,
    pub items: &'a ItemStore,
    pub geometry: &'a LevelGeometry,
    pub threads: usize,
}

/// A tile that the batch may change.
struct TileJob {
    cutters: TileCutters,
    /// Whether an item in it has changed. If none has, it is cut again only if its base tile changes.
    has_edited_item: bool,
}

/// One batch of edits, with a copy of all that is needed to apply it.
pub struct PublishJob {
    /// The published agent types, followed by those that the batch adds.
    agent_meshes: Vec<AgentMesh>,
    adds_agent_types: bool,
    areas: Areas,
    base_tiles: BaseTileJob,
    reach: Option<ReachJob>,
    tiles: BTreeMap<TileCoord, TileJob>,
    relink: RelinkJob,
    volume: Option<VolumeJob>,
    /// Whether no edit opens ground or makes it cheaper.
    only_blocks: bool,
    threads: usize,
}

/// The next version of a world, before it is installed.
#[derive(Clone)]
pub struct PublishOutput {
    pub agent_meshes: Vec<AgentMesh>,
    pub volume: Option<Volume>,
    /// What the job found to have changed. The publisher adds what follows from the batch itself.
    pub changes: Changes,
}

impl PublishJob {
    pub fn plan(batch: &EditBatch, input: PublishInput) -> Self {
        let PublishInput { published, items, geometry, .. } = input;
        let volume = published.volume().map(|volume| VolumeJob::plan(volume.clone(), batch, items, geometry));
        Self { volume, ..Self::plan_without_volume(batch, input) }
    }

    pub fn plan_without_volume(batch: &EditBatch, input: PublishInput) -> Self {
        let PublishInput { published, items, geometry, threads } = input;
        let base_tiles = BaseTileJob::plan(batch, geometry, published);
        let mut coords = base_tiles.affected_tiles(batch, published);
        coords.extend(batch.recut_tiles.iter().chain(&batch.door_tiles));
        let reach = ReachJob::plan(batch, geometry, items, published);
        coords.extend(reach.iter().flat_map(|_| ReachJob::affected_tiles(published)));
        let tile_job = |coord| TileJob {
            cutters: TileCutters::new(items, coord),
            has_edited_item: batch.recut_tiles.contains(&coord) || batch.door_tiles.contains(&coord),
        };
        Self {
            agent_meshes: published.agent_meshes().iter().chain(&batch.new_agent_meshes).cloned().collect(),
            adds_agent_types: !batch.new_agent_meshes.is_empty(),
            areas: items.areas().clone(),
            base_tiles,
            only_blocks: !batch.may_open && reach.is_none(),
            reach,
            relink: RelinkJob::plan(coords.iter().copied(), batch, items),
            tiles: coords.into_iter().map(|coord| (coord, tile_job(coord))).collect(),
            volume: None,
            threads,
        }
    }

    pub fn run(&self, progress: &Progress) -> Result<PublishOutput, Error> {
        let is_small = self.tiles.len() < MIN_PARALLEL_TILES
            && !self.volume.as_ref().is_some_and(VolumeJob::bakes_geometry)
            && !self.adds_agent_types
            && self.areas == *self.agent_meshes[0].mesh.areas();
        let workers = Workers::new(if is_small { 1 } else { self.threads });
        progress.begin(self.base_tiles.bake_count() + self.agent_meshes.len() * (self.tiles.len() + 1));
        let (mut agent_meshes, mut changes) = (self.agent_meshes.clone(), Changes::default());
        let mut changed_bases = self.base_tiles.run(&mut agent_meshes, progress, workers)?;
        if let Some(reach) = &self.reach {
            let unloaded = agent_meshes[0].mesh.0.unloaded.clone();
            reach.run(&mut agent_meshes, &self.agent_meshes, &unloaded, &mut changed_bases)?;
        }
        for (index, agent_mesh) in agent_meshes.iter_mut().enumerate() {
            let mut contents = self.cut_tiles(agent_mesh, &changed_bases[index], progress, workers)?;
            let (clearance, mesh) = (agent_mesh.clearance(), Arc::make_mut(&mut agent_mesh.mesh.0));
            self.relink.attach(mesh, AgentType(index as u8), clearance, &mut contents, &mut changes);
            progress.check()?;
            changes.tiles.extend(contents.keys());
            if !contents.is_empty() {
                mesh.replace(contents.into_iter().collect(), self.only_blocks, workers);
            }
            if mesh.header.areas != self.areas {
                changes.costs_changed |=
                    (mesh.header.areas.costs, mesh.header.areas.excluded) != (self.areas.costs, self.areas.excluded);
                mesh.set_areas(self.areas.clone(), workers);
            }
            progress.advance();
        }
        let volume =
            self.volume.as_ref().map(|job| job.run(&self.areas, &mut changes, workers, progress)).transpose()?;
        Ok(PublishOutput { agent_meshes, volume, changes })
    }

    /// Cuts one type's tiles, and returns those that differ from the published ones. They have no links yet.
    fn cut_tiles(
        &self,
        agent_mesh: &mut AgentMesh,
        changed_bases: &BTreeSet<TileCoord>,
        progress: &Progress,
        workers: Workers,
    ) -> Result<ChangedTiles, Error> {
        let tiles: Vec<_> = self.tiles.iter().collect();
        let results = workers.map(&tiles, |&(coord, job)| {
            progress.check()?;
            progress.advance();
            (job.has_edited_item || changed_bases.contains(coord)).then(|| job.cutters.cut_tile(agent_mesh)).transpose()
        });
        let mut contents = ChangedTiles::new();
        for (&coord, result) in self.tiles.keys().zip(results) {
            let Some(result) = result? else { continue };
            let (content, cut) = result.unzip();
            agent_mesh.cuts.put(coord, cut.filter(|cut| !cut.cutters.is_empty()));
            let old = agent_mesh.mesh.0.linked_tiles.at(coord).map(|(_, linked)| &linked.content);
            let is_unchanged = match (old, &content) {
                (Some(old), Some(new)) => is_same_but_for_links(old, new),
                (old, new) => old.is_none() && new.is_none(),
            };
            if !is_unchanged {
                contents.insert(coord, content);
            }
        }
        Ok(contents)
    }
}

fn is_same_but_for_links(old: &TileContent, new: &TileContent) -> bool {
    old.tile.has_same_geometry(&new.tile)
        && old.locks == new.locks
        && old.prisms == new.prisms
        && old.doors == new.doors
        && old.tile.polygons == new.tile.polygons
}
