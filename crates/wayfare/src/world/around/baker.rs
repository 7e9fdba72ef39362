//! Takes each held tile from being wanted to being baked, and queues its load and its unload for a publish.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::job::{BakeJob, SuppliedMeshes, gather};
use super::settings::{AroundSettings, WantedTile};
use super::window::{Foci, choose_tiles};
use crate::bake::{BakeMetrics, TileInput, TiledLevel};
use crate::error::Error;
use crate::flight::volume::{AirTile, TileGrid};
use crate::math::geometry::{Rect, greater, to_xz};
use crate::mesh::TileCoord;
use crate::world::edits::EditRecorder;
use crate::world::meshes::BaseTile;

/// When no crowd takes the edited places, one rectangle replaces this many.
const MAX_EDITED_PLACES: usize = 4096;

/// Up to this many tiles of one tick are baked on one thread. The jobs of several ticks run side by side anyway.
const MAX_SERIAL_TILES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TileStage {
    /// It waits for its triangles, or for its turn.
    Waiting,
    /// It is being baked, and takes effect in this tick.
    Baking(u64),
    /// It is published, or queued for the next publish.
    Baked,
}

#[derive(Clone)]
pub struct HeldTile {
    pub stage: TileStage,
    /// Tiles of a lower rank are nearer to an agent, and are baked first.
    pub rank: u32,
    /// These are kept for as long as the tile, since an edit of the level has it baked again.
    pub supplied: Option<SuppliedMeshes>,
    /// The air that was baked in the background, until the triangles change. Most of its nodes are the volume's own.
    pub air: Option<AirTile>,
}

/// Where an edit may have opened a way, whether or not tiles are baked there.
#[derive(Clone, Copy, Debug)]
pub struct EditedPlace {
    pub rect: Rect,
    /// Whether the edit was of an obstacle, a door or an area volume. That opens a way only where one of them was.
    pub is_cutter: bool,
}

#[derive(Clone)]
pub struct AroundBaker {
    pub settings: AroundSettings,
    pub points: Vec<Vec3>,
    /// The tiles that a crowd's agents were in at its last step, in order.
    pub agent_tiles: Vec<TileCoord>,
    pub(super) tick: u64,
    pub(super) tiles: BTreeMap<TileCoord, HeldTile>,
    /// The edits since a crowd last asked.
    pub(super) edited: Vec<EditedPlace>,
    /// The jobs under way, each with the tick in which it takes effect. A world that was loaded starts them again.
    jobs: BTreeMap<u64, BakeJob>,
    /// What `tiles` were chosen for. Choosing again for the same would change nothing.
    chosen_for: Option<(Foci, AroundSettings)>,
    tile_size: f32,
    /// How far beyond a tile the bake of its ground looks, in metres.
    margin: f32,
}

impl AroundBaker {
    /// Starts with no tiles. There must be at least one agent.
    pub fn new(settings: AroundSettings, agents: &[BakeMetrics]) -> Result<Self, Error> {
        let (tile_size, margin) = (agents[0].tile_size, agents.iter().map(BakeMetrics::reach).fold(0.0, greater));
        settings.validate(tile_size)?;
        let (points, agent_tiles, tick, tiles, edited, jobs, chosen_for) = Default::default();
        Ok(Self { settings, points, agent_tiles, tick, tiles, edited, jobs, chosen_for, tile_size, margin })
    }

    /// Holds the tiles round these foci, and queues the unloading of all others.
    pub fn set_foci(&mut self, foci: Foci, edits: &mut EditRecorder) {
        if self.chosen_for.as_ref().is_some_and(|chosen| chosen.0 == foci && chosen.1 == self.settings) {
            return;
        }
        let mut old = std::mem::take(&mut self.tiles);
        let chosen = choose_tiles(&foci, &self.settings, self.tile_size, |coord| old.contains_key(&coord));
        let hold = |(rank, coord)| {
            let new = HeldTile { stage: TileStage::Waiting, rank, supplied: None, air: None };
            (coord, old.remove(&coord).map_or(new, |held| HeldTile { rank, ..held }))
        };
        self.tiles = chosen.into_iter().map(hold).collect();
        let dropped = old.into_iter().filter(|(_, held)| held.stage == TileStage::Baked);
        edits.pending.streamed_tiles.extend(dropped.map(|(coord, _)| (coord, None)));
        self.chosen_for = Some((foci, self.settings));
    }

