//! The public calls that take a snapshot of a crowd, restore one, and hash the crowd's state.

use super::exact;
use super::exact::SharedState;
use super::state::Snapshot;
use super::styles;
use crate::crowd::api::CrowdSettings;
use crate::crowd::searches::SearchQueue;
use crate::crowd::simulation::Crowd;
use crate::file::Writer;
use crate::world::World;

impl Crowd {
    /// The simulation as it is now.
    pub fn snapshot(&self) -> Snapshot {
        let mut searches = SearchQueue::new(self.world.mesh());
        searches.copy(&self.searches);
        Snapshot {
            world: self.world.snapshot(),
            settings: self.settings.clone(),
            agents: self.agents.clone(),
            searches,
            links: self.traffic.links.clone(),
            lanes: self.traffic.lanes.clone(),
            flows: self.router.flows.clone(),
            observers: self.observers.clone(),
            obstacles: self.obstacles.current.clone(),
            congestion: self.router.congestion.clone(),
            formations: self.formations.clone(),
            admission: self.moves.admission.clone(),
            next_request: self.moves.next_request,
            log: self.log.clone(),
        }
    }

    /// Goes back, or on, to a snapshot. The same calls then give the same results as they did after it was taken, and
    /// ids mean what they did then. The number of threads stays as it is, and the world's readers follow.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(&snapshot.world);
        self.settings = CrowdSettings { threads: self.settings.threads, ..snapshot.settings };
        self.agents.copy(&snapshot.agents);
        self.searches.copy(&snapshot.searches);
        self.log.clone_from(&snapshot.log);
        self.observers.clone_from(&snapshot.observers);
        self.obstacles.current.clone_from(&snapshot.obstacles);
        self.traffic.restore(&snapshot.lanes, &snapshot.links);
        self.moves.restore(&snapshot.admission, snapshot.next_request);
        self.router.restore(&snapshot.flows, &snapshot.congestion, self.agents.meshes.len());
        self.formations.clone_from(&snapshot.formations);
        self.motion.is_current = false;
        self.stats = Default::default();
    }

    /// A new crowd, [restored](Self::restore) to a snapshot.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut crowd = Self::new(World::new(snapshot.world.world().mesh().clone()));
        crowd.restore(snapshot);
        crowd
    }

    /// A hash that is the same on all machines whose simulations agree. Compare it between machines to notice when they
    /// diverge. It covers the agents, their moves and searches, and the world's items, but not the level's geometry.
    pub fn state_hash(&self) -> u64 {
        let mut out = Writer(Vec::with_capacity(1024 * (self.agents.len() + 1)));
        self.world.write_digest(&mut out);
        exact::write_agents(&mut out, &self.agents);
        exact::write_searches(&mut out, &self.searches, |_, _| {});
        exact::write_flows(&mut out, &self.router.flows);
        let shared = SharedState {
            links: &self.traffic.links,
            lanes: &self.traffic.lanes,
            observers: &self.observers,
            obstacles: &self.obstacles.current,
            congestion: &self.router.congestion,
            formations: &self.formations,
            admission: &self.moves.admission,
            next_request: self.moves.next_request,
        };
        shared.write(&mut out);
        styles::list(&self.agents.params).iter().for_each(|styles| out.put(styles));
        out.digest()
    }
}
