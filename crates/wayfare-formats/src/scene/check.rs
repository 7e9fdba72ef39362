//! Checks a scene. Its agents, goals and `[[connection]]`s are handed to `World::check`, and each finding is traced
//! back to a line of the file.

use wayfare::{CheckSettings, Connection, Finding, FindingKind};

use super::connection::ConnectionSpec;
use super::file::Scene;
use super::moves::TargetSpec;
use super::script::{Action, Command, Selection};
use super::stage::Stage;
use crate::error::{ParseError, ReadError};
use crate::origin::to_local;

/// The line of each agent, goal and connection in a `CheckSettings`, in the same order. Those that the caller gave have
/// no line.
#[derive(Default)]
struct SourceLines {
    agents: Vec<Option<usize>>,
    goals: Vec<Option<usize>>,
    connections: Vec<Option<usize>>,
}

impl Scene {
    /// Runs [`World::check`](wayfare::World::check) on a stage that this scene [built](Self::build), with the scene's
    /// agents, goals and connections added to `settings`.
    ///
    /// Each finding comes with the line that it is about, if there is one. Members of a group that share a fault get
    /// one finding. What the bake itself found is in [`Stage::findings`].
    pub fn check(&self, stage: &Stage, settings: &CheckSettings) -> Result<Vec<(Finding, Option<usize>)>, ReadError> {
        let (settings, lines) =
            self.extend_check_settings(stage, settings.clone()).map_err(|fault| fault.in_file(&self.path))?;
        let findings = stage
            .world
            .check(stage.level.as_ref(), &settings)
            .map_err(|error| ParseError::from(error).in_file(&self.path))?;
        let line = |finding: &Finding| match finding.kind {
            FindingKind::AgentMismatch(index) | FindingKind::SpawnOffMesh(index) => lines.agents[index],
            FindingKind::GoalOffMesh(index) => lines.goals[index],
            FindingKind::Connected(index) | FindingKind::Disconnected(index) => lines.connections[index],
            FindingKind::DanglingLink(id) => stage.link_lines.get(&id).copied(),
            _ => None,
        };
        let mut findings: Vec<_> = findings
            .into_iter()
            .map(|finding| {
                let line = line(&finding);
                (finding, line)
            })
            .collect();
        let is_of_agent =
            |finding: &Finding| matches!(finding.kind, FindingKind::AgentMismatch(_) | FindingKind::SpawnOffMesh(_));
        findings
            .dedup_by(|a, b| a.1.is_some() && a.1 == b.1 && is_of_agent(&a.0) && a.0.kind.name() == b.0.kind.name());
        Ok(findings)
    }

    /// Appends the scene's agents, goals and connections to `settings`, and notes the line of each.
    fn extend_check_settings(
        &self,
        stage: &Stage,
        mut settings: CheckSettings,
    ) -> Result<(CheckSettings, SourceLines), ParseError> {
        let (origin, first, mut lines) = (stage.world.mesh().origin(), settings.agents.len(), SourceLines::default());
        lines.agents.resize(first, None);
        lines.goals.resize(settings.goals.len(), None);
        lines.connections.resize(settings.connections.len(), None);
        for group in &self.script.groups {
            let model = group.agent(&stage.world, &stage.agent_types)?;
            settings.agents.extend(group.numbers.clone().map(|number| group.member(&model, number, origin)));
            lines.agents.resize(settings.agents.len(), group.span.line);
        }
        let own = self
            .script
            .groups
            .iter()
            .filter_map(|group| Some((group.numbers.start, group.target.as_ref()?, &group.span)));
        let later = self.script.events.iter().filter_map(|event| match &event.action {
            Action::Command(Selection::Numbers(numbers), Command::Start { target, .. }) => {
                Some((numbers.start, target, &event.span))
            }
            _ => None,
        });
        for (number, target, span) in own.chain(later) {
            let points = match target {
                TargetSpec::Goal(goal) => vec![*goal],
                TargetSpec::Patrol { waypoints, .. } => waypoints.iter().map(|waypoint| waypoint.0).collect(),
                TargetSpec::Follow(_) | TargetSpec::Flee { .. } => Vec::new(),
            };
            settings.goals.extend(points.into_iter().map(|goal| (first + number, to_local(origin, goal))));
            lines.goals.resize(settings.goals.len(), span.line);
        }
        for ConnectionSpec { span, ends: [from, to], connected } in &self.connections {
            settings.connections.push(Connection::new(to_local(origin, *from), to_local(origin, *to), *connected));
            lines.connections.push(span.line);
        }
        Ok((settings, lines))
    }
}
