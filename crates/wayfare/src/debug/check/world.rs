//! Checks a whole world: its agents, goals, links and connections here, and its mesh in `survey`.

use super::explain::{CheckedPoint, off_mesh, with_doors_open};
use super::finding::{Finding, FindingKind, format_position, noun_with_name};
use super::misses::misses;
use super::settings::CheckSettings;
use super::survey::MeshSurvey;
use super::unbaked::missing_tile;
use crate::crowd::Agent;
use crate::error::Error;
use crate::level::Level;
use crate::mesh::filter::Filter;
use crate::query::PathStatus;
use crate::world::World;

impl World {
    /// Looks for what will get agents stuck: openings, steps and ceilings that they only just fail to pass,
    /// bottlenecks, ground that they cannot reach, dangling links, and any agent, goal or connection of `settings` that
    /// cannot work. The most severe findings come first.
    ///
    /// Steps and ceilings are found only with the `level` that the world was baked from, which is baked twice more.
    /// Doors count as open, except for connections. With edits that are not published this is [`Error::Unfinished`].
    pub fn check(&self, level: Option<&Level>, settings: &CheckSettings) -> Result<Vec<Finding>, Error> {
        settings.validate()?;
        let world = with_doors_open(self)?;
        let mut findings = world.check_agents(settings)?;
        let is_baked = |at| missing_tile(self.mesh(), at).is_none_or(|(kind, _)| kind != FindingKind::NotBaked);
        findings.extend(self.dangling_ends().into_iter().filter(|end| is_baked(end.position)).map(|end| {
            let message = |at: &str| format!("{} has an end off the mesh, at {at}", noun_with_name("link", &end.name));
            Finding::new(FindingKind::DanglingLink(end.link), self.mesh().origin(), end.position, message)
        }));
        findings.dedup();
        findings.extend(self.check_connections(level, settings)?);
        let mut survey = MeshSurvey::new(world.mesh_for(settings.agent_type)?, settings)?;
        findings.extend(survey.misses(misses(&world, settings.agent_type, level, settings.tolerance)?));
        findings.extend(survey.bottlenecks());
        findings.extend(survey.unreachable());
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
        Ok(findings)
    }

    fn check_agents(&self, settings: &CheckSettings) -> Result<Vec<Finding>, Error> {
        let (origin, mut findings) = (self.mesh().origin(), Vec::new());
        let fit = |agent: &Agent| match self.volume() {
            _ if !agent.fly => self.agent_type_for(agent.radius, agent.height).map(drop),
            Some(volume) => volume.check_radius(agent.radius),
            None => Err(Error::value("fly", "needs a world that has a volume")),
        };
        for (index, agent) in settings.agents.iter().enumerate() {
            findings.extend(match fit(agent) {
                Ok(()) => {
                    let kind = FindingKind::SpawnOffMesh(index);
                    off_mesh(
                        self,
                        agent,
                        CheckedPoint { noun: "spawn point", point: agent.position, kind },
                        settings.snap,
                    )?
                }
                Err(error) => {
                    let message = |at: &str| format!("the agent at {at} does not match the bake: {error}");
                    Some(Finding::new(FindingKind::AgentMismatch(index), origin, agent.position, message))
                }
            });
        }
        for (index, &(agent, goal)) in settings.goals.iter().enumerate() {
            if fit(&settings.agents[agent]).is_ok() {
                let goal = CheckedPoint { noun: "goal", point: goal, kind: FindingKind::GoalOffMesh(index) };
                findings.extend(off_mesh(self, &settings.agents[agent], goal, settings.snap)?);
            }
        }
        Ok(findings)
    }

    fn check_connections(&self, level: Option<&Level>, settings: &CheckSettings) -> Result<Vec<Finding>, Error> {
        let (mesh, mut findings) = (self.mesh_for(settings.agent_type)?, Vec::new());
        let (radius, height) = mesh.settings().map_or((0.0, 0.0), |agent| (agent.radius, agent.height));
        let mut query = mesh.query();
        query.set_snap(settings.snap)?;
        for (index, pair) in settings.connections.iter().enumerate() {
            let (path, goal) =
                (query.path(pair.from, pair.to, &Filter::default())?, format_position(mesh.origin(), pair.to));
            let (is_joined, is_invalid) =
                (path.status() == PathStatus::Complete, matches!(path.status(), PathStatus::Invalid(_)));
            if is_joined && !pair.wanted {
                let message =
                    |at: &str| format!("a way of {:.1} m leads from {at} to {goal}, and none should", path.length());
                findings.push(Finding::new(FindingKind::Connected(index), mesh.origin(), pair.from, message));
            } else if is_invalid || (!is_joined && pair.wanted) {
                // A point off the mesh would make a pair that must not connect pass for the wrong reason.
                let why =
                    self.explain(level, &Agent::at(pair.from).radius(radius).height(height), pair.to, settings.snap)?;
                if why.as_ref().is_some_and(|why| why.kind == FindingKind::NotBaked) {
                    findings.extend(why);
                    continue;
                }
                let message = |at: &str| {
                    format!(
                        "no way leads from {at} to {goal}{}",
                        why.as_ref().map_or(String::new(), |why| format!(": {why}"))
                    )
                };
                let finding = Finding::new(FindingKind::Disconnected(index), mesh.origin(), pair.from, message);
                findings.push(Finding { position: why.map_or(pair.from, |why| why.position), ..finding });
            }
        }
        Ok(findings)
    }
}
