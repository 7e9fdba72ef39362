//! The state that a snapshot copies from each part of the crowd. Scratch memory and caches are left out.

use glam::Vec3;

use crate::crowd::agents::Agents;
use crate::crowd::api::CrowdSettings;
use crate::crowd::events::EventLog;
use crate::crowd::formations::Formations;
use crate::crowd::moves::Admission;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::routing::{Congestion, FlowCache, Surveys};
use crate::crowd::searches::SearchQueue;
use crate::crowd::traffic::{LaneSet, LinkQueues};
use crate::world::WorldSnapshot;

/// A whole simulation at one moment: the world with its unpublished edits, the agents and their moves, searches under
/// way, queues and events. It shares meshes with its crowd, so its cost depends on the agents and the world's items.
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
/// let mut crowd = Crowd::new(World::new(mesh));
/// let guard = crowd.spawn(Agent::at([1.0, 0.0, 1.0]))?;
/// crowd.start_move(guard, Move::to([7.0, 0.0, 7.0]))?;
/// let saved = crowd.snapshot().to_bytes();
/// crowd.step(0.1)?;
///
/// let mut other = Crowd::from_snapshot(&Snapshot::from_bytes(&saved)?);
/// other.step(0.1)?;
/// assert_eq!(other.state_hash(), crowd.state_hash());
/// # Ok::<(), Error>(())
/// ```
pub struct Snapshot {
    pub(super) world: WorldSnapshot,
    pub(super) settings: CrowdSettings,
    pub(super) agents: Agents,
    pub(super) searches: SearchQueue,
    pub(super) links: LinkQueues,
    pub(super) lanes: LaneSet,
    pub(super) flows: FlowCache,
    pub(super) observers: Vec<Vec3>,
    pub(super) obstacles: Vec<LooseObstacle>,
    pub(super) congestion: Congestion,
    pub(super) surveys: Surveys,
    pub(super) formations: Formations,
    pub(super) admission: Admission,
    pub(super) next_request: u64,
    pub(super) log: EventLog,
}

impl Snapshot {
    /// How many steps had been made.
    pub fn tick(&self) -> u64 {
        self.agents.tick
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
