//! The crowd, and its step.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::api::{AgentId, CrowdSettings, Event, EventKind, StepStats, check_point};
use super::motion::Motion;
use super::nearby::Nearby;
use super::review::BlockerScratch;
use super::routing::{ApproachScratch, Bypasses, Frontier, Fronts};
use super::state::{Agents, Flows, Lanes, Log, Searches, Society, Ticket, Walk};
use super::traffic::TrafficScratch;
use crate::error::{Error, check_range};
use crate::flight::search::FlightPath;
use crate::mesh::LinkId;
use crate::query::{Path, Query, Route};
use crate::tasks::Clock;
use crate::world::World;

/// Agents that walk and fly through a [`World`].
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
/// let mut crowd = Crowd::new(World::new(mesh));
/// let guard = crowd.spawn(Agent::at([1.0, 0.0, 1.0]).speed(3.5))?;
/// let request = crowd.start_move(guard, Move::to([7.0, 0.0, 7.0]).accept_within(0.5))?;
///
/// let mut results = Vec::new();
/// for _ in 0..120 {
///     crowd.step(1.0 / 30.0)?;
///     for event in crowd.events() {
///         if let EventKind::MoveFinished { request, result, .. } = event.kind {
///             results.push((request, result));
///         }
///     }
/// }
/// assert_eq!(results, [(request, MoveResult::Success)]);
/// # Ok::<(), Error>(())
/// ```
pub struct Crowd {
    pub(super) world: World,
    pub(super) settings: CrowdSettings,
    // With those, these are the whole state of the simulation.
    pub(super) agents: Agents,
    pub(super) searches: Searches,
    /// The queues of all links, with each ticket's agent. A ticket counts only while that agent holds it.
    pub(super) tickets: Vec<(Ticket, u32)>,
    pub(super) lanes: Lanes,
    pub(super) flows: Flows,
    pub(super) society: Society,
    pub(super) counters: Counters,
    pub(super) log: Log,
    pub(super) scratch: Scratch,
    pub(super) stats: StepStats,
    pub(super) motion: Motion,
    pub(super) nearby: Nearby,
}

/// How many of each have been given out.
#[derive(Clone, Debug, Default)]
pub(super) struct Counters {
    pub requests: u64,
    pub crossings: u64,
    pub tickets: u64,
    pub formations: u64,
}

/// Memory that is kept only so that it need not be made again.
pub(super) struct Scratch {
    /// By goal: the sums of the radii that have gathered there and of their squares, if needed in this tick.
    pub groups: FxHashMap<u64, [f32; 2]>,
    /// By square and link: the index of its queue.
    pub queues: FxHashMap<([i32; 3], Option<LinkId>), usize>,
    pub query: Query,
    pub route: Route,
    pub path: Path,
    pub flight: FlightPath,
    pub walk: Walk,
    /// By agent type, once it has been needed on this version.
    pub frontiers: Vec<Option<Frontier>>,
    pub bypasses: Bypasses,
    pub approach: ApproachScratch,
    pub fronts: Fronts,
    pub blockers: BlockerScratch,
    pub traffic: TrafficScratch,
}