    /// Lets a tick pass: it starts the next tiles, and queues those that are due.
    pub fn advance(
        &mut self,
        level: Option<&Arc<TiledLevel>>,
        threads: usize,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        self.tick += 1;
        let mut ready = self.waiting_tiles(true);
        ready.truncate(self.settings.tiles_per_tick as usize);
        // After the delay has been shortened, tiles still take effect in the order in which they started.
        let due = (self.tick + u64::from(self.settings.delay_ticks)).max(self.last_due() + 1);
        self.set_stage(&ready, TileStage::Baking(due));
        self.start_jobs(level, edits.published.air_grid(), threads)?;
        self.finish_jobs(self.tick, edits)
    }

    /// Bakes and queues every tile that has its triangles, whatever the budget of work.
    pub fn finish(
        &mut self,
        level: Option<&Arc<TiledLevel>>,
        threads: usize,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        let due = self.last_due() + 1;
        self.set_stage(&self.waiting_tiles(true), TileStage::Baking(due));
        self.start_jobs(level, edits.published.air_grid(), threads)?;
        self.finish_jobs(due, edits)
    }

    /// The last tick in which a tile that is being baked takes effect, or else the present one.
    fn last_due(&self) -> u64 {
        let due = |held: &HeldTile| if let TileStage::Baking(due) = held.stage { due } else { 0 };
        self.tiles.values().map(due).fold(self.tick, u64::max)
    }

    /// The waiting tiles that have their triangles, or else those that lack them. The nearest come first.
    fn waiting_tiles(&self, has_triangles: bool) -> Vec<TileCoord> {
        let is_ready = |held: &HeldTile| held.supplied.is_some() || !self.settings.supplied;
        let waiting = self.tiles.iter().filter(|(_, held)| held.stage == TileStage::Waiting);
        let mut tiles = Vec::from_iter(waiting.filter(|(_, held)| is_ready(held) == has_triangles));
        tiles.sort_by_key(|(_, held)| held.rank);
        tiles.into_iter().map(|(&coord, _)| coord).collect()
    }

    fn set_stage(&mut self, coords: &[TileCoord], stage: TileStage) {
        // A job whose tiles have all been dropped may still be listed under the same tick.
        if let TileStage::Baking(due) = stage {
            self.jobs.remove(&due);
        }
        coords.iter().for_each(|&coord| _ = self.tiles.entry(coord).and_modify(|held| held.stage = stage));
    }

    /// Starts a job for the tiles that are marked as being baked and have none.
    fn start_jobs(
        &mut self,
        level: Option<&Arc<TiledLevel>>,
        grid: Option<&TileGrid>,
        threads: usize,
    ) -> Result<(), Error> {
        let mut new = BTreeMap::<u64, Vec<_>>::new();
        for (&coord, held) in &self.tiles {
            if let TileStage::Baking(due) = held.stage
                && !self.jobs.contains_key(&due)
            {
                new.entry(due).or_default().push((coord, held.supplied.clone()));
            }
        }
        for (due, tiles) in new {
            let no_level = || Error::value("world", "cannot bake around agents without its level; call `set_level`");
            let threads = if tiles.len() > MAX_SERIAL_TILES { threads } else { 1 };
            self.jobs.insert(due, BakeJob::start(level.ok_or_else(no_level)?.clone(), grid.cloned(), tiles, threads));
        }
        Ok(())
    }

    /// Waits for the jobs that are due by a tick, and queues their tiles. A tile that cannot be baked gets no ground
    /// or no air, so that its error is returned only once.
    fn finish_jobs(&mut self, tick: u64, edits: &mut EditRecorder) -> Result<(), Error> {
        let mut result = Ok(());
        while let Some(entry) = self.jobs.first_entry().filter(|entry| *entry.key() <= tick) {
            let (due, job) = entry.remove_entry();
            for (coord, baked) in job.wait() {
                // The tile may have been dropped or edited since the job began.
                let Some(held) = self.tiles.get_mut(&coord).filter(|held| held.stage == TileStage::Baking(due)) else {
                    continue;
                };
                held.stage = TileStage::Baked;
                let mut data = edits.published.empty_tile(coord);
                held.air = baked.air.clone().map(|air| air.unwrap_or(AirTile::SOLID));
                result = result.and(baked.air.transpose().map(drop));
                match baked.ground {
                    Ok(tiles) => data.bases.iter_mut().zip(tiles).for_each(|(to, tile)| to.1 = tile.map(BaseTile::new)),
                    Err(error) => result = result.and(Err(error)),
                }
                edits.pending.streamed_tiles.insert(coord, Some(data));
                edits.pending.may_open = true;
            }
        }
        result
    }

