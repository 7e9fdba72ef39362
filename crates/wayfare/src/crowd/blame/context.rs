//! What the search for a blocker borrows from the crowd, and what it caches.

use glam::Vec3;

use crate::crowd::agents::Agents;
use crate::crowd::api::{Blocker, CrowdSettings};
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::searches::Enclosures;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Path, Query};
use crate::world::{AgentType, World};

/// What the search for a blocker borrows. It changes nothing but its cache and the query's memory.
pub struct BlameContext<'a> {
    pub world: &'a World,
    pub settings: &'a CrowdSettings,
    pub obstacles: &'a [LooseObstacle],
    pub agents: &'a Agents,
    pub enclosures: &'a Enclosures,
    pub query: &'a mut Query,
    pub cache: &'a mut BlameCache,
}

/// What is computed at most once for each version of the world, and scratch memory.
#[derive(Default)]
pub struct BlameCache {
    /// The bare mesh of each agent type, once it has been needed.
    pub(super) bare: Vec<Option<NavMesh>>,
    /// The last question and its answer, which all agents that fail at one goal share.
    pub(super) last: Option<(BlameKey, Option<Blocker>)>,
    pub(super) path: Path,
    pub(super) candidates: Vec<(MeshPoint, Blocker)>,
}

#[derive(PartialEq)]
pub struct BlameKey {
    pub(super) agent_type: AgentType,
    /// The radius, if the agent is a flier.
    pub(super) radius: Option<f32>,
    pub(super) filter: Filter,
    pub(super) ends: [Vec3; 2],
}

impl BlameCache {
    pub fn forget_meshes(&mut self) {
        self.bare.clear();
        self.last = None;
    }
}
