//! Hands the published meshes to other threads, through a pointer that each publish swaps atomically.

use std::sync::Arc;

use arc_swap::ArcSwap;

use crate::error::Error;
use crate::flight::volume::Volume;
use crate::mesh::NavMesh;
use crate::world::agent_type::AgentType;

#[derive(Debug, Default)]
struct SharedVersion {
    /// There is one mesh for each agent type.
    meshes: Vec<NavMesh>,
    volume: Option<Volume>,
}

/// Gives any thread the newest published meshes and volume of a [`World`](crate::World), without a lock.
#[derive(Clone, Debug)]
pub struct WorldReader(Arc<ArcSwap<SharedVersion>>);

impl WorldReader {
    /// Makes a reader that must not be handed out before the first [`store`](Self::store).
    pub(super) fn empty() -> Self {
        Self(Arc::default())
    }

    pub(super) fn store(&self, meshes: Vec<NavMesh>, volume: Option<Volume>) {
        debug_assert!(!meshes.is_empty(), "a world has at least one agent type");
        self.0.store(Arc::new(SharedVersion { meshes, volume }));
    }

    /// The mesh of the first agent type. It stays as it is for as long as it is held.
    pub fn mesh(&self) -> NavMesh {
        self.0.load().meshes[0].clone()
    }

    /// The volume, if the world has one.
    pub fn volume(&self) -> Option<Volume> {
        self.0.load().volume.clone()
    }

    /// The mesh of any agent type.
    pub fn mesh_for(&self, agent: AgentType) -> Result<NavMesh, Error> {
        self.0.load().meshes.get(agent.index()).cloned().ok_or(Error::StaleId)
    }
}
