//! The part of a batch of edits that changes the volume.

use std::sync::Arc;

use glam::Vec3;

use crate::bake::Instance;
use crate::error::Error;
use crate::volume::{Block, Volume};
use crate::work::{Progress, Workers};
use crate::world::changes::Changes;

pub struct AirWork {
    pub volume: Volume,
    /// Boxes in which the geometry has changed, and the geometry within and above them.
    pub rebaked: Vec<(Vec3, Vec3)>,
    pub level: Vec<Arc<Instance>>,
    /// Those and the boxes in which obstacles have changed, and the obstacles near them.
    pub refilled: Vec<(Vec3, Vec3)>,
    pub blocks: Vec<Block>,
}

impl AirWork {
    pub fn run(&self, changes: &mut Changes, workers: Workers, progress: &Progress) -> Result<Volume, Error> {
        let mut volume = self.volume.clone();
        if self.refilled.is_empty() {
            return Ok(volume);
        }
        let tree = Arc::make_mut(&mut volume.0);
        if !self.rebaked.is_empty() {
            tree.rebake(&self.rebaked, &self.level, workers, progress)?;
        }
        tree.refill(&self.refilled, &self.blocks, workers, progress)?;
        if !tree.is_like(&self.volume.0) {
            // A cell that an edit fills reaches beyond it, and a flier beyond its path.
            let reach = 1.02 * volume.settings().cell + volume.settings().max_radius;
            changes.air.extend(self.refilled.iter().map(|&(min, max)| (min - reach, max + reach)));
        }
        Ok(volume)
    }
}