impl Scratch {
    /// Drops what was worked out for another version of the world, which has this many agent types.
    pub fn forget_meshes(&mut self, count: usize) {
        self.frontiers = vec![None; count];
        self.blockers.forget_meshes();
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let agents = self.agents.len() - self.agents.free.len();
        f.debug_struct("Crowd").field("agents", &agents).field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl Crowd {
    /// A crowd with no agents and the default settings.
    pub fn new(world: World) -> Self {
        Self::assemble(world, CrowdSettings::default())
    }

    /// A crowd with no agents. A setting out of range is refused by name.
    pub fn with_settings(world: World, settings: CrowdSettings) -> Result<Self, Error> {
        settings.validate().map(|()| Self::assemble(world, settings))
    }

    fn assemble(world: World, settings: CrowdSettings) -> Self {
        let mut crowd = Self {
            agents: Agents::default(),
            searches: Searches::new(world.mesh()),
            tickets: Vec::new(),
            lanes: Lanes::default(),
            flows: Flows::default(),
            society: Society::default(),
            counters: Counters::default(),
            log: Log::default(),
            scratch: Scratch {
                groups: FxHashMap::default(),
                queues: FxHashMap::default(),
                query: world.mesh().query(),
                route: Route::default(),
                path: Path::default(),
                flight: FlightPath::default(),
                walk: Walk::default(),
                frontiers: Vec::new(),
                bypasses: Bypasses::default(),
                approach: ApproachScratch::default(),
                fronts: Fronts::default(),
                blockers: BlockerScratch::default(),
                traffic: TrafficScratch::default(),
            },
            stats: StepStats::default(),
            motion: Motion::new(settings.threads),
            nearby: Nearby::default(),
            world,
            settings,
        };
        crowd.catch_up();
        crowd
    }

    /// The settings.
    pub fn settings(&self) -> &CrowdSettings {
        &self.settings
    }

    /// Replaces the settings, from the next step on.
    pub fn set_settings(&mut self, settings: CrowdSettings) -> Result<(), Error> {
        settings.validate()?;
        if settings.threads != self.settings.threads {
            self.motion = Motion::new(settings.threads);
        }
        self.settings = settings;
        Ok(())
    }

    /// Sets the points, such as cameras and players, by whose distance agents get less detail; see
    /// [`CrowdSettings::fewer_repaths_beyond`]. With none, which is the default, every agent gets all of it.
    pub fn set_observers(&mut self, observers: &[Vec3]) -> Result<(), Error> {
        observers.iter().try_for_each(|&point| check_point("observers", point).map(drop))?;
        self.agents.has_news |= observers.is_empty() && !self.society.observers.is_empty();
        observers.clone_into(&mut self.society.observers);
        Ok(())
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for editing. The next step publishes the edits; agents also react to what the game publishes itself.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Lets `dt` seconds pass, from 0.0001 to 10: publishes edits, searches within the budget, and moves the agents.
    ///
    /// If the edits cannot be published, they stay pending and that error is returned after an otherwise whole step.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.agents.dt = check_range("dt", dt, 1e-4, 10.0)?;
        self.agents.tick += 1;
        self.log.time += f64::from(dt);
        self.log.events.drain(..self.log.shown);
        self.stats = StepStats::default();
        let mut clock = Clock::start();

        let published = self.publish();
        self.catch_up();
        if self.world.has_edits() {
            // A bare mesh has the links as they were last edited.
            self.scratch.blockers.forget_meshes();
        }
        self.stats.world_time = clock.lap();

        self.lead_squads();
        self.admit_moves();
        self.watch_queues();
        self.search();
        self.stats.search_time = clock.lap();

        self.nearby.forget();
        self.move_agents();
        self.review_agents();
        self.serve_queues();
        self.serve_lanes();
        self.stats.agent_time = clock.lap();

        self.log.shown = self.log.events.len();
        published
    }

    /// What happened in the last step and in the calls before it, in order. The next step replaces them.
    pub fn events(&self) -> &[Event] {
        &self.log.events[..self.log.shown]
    }

    /// The seconds stepped so far.
    pub fn time(&self) -> f64 {
        self.log.time
    }

    /// How many steps have been made.
    pub fn tick(&self) -> u64 {
        self.agents.tick
    }

    /// What the last step cost.
    pub fn stats(&self) -> StepStats {
        self.stats
    }

    pub(super) fn emit(&mut self, agent: usize, kind: EventKind) {
        self.log.push(self.agents.tick, self.agents.id(agent), kind);
    }

    /// The index of an agent that is about to be changed, on the newest published mesh.
    pub(super) fn find(&mut self, id: AgentId) -> Result<usize, Error> {
        self.catch_up();
        self.agents.index(id).inspect(|&index| self.agents.is_asleep[index] = false)
    }
}
