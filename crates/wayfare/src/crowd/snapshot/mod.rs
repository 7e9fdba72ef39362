//! Saving and restoring a whole simulation.

mod check;
mod content;
mod exact;
mod file;

use super::api::CrowdSettings;
use super::handle::{Counters, Crowd};
use super::state::{Agents, Flows, Lanes, Log, Searches, Society, Ticket};
use crate::file::Writer;
use crate::world::{World, WorldSnapshot};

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
    world: WorldSnapshot,
    settings: CrowdSettings,
    agents: Agents,
    searches: Searches,
    tickets: Vec<(Ticket, u32)>,
    lanes: Lanes,
    flows: Flows,
    society: Society,
    counters: Counters,
    log: Log,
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

impl Crowd {
    /// The simulation as it is now.
    pub fn snapshot(&self) -> Snapshot {
        let mut searches = Searches::new(self.world.mesh());
        searches.copy(&self.searches);
        Snapshot {
            world: self.world.moment(),
            settings: self.settings.clone(),
            agents: self.agents.clone(),
            searches,
            tickets: self.tickets.clone(),
            lanes: self.lanes.clone(),
            flows: self.flows.clone(),
            society: self.society.clone(),
            counters: self.counters.clone(),
            log: self.log.clone(),
        }
    }

    /// Goes back, or on, to a snapshot. The same calls then give the same results as they did after it was taken, and
    /// ids mean what they did then. The number of threads stays as it is, and the world's readers follow.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.return_to(&snapshot.world);
        self.settings = CrowdSettings { threads: self.settings.threads, ..snapshot.settings };
        self.agents.copy(&snapshot.agents);
        self.searches.copy(&snapshot.searches);
        self.tickets.clone_from(&snapshot.tickets);
        self.lanes.clone_from(&snapshot.lanes);
        self.scratch.bypasses.forget_agents();
        self.scratch.fronts.forget();
        self.motion.is_current = false;
        self.log.clone_from(&snapshot.log);
        (self.flows, self.society) = (snapshot.flows.clone(), snapshot.society.clone());
        (self.counters, self.stats) = (snapshot.counters.clone(), Default::default());
        self.scratch.forget_meshes(self.agents.meshes.len());
        self.nearby.forget();
    }

    /// A new crowd, [restored](Self::restore) to a snapshot.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut crowd = Self::new(World::new(snapshot.world.world().mesh().clone()));
        crowd.restore(snapshot);
        crowd
    }

    /// A number that is the same on all machines whose simulations agree, for noticing that they no longer do.
    /// It covers the agents, their moves and searches, and the world's items, but not the level's geometry.
    pub fn state_hash(&self) -> u64 {
        let mut out = Writer(Vec::with_capacity(1024 * (self.agents.len() + 1)));
        self.world.write_digest(&mut out);
        exact::write_agents(&mut out, &self.agents);
        exact::write_searches(&mut out, &self.searches, |_, _| {});
        exact::write_flows(&mut out, &self.flows);
        out.put(&self.tickets);
        out.put(&self.lanes);
        out.put(&self.society);
        out.put(&self.counters);
        out.digest()
    }
}
