//! The agents, as flat arrays with one index.

use super::body::Body;
use super::ground::Ground;
use super::mind::Mind;
use super::sky::Sky;
use super::space::Space;
use super::walk::Walk;
use crate::crowd::terms::{Agent, AgentId};
use crate::error::Error;
use crate::mesh::NavMesh;
use crate::volume::Volume;

#[derive(Clone, Debug, Default)]
pub struct Agents {
    /// By agent type: the version that the agents' places are on.
    pub meshes: Vec<NavMesh>,
    pub volume: Option<Volume>,
    /// How many steps have begun, and the seconds of the last.
    pub tick: u64,
    pub dt: f32,
    pub specs: Vec<Agent>,
    pub bodies: Vec<Body>,
    pub walks: Vec<Walk>,
    pub minds: Vec<Mind>,
    /// The indices of despawned agents.
    pub free: Vec<u32>,
}

/// What no parallel phase of a tick changes.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub meshes: &'a [NavMesh],
    pub volume: Option<&'a Volume>,
    pub tick: u64,
    pub dt: f32,
    pub specs: &'a [Agent],
    pub walks: &'a [Walk],
}

impl<'a> Cast<'a> {
    #[inline]
    pub fn space(&self, index: usize, body: &Body) -> Space<'a> {
        Space::new(&self.specs[index], &self.meshes[body.kind.index()], self.volume)
    }

    #[inline]
    pub fn sky(&self, index: usize) -> Option<Sky<'a>> {
        Sky::new(self.volume, self.specs[index].radius)
    }

    #[inline]
    pub fn ground(&self, index: usize, body: &Body) -> Ground<'a> {
        Ground::new(&self.meshes[body.kind.index()], &self.specs[index].filter)
    }
}

impl Agents {
    pub fn split(&mut self) -> (Cast<'_>, &mut [Body], &mut [Mind]) {
        let Self { meshes, volume, tick, dt, specs, walks, bodies, minds, .. } = self;
        (Cast { meshes, volume: volume.as_ref(), tick: *tick, dt: *dt, specs, walks }, bodies, minds)
    }

    /// As `clone_from`, keeping its memory.
    pub fn copy(&mut self, other: &Self) {
        let Self { meshes, volume, tick, dt, specs, bodies, walks, minds, free } = other;
        (self.volume, self.tick, self.dt) = (volume.clone(), *tick, *dt);
        self.meshes.clone_from(meshes);
        self.specs.clone_from(specs);
        self.bodies.clone_from(bodies);
        self.minds.clone_from(minds);
        self.free.clone_from(free);
        self.walks.resize(walks.len(), Walk::default());
        self.walks.iter_mut().zip(walks).for_each(|(walk, other)| walk.copy(other));
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn id(&self, index: usize) -> AgentId {
        AgentId { index: index as u32, generation: self.minds[index].generation }
    }

    pub fn index(&self, id: AgentId) -> Result<usize, Error> {
        let mind = self.minds.get(id.index()).filter(|mind| mind.is_alive && mind.generation == id.generation);
        mind.map(|_| id.index()).ok_or(Error::StaleId)
    }

    pub fn mesh(&self, index: usize) -> &NavMesh {
        &self.meshes[self.bodies[index].kind.index()]
    }

    #[inline]
    pub fn space(&self, index: usize) -> Space<'_> {
        Space::new(&self.specs[index], self.mesh(index), self.volume.as_ref())
    }

    #[inline]
    pub fn ground(&self, index: usize) -> Ground<'_> {
        Ground::new(self.mesh(index), &self.specs[index].filter)
    }
}
