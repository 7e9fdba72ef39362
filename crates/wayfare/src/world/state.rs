//! The [`World`] type, and how it is put together from its parts.

use super::edits::EditRecorder;
use super::items::ItemStore;
use super::meshes::{AgentMesh, PublishedMeshes};
use super::publish::{Publisher, links_of};
use super::sight::SightCache;
use super::streaming::LevelGeometry;
use crate::error::Error;
use crate::mesh::NavMesh;

/// Meshes for one or more sizes of agent and a volume for fliers, with the obstacles, areas, doors, links and tiles
/// that come and go.
///
/// Edits wait until [`publish`](Self::publish) applies them all in one step, at a cost that depends only on the tiles
/// that they touch. A [`NavMesh`] taken from the world never changes, so a search never sees half of an edit.
///
/// ```
/// # use wayfare::*;
/// # let mut level = Level::new();
/// # level.add(&TriMesh::cuboid([40.0, 2.0, 40.0])?, Affine3A::from_translation(-Vec3::Y))?;
/// let mut world = World::bake(&level, &[BakeSettings::default()])?;
/// let barrel = world.add_obstacle(Obstacle::new(Shape::cylinder(0.5, 1.0), [0.0, 0.5, 0.0]))?;
/// world.publish()?;
///
/// let (from, to) = ([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
/// let mut query = world.mesh().query();
/// assert!(query.raycast(from, to, &Filter::default())?.blocked);
///
/// world.remove_obstacle(barrel)?;
/// world.publish()?;
/// query.set_mesh(world.mesh());
/// assert!(!query.raycast(from, to, &Filter::default())?.blocked);
/// # Ok::<(), Error>(())
/// ```
pub struct World {
    pub(super) published: PublishedMeshes,
    pub(super) items: ItemStore,
    pub(super) geometry: LevelGeometry,
    pub(super) publisher: Publisher,
    pub(super) sight: SightCache,
}

impl World {
    /// A world with one agent type, whose mesh this is. The mesh's links become the world's; whatever was carved
    /// into it stays for good.
    pub fn new(mesh: NavMesh) -> Self {
        let links = links_of(&mesh.0);
        let mut world = Self::from_agent_meshes(vec![AgentMesh::new(mesh)]);
        links.into_iter().for_each(|(id, link)| world.items.adopt_link(id, link));
        world
    }

    /// Makes a world with no items, no level and no volume.
    pub(super) fn from_agent_meshes(agent_meshes: Vec<AgentMesh>) -> Self {
        let published = PublishedMeshes::new(agent_meshes);
        let items = ItemStore::new(published.mesh().areas().clone(), published.mesh().tile_size());
        let (geometry, publisher, sight) = Default::default();
        let mut world = Self { published, items, geometry, publisher, sight };
        world.reindex_items();
        world
    }

    /// Lends out the items, together with the recorder in which an edit of them marks its tiles.
    pub(super) fn edit_items<T>(&mut self, edit: impl FnOnce(&mut ItemStore, &mut EditRecorder) -> T) -> T {
        edit(&mut self.items, &mut self.publisher.recorder(&self.published))
    }

    /// Lends out the geometry, together with the recorder in which an edit of it marks its tiles.
    pub(super) fn edit_geometry<T>(&mut self, edit: impl FnOnce(&mut LevelGeometry, &mut EditRecorder) -> T) -> T {
        edit(&mut self.geometry, &mut self.publisher.recorder(&self.published))
    }

    /// The mesh of every agent type in order, including the types that are not yet published.
    pub(super) fn all_agent_meshes(&self) -> impl Iterator<Item = &AgentMesh> {
        let unpublished = self.publisher.batches().flat_map(|batch| &batch.new_agent_meshes);
        self.published.agent_meshes().iter().chain(unpublished)
    }

    /// The radius of the widest agent type, published or not.
    pub(super) fn max_agent_radius(&self) -> f32 {
        self.all_agent_meshes().map(|agent_mesh| agent_mesh.clearance().radius).fold(0.0, f32::max)
    }

    /// Rebuilds the items' tile indices, which is needed whenever the world gains an agent type.
    pub(super) fn reindex_items(&mut self) {
        self.items.reindex(self.max_agent_radius());
    }

    /// Refuses a call that needs every edit to have been published.
    pub(super) fn check_all_published(&self) -> Result<(), Error> {
        let is_behind = self.publisher.has_edits(&self.published, &self.items) || self.publisher.is_publishing();
        if is_behind { Err(Error::Unfinished) } else { Ok(()) }
    }

    /// Copies the world for a snapshot. Unlike a clone, the copy has the same readers and keeps the journal.
    pub(super) fn copy(&self) -> Self {
        Self {
            published: self.published.clone(),
            items: self.items.clone(),
            geometry: self.geometry.clone(),
            publisher: self.publisher.clone(),
            sight: self.sight.clone(),
        }
    }
}

/// The copy shares its meshes, and a publish that is under way. It has readers of its own.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut world = self.copy();
        world.published.detach_readers();
        world.publisher.drop_journal();
        world
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (version, mesh) = (self.published.version(), self.published.mesh());
        f.debug_struct("World").field("version", &version).field("mesh", mesh).finish_non_exhaustive()
    }
}
