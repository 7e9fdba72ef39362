//! A world's agent types, each of which has a size and a mesh.

use std::sync::Arc;

use crate::error::{Error, check_range};
use crate::limits::MAX_AGENT_TYPES;
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshData, MeshHeader, NavMesh};
use crate::tasks::Workers;
use crate::world::agent_type::AgentType;
use crate::world::meshes::AgentMesh;
use crate::world::state::World;

impl NavMesh {
    /// Refuses an agent that is wider or taller than the one that the mesh was baked for: its paths would take it
    /// through walls. A mesh without an agent accepts any.
    pub fn check_agent(&self, radius: f32, height: f32) -> Result<(), Error> {
        let Some(baked) = self.settings() else { return Ok(()) };
        for (name, size, most) in [("radius", radius, baked.radius), ("height", height, baked.height)] {
            if !(0.0..=most + 1e-4).contains(&size) {
                return Err(Error::value(
                    name,
                    format!("is {size} m, but the mesh was baked for an agent of {name} {most} m"),
                ));
            }
        }
        Ok(())
    }
}

impl World {
    /// The published mesh of the first agent type.
    pub fn mesh(&self) -> &NavMesh {
        self.published.mesh()
    }

    /// The published agent types, in order.
    pub fn agent_types(&self) -> impl Iterator<Item = AgentType> + use<> {
        (0..self.published.agent_meshes().len() as u8).map(AgentType)
    }

    /// The published mesh of an agent type. Its [`settings`](NavMesh::settings) give the type's size.
    pub fn mesh_for(&self, agent: AgentType) -> Result<&NavMesh, Error> {
        self.published.agent_mesh(agent).map(|agent_mesh| &agent_mesh.mesh)
    }

    /// The smallest type that an agent of this size fits, or an error that says why it does not fit the largest.
    pub fn agent_type_for(&self, radius: f32, height: f32) -> Result<AgentType, Error> {
        let agent_meshes = self.published.agent_meshes();
        // Floats that are not negative sort as their bits do.
        let size = |agent: &AgentType| {
            let clearance = agent_meshes[agent.index()].clearance();
            (clearance.radius.to_bits(), clearance.height.to_bits())
        };
        let check = |agent: AgentType| agent_meshes[agent.index()].mesh.check_agent(radius, height).map(|()| agent);
        let fitting = self.agent_types().filter(|&agent| check(agent).is_ok()).min_by_key(size);
        check(fitting.or_else(|| self.agent_types().max_by_key(size)).unwrap_or_default())
    }

    /// Adds an agent type that differs from `like` only in its radius. The next publish makes its mesh from that type's
    /// tiles, so the level is not needed. The radius can be from half the baked one to a quarter of the tile size.
    pub fn add_agent_radius(&mut self, like: AgentType, radius: f32) -> Result<AgentType, Error> {
        let count = self.all_agent_meshes().count();
        let parent = self.all_agent_meshes().nth(like.index()).ok_or(Error::StaleId)?.parent.unwrap_or(like.index());
        let mesh = empty_mesh_with_radius(&self.published.agent_meshes()[parent].mesh.0, radius, count)?;
        self.publisher.pending_mut().new_agent_meshes.push(AgentMesh { parent: Some(parent), ..AgentMesh::new(mesh) });
        self.reindex_items();
        Ok(AgentType(count as u8))
    }

    /// As [`NavMesh::register_filter`], for every agent type. It takes effect at once.
    pub fn register_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        if self.is_publishing() {
            return Err(Error::Unfinished);
        }
        self.published.register_filter(filter, &mut self.publisher.pending_mut().new_agent_meshes)
    }
}

/// Makes the mesh of a new type, with the parent's settings and filters but no tiles. The world has `type_count` types.
fn empty_mesh_with_radius(parent: &MeshData, radius: f32, type_count: usize) -> Result<NavMesh, Error> {
    let no_radius = || Error::value("like", "was made from polygons, and has no radius to change");
    let baked = parent.header.baked_settings().ok_or_else(no_radius)?;
    if baked.fixed_radius {
        return Err(Error::value("like", "was baked with fixed_radius; bake it without, or bake the other radius too"));
    }
    if parent.header.baked_radius != baked.radius {
        return Err(Error::value("like", "got its own radius after baking; start from the mesh that was baked"));
    }
    check_range("radius", radius, baked.radius / 2.0, baked.tile_size / 4.0)?;
    let min_island_area = (baked.min_island_area * (radius / baked.radius) * (radius / baked.radius)).min(1e6);
    let settings = BakeSettings { radius, min_island_area, ..baked.clone() };
    settings.validate()?;
    if type_count == MAX_AGENT_TYPES {
        return Err(Error::TooLarge(format!("a world can have at most {MAX_AGENT_TYPES} agent types")));
    }
    let header = MeshHeader { settings: Some(settings), ..MeshHeader::clone(&parent.header) };
    let mut mesh = MeshData::assemble(header, Vec::new(), Workers::ONE);
    parent.filters.iter().for_each(|(filter, _)| mesh.add_landmarks(filter.clone(), Workers::ONE));
    Ok(NavMesh(Arc::new(mesh)))
}
