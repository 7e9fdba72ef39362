//! Spawns a scene's agents, and carries out the moves and commands that the script gives them.

use wayfare::{AbortReason, Agent, AgentId, Crowd, DVec3, Error, Move, limits::MAX_KEYS};

use super::summary::Summary;
use crate::error::ParseError;
use crate::origin::to_local;
use crate::scene::{Command, GroupSpec, MoveOptions, Script, ScriptEvent, Selection, TableSpan, TargetSpec};

/// The crowd that runs a scene.
#[derive(Debug)]
pub(super) struct SceneAgents {
    pub(super) crowd: Crowd,
    /// The id of each agent, indexed by its number in the scene.
    pub(super) ids: Vec<AgentId>,
    pub(super) summary: Summary,
}

/// A move for some agents, with the lines of the scene that give it.
pub(super) struct MoveOrder<'a> {
    pub(super) target: &'a TargetSpec,
    pub(super) move_options: &'a MoveOptions,
    pub(super) span: &'a TableSpan,
    pub(super) interrupts: bool,
}

impl SceneAgents {
    fn origin(&self) -> DVec3 {
        self.crowd.world().mesh().origin()
    }

    /// Spawns a group's members, and returns the numbers of those that are not on the mesh.
    pub(super) fn spawn(&mut self, group: &GroupSpec, types: &[String]) -> Result<Vec<usize>, ParseError> {
        let (agent, mut off_mesh) = (group.agent(self.crowd.world(), types)?, Vec::new());
        for number in group.numbers.clone() {
            let id = self
                .crowd
                .spawn(group.member(&agent, number, self.origin()))
                .map_err(|error| group.span.locate(error))?;
            off_mesh.extend((!self.crowd.agent(id)?.is_on_mesh()).then_some(number));
            debug_assert_eq!((id.index(), self.ids.len()), (number, number), "an agent's number is its id's index");
            self.ids.push(id);
        }
        Ok(off_mesh)
    }

    /// Starts a move for each agent. The order's options override those of the agent's group. A formation uses the
    /// options of its first member.
    pub(super) fn start(&mut self, script: &Script, numbers: &[usize], order: &MoveOrder) -> Result<(), ParseError> {
        let locate = |error| order.span.locate(error);
        if let (Some(formation), Some(&first)) = (&order.move_options.formation, numbers.first()) {
            let request = self.request(&script.groups[script.group_of(first)], order, DVec3::ZERO);
            let ids = Vec::from_iter(numbers.iter().map(|&number| self.ids[number]));
            self.crowd.start_moves_in_formation(&ids, request, formation.clone()).map_err(locate)?;
            self.summary.moves += ids.len() as u64;
            return Ok(());
        }
        for &number in numbers {
            let (id, group) = (self.ids[number], &script.groups[script.group_of(number)]);
            match *order.target {
                // When a group or a selection follows one of its own members, that member gets no move.
                TargetSpec::Follow(other) if other == number && numbers.len().max(group.numbers.len()) > 1 => continue,
                TargetSpec::Follow(other) if other == number => {
                    return Err(order.span.fault("follow", format!("agent {number} cannot follow itself")));
                }
                // Likewise, a member that the others flee gets none.
                TargetSpec::Flee { ref agents, .. } if agents.contains(&number) && numbers.len().max(group.numbers.len()) > 1 => continue,
                _ => {}
            }
            let radius = self.crowd.agent(id)?.settings().radius;
            let keeps_place = group.keep_places && !matches!(order.target, TargetSpec::Flee { .. });
            let request =
                self.request(group, order, if keeps_place { group.offset(number, radius) } else { DVec3::ZERO });
            let start = if order.interrupts { Crowd::interrupt } else { Crowd::start_move };
            start(&mut self.crowd, id, request).map_err(locate)?;
            self.summary.moves += 1;
        }
        Ok(())
    }

    /// Makes the move for one member of `group`, with the target's points shifted by `offset`.
    fn request(&self, group: &GroupSpec, order: &MoveOrder, offset: DVec3) -> Move {
        let mut request = order.target.to_move(self.origin() - offset, &self.ids);
        [&group.move_options.for_later_moves(), order.move_options]
            .iter()
            .for_each(|move_options| move_options.apply(&mut request, self.origin()));
        request
    }

    pub(super) fn command(
        &mut self,
        script: &Script,
        selection: &Selection,
        command: &Command,
        event: &ScriptEvent,
    ) -> Result<(), ParseError> {
        let numbers = self.select(selection).map_err(|error| event.span.locate(error))?;
        if let &Command::Start { ref target, ref move_options, interrupts } = command {
            return self.start(script, &numbers, &MoveOrder { target, move_options, span: &event.span, interrupts });
        }
        numbers
            .into_iter()
            .try_for_each(|number| self.command_agent(self.ids[number], command))
            .map_err(|error| event.span.locate(error))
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

    fn command_agent(&mut self, id: AgentId, command: &Command) -> Result<(), Error> {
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
            // There is nothing to pause if the move has ended already.
            (Command::Pause(_), None) => Ok(()),
            (Command::Start { .. }, _) => unreachable!("`command` starts the moves of a whole selection at once"),
        }
    }
}

/// Returns the agent holding these keys and no others. A key that is out of range is an error.
fn with_keys(mut agent: Agent, keys: &[u8]) -> Result<Agent, Error> {
    (0..MAX_KEYS as u8)
        .chain(keys.iter().copied())
        .try_for_each(|key| agent.filter.set_key(key, keys.contains(&key)))?;
    Ok(agent)
}
