//! Asks what an obstacle would do, without adding it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::changes::Changes;
use super::items::{AgentType, Obstacle};
use super::rebuild::{AgentMesh, prisms_in};
use super::state::{Pending, World};
use crate::carve::{Body, Clearance, Cutter, Effect, cut, stands_on};
use crate::error::Error;
use crate::mesh::filter::{Filter, UNLOCKED};
use crate::mesh::{MeshData, NavMesh, TileContent};
use crate::tasks::Workers;

/// What placing an obstacle would mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// It stands wholly on walkable ground, clear of walls, ledges and other obstacles; touching those is allowed.
    /// A shape narrower than the agent needs its middle on the mesh.
    pub fits: bool,
    /// A complete path joins one of the given pairs now, and none would then.
    pub cuts_apart: bool,
}

impl World {
    /// Tries an obstacle on the mesh of an agent type, as a game does before it lets a tower be built.
    /// Each of the `pairs` is a start and a goal that should stay connected under `filter`.
    ///
    /// Edits that are not yet published count. With any, a call costs about as much as publishing them, and it waits
    /// for a background publish.
    pub fn try_obstacle(
        &self,
        obstacle: &Obstacle,
        agent: AgentType,
        pairs: &[(Vec3, Vec3)],
        filter: &Filter,
    ) -> Result<Placement, Error> {
        let kinds = self.edited_kinds()?;
        let kind = kinds.get(agent.index()).ok_or(Error::StaleId)?;
        let (mesh, clearance, size) = (&kind.mesh.0, kind.clearance(), kind.mesh.tile_size());
        let body = Arc::new(Body::new(&obstacle.shape, obstacle.position, obstacle.rotation)?);
        let near: Vec<&TileContent> = mesh
            .linked_tiles
            .within(body.rect().grown(self.cutter_index.margin), size)
            .map(|(_, s)| &s.content)
            .collect();
        let fits = stands_on(&body, near.iter().map(|content| &*content.tile), clearance);
        if pairs.is_empty() {
            return Ok(Placement { fits, cuts_apart: false });
        }
        let after = self.cut_out(kind, agent, &[body], clearance)?;
        let (mut before, mut after, mut cuts_apart) = (kind.mesh.query(), after.query(), false);
        for &(from, to) in pairs {
            cuts_apart |= !after.is_reachable(from, to, filter)? && before.is_reachable(from, to, filter)?;
        }
        Ok(Placement { fits, cuts_apart })
    }

    /// A type's published mesh, as it would be if these bodies were obstacles to an agent of some size.
    pub(crate) fn mesh_without(
        &self,
        agent: AgentType,
        bodies: &[Arc<Body>],
        size: Clearance,
    ) -> Result<NavMesh, Error> {
        self.cut_out(self.kinds.get(agent.index()).ok_or(Error::StaleId)?, agent, bodies, size)
    }

    fn cut_out(
        &self,
        kind: &AgentMesh,
        agent: AgentType,
        bodies: &[Arc<Body>],
        size: Clearance,
    ) -> Result<NavMesh, Error> {
        let (mesh, tile_size, mut cutters) = (&kind.mesh.0, kind.mesh.tile_size(), BTreeMap::<_, Vec<_>>::new());
        for body in bodies {
            for (slot, _) in mesh.linked_tiles.within(body.rect().grown(1.1 * size.radius + 0.01), tile_size) {
                cutters.entry(slot).or_default().push(Cutter { body: body.clone(), effect: Effect::Remove });
            }
        }
        let mut contents = BTreeMap::new();
        for (slot, cutters) in cutters {
            let content = &mesh.linked_tile(slot).content;
            let Some(base) = kind.base(content.tile.coord) else { continue };
            let added = prisms_in(kind, &base.tile, &cutters, |_| UNLOCKED);
            let tile = cut(&content.tile, &cutters, size, tile_size, &mut Vec::new())?;
            if tile.is_some() || !added.is_empty() {
                let tile = tile.map_or_else(|| content.tile.clone(), Arc::new);
                let prisms = content.prisms.iter().cloned().chain(added).collect();
                contents.insert(tile.coord, Some(TileContent { tile, ends: Vec::new(), prisms, ..content.clone() }));
            }
        }
        let relinking = self.relinking(contents.keys().copied(), &Pending::default());
        relinking.attach(mesh, agent, kind.clearance(), &mut contents, &mut Changes::default());
        let mut after = MeshData::clone(mesh);
        after.replace(contents.into_iter().collect(), true, Workers::ONE);
        Ok(NavMesh(Arc::new(after)))
    }
}
