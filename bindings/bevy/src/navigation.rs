//! The resource that holds the library's world.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use wayfare::{AgentId, AgentView, Crowd, RequestId, Snapshot};

/// The crowd and its world, once there is one, and which entity is what in them.
#[derive(Resource, Debug, Default)]
pub struct Navigation {
    pub(crate) crowd: Option<Crowd>,
    pub(crate) ids: Ids,
    /// How many worlds there have been.
    pub(crate) generation: u64,
    /// Not while the next world is baked, and not in a world from a file.
    pub(crate) takes_geometry: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    /// By component: the bits of an id.
    pub items: BTreeMap<(TypeId, Entity), u64>,
    pub agents: BTreeMap<Entity, AgentId>,
    /// A despawned agent stays until its last events are out.
    pub entities: BTreeMap<AgentId, Entity>,
    pub gone: Vec<AgentId>,
    pub requests: BTreeMap<Entity, RequestId>,
}

/// The simulation at one moment, with which entity was what.
#[derive(Debug)]
pub struct NavSnapshot {
    crowd: Snapshot,
    ids: Ids,
}

impl Navigation {
    /// The crowd, whose `world()` answers queries; `None` until the first bake or load has finished.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    /// For all that has no component: warps, manual links, observers, streaming.
    pub fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        self.crowd.as_mut()
    }

    /// The agent of an entity, with its id, velocity, corners and state.
    pub fn agent(&self, entity: Entity) -> Option<AgentView<'_>> {
        self.crowd()?.agent(*self.ids.agents.get(&entity)?).ok()
    }

    /// The entity of an agent.
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.ids.entities.get(&agent).copied()
    }

    /// The simulation as it is now.
    pub fn snapshot(&self) -> Option<NavSnapshot> {
        Some(NavSnapshot { crowd: self.crowd()?.snapshot(), ids: self.ids.clone() })
    }

    /// Goes back, or on, to a snapshot. Agents' transforms follow at the next step. Spawning and despawning the
    /// entities that differ is up to the game.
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
