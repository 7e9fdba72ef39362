//! Gives a world a volume for fliers.

use std::sync::Arc;

use glam::Vec3;

use super::reachable::check_has_air;
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::level::area::Areas;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshData, MeshHeader, NavMesh};
use crate::tasks::{Progress, Workers};
use crate::world::changes::Changes;
use crate::world::state::World;

/// The width of a tile in a world with no ground, in cells of its volume. Such tiles serve only to index the items.
const CELLS_PER_TILE: f32 = 128.0;

impl World {
    /// A world for fliers alone. Its mesh is empty.
    pub fn from_volume(mut volume: Volume) -> Self {
        let tile_size = (CELLS_PER_TILE * volume.settings().cell).ceil().clamp(4.0, 1024.0);
        let header = MeshHeader {
            origin: volume.origin(),
            tile_size,
            storey_gap: 1.0,
            settings: None,
            baked_radius: 0.0,
            areas: Areas::default(),
        };
        let mut mesh = MeshData::assemble(header, Vec::new(), Workers::ONE);
        mesh.add_landmarks(Filter::default(), Workers::ONE);
        Arc::make_mut(&mut volume.0).make_items_permanent();
        Arc::make_mut(&mut volume.0).set_areas(&Areas::default());
        let mut world = Self::new(NavMesh(Arc::new(mesh)));
        world.published.set_volume(Some(volume));
        world
    }

    /// The published volume, if the world has one.
    pub fn volume(&self) -> Option<&Volume> {
        self.published.volume()
    }

    /// Gives the world a volume, which takes effect at once. From then on it follows the obstacles, the doors, the
    /// area volumes and the geometry. If it comes from another world, the cells that that world's items filled stay
    /// filled for good, and so does the space that that world dropped or has not baked. If this world
    /// [keeps only what can be reached](Self::keep_reachable_from), the same points count for the volume.
    ///
    /// With edits that are not yet published this is [`Error::Unfinished`].
    pub fn set_volume(&mut self, mut volume: Volume) -> Result<(), Error> {
        self.check_all_published()?;
        let mesh = self.published.mesh();
        if volume.origin() != mesh.origin() {
            let cause = format!("has its origin at {}, and the world at {}", volume.origin(), mesh.origin());
            return Err(Error::value("volume", cause));
        }
        let ((mut boxes, items), tree) = (self.items.flight_items(), Arc::make_mut(&mut volume.0));
        tree.make_items_permanent();
        tree.set_areas(mesh.areas());
        if !self.geometry.keep_from.is_empty() {
            check_has_air(&tree.keep_reachable_from(&self.geometry.keep_from))?;
            boxes = vec![tree.extent()];
        }
        tree.refill(&boxes, &items, Workers::new(self.publisher.threads), &Progress::new())?;
        let everywhere = vec![(Vec3::splat(-1e6), Vec3::splat(1e6))];
        self.publisher.add_to_journal(&Changes { air: everywhere, may_have_opened: true, ..Changes::default() });
        self.published.set_version(self.published.version() + 1);
        self.published.set_volume(Some(volume));
        Ok(())
    }
}
