//! The crowd, which owns all the parts, and the step that runs them in order.

use glam::Vec3;

use super::agents::Agents;
use super::api::{AgentId, CrowdSettings, Event, StepStats, check_point};
use super::events::EventLog;
use super::formations::Formations;
use super::motion::Motion;
use super::moves::{MoveContext, Moves};
use super::obstacles::LooseObstacles;
use super::placement;
use super::publishing::{bake_around, publish_edits};
use super::review::{Review, ReviewContext};
use super::routing::{RouteContext, Router};
use super::searches::SearchQueue;
use super::traffic::{Traffic, TrafficContext};
use crate::error::{Error, check_range};
use crate::query::Query;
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
    pub(super) agents: Agents,
    pub(super) log: EventLog,
    pub(super) obstacles: LooseObstacles,
    /// The points whose distance sets each agent's level of detail.
    pub(super) observers: Vec<Vec3>,
    pub(super) searches: SearchQueue,
    pub(super) traffic: Traffic,
    pub(super) moves: Moves,
    pub(super) router: Router,
    pub(super) review: Review,
    pub(super) motion: Motion,
    pub(super) formations: Formations,
    /// The parts share this for queries that finish within one call, so that its memory exists only once.
    pub(super) query: Query,
    pub(super) stats: StepStats,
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
            searches: SearchQueue::new(world.mesh()),
            log: EventLog::default(),
            obstacles: LooseObstacles::default(),
            observers: Vec::new(),
            traffic: Traffic::default(),
            moves: Moves::default(),
            router: Router::default(),
            review: Review::default(),
            formations: Formations::default(),
            query: world.mesh().query(),
            stats: StepStats::default(),
            motion: Motion::new(settings.threads),
            world,
            settings,
        };
        crowd.catch_up();
        crowd
    }

    /// The settings that the crowd runs with.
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

    /// Sets the points, such as cameras and players, whose distance decides each agent's level of detail; see
    /// [`CrowdSettings::fewer_repaths_beyond`]. With no observers, which is the default, every agent gets full detail.
    pub fn set_observers(&mut self, observers: &[Vec3]) -> Result<(), Error> {
        observers.iter().try_for_each(|&point| check_point("observers", point).map(drop))?;
        self.agents.is_dirty |= observers.is_empty() && !self.observers.is_empty();
        observers.clone_into(&mut self.observers);
        Ok(())
    }

    /// Forgets the dead ends that agents have met in a world that is [baked around them](World::bake_around). Edits of
    /// the world are noticed without this. Call it when the triangles that you supply have changed in dropped tiles.
    pub fn forget_dead_ends(&mut self) {
        self.router.surveys = Default::default();
    }

    /// The world that the agents move through.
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

        let baked = bake_around(&mut self.world, &self.agents);
        let published = publish_edits(&mut self.world, &self.settings, dt).and(baked);
        self.catch_up();
        if self.world.has_edits() {
            // The meshes without items have the links as they were last edited, published or not.
            self.moves.blame.forget_meshes();
        }
        self.stats.world_time = clock.lap();

        let (formations, mut cx) = self.formation_context();
        formations.update(&mut cx);
        cx.admit_moves();
        let mut routing = self.route_context();
        routing.watch_congestion();
        routing.run_searches();
        self.stats.search_time = clock.lap();

        self.obstacles.update(&self.world, dt);
        self.motion.step(&mut self.agents, &self.settings, &self.observers, &self.obstacles.current);
        self.review_context().review_agents();
        self.traffic.links.serve(&self.world, &mut self.agents);
        let Self { world, agents, searches, log, traffic, motion, .. } = self;
        TrafficContext { world, agents, searches, log, traffic }.serve_lanes(&motion.pending_work);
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

    /// The index of an agent that is about to be changed, on the newest published mesh.
    pub(super) fn find(&mut self, id: AgentId) -> Result<usize, Error> {
        self.catch_up();
        self.agents.wake(id)
    }

    /// Brings every part up to date with all that the world has published since the last call.
    pub(super) fn catch_up(&mut self) {
        // There is no journal when the game has put another world in the place of this one.
        let changes = self.world.take_journal();
        if changes.is_some() && self.agents.is_up_to_date(&self.world) {
            // An edit of the level where no tile is baked makes no new version, but may open a dead end.
            return self.router.update_surveys(&mut self.world, changes.as_ref());
        }
        let old = self.agents.switch_version(&self.world);
        self.router.carry_over(&self.agents.meshes, changes.as_ref());
        self.router.update_surveys(&mut self.world, changes.as_ref());
        self.moves.blame.forget_meshes();
        self.query.set_mesh(self.world.mesh());
        self.searches.carry_over(self.world.mesh(), changes.as_ref());
        placement::carry_over_agents(&mut self.move_context(), &old, changes.as_ref());
    }
}

/// These lend each part what it needs of the others.
impl Crowd {
    pub(super) fn move_context(&mut self) -> MoveContext<'_> {
        self.formation_context().1
    }

    pub(super) fn formation_context(&mut self) -> (&mut Formations, MoveContext<'_>) {
        let Self { world, settings, agents, searches, log, query, moves, formations, .. } = self;
        let obstacles = &self.obstacles.current;
        (formations, MoveContext { world, settings, obstacles, agents, searches, log, query, moves })
    }

    fn route_context(&mut self) -> RouteContext<'_> {
        let Self { world, settings, agents, searches, log, query, moves, traffic, router, stats, .. } = self;
        let obstacles = &self.obstacles.current;
        RouteContext { world, settings, obstacles, agents, searches, log, query, moves, traffic, router, stats }
    }

    fn review_context(&mut self) -> ReviewContext<'_> {
        let Self { world, settings, agents, searches, log, query, moves, traffic, review, .. } = self;
        let (obstacles, pending_work, bypasses) =
            (&self.obstacles.current, &self.motion.pending_work, &mut self.router.bypasses);
        ReviewContext {
            world,
            settings,
            obstacles,
            pending_work,
            agents,
            searches,
            log,
            query,
            moves,
            traffic,
            bypasses,
            review,
        }
    }
}
