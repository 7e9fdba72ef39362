//! A crowd that is watched: every step checks what must always hold.

pub use crate::support::*;

pub struct Play {
    pub crowd: Crowd,
    pub dt: f32,
    pub events: Vec<Event>,
    /// The deepest that two agents have stood in each other, as a share of their summed radii.
    pub overlap: f32,
}

impl Play {
    pub fn new(world: World) -> Self {
        Self::with(world, |_| {})
    }

    pub fn with(world: World, change: impl FnOnce(&mut CrowdSettings)) -> Self {
        let crowd = Crowd::with_settings(world, with(CrowdSettings::default(), change)).unwrap();
        Self { crowd, dt: 1.0 / 30.0, events: Vec::new(), overlap: 0.0 }
    }

    pub fn at_rate(self, ticks: f32) -> Self {
        Self { dt: 1.0 / ticks, ..self }
    }

    pub fn spawn(&mut self, agent: Agent) -> AgentId {
        self.crowd.spawn(agent).unwrap()
    }

    pub fn send(&mut self, agent: Agent, request: Move) -> RequestId {
        let id = self.spawn(agent);
        self.crowd.start_move(id, request).unwrap()
    }

    pub fn go(&mut self, from: Vec3, to: Vec3) -> RequestId {
        self.send(Agent::at(from), Move::to(to))
    }

    pub fn view(&self, id: AgentId) -> AgentView<'_> {
        self.crowd.agent(id).unwrap()
    }

    pub fn at(&self, id: AgentId) -> Vec3 {
        self.view(id).position()
    }

    pub fn step(&mut self) {
        self.crowd.step(self.dt).unwrap();
        self.events.extend(self.crowd.events());
        let (world, tick) = (self.crowd.world(), self.crowd.tick());
        let present: Vec<_> = self.crowd.agents().filter(AgentView::is_on_mesh).collect();
        let (mut query, mut flight) = (world.mesh().query(), world.volume().map(Volume::query));
        for (k, agent) in present.iter().enumerate() {
            let (at, &Agent { radius, fly, ref filter, .. }) = (agent.position(), agent.settings());
            query.set_mesh(world.mesh_for(agent.agent_type()).unwrap());
            let is_placed = match &mut flight {
                Some(flight) if fly => {
                    flight.set_filter(filter);
                    flight.is_free(at, radius - 0.003).unwrap()
                }
                _ => query.nearest_in_box(at, [0.003, 0.3, 0.003], filter).unwrap().is_some(),
            };
            assert!(is_placed, "{agent:?} is off the mesh at tick {tick}");
            for other in present[..k].iter().filter(|other| other.settings().fly == fly) {
                let offset = other.position() - at;
                let distance = if fly || offset.y.abs() > 1.0 { offset.length() } else { plan(offset).length() };
                self.overlap = self.overlap.max(1.0 - distance / (radius + other.settings().radius));
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.dt).round() as u32).for_each(|_| self.step());
    }

    /// Steps until `is_done`, and gives the crowd's time then.
    #[track_caller]
    pub fn until(&mut self, limit: f32, mut is_done: impl FnMut(&Self) -> bool) -> f32 {
        for _ in 0..(limit / self.dt) as u32 {
            self.step();
            if is_done(self) {
                return self.crowd.time() as f32;
            }
        }
        let busy: Vec<_> = self.crowd.agents().filter(|agent| agent.request().is_some()).collect();
        panic!("not done after {limit} s; {} still move, such as {:?}", busy.len(), &busy[..busy.len().min(3)]);
    }

    #[track_caller]
    pub fn finish(&mut self, limit: f32) -> f32 {
        self.until(limit, |play| play.crowd.agents().all(|agent| agent.request().is_none()))
    }

    /// All moves succeed in time, and nobody stands far in another.
    #[track_caller]
    pub fn succeed(&mut self, limit: f32) -> f32 {
        let time = self.finish(limit);
        let failed: Vec<_> = self.endings().filter(|ending| ending.1 != MoveResult::Success).collect();
        assert!(
            failed.is_empty(),
            "{} failed, such as {:?} at {}",
            failed.len(),
            failed[0],
            self.at(failed[0].0.agent())
        );
        assert!(self.overlap < 0.06, "agents overlap by {}", self.overlap);
        println!("all there in {time:.1} s, overlap {:.3}", self.overlap);
        time
    }

    pub fn endings(&self) -> impl Iterator<Item = (RequestId, MoveResult, Cause)> {
        self.events.iter().filter_map(|event| match event.kind {
            EventKind::MoveFinished { request, result, cause, .. } => Some((request, result, cause)),
            _ => None,
        })
    }

    #[track_caller]
    pub fn ending(&self, request: RequestId) -> (MoveResult, Cause) {
        let endings: Vec<_> = self.endings().filter(|ending| ending.0 == request).collect();
        assert_eq!(endings.len(), 1, "{endings:?}");
        (endings[0].1, endings[0].2)
    }

    #[track_caller]
    pub fn result(&self, request: RequestId) -> MoveResult {
        self.ending(request).0
    }

    pub fn count(&self, name: &str) -> usize {
        self.events.iter().filter(|event| event.kind.name() == name).count()
    }

    /// Nobody moves in the next second.
    #[track_caller]
    pub fn assert_still(&mut self) {
        let before: Vec<Vec3> = self.crowd.agents().map(|agent| agent.position()).collect();
        self.run(1.0);
        let moved = self.crowd.agents().zip(before).map(|(agent, before)| agent.position().distance(before));
        let moved = moved.fold(0.0, f32::max);
        assert!(moved < 0.02, "an agent moves {moved} m");
    }
}

/// A loose block of spots, 1.4 m apart, whose first row is centred on `front` and whose others lie along `back`.
pub fn ranks(random: &mut Random, count: usize, columns: usize, front: Vec3, back: Vec3) -> Vec<Vec3> {
    let spot = |k: usize| {
        let across = (k % columns) as f32 - (columns - 1) as f32 / 2.0;
        let shake = random.point([-0.1, 0.0, -0.1], [0.1, 0.0, 0.1]);
        front + 1.4 * (back * (k / columns) as f32 + back.cross(Vec3::Y) * across) + shake
    };
    (0..count).map(spot).collect()
}

/// A square floor with a wall across it at half its size in Z. Each door is given by its middle and its width.
pub fn walled(size: f32, doors: &[(f32, f32)]) -> Level {
    let mut edges = vec![0.0, size];
    edges.splice(1..1, doors.iter().flat_map(|&(x, width)| [x - width / 2.0, x + width / 2.0]));
    let walls = edges.chunks(2).map(|x| block([x[0], 0.0, size / 2.0 - 0.25], [x[1], 3.0, size / 2.0 + 0.25]));
    level_of(&walls.chain([slab(size, size)]).collect::<Vec<_>>())
}

/// Two floors, from 0 to 14 m and from 18 to 32 m along X.
pub fn banks() -> World {
    bake(&level_of(&[slab(14.0, 16.0), block([18.0, -1.0, 0.0], [32.0, 0.0, 16.0])]))
}
