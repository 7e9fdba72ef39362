//! Records what happens in a scenario, from positions and events alone.

use glam::Vec3Swizzles;
use wayfare::*;

use super::person::{Goal, Person};

/// The reason for aborting an endless order that has done what was asked of it.
pub(super) const DONE: AbortReason = AbortReason::User(1);

/// A turn counts as shaking only above this speed, in metres a second.
const SHAKING_SPEED: f32 = 0.3;

/// One move.
#[derive(Clone, Debug)]
pub struct Trip {
    /// The index of the person.
    pub person: usize,
    /// Where it led when it began.
    pub goal: Vec3,
    /// When it began.
    pub started: f32,
    /// How long it has taken, or had taken when the scenario ended.
    pub seconds: f32,
    /// How long it would take alone, at top speed.
    pub seconds_alone: f32,
    /// How it ended, or `None` if the scenario ended first.
    pub result: Option<MoveResult>,
    /// Where the person was at its end.
    pub end: Vec3,
    /// How far that was from its goal or the agent that it follows.
    pub goal_distance: f32,
    /// The most metres of its way that it lost again, other than while it waited for a lane.
    pub max_lost_distance: f32,
    /// How often its course turned by over 90 degrees from one tick to the next.
    pub reversals: u32,
    /// The metres that it has lost since it was furthest on.
    lost: f32,
}

/// All trips of a scenario.
#[derive(Clone, Debug)]
pub struct Record {
    /// The trips, in the order in which they began.
    pub trips: Vec<Trip>,
    /// The deepest that two people stood in each other, in metres.
    pub overlap: f32,
    /// How often somebody was reported as stuck.
    pub stuck: u32,
    /// For each person, its trip under way, its position, and its last step.
    people: Vec<(Option<usize>, Vec3, Vec2)>,
    time: f32,
}

impl Record {
    pub(super) fn new(crowd: &Crowd) -> Self {
        let people = crowd.agents().map(|agent| (None, agent.position(), Vec2::ZERO)).collect();
        Self { trips: Vec::new(), overlap: 0.0, stuck: 0, people, time: 0.0 }
    }

    /// When the last trip ended; `None` unless there were trips and all have succeeded.
    pub fn all_arrived(&self) -> Option<f32> {
        let end = |trip: &Trip| (trip.result == Some(MoveResult::Success)).then_some(trip.started + trip.seconds);
        self.trips.iter().try_fold(0.0, |last, trip| Some(end(trip)?.max(last))).filter(|_| !self.trips.is_empty())
    }

    pub(super) fn has_open_trips(&self) -> bool {
        self.people.iter().any(|person| person.0.is_some())
    }

    pub(super) fn start(&mut self, crowd: &Crowd, id: AgentId, goal: Vec3) -> Result<(), Error> {
        let agent = crowd.agent(id)?;
        let (world, from) = (crowd.world(), agent.position());
        let length = match world.volume().filter(|_| agent.settings().fly) {
            Some(volume) => volume.query().path(from, goal, agent.settings().radius)?.length(),
            None => world.mesh_for(agent.agent_type())?.query().path(from, goal, &Filter::default())?.length(),
        };
        self.people[id.index()].0 = Some(self.trips.len());
        self.trips.push(Trip {
            person: id.index(),
            goal,
            started: self.time,
            seconds: 0.0,
            seconds_alone: length / agent.settings().speed,
            result: None,
            end: agent.position(),
            goal_distance: 0.0,
            max_lost_distance: 0.0,
            reversals: 0,
            lost: 0.0,
        });
        Ok(())
    }

    /// Notes a tick, and gives the people whose moves have ended in it.
    pub(super) fn observe(&mut self, crowd: &Crowd, people: &[Person]) -> impl Iterator<Item = usize> + use<> {
        let dt = crowd.time() as f32 - std::mem::replace(&mut self.time, crowd.time() as f32);
        for (agent, (trip, at, last)) in crowd.agents().zip(&mut self.people) {
            let step = (agent.position() - std::mem::replace(at, agent.position())).xz();
            let before = std::mem::replace(last, step);
            let Some(trip) = trip.map(|trip| &mut self.trips[trip]) else { continue };
            let is_shaking = step.dot(before) < 0.0 && step.length().min(before.length()) > SHAKING_SPEED * dt;
            let ahead = (agent.next_corner().unwrap_or(*at + before.extend(0.0).xzy()) - *at).xz().normalize_or_zero();
            trip.lost = if agent.wait() == Some(Wait::Lane) { 0.0 } else { (trip.lost - step.dot(ahead)).max(0.0) };
            (trip.seconds, trip.end, trip.max_lost_distance) =
                (self.time - trip.started, *at, trip.max_lost_distance.max(trip.lost));
            trip.reversals += u32::from(is_shaking);
        }
        // A person's first moments may be spent in parting from whoever was put on the same spot.
        if self.time > 1.0 && crowd.tick().is_multiple_of(3) {
            self.overlap = self.overlap.max(overlap(crowd));
        }
        self.read_events(crowd, people).into_iter()
    }

    fn read_events(&mut self, crowd: &Crowd, people: &[Person]) -> Vec<usize> {
        let mut ended = Vec::new();
        for event in crowd.events() {
            let person = event.agent.index();
            self.stuck += u32::from(matches!(event.kind, EventKind::Stuck { .. }));
            let EventKind::MoveFinished { result, cause, .. } = event.kind else { continue };
            let result = if cause == Cause::Abort(DONE) { MoveResult::Success } else { result };
            if result == MoveResult::Success && crowd.agent(event.agent).is_ok_and(|agent| agent.request().is_some()) {
                // Only an interruption has ended.
                continue;
            }
            let Some(trip) = self.people[person].0.take().map(|trip| &mut self.trips[trip]) else { continue };
            let goal = if let Goal::Chase(other) | Goal::Escort(other, _) = people[person].goal {
                self.people[other].1
            } else {
                trip.goal
            };
            (trip.result, trip.goal_distance) = (Some(result), trip.end.distance(goal));
            ended.push(person);
        }
        ended
    }
}

fn overlap(crowd: &Crowd) -> f32 {
    // Agents on a link pass through each other.
    let on_foot = crowd.agents().filter(|agent| agent.link().is_none());
    let mut bodies: Vec<_> = on_foot.map(|agent| (agent.position(), agent.settings())).collect();
    bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let (widest, mut deepest) = (bodies.iter().fold(0.0, |widest, body| body.1.radius.max(widest)), 0.0_f32);
    for (k, &own @ (at, agent)) in bodies.iter().enumerate() {
        for &other in bodies[k + 1..].iter().take_while(|other| other.0.x < at.x + agent.radius + widest) {
            let ([low, high], [bottom, top]) = (axis(own), axis(other));
            let apart = (other.0 - at).with_y((bottom - high).max(low - top).max(0.0));
            deepest = deepest.max(agent.radius + other.1.radius - apart.length());
        }
    }
    deepest
}

/// The heights between which the centre of a body's ball runs. A walker is a capsule.
fn axis((at, agent): (Vec3, &Agent)) -> [f32; 2] {
    if agent.fly { [at.y; 2] } else { [at.y + agent.radius, at.y + agent.height - agent.radius] }
}
