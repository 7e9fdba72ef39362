//! Generates links for the drops and jumps that a level offers. Together these are called leaps.
//!
//! `probe` samples the mesh's boundary, and looks outwards from each ledge for somewhere to land. `collider` checks
//! each candidate against the level's triangles, and `walk_check` rejects it if walking is about as short. `prune` then
//! keeps one of each group of similar leaps.

mod collider;
mod probe;
mod prune;
mod settings;
mod triangle_bvh;
mod walk_check;

use crate::error::Error;
use crate::level::Level;
use crate::mesh::{LinkId, NavMesh};
use crate::tasks::Workers;
use crate::world::{Link, World};
pub(crate) use collider::LevelCollider;
use probe::LedgeProber;
pub use settings::LeapSettings;

impl NavMesh {
    /// Links down the ledges and over the gaps of the level that this mesh was baked from, to add to a
    /// [`World`](crate::World). [Drops](crate::LinkKind::Drop) are one-way and [jumps](crate::LinkKind::Jump) two-way.
    ///
    /// The agent's whole body is clear of the level as it moves level from the higher end to above the lower, and then
    /// straight down; only what is lower than a step may be in the way of its feet. An obstacle or a shut door in a
    /// link's way blocks it for as long as it is there. There is no link where walking is about as short.
    ///
    /// ```
    /// # use wayfare::*;
    /// let mut level = Level::new();
    /// level.add(&TriMesh::cuboid([20.0, 2.0, 20.0])?, Affine3A::from_translation(-Vec3::Y))?;
    /// level.add(&TriMesh::cuboid([4.0, 2.0, 4.0])?, Affine3A::from_translation(Vec3::Y))?;
    /// let mut world = World::bake(&level, &[BakeSettings::default()])?;
    /// for link in world.mesh().generate_links(&level, &LeapSettings::new(2.5, 0.0))? {
    ///     world.add_link(link)?;
    /// }
    /// world.publish()?;
    /// assert!(world.mesh().query().is_reachable([0.0, 2.0, 0.0], [8.0, 0.0, 0.0], &Filter::default())?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn generate_links(&self, level: &Level, settings: &LeapSettings) -> Result<Vec<Link>, Error> {
        settings.validate()?;
        let agent = self.settings().ok_or_else(|| Error::value("mesh", "was made from polygons, and has no agent"))?;
        let level = &*level.relative_to(self.origin())?;
        if settings.drop_height == 0.0 && settings.jump_distance == 0.0 {
            return Ok(Vec::new());
        }
        let (collider, limits) = (LevelCollider::new(level, agent), settings.limits(agent));
        let polygons: Vec<_> = self.polygons().collect();
        let leaps = Workers::new(settings.threads).map_with(
            &polygons,
            || LedgeProber::new(self, &collider, limits),
            LedgeProber::leaps_from,
        );
        Ok(prune::prune(self, leaps.concat(), limits.spacing))
    }
}

impl World {
    /// Adds the [generated links](crate::NavMesh::generate_links) of each agent type's published mesh, for that type.
    pub fn add_generated_links(&mut self, level: &Level, settings: &LeapSettings) -> Result<Vec<LinkId>, Error> {
        let mut links = Vec::new();
        for agent in self.agent_types() {
            let found = self.mesh_for(agent)?.generate_links(level, settings)?;
            links.extend(found.into_iter().map(|link| Link { agent_types: [agent].into_iter().collect(), ..link }));
        }
        links.into_iter().map(|link| self.add_link(link)).collect()
    }
}
