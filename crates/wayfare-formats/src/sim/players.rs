//! A scene's agents, and the orders that they get.

use wayfare::{AbortReason, Agent, AgentId, Crowd, DVec3, Error, Move, limits::MAX_KEYS};

use super::summary::Summary;
use crate::error::Fault;
use crate::origin::to_local;
use crate::scene::{Command, Cue, Group, Manner, Script, Selection, Spot, Target};

/// The crowd, with its agents by the scene's numbers.
#[derive(Debug)]
pub(super) struct Players {
    pub(super) crowd: Crowd,
    pub(super) ids: Vec<AgentId>,
    pub(super) summary: Summary,
}

/// A move for some agents, and where the scene gives it.
pub(super) struct Order<'a> {
    pub(super) target: &'a Target,
    pub(super) manner: &'a Manner,
    pub(super) spot: &'a Spot,
    pub(super) interrupts: bool,
}

impl Players {
    fn origin(&self) -> DVec3 {
        self.crowd.world().mesh().origin()
    }

    /// Returns the numbers of those that are not on the mesh.
    pub(super) fn spawn(&mut self, group: &Group, types: &[String]) -> Result<Vec<usize>, Fault> {
        let (agent, mut astray) = (group.agent(self.crowd.world(), types)?, Vec::new());
        for number in group.numbers.clone() {
            let id = self
                .crowd
                .spawn(group.member(&agent, number, self.origin()))
                .map_err(|error| group.spot.blame(error))?;
            astray.extend((!self.crowd.agent(id)?.is_on_mesh()).then_some(number));
            self.ids.push(id);
        }
        Ok(astray)
    }

    /// Gives agents a move, each in its own manner but for what the order says. A formation goes in its first member's.
    pub(super) fn start(&mut self, script: &Script, numbers: &[usize], order: &Order) -> Result<(), Fault> {
        let blame = |error| order.spot.blame(error);
        if let (Some(formation), Some(&first)) = (&order.manner.formation, numbers.first()) {
            let request = self.request(&script.groups[script.group_of(first)], order, DVec3::ZERO);
            let ids = Vec::from_iter(numbers.iter().map(|&number| self.ids[number]));
            self.crowd.start_moves_in_formation(&ids, request, formation.clone()).map_err(blame)?;
            self.summary.moves += ids.len() as u64;
            return Ok(());
        }
        for &number in numbers {
            let (id, group) = (self.ids[number], &script.groups[script.group_of(number)]);
            match *order.target {
                // The others of a group or a selection follow this one.
                Target::Follow(other) if other == number && numbers.len().max(group.numbers.len()) > 1 => continue,
                Target::Follow(other) if other == number => {
                    return Err(order.spot.fault("follow", format!("agent {number} cannot follow itself")));
                }
                _ => {}
            }
            let radius = self.crowd.agent(id)?.settings().radius;
            let request =
                self.request(group, order, if group.keep_places { group.offset(number, radius) } else { DVec3::ZERO });
            let start = if order.interrupts { Crowd::interrupt } else { Crowd::start_move };
            start(&mut self.crowd, id, request).map_err(blame)?;
            self.summary.moves += 1;
        }
        Ok(())
    }

    /// With its points shifted by `offset`.
    fn request(&self, group: &Group, order: &Order, offset: DVec3) -> Move {
        let mut request = order.target.to_move(self.origin() - offset, &self.ids);
        [&group.manner.lasting(), order.manner].iter().for_each(|manner| manner.apply(&mut request, self.origin()));
        request
    }

    pub(super) fn command(
        &mut self,
        script: &Script,
        selection: &Selection,
        command: &Command,
        cue: &Cue,
    ) -> Result<(), Fault> {
        let numbers = self.select(selection).map_err(|error| cue.spot.blame(error))?;
        if let &Command::Start(ref target, ref manner, interrupts) = command {
            return self.start(script, &numbers, &Order { target, manner, spot: &cue.spot, interrupts });
        }
        numbers
            .into_iter()
            .try_for_each(|number| self.tell(self.ids[number], command))
            .map_err(|error| cue.spot.blame(error))
    }

    fn select(&self, selection: &Selection) -> Result<Vec<usize>, Error> {
        let (mut found, local) = (Vec::new(), |point| to_local(self.origin(), point));
        match *selection {
            Selection::Numbers(ref numbers) => return Ok(numbers.clone().collect()),
            Selection::InBox([min, max]) => self.crowd.agents_in_box(local(min), local(max), &mut found)?,
            Selection::Within(centre, radius) => self.crowd.agents_within(local(centre), radius, &mut found)?,
        }
        Ok(found.into_iter().map(AgentId::index).collect())
    }

    fn tell(&mut self, id: AgentId, command: &Command) -> Result<(), Error> {
        let origin = self.origin();
        let crowd = &mut self.crowd;
        match (command, crowd.agent(id)?.request()) {
            (Command::Stop(true), _) => crowd.stop(id),
            (Command::Stop(false), _) => crowd.resume(id),
            (&Command::Warp(to), _) => crowd.warp(id, to_local(origin, to)),
            (&Command::Steer(velocity), _) => crowd.steer(id, velocity),
            (&Command::Speed(speed), _) => crowd.change_agent(id, |agent| agent.speed(speed)),
            (Command::Keys(keys), _) => crowd.set_agent(id, with_keys(crowd.agent(id)?.settings().clone(), keys)?),
            (Command::Abort, Some(request)) => crowd.abort_move(request, AbortReason::User(0)),
            (Command::Abort, None) => crowd.reset_path(id),
            (Command::Pause(true), Some(request)) => crowd.pause_move(request),
            (Command::Pause(false), Some(request)) => crowd.resume_move(request),
            // The move has ended already, and moves are not started one by one.
            (Command::Pause(_), None) | (Command::Start(..), _) => Ok(()),
        }
    }
}

/// An agent that holds these keys, and no others.
fn with_keys(mut agent: Agent, keys: &[u8]) -> Result<Agent, Error> {
    (0..MAX_KEYS as u8)
        .chain(keys.iter().copied())
        .try_for_each(|key| agent.filter.set_key(key, keys.contains(&key)))?;
    Ok(agent)
}
