//! How other threads get at a world.

use std::sync::Arc;

use arc_swap::ArcSwap;

use super::items::AgentType;
use crate::error::Error;
use crate::mesh::NavMesh;

/// Gives any thread the newest published meshes of a [`World`](crate::World), without a lock.
#[derive(Clone, Debug)]
pub struct WorldReader(Arc<ArcSwap<Vec<NavMesh>>>);

impl WorldReader {
    pub(super) fn new(meshes: Vec<NavMesh>) -> Self {
        Self(Arc::new(ArcSwap::from_pointee(meshes)))
    }

    pub(super) fn store(&self, meshes: Vec<NavMesh>) {
        self.0.store(Arc::new(meshes));
    }

    /// The mesh of the first agent type. It stays as it is for as long as it is held.
    pub fn mesh(&self) -> NavMesh {
        self.0.load()[0].clone()
    }

    /// The mesh of any agent type.
    pub fn mesh_for(&self, agent: AgentType) -> Result<NavMesh, Error> {
        self.0.load().get(agent.index()).cloned().ok_or(Error::StaleId)
    }
}
