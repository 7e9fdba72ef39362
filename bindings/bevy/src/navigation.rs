//! The resource that holds the library's world.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use wayfare::{AgentId, AgentType, Coordinates, CrossingId, Crowd, DVec3, Error, RequestId, Snapshot, Vec3};

use crate::query::NavQuery;
use crate::view::NavAgentView;

/// The crowd and its world, once there is one, and the mapping between entities and their ids.
#[derive(Resource, Debug, Default)]
pub struct Navigation {
    pub(crate) crowd: Option<Crowd>,
    pub(crate) ids: EntityIds,
    /// How many worlds there have been.
    pub(crate) generation: u64,
    /// Whether changes of geometry go to this world. They do not while the next is baked, or if it came from a file.
    pub(crate) takes_geometry: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EntityIds {
    /// The bits of each item's id, by its component type and entity.
    pub items: BTreeMap<(TypeId, Entity), u64>,
    pub agents: BTreeMap<Entity, AgentId>,
    /// The entity of each agent. A despawned agent stays here until its last events have been sent.
    pub entities: BTreeMap<AgentId, Entity>,
    pub despawned: Vec<AgentId>,
    pub requests: BTreeMap<Entity, RequestId>,
}

/// The simulation at one moment, with the mapping between entities and their ids.
#[derive(Debug)]
pub struct NavSnapshot {
    crowd: Snapshot,
    ids: EntityIds,
}

impl Navigation {
    /// The library's crowd; `None` until the first bake or load has finished.
    ///
    /// Its positions are the game's, unless the world is from a file that has an origin; see
    /// [`coordinates`](Self::coordinates). Those of every other method here are always the game's.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    /// The library's crowd, for edits that have no component and no method here, such as streaming.
    pub fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        self.crowd.as_mut()
    }

    /// Converts between the game's positions and those of [`crowd`](Self::crowd).
    pub fn coordinates(&self) -> Coordinates {
        self.crowd().map(|crowd| Coordinates::new(DVec3::ZERO, crowd.world().mesh().origin())).unwrap_or_default()
    }

    /// Makes a query on the world as it is published now, for the first agent type; `None` while there is no world.
    pub fn query(&self) -> Option<NavQuery> {
        self.query_for(AgentType::default())
    }

    /// Makes a query for any agent type that the world has.
    pub fn query_for(&self, agent: AgentType) -> Option<NavQuery> {
        let world = self.crowd()?.world();
        Some(NavQuery::new(world.mesh_for(agent).ok()?, world.volume(), self.coordinates()))
    }

    /// Puts an entity's agent at rest at a point, as [`Crowd::warp`] does.
    pub fn warp(&mut self, entity: Entity, point: Vec3) -> Result<(), Error> {
        let (agent, point) = (*self.ids.agents.get(&entity).ok_or(Error::StaleId)?, self.coordinates().to_local(point));
        self.crowd_mut().ok_or(Error::StaleId)?.warp(agent, point)
    }

    /// Ends the crossing of a manual link, as [`Crowd::complete_crossing`] does.
    pub fn complete_crossing(&mut self, crossing: CrossingId, landing: Vec3) -> Result<(), Error> {
        let landing = self.coordinates().to_local(landing);
        self.crowd_mut().ok_or(Error::StaleId)?.complete_crossing(crossing, landing)
    }

    /// As [`Crowd::set_observers`]. It has no effect while there is no world.
    pub fn set_observers(&mut self, observers: &[Vec3]) -> Result<(), Error> {
        let coordinates = self.coordinates();
        let observers = Vec::from_iter(observers.iter().map(|&point| coordinates.to_local(point)));
        self.crowd_mut().map_or(Ok(()), |crowd| crowd.set_observers(&observers))
    }

    /// The agent of an entity, with its id, velocity, corners and state.
    pub fn agent(&self, entity: Entity) -> Option<NavAgentView<'_>> {
        let view = self.crowd()?.agent(*self.ids.agents.get(&entity)?).ok()?;
        Some(NavAgentView { view, coordinates: self.coordinates() })
    }

    /// The entity of an agent.
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.ids.entities.get(&agent).copied()
    }

    /// Saves the simulation as it is now; `None` while there is no world.
    pub fn snapshot(&self) -> Option<NavSnapshot> {
        Some(NavSnapshot { crowd: self.crowd()?.snapshot(), ids: self.ids.clone() })
    }

    /// Restores a snapshot, from earlier or later. Agents' transforms follow at the next step. The game must spawn and
    /// despawn the entities that differ.
    pub fn restore(&mut self, snapshot: &NavSnapshot) {
        match &mut self.crowd {
            Some(crowd) => crowd.restore(&snapshot.crowd),
            None => self.crowd = Some(Crowd::from_snapshot(&snapshot.crowd)),
        }
        self.ids.clone_from(&snapshot.ids);
    }
}

pub(crate) fn key<C: Component>(entity: Entity) -> (TypeId, Entity) {
    (TypeId::of::<C>(), entity)
}
