//! A world's sizes of agent.

use std::sync::Arc;

use super::items::AgentType;
use super::rebuild::AgentMesh;
use super::state::World;
use crate::error::{Error, check_range};
use crate::limits::MAX_AGENT_TYPES;
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::filter::Filter;
use crate::mesh::{Header, MeshData, NavMesh};
use crate::tasks::Workers;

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
    /// The published agent types, in order.
    pub fn agent_types(&self) -> impl Iterator<Item = AgentType> + use<> {
        (0..self.kinds.len() as u8).map(AgentType)
    }

    /// The published mesh of an agent type. Its [`settings`](NavMesh::settings) give the type's size.
    pub fn mesh_for(&self, agent: AgentType) -> Result<&NavMesh, Error> {
        self.kinds.get(agent.index()).map(|kind| &kind.mesh).ok_or(Error::StaleId)
    }

    /// The smallest type that an agent of this size fits, or an error that says why it does not fit the largest.
    pub fn agent_type_for(&self, radius: f32, height: f32) -> Result<AgentType, Error> {
        let size = |agent: &AgentType| {
            let clearance = self.kinds[agent.index()].clearance();
            (clearance.radius.to_bits(), clearance.height.to_bits())
        };
        let check = |agent: AgentType| self.kinds[agent.index()].mesh.check_agent(radius, height).map(|()| agent);
        let fitting = self.agent_types().filter(|&agent| check(agent).is_ok()).min_by_key(size);
        check(fitting.or_else(|| self.agent_types().max_by_key(size)).unwrap_or_default())
    }

    /// Adds a type that is like another but for its radius. It gets its mesh at the next publish, from what the other
    /// type's tiles keep: the level is not needed. The radius can be from half the baked one to a quarter of a tile.
    pub fn add_agent_radius(&mut self, like: AgentType, radius: f32) -> Result<AgentType, Error> {
        let count = self.all_kinds().count();
        let parent = self.all_kinds().nth(like.index()).ok_or(Error::StaleId)?.parent.unwrap_or(like.index());
        let model = &self.kinds[parent].mesh.0;
        let baked = model
            .header
            .baked_settings()
            .ok_or_else(|| Error::value("like", "was made from polygons, and has no radius to change"))?;
        if model.header.baked_radius != baked.radius {
            return Err(Error::value("like", "got its own radius after baking; start from the mesh that was baked"));
        }
        check_range("radius", radius, baked.radius / 2.0, baked.tile_size / 4.0)?;
        let min_island_area = (baked.min_island_area * (radius / baked.radius) * (radius / baked.radius)).min(1e6);
        let settings = BakeSettings { radius, min_island_area, ..baked.clone() };
        settings.validate()?;
        if count == MAX_AGENT_TYPES {
            return Err(Error::TooLarge(format!("a world can have at most {MAX_AGENT_TYPES} agent types")));
        }
        let mut mesh = MeshData::assemble(
            Header { settings: Some(settings), ..Header::clone(&model.header) },
            Vec::new(),
            Workers::ONE,
        );
        model.filters.iter().for_each(|(filter, _)| mesh.add_layer(filter.clone(), Workers::ONE));
        self.pending.kinds.push(AgentMesh { parent: Some(parent), ..AgentMesh::new(NavMesh(Arc::new(mesh))) });
        self.reindex(radius);
        Ok(AgentType(count as u8))
    }

    /// As [`NavMesh::register_filter`], for every agent type. It takes effect at once.
    pub fn register_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        if self.running.is_some() {
            return Err(Error::Unfinished);
        }
        self.kinds.iter_mut().chain(&mut self.pending.kinds).try_for_each(|kind| kind.mesh.register_filter(filter))?;
        self.show_readers();
        Ok(())
    }
}
