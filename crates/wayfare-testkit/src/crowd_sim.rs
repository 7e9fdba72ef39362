//! Runs a crowd for a test. It keeps all events, and checks after every step that no agent has left the mesh.

use wayfare::*;

use crate::geometry::xz;
use crate::with;

/// The crowd is validated once in this many ticks, since doing so in each would slow the tests down.
const VALIDATION_TICKS: u64 = 7;
/// The most that agents may overlap in a run that succeeds, as a share of their summed radii: 6 cm at the default size.
const MAX_OVERLAP: f32 = 0.06;
/// How far an agent may be from the mesh, or a flier in a solid, in metres. It allows for rounding.
const POSITION_TOLERANCE: f32 = 0.003;
/// An agent that moves less than this many metres in a second stands still, as far as a player can see.
const STILL_DISTANCE: f32 = 0.02;

/// A crowd, and what has happened in it so far.
pub struct CrowdSim {
    /// The crowd under test.
    pub crowd: Crowd,
    /// The time step, in seconds.
    pub dt: f32,
    /// The events of all steps, in order.
    pub events: Vec<Event>,
    /// The deepest that two agents have stood in each other, as a share of their summed radii.
    pub overlap: f32,
}

impl CrowdSim {
    /// Starts an empty crowd with default settings, at 30 ticks a second.
    pub fn new(world: World) -> Self {
        Self::with_settings(world, |_| {})
    }

    /// Starts an empty crowd after a change to the default settings.
    pub fn with_settings(world: World, change: impl FnOnce(&mut CrowdSettings)) -> Self {
        Self::from_crowd(Crowd::with_settings(world, with(CrowdSettings::default(), change)).unwrap())
    }

    /// Takes over a crowd, such as one from a snapshot.
    pub fn from_crowd(crowd: Crowd) -> Self {
        Self { crowd, dt: 1.0 / 30.0, events: Vec::new(), overlap: 0.0 }
    }

    /// Sets the number of ticks in a second.
    pub fn at_rate(self, ticks: f32) -> Self {
        Self { dt: 1.0 / ticks, ..self }
    }

    /// Adds an idle agent.
    pub fn spawn(&mut self, agent: Agent) -> AgentId {
        self.crowd.spawn(agent).unwrap()
    }

    /// Adds an agent, and starts its move.
    pub fn spawn_with_move(&mut self, agent: Agent, request: Move) -> RequestId {
        let id = self.spawn(agent);
        self.crowd.start_move(id, request).unwrap()
    }

    /// Adds a default agent that walks from one point to another.
    pub fn spawn_walker(&mut self, from: Vec3, to: Vec3) -> RequestId {
        self.spawn_with_move(Agent::at(from), Move::to(to))
    }

