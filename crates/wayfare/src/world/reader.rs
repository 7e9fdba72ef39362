//! How other threads get at a world.

use std::sync::Arc;

use arc_swap::ArcSwap;

use super::items::AgentType;
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::mesh::NavMesh;

/// Gives any thread the newest published meshes and volume of a [`World`](crate::World), without a lock.
#[derive(Clone, Debug)]
pub struct WorldReader(Arc<ArcSwap<(Vec<NavMesh>, Option<Volume>)>>);

impl WorldReader {
    pub(crate) fn new(meshes: Vec<NavMesh>) -> Self {
        Self(Arc::new(ArcSwap::from_pointee((meshes, None))))
    }

    pub(super) fn store(&self, meshes: Vec<NavMesh>, volume: Option<Volume>) {
        self.0.store(Arc::new((meshes, volume)));
    }

    /// The mesh of the first agent type. It stays as it is for as long as it is held.
    pub fn mesh(&self) -> NavMesh {
        self.0.load().0[0].clone()
    }

    /// The volume, if the world has one.
    pub fn volume(&self) -> Option<Volume> {
        self.0.load().1.clone()
    }

    /// The mesh of any agent type.
    pub fn mesh_for(&self, agent: AgentType) -> Result<NavMesh, Error> {
        self.0.load().0.get(agent.index()).cloned().ok_or(Error::StaleId)
    }
}
