//! The stage of a publish that updates the flight volume: it bakes changed geometry, and fills in the items again.

use std::sync::Arc;

use glam::Vec3;

use super::air_tiles::AirTileJob;
use crate::bake::MeshInstance;
use crate::error::Error;
use crate::flight::volume::{AREA_CUBES, Volume, VolumeItemDef, VolumeItemKind};
use crate::level::area::Areas;
use crate::math::geometry::{Rect, greater, to_xz};
use crate::tasks::{Progress, Workers};
use crate::world::changes::Changes;
use crate::world::edits::EditBatch;
use crate::world::items::ItemStore;
use crate::world::streaming::LevelGeometry;

pub struct VolumeJob {
    volume: Volume,
    /// The tiles that come, go or are baked again, if the volume is baked around agents.
    tiles: Option<AirTileJob>,
    /// The boxes of the level's instances that have come or gone.
    rebake_bounds: Vec<(Vec3, Vec3)>,
    /// The instances near `rebake_bounds`.
    instances: Vec<Arc<MeshInstance>>,
    /// The boxes in which geometry or items may have changed cells.
    refill_bounds: Vec<(Vec3, Vec3)>,
    /// The items near `refill_bounds`.
    items: Vec<VolumeItemDef>,
    /// The points from which space must be reachable to be kept, if geometry is baked.
    keep_from: Vec<Vec3>,
}

impl VolumeJob {
    /// Gathers what the batch's edits need, and leaves out the edits that do not reach the volume.
    pub fn plan(volume: Volume, batch: &EditBatch, items: &ItemStore, geometry: &LevelGeometry) -> Self {
        let tree = &volume.0;
        let reaches_volume = |bounds: (Vec3, Vec3)| tree.reach_of(bounds).is_some();
        // A volume that has tiles is baked again by whole tiles.
        let edited = batch.volume_geometry_bounds.iter().copied().filter(|_| tree.tile_grid().is_none());
        let rebake_bounds = Vec::from_iter(edited.filter(|&bounds| reaches_volume(tree.influence_of(bounds))));
        let influenced = rebake_bounds.iter().map(|&bounds| tree.influence_of(bounds));
        let edited = batch.volume_item_bounds.iter().copied().chain(influenced.clone());
        let refill_bounds = Vec::from_iter(edited.filter(|&bounds| reaches_volume(bounds)));
        let items =
            items.flight_items_near(refill_bounds.iter().filter_map(|&bounds| tree.reach_of(bounds)).map(from_above));
        let column = |bounds| from_above(tree.influence_of(bounds)).grown(volume.settings().cell);
        let columns = Vec::from_iter(influenced.filter_map(|bounds| tree.reach_of(bounds)).map(column));
        let mut instances = Vec::new();
        if !columns.is_empty() {
            let is_near = |bounds| columns.iter().any(|column| column.overlaps(from_above(bounds)));
            instances.extend(geometry.instances().filter(|instance| is_near(instance.bounds)).cloned());
        }
        let keep_from = if rebake_bounds.is_empty() { Vec::new() } else { geometry.keep_from.clone() };
        let tiles = AirTileJob::plan(tree, batch, geometry);
        Self { volume, tiles, rebake_bounds, instances, refill_bounds, items, keep_from }
    }

    pub fn bakes_geometry(&self) -> bool {
        !self.rebake_bounds.is_empty() || self.tiles.as_ref().is_some_and(AirTileJob::bakes_geometry)
    }

    /// Returns the next version of the volume, and adds the space that changed to `changes`.
    pub fn run(
        &self,
        areas: &Areas,
        changes: &mut Changes,
        workers: Workers,
        progress: &Progress,
    ) -> Result<Volume, Error> {
        let mut volume = self.volume.clone();
        if *volume.0.areas != *areas {
            Arc::make_mut(&mut volume.0).set_areas(areas);
        }
        if changes.costs_changed {
            let tree = &volume.0;
            let area_items = tree.items.all.iter().filter(|item| matches!(item.def.kind, VolumeItemKind::Area(_)));
            changes.air.extend(area_items.map(|item| self.with_margin(tree.frame.aabb_to_metres(item.aabb))));
        }
        if let Some(tiles) = &self.tiles {
            let reach = self.volume.settings().cell + self.volume.settings().max_radius;
            let columns = tiles.run(Arc::make_mut(&mut volume.0), workers, progress)?;
            changes.air.extend(columns.into_iter().map(|(min, max)| (min - reach, max + reach)));
        }
        if self.refill_bounds.is_empty() {
            return Ok(volume);
        }
        let tree = Arc::make_mut(&mut volume.0);
        if !self.rebake_bounds.is_empty() {
            let regained = tree.rebake(&self.rebake_bounds, &self.instances, &self.keep_from, workers, progress)?;
            changes.air.extend(regained.map(|bounds| self.with_margin(bounds)));
        }
        tree.refill(&self.refill_bounds, &self.items, workers, progress)?;
        if !tree.has_same_content(&self.volume.0) {
            changes.air.extend(self.refill_bounds.iter().map(|&bounds| self.with_margin(bounds)));
        }
        Ok(volume)
    }

    /// Grows an edit's box to hold every flight that it can affect: by one cell, or one of the cubes that an area of
    /// that size is made of, and by the largest flier's radius.
    fn with_margin(&self, (min, max): (Vec3, Vec3)) -> (Vec3, Vec3) {
        let settings = self.volume.settings();
        let reach = greater(1.02 * settings.cell, (max - min).max_element() / AREA_CUBES) + settings.max_radius;
        (min - reach, max + reach)
    }
}

fn from_above((min, max): (Vec3, Vec3)) -> Rect {
    Rect { min: to_xz(min), max: to_xz(max) }
}
