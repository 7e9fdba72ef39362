//! The part of a batch of edits that changes the volume.

use std::sync::Arc;

use glam::Vec3;

use crate::bake::Instance;
use crate::error::Error;
use crate::flight::volume::{AREA_CUBES, Placed, Role, Volume};
use crate::level::area::Areas;
use crate::math::geometry::greater;
use crate::tasks::{Progress, Workers};
use crate::world::changes::Changes;

pub struct AirWork {
    pub volume: Volume,
    /// The boxes of the instances that have come or gone, and the instances near them.
    pub rebaked: Vec<(Vec3, Vec3)>,
    pub level: Vec<Arc<Instance>>,
    /// The boxes in which those or items may have changed cells, and the items near them.
    pub refilled: Vec<(Vec3, Vec3)>,
    pub items: Vec<Placed>,
}

impl AirWork {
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
            let (tree, areas) =
                (&volume.0, volume.0.items.all.iter().filter(|item| matches!(item.placed.role, Role::Area(_))));
            changes.air.extend(areas.map(|item| self.with_margin(tree.frame.span_to_metres(item.span))));
        }
        if self.refilled.is_empty() {
            return Ok(volume);
        }
        let tree = Arc::make_mut(&mut volume.0);
        if !self.rebaked.is_empty() {
            tree.rebake(&self.rebaked, &self.level, workers, progress)?;
        }
        tree.refill(&self.refilled, &self.items, workers, progress)?;
        if !tree.is_like(&self.volume.0) {
            changes.air.extend(self.refilled.iter().map(|&bounds| self.with_margin(bounds)));
        }
        Ok(volume)
    }

    /// A cell that an edit fills reaches beyond it, and a flier beyond its path. An area's cubes grow with its size.
    fn with_margin(&self, (min, max): (Vec3, Vec3)) -> (Vec3, Vec3) {
        let settings = self.volume.settings();
        let reach = greater(1.02 * settings.cell, (max - min).max_element() / AREA_CUBES) + settings.max_radius;
        (min - reach, max + reach)
    }
}
