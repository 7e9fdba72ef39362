//! Checking a scene: its `[[connection]]`s, and its agents against its world.

use wayfare::{CheckSettings, Connection, Finding, FindingKind};

use super::build::Stage;
use super::connection::ConnectionSpec;
use super::file::Scene;
use super::orders::Target;
use super::script::{Action, Command, Selection};
use crate::error::{Fault, ReadError};
use crate::origin::to_local;

/// The line that each agent, goal and connection of the settings comes from, if it is the scene's.
#[derive(Default)]
struct Lines {
    agents: Vec<Option<usize>>,
    goals: Vec<Option<usize>>,
    connections: Vec<Option<usize>>,
}

impl Scene {
    /// Runs [`World::check`](wayfare::World::check) on the stage that it [built](Self::build), with its own agents, goals
    /// and connections added to `settings`. Each finding comes with the line that it is about, if there is one.
    /// Members of a group that share a fault get one finding. What the bake itself found is in [`Stage::findings`].
    pub fn check(&self, stage: &Stage, settings: &CheckSettings) -> Result<Vec<(Finding, Option<usize>)>, ReadError> {
        let (settings, lines) = self.subjects(stage, settings.clone()).map_err(|fault| fault.in_file(&self.path))?;
        let findings = stage
            .world
            .check(stage.level.as_ref(), &settings)
            .map_err(|error| Fault::from(error).in_file(&self.path))?;
        let line = |finding: &Finding| match finding.kind {
            FindingKind::AgentMismatch(index) | FindingKind::SpawnOffMesh(index) => lines.agents[index],
            FindingKind::GoalOffMesh(index) => lines.goals[index],
            FindingKind::Connected(index) | FindingKind::Disconnected(index) => lines.connections[index],
            FindingKind::DanglingLink(id) => stage.link_lines.get(&id).copied(),
            _ => None,
        };
        let mut findings: Vec<_> = findings
            .into_iter()
            .map(|finding| (line(&finding), finding))
            .map(|(line, finding)| (finding, line))
            .collect();
        let is_of_agent =
            |finding: &Finding| matches!(finding.kind, FindingKind::AgentMismatch(_) | FindingKind::SpawnOffMesh(_));
        findings
            .dedup_by(|a, b| a.1.is_some() && a.1 == b.1 && is_of_agent(&a.0) && a.0.kind.name() == b.0.kind.name());
        Ok(findings)
    }

    fn subjects(&self, stage: &Stage, mut settings: CheckSettings) -> Result<(CheckSettings, Lines), Fault> {
        let (origin, first, mut lines) = (stage.world.mesh().origin(), settings.agents.len(), Lines::default());
        lines.agents.resize(first, None);
        lines.goals.resize(settings.goals.len(), None);
        lines.connections.resize(settings.connections.len(), None);
        for group in &self.script.groups {
            let model = group.agent(&stage.world, &stage.agent_types)?;
            settings.agents.extend(group.numbers.clone().map(|number| group.member(&model, number, origin)));
            lines.agents.resize(settings.agents.len(), group.spot.line);
        }
        let own = self
            .script
            .groups
            .iter()
            .filter_map(|group| Some((group.numbers.start, group.target.as_ref()?, &group.spot)));
        let later = self.script.cues.iter().filter_map(|cue| match &cue.action {
            Action::Command(Selection::Numbers(numbers), Command::Start(target, ..)) => {
                Some((numbers.start, target, &cue.spot))
            }
            _ => None,
        });
        for (number, target, spot) in own.chain(later) {
            let points = match target {
                Target::Goal(goal) => vec![*goal],
                Target::Patrol { waypoints, .. } => waypoints.iter().map(|waypoint| waypoint.0).collect(),
                Target::Follow(_) => Vec::new(),
            };
            settings.goals.extend(points.into_iter().map(|goal| (first + number, to_local(origin, goal))));
            lines.goals.resize(settings.goals.len(), spot.line);
        }
        for ConnectionSpec { spot, ends: [from, to], wanted } in &self.connections {
            settings.connections.push(Connection::new(to_local(origin, *from), to_local(origin, *to), *wanted));
            lines.connections.push(spot.line);
        }
        Ok((settings, lines))
    }
}
