//! A mesh as it would be without the world's items, for finding out which of them is in the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::changes::Changes;
use super::items::{AgentType, ObstacleId};
use super::state::{Pending, World};
use crate::carve::{Cutter, Effect};
use crate::math::geometry::plan;
use crate::mesh::{MeshData, NavMesh, TileContent};
use crate::tasks::Workers;

impl World {
    /// A type's published mesh with no obstacle, door or area volume. It has no landmarks, so it is quick to make.
    pub(crate) fn bare_mesh(&self, agent: AgentType) -> NavMesh {
        let (kind, mut contents) = (&self.kinds[agent.index()], BTreeMap::new());
        for (_, linked_tile) in kind.mesh.0.linked_tiles.iter() {
            let Some(base) = kind.base(linked_tile.tile().coord) else { continue };
            if base.tile.stamp != linked_tile.stamp
                || !linked_tile.content.prisms.is_empty()
                || !linked_tile.content.doors.is_empty()
            {
                contents.insert(
                    base.tile.coord,
                    Some(TileContent { locks: base.locks.clone(), ..TileContent::bare(base.tile.clone()) }),
                );
            }
        }
        let mut relinking = self.relinking(contents.keys().copied(), &Pending::default());
        relinking.bodies.clear();
        relinking.attach(&kind.mesh.0, agent, kind.clearance(), &mut contents, &mut Changes::default());
        let mut bare = MeshData { filters: Arc::default(), ..MeshData::clone(&kind.mesh.0) };
        bare.replace(contents.into_iter().collect(), false, Workers::ONE);
        NavMesh(Arc::new(bare))
    }

    /// The obstacle whose hole in a type's mesh a point of the ground is in, or at the edge of.
    pub(crate) fn obstacle_at(&self, agent: AgentType, point: Vec3) -> Option<ObstacleId> {
        /// Holes are this many radii wide round their shapes. The later ones are for those on uneven ground.
        const MARGINS: [f32; 5] = [0.0, 0.9, 1.15, 3.0, 8.0];
        let size = self.kinds[agent.index()].clearance();
        let near = || self.cutter_index.at(self.mesh().coord_at(point));
        let covers = |cutter: &Cutter, margin: f32| {
            let heights = [point.y, point.y + size.height];
            cutter.effect == Effect::Remove
                && cutter.body.is_near([plan(point); 2], margin * size.radius + 0.02, heights)
        };
        let within = |margin| near().filter(|id| self.cutters.get(id).is_some_and(|it| covers(it, margin))).min();
        MARGINS.into_iter().find_map(within).map(ObstacleId)
    }
}
