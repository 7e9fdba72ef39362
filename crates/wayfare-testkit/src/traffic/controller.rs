//! Runs a scenario, and does a game's part in it: it gives the orders, and ends those that would go on for ever.

use wayfare::*;

use super::person::Goal;
use super::record::{DONE, Record};
use super::scenario::Scenario;
use crate::random::Random;

/// The reason for aborting an endless order that has failed.
const FAILED: AbortReason = AbortReason::User(2);

/// A patrol is done after this many waypoints.
const WAYPOINTS: u32 = 4;

impl Scenario {
    /// Runs it to its end.
    pub fn run(&self) -> Result<Record, Error> {
        self.run_with(|_| {})
    }

    /// As [`run`](Self::run), showing the crowd to `watch` after each tick.
    pub fn run_with(&self, mut watch: impl FnMut(&mut Crowd)) -> Result<Record, Error> {
        let mut settings = CrowdSettings::default();
        settings.threads = 1;
        let mut crowd = Crowd::with_settings(self.world.clone(), settings)?;
        let mut controller = Controller::new(self, &mut crowd)?;
        let (mut record, mut free) = (Record::new(&crowd), Vec::from_iter(0..self.people.len()));
        while crowd.time() < f64::from(self.seconds) && (!free.is_empty() || record.has_open_trips()) {
            controller.give_orders(&mut crowd, &std::mem::take(&mut free), &mut record)?;
            crowd.step(1.0 / self.rate)?;
            watch(&mut crowd);
            free.extend(record.observe(&crowd, &self.people).filter(|&index| self.people[index].goal == Goal::Wander));
            controller.react(&mut crowd)?;
        }
        Ok(record)
    }
}

struct Controller<'a> {
    scenario: &'a Scenario,
    ids: Vec<AgentId>,
    /// For each person, how many waypoints it has reached, or whether it is in range.
    progress: Vec<u32>,
    random: Random,
}

impl<'a> Controller<'a> {
    fn new(scenario: &'a Scenario, crowd: &mut Crowd) -> Result<Self, Error> {
        let ids =
            scenario.people.iter().map(|person| crowd.spawn(person.agent.clone())).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { scenario, progress: vec![0; ids.len()], ids, random: Random::new(1) })
    }

    fn give_orders(&mut self, crowd: &mut Crowd, people: &[usize], record: &mut Record) -> Result<(), Error> {
        let (mut group, mut assembly) = (Vec::new(), None);
        for &index in people {
            let (id, goal) = (self.ids[index], self.scenario.people[index].goal);
            if goal == Goal::Stopped {
                crowd.stop(id)?;
            }
            let Some((request, point)) = self.request(crowd, goal)? else { continue };
            record.start(crowd, id, point)?;
            if let Goal::FormUp(_) = goal {
                group.push(id);
                assembly = Some(request);
            } else {
                crowd.start_move(id, request)?;
            }
        }
        assembly.map_or(Ok(()), |request| crowd.start_moves_in_formation(&group, request, Formation::block()).map(drop))
    }

    /// The move for a goal, and where it leads.
    fn request(&mut self, crowd: &Crowd, goal: Goal) -> Result<Option<(Move, Vec3)>, Error> {
        Ok(Some(match goal {
            Goal::Idle | Goal::Stopped => return Ok(None),
            Goal::Point(point) | Goal::FormUp(point) => (Move::to(point), point),
            Goal::Wander => {
                let point = self.random.pick(&self.scenario.places);
                (Move::to(point), point)
            }
            Goal::GetInRange(point, range) => (Move::to(point).within_range(range).in_sight(1.5), point),
            Goal::Patrol([a, b]) => (Move::patrol(Patrol::looping().through(a, 0.5).through(b, 0.0)), b),
            Goal::Chase(other) => (Move::follow(self.ids[other]), crowd.agent(self.ids[other])?.position()),
            Goal::Escort(other, offset) => {
                (Move::escort(self.ids[other], offset), crowd.agent(self.ids[other])?.position())
            }
        }))
    }

    /// Answers the events of the last step.
    fn react(&mut self, crowd: &mut Crowd) -> Result<(), Error> {
        for event in crowd.events().to_vec() {
            let index = event.agent.index();
            match event.kind {
                EventKind::WaypointPassed { request, reached, .. } => self.pass_waypoint(crowd, request, reached)?,
                EventKind::RangeChanged { in_range, .. } => self.progress[index] = in_range.into(),
                _ => {}
            }
        }
        for (index, person) in self.scenario.people.iter().enumerate() {
            let Goal::Escort(other, _) = person.goal else { continue };
            // One that has gathered behind other followers is as near as it can get.
            let is_near = self.progress[index] == 1 || crowd.agent(self.ids[index])?.wait() == Some(Wait::Post);
            let is_done = is_near && crowd.agent(self.ids[other])?.request().is_none();
            if let Some(request) = crowd.agent(self.ids[index])?.request().filter(|_| is_done) {
                crowd.abort_move(request, DONE)?;
            }
        }
        Ok(())
    }

    fn pass_waypoint(&mut self, crowd: &mut Crowd, request: RequestId, reached: bool) -> Result<(), Error> {
        let index = request.agent().index();
        self.progress[index] += 1;
        match self.progress[index] {
            _ if !reached => crowd.abort_move(request, FAILED),
            1 => crowd.interrupt(request.agent(), Move::to(self.scenario.people[index].agent.position)).map(drop),
            WAYPOINTS => crowd.abort_move(request, DONE),
            _ => Ok(()),
        }
    }
}