    /// Returns an agent, which must exist.
    pub fn agent(&self, id: AgentId) -> AgentView<'_> {
        self.crowd.agent(id).unwrap()
    }

    /// Returns the position of an agent.
    pub fn position(&self, id: AgentId) -> Vec3 {
        self.agent(id).position()
    }

    /// Makes one step, checks where the agents are, and updates [`overlap`](Self::overlap).
    pub fn step(&mut self) {
        self.crowd.step(self.dt).unwrap();
        self.events.extend(self.crowd.events());
        let (world, tick) = (self.crowd.world(), self.crowd.tick());
        if tick.is_multiple_of(VALIDATION_TICKS) {
            assert_eq!(self.crowd.validate(), Ok(()), "at tick {tick}");
        }
        let present: Vec<_> = self.crowd.agents().filter(AgentView::is_on_mesh).collect();
        let (mut query, mut flight) = (world.mesh().query(), world.volume().map(Volume::query));
        for (k, agent) in present.iter().enumerate() {
            let (at, &Agent { radius, fly, ref filter, .. }) = (agent.position(), agent.settings());
            query.set_mesh(world.mesh_for(agent.agent_type()).unwrap());
            let is_placed = match &mut flight {
                Some(flight) if fly => {
                    flight.set_filter(filter);
                    flight.is_free(at, radius - POSITION_TOLERANCE).unwrap()
                }
                _ => query.nearest_in_box(at, [POSITION_TOLERANCE, 0.3, POSITION_TOLERANCE], filter).unwrap().is_some(),
            };
            assert!(is_placed, "{agent:?} is off the mesh at tick {tick}");
            for other in present[..k].iter().filter(|other| other.settings().fly == fly) {
                let offset = other.position() - at;
                let distance = if fly || offset.y.abs() > 1.0 { offset.length() } else { xz(offset).length() };
                self.overlap = self.overlap.max(1.0 - distance / (radius + other.settings().radius));
            }
        }
    }

    /// Steps for this many seconds.
    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.dt).round() as u32).for_each(|_| self.step());
    }

    /// Steps until `is_done`, and returns the crowd's time then. It panics after `limit` seconds.
    #[track_caller]
    pub fn run_until(&mut self, limit: f32, mut is_done: impl FnMut(&Self) -> bool) -> f32 {
        for _ in 0..(limit / self.dt) as u32 {
            self.step();
            if is_done(self) {
                return self.crowd.time() as f32;
            }
        }
        let busy: Vec<_> = self.crowd.agents().filter(|agent| agent.request().is_some()).collect();
        panic!("not done after {limit} s; {} still move, such as {:?}", busy.len(), &busy[..busy.len().min(3)]);
    }

    /// Steps until no agent has a move, and returns the crowd's time then. It panics after `limit` seconds.
    #[track_caller]
    pub fn run_until_idle(&mut self, limit: f32) -> f32 {
        self.run_until(limit, |sim| sim.crowd.agents().all(|agent| agent.request().is_none()))
    }

    /// Runs until idle, and asserts that there were moves, that all succeeded, and that agents hardly overlapped.
    #[track_caller]
    pub fn assert_all_succeed(&mut self, limit: f32) -> f32 {
        let time = self.run_until_idle(limit);
        assert!(self.finished_moves().count() > 0, "no move has finished");
        let failed: Vec<_> = self.finished_moves().filter(|finished| finished.1 != MoveResult::Success).collect();
        if let Some(first) = failed.first() {
            panic!("{} failed, such as {first:?} at {}", failed.len(), self.position(first.0.agent()));
        }
        assert!(self.overlap < MAX_OVERLAP, "agents overlap by {}", self.overlap);
        println!("all there in {time:.1} s, overlap {:.3}", self.overlap);
        time
    }

    /// Runs for a second, and asserts that no agent moves.
    #[track_caller]
    pub fn assert_still(&mut self) {
        let before: Vec<Vec3> = self.crowd.agents().map(|agent| agent.position()).collect();
        self.run(1.0);
        let moved = self.crowd.agents().zip(before).map(|(agent, before)| agent.position().distance(before));
        let moved = moved.fold(0.0, f32::max);
        assert!(moved < STILL_DISTANCE, "an agent moves {moved} m");
    }

    /// Yields each move that has finished, with its result and the cause of that.
    pub fn finished_moves(&self) -> impl Iterator<Item = (RequestId, MoveResult, Cause)> {
        self.events.iter().filter_map(|event| match event.kind {
            EventKind::MoveFinished { request, result, cause, .. } => Some((request, result, cause)),
            _ => None,
        })
    }

    /// Returns the result of a move and its cause. It panics unless the move has finished exactly once.
    #[track_caller]
    pub fn outcome(&self, request: RequestId) -> (MoveResult, Cause) {
        let finished: Vec<_> = self.finished_moves().filter(|finished| finished.0 == request).collect();
        assert_eq!(finished.len(), 1, "{finished:?}");
        (finished[0].1, finished[0].2)
    }

    /// Returns the result of a move. It panics unless the move has finished exactly once.
    #[track_caller]
    pub fn result(&self, request: RequestId) -> MoveResult {
        self.outcome(request).0
    }

    /// Counts the moves that have finished with success.
    pub fn count_successes(&self) -> usize {
        self.finished_moves().filter(|finished| finished.1 == MoveResult::Success).count()
    }

    /// Counts the events whose kind has this name.
    pub fn count_events(&self, name: &str) -> usize {
        self.events.iter().filter(|event| event.kind.name() == name).count()
    }
}