    pub fn is_baking(&self) -> bool {
        self.tiles.values().any(|held| held.stage != TileStage::Baked)
    }

    pub fn wanted_tiles(&self, grid: Option<&TileGrid>) -> Vec<WantedTile> {
        let margin = greater(self.margin, grid.map_or(0.0, TileGrid::margin));
        let wanted = |coord: TileCoord| {
            let Rect { min, max } = coord.rect(self.tile_size);
            WantedTile { coord, min, max, margin }
        };
        self.waiting_tiles(false).into_iter().map(wanted).collect()
    }

    /// The held tiles that the game has supplied, in order, each with its meshes.
    pub fn supplied_tiles(&self) -> impl Iterator<Item = (TileCoord, &SuppliedMeshes)> + Clone {
        self.tiles.iter().filter_map(|(&coord, held)| Some((coord, held.supplied.as_ref()?)))
    }

    pub fn holds(&self, coord: TileCoord) -> bool {
        self.tiles.contains_key(&coord)
    }

    /// A tile that is published, or queued for the next publish.
    pub fn baked_tile(&self, coord: TileCoord) -> Option<&HeldTile> {
        self.tiles.get(&coord).filter(|held| held.stage == TileStage::Baked)
    }

    /// Gives a held tile its triangles, in place of any that it had.
    pub fn supply(&mut self, coord: TileCoord, meshes: SuppliedMeshes, edits: &mut EditRecorder) {
        let Some(held) = self.tiles.get_mut(&coord) else { return };
        held.mark_outdated(coord, edits);
        if held.supplied.replace(meshes).is_some() {
            self.note_edit(EditedPlace { rect: coord.rect(self.tile_size), is_cutter: false });
        }
    }

    pub fn tile_input(&self, coord: TileCoord, level: &TiledLevel) -> TileInput {
        gather(coord, level, self.tiles.get(&coord).and_then(|held| held.supplied.as_ref()))
    }

    /// Has the held tiles baked again that an edit of the level within a box may affect.
    pub fn mark_geometry(&mut self, (min, max): (Vec3, Vec3), edits: &mut EditRecorder) {
        let rect = Rect { min: to_xz(min), max: to_xz(max) };
        // The margin of the ground is added once more, which leaves room for rounding.
        let air_margin = edits.published.air_grid().map_or(0.0, TileGrid::margin);
        let reach = rect.grown(self.margin + greater(self.margin, air_margin));
        for (&coord, held) in self.tiles.iter_mut().filter(|(coord, _)| coord.rect(self.tile_size).overlaps(reach)) {
            held.mark_outdated(coord, edits);
        }
        self.note_edit(EditedPlace { rect, is_cutter: false });
    }

    pub fn note_edit(&mut self, place: EditedPlace) {
        self.edited.push(place);
        if self.edited.len() > MAX_EDITED_PLACES {
            let rect = Rect::around(self.edited.iter().flat_map(|place| [place.rect.min, place.rect.max]));
            self.edited = vec![EditedPlace { rect, is_cutter: self.edited.iter().all(|place| place.is_cutter) }];
        }
    }

    pub fn take_edited_places(&mut self) -> Vec<EditedPlace> {
        std::mem::take(&mut self.edited)
    }
}

impl HeldTile {
    /// Has the tile baked again: by the next publish if it is in use, like any edit, and otherwise in its turn.
    fn mark_outdated(&mut self, coord: TileCoord, edits: &mut EditRecorder) {
        self.air = None;
        if self.stage == TileStage::Baked {
            edits.pending.rebake_tiles.insert(coord);
            edits.pending.may_open = true;
        } else {
            self.stage = TileStage::Waiting;
        }
    }
}
