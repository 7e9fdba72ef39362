//! A world's volume, and how edits reach it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::changes::Changes;
use super::rebuild::AirWork;
use super::state::{Pending, World};
use crate::error::Error;
use crate::flight::volume::{Block, Items, Placed, Role, Span, Volume};
use crate::level::area::Areas;
use crate::math::geometry::{Rect, plan};
use crate::mesh::filter::Filter;
use crate::mesh::{Header, MeshData, NavMesh};
use crate::tasks::{Progress, Workers};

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
        let mut mesh = MeshData::assemble(header, Vec::new(), Workers::ONE);
        mesh.add_layer(Filter::default(), Workers::ONE);
        Arc::make_mut(&mut volume.0).harden();
        Arc::make_mut(&mut volume.0).set_areas(&Areas::default());
        let world = Self { volume: Some(volume), ..Self::new(NavMesh(Arc::new(mesh))) };
        world.show_readers();
        world
    }

    /// The published volume, if the world has one.
    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_ref()
    }

    /// Gives the world a volume, which takes effect at once. From then on it follows the obstacles, the doors, the
    /// area volumes and the geometry. Whatever another world has filled in it stays for good.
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
        let ((boxes, items), tree) = (self.all_placed(), Arc::make_mut(&mut volume.0));
        tree.harden();
        tree.set_areas(self.mesh().areas());
        tree.refill(&boxes, &items, Workers::new(self.threads), &Progress::new())?;
        let everywhere =
            Changes { air: vec![(Vec3::splat(-1e6), Vec3::splat(1e6))], may_have_opened: true, ..Changes::default() };
        self.journal.iter_mut().for_each(|journal| journal.absorb(&everywhere));
        (self.volume, self.version) = (Some(volume), self.version + 1);
        self.show_readers();
        Ok(())
    }

    /// An item as the volume takes it, with a box round it.
    fn placed(&self, id: u64) -> Option<((Vec3, Vec3), Placed)> {
        let obstacle = self.obstacles.get(&id).map(|tracked| (Role::Obstacle, &tracked.obstacle.shape, tracked.anchor));
        let door =
            || self.doors.get(&id).map(|door| (Role::Door(door.lock()), &door.shape, (door.position, door.rotation)));
        let area = || self.volumes.get(&id).map(|own| (Role::Area(own.area), &own.shape, (own.position, own.rotation)));
        let (role, shape, (position, rotation)) = obstacle.or_else(door).or_else(area)?;
        Some((
            self.cutters.get(&id)?.body.bounds,
            Placed { id, role, block: Block { shape: shape.clone(), position, rotation } },
        ))
    }

    fn all_placed(&self) -> (Vec<(Vec3, Vec3)>, Vec<Placed>) {
        self.cutters.keys().filter_map(|&id| self.placed(id)).unzip()
    }

    /// Tells a volume from a file of format version 1 its items, of which that has only the cells.
    pub(super) fn list_items_in_volume(&mut self) {
        let is_bare = |volume: &Volume| volume.0.items.all.is_empty() && !volume.settings().refine;
        if let Some(mut volume) = self.volume.clone().filter(|volume| is_bare(volume) && !self.cutters.is_empty()) {
            let tree = Arc::make_mut(&mut volume.0);
            tree.items = Arc::new(Items::new(tree.items_of(&self.all_placed().1)));
            tree.set_areas(self.mesh().areas());
            self.volume = Some(volume);
        }
    }

    pub(super) fn air_work(&self, batch: &Pending) -> Option<AirWork> {
        let volume = self.volume.clone()?;
        let tree = &volume.0;
        let rebaked = Vec::from_iter(
            batch.rebaked.iter().copied().filter(|&own| tree.reach_of(tree.influence_of(own)).is_some()),
        );
        let influenced = rebaked.iter().map(|&bounds| tree.influence_of(bounds));
        let refilled = Vec::from_iter(
            batch.refilled.iter().copied().chain(influenced.clone()).filter(|&own| tree.reach_of(own).is_some()),
        );
        let (mut ids, mut level) = (BTreeSet::new(), Vec::new());
        for rect in refilled.iter().filter_map(|&bounds| tree.reach_of(bounds)).map(from_above) {
            match self.cutter_index.is_vast(rect) {
                true => ids.extend(self.cutters.keys()),
                false => ids.extend(self.cutter_index.tiles(rect).flat_map(|coord| self.cutter_index.at(coord))),
            }
        }
        let around =
            influenced.filter_map(|bounds| tree.reach_of(bounds)).map(|bounds| from_above(tree.influence_of(bounds)));
        let columns = Vec::from_iter(around.map(|column| column.grown(volume.settings().cell)));
        if let Some(source) = self.source.as_ref().filter(|_| !columns.is_empty()) {
            let instances = (0..source.len()).filter_map(|number| source.instance(number));
            level.extend(
                instances.filter(|own| columns.iter().any(|column| column.overlaps(from_above(own.bounds)))).cloned(),
            );
        }
        let items = ids.into_iter().filter_map(|id| Some(self.placed(id)?.1)).collect();
        Some(AirWork { volume, rebaked, level, refilled, items })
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
