//! A world's volume, and how edits reach it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::changes::Changes;
use super::rebuild::AirWork;
use super::state::{Pending, World};
use crate::area::Areas;
use crate::error::Error;
use crate::filter::Filter;
use crate::geometry::{Rect, plan};
use crate::mesh::{Header, NavMesh, Version};
use crate::volume::{Block, Span, Volume};
use crate::work::{Progress, Workers};

/// In a world with no ground, tiles only sort its obstacles. They are this many cells wide.
const CELLS_A_TILE: f32 = 128.0;

impl World {
    /// A world for fliers alone. Its mesh is empty.
    pub fn from_volume(mut volume: Volume) -> Self {
        let tile_size = (CELLS_A_TILE * volume.settings().cell).ceil().clamp(4.0, 1024.0);
        let header = Header {
            origin: volume.origin(),
            tile_size,
            storey_gap: 1.0,
            settings: None,
            baked_radius: 0.0,
            areas: Areas::default(),
        };
        let mut mesh = Version::assemble(header, Vec::new(), Workers::One);
        mesh.add_layer(Filter::default(), Workers::One);
        Arc::make_mut(&mut volume.0).harden();
        let world = Self { volume: Some(volume), ..Self::new(NavMesh(Arc::new(mesh))) };
        world.show_readers();
        world
    }

    /// The published volume, if the world has one.
    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_ref()
    }

    /// Gives the world a volume, which takes effect at once. From then on it follows the obstacles, the shut doors and
    /// the geometry. Whatever another world has filled in it stays for good.
    ///
    /// With edits that are not yet published this is [`Error::Unfinished`].
    pub fn set_volume(&mut self, mut volume: Volume) -> Result<(), Error> {
        if self.has_edits() || self.running.is_some() {
            return Err(Error::Unfinished);
        }
        if volume.origin() != self.mesh().origin() {
            let cause = format!("has its origin at {}, and the world at {}", volume.origin(), self.mesh().origin());
            return Err(Error::value("volume", cause));
        }
        let (boxes, blocks): (Vec<_>, Vec<_>) = self.cutters.keys().filter_map(|&id| self.block(id)).unzip();
        let tree = Arc::make_mut(&mut volume.0);
        tree.harden();
        Workers::run(self.threads, |workers| tree.refill(&boxes, &blocks, workers, &Progress::new()))?;
        let everywhere =
            Changes { air: vec![(Vec3::splat(-1e6), Vec3::splat(1e6))], may_have_opened: true, ..Changes::default() };
        self.journal.iter_mut().for_each(|journal| journal.absorb(&everywhere));
        (self.volume, self.version) = (Some(volume), self.version + 1);
        self.show_readers();
        Ok(())
    }

    /// What an item fills, with a box round that.
    fn block(&self, id: u64) -> Option<((Vec3, Vec3), Block)> {
        let obstacle = self.obstacles.get(&id).map(|tracked| (&tracked.obstacle.shape, tracked.anchor));
        let door =
            || self.doors.get(&id).filter(|door| !door.open).map(|door| (&door.shape, (door.position, door.rotation)));
        let (shape, (position, rotation)) = obstacle.or_else(door)?;
        Some((self.cutters.get(&id)?.body.bounds, Block { shape: shape.clone(), position, rotation }))
    }

    pub(super) fn air_work(&self, batch: &Pending) -> Option<AirWork> {
        let volume = self.volume.clone()?;
        let is_inside = |bounds: &(Vec3, Vec3)| volume.0.reach_of(*bounds).is_some();
        let rebaked: Vec<_> = batch.rebaked.iter().copied().filter(is_inside).collect();
        let refilled: Vec<_> = batch.refilled.iter().chain(&rebaked).copied().filter(is_inside).collect();
        let (mut ids, mut level) = (BTreeSet::new(), Vec::new());
        for rect in refilled.iter().filter_map(|&bounds| volume.0.reach_of(bounds)).map(from_above) {
            match self.cutter_index.is_vast(rect) {
                true => ids.extend(self.cutters.keys()),
                false => ids.extend(self.cutter_index.tiles(rect).flat_map(|coord| self.cutter_index.at(coord))),
            }
        }
        let columns: Vec<Rect> =
            rebaked.iter().filter_map(|&bounds| volume.0.reach_of(bounds)).map(from_above).collect();
        if let Some(source) = self.source.as_ref().filter(|_| !columns.is_empty()) {
            let instances = (0..source.len()).filter_map(|number| source.instance(number));
            let is_near =
                |bounds| columns.iter().any(|column| column.grown(volume.settings().cell).overlaps(from_above(bounds)));
            level.extend(instances.filter(|instance| is_near(instance.bounds)).cloned());
        }
        let blocks = ids.into_iter().filter_map(|id| Some(self.block(id)?.1)).collect();
        Some(AirWork { volume, rebaked, level, refilled, blocks })
    }
}

fn from_above((min, max): (Vec3, Vec3)) -> Rect {
    Rect { min: plan(min), max: plan(max) }
}

impl Changes {
    /// Whether a flight along a segment may have been blocked.
    pub(crate) fn crosses_flight(&self, leg: [Vec3; 2]) -> bool {
        self.air.iter().any(|&(min, max)| Span { min, max }.is_crossed(leg))
    }
}
