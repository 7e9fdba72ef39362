//! The check of a whole world.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::explain::{off_mesh, with_doors_open};
use super::finding::{Finding, FindingKind, called, place};
use super::misses::{LONGEST, Miss, misses};
use super::pinches::{Pinch, follow, pinches};
use super::settings::CheckSettings;
use crate::crowd::Agent;
use crate::error::Error;
use crate::level::Level;
use crate::math::geometry::{lift, signed_area};
use crate::mesh::filter::Filter;
use crate::mesh::{IslandId, MeshPoint, NavMesh};
use crate::query::{Location, Path, PathStatus, Query, Search};
use crate::search::Penalty;
use crate::world::World;

/// Findings of one kind whose ends are within this many radii of each other are reported as one.
const ALIKE: f32 = 5.0;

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
        findings.extend(self.dangling_ends().into_iter().map(|end| {
            let say = |at: &str| format!("{} has an end off the mesh, at {at}", called("link", &end.name));
            Finding::new(FindingKind::DanglingLink(end.link), self.mesh().origin(), end.position, say)
        }));
        findings.dedup();
        findings.extend(self.check_connections(level, settings)?);
        let mut survey = Survey::new(world.mesh_for(settings.agent_type)?, settings)?;
        findings.extend(survey.misses(misses(&world, settings.agent_type, level, settings.tolerance)?));
        findings.extend(survey.bottlenecks());
        findings.extend(survey.unreachable());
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
                Ok(()) => off_mesh(
                    self,
                    agent,
                    ("spawn point", agent.position),
                    settings.snap,
                    FindingKind::SpawnOffMesh(index),
                )?,
                Err(error) => {
                    let say = |at: &str| format!("the agent at {at} does not match the bake: {error}");
                    Some(Finding::new(FindingKind::AgentMismatch(index), origin, agent.position, say))
                }
            });
        }
        for (index, &(agent, goal)) in settings.goals.iter().enumerate() {
            if fit(&settings.agents[agent]).is_ok() {
                findings.extend(off_mesh(
                    self,
                    &settings.agents[agent],
                    ("goal", goal),
                    settings.snap,
                    FindingKind::GoalOffMesh(index),
                )?);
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
            let (path, goal) = (query.path(pair.from, pair.to, &Filter::default())?, place(mesh.origin(), pair.to));
            let (is_joined, is_invalid) =
                (path.status() == PathStatus::Complete, matches!(path.status(), PathStatus::Invalid(_)));
            if is_joined && !pair.wanted {
                let say =
                    |at: &str| format!("a way of {:.1} m leads from {at} to {goal}, and none should", path.length());
                findings.push(Finding::new(FindingKind::Connected(index), mesh.origin(), pair.from, say));
            } else if is_invalid || (!is_joined && pair.wanted) {
                // A point off the mesh would make a pair that must not connect pass for the wrong reason.
                let why =
                    self.explain(level, &Agent::at(pair.from).radius(radius).height(height), pair.to, settings.snap)?;
                let say = |at: &str| {
                    format!(
                        "no way leads from {at} to {goal}{}",
                        why.as_ref().map_or(String::new(), |why| format!(": {why}"))
                    )
                };
                let finding = Finding::new(FindingKind::Disconnected(index), mesh.origin(), pair.from, say);
                findings.push(Finding { position: why.map_or(pair.from, |why| why.position), ..finding });
            }
        }
        Ok(findings)
    }
}

/// A mesh with its islands, for deciding which findings matter.
struct Survey<'a> {
    mesh: &'a NavMesh,
    query: Query,
    settings: &'a CheckSettings,
    radius: f32,
    /// Each island's area in square metres, and a point of its largest polygon.
    islands: BTreeMap<IslandId, (f32, Location)>,
    /// The islands on which agents spawn. If there are none, all islands that are large enough.
    played: BTreeSet<IslandId>,
}

impl<'a> Survey<'a> {
    fn new(mesh: &'a NavMesh, settings: &'a CheckSettings) -> Result<Self, Error> {
        let (mut query, mut sizes) = (mesh.query(), BTreeMap::new());
        for polygon in mesh.polygons() {
            let (key, corners) = (polygon.id().key, mesh.0.edges(polygon.id().key).iter().map(|edge| edge.at));
            let (area, middle) =
                (signed_area(corners.clone()).abs() as f32, corners.clone().sum::<Vec2>() / corners.len() as f32);
            let point = Location::new(&mesh.0, MeshPoint { key, position: mesh.0.on_ground(key, middle) });
            let (sum, largest) = sizes.entry(polygon.island()).or_insert((0.0, (area, point)));
            (*sum, *largest) = (*sum + area, if area > largest.0 { (area, point) } else { *largest });
        }
        let islands: BTreeMap<_, _> =
            sizes.into_iter().map(|(island, (sum, largest))| (island, (sum, largest.1))).collect();
        query.set_snap(settings.snap)?;
        let walkers = settings.agents.iter().filter(|agent| !agent.fly);
        let spawns =
            walkers.filter_map(|agent| mesh.polygon(query.locate(agent.position, &Filter::default())?.polygon).ok());
        let mut played: BTreeSet<_> = spawns.map(|polygon| polygon.island()).collect();
        if played.is_empty() {
            played.extend(islands.iter().filter(|island| island.1.0 >= settings.min_area).map(|island| *island.0));
        }
        Ok(Self { mesh, query, settings, radius: mesh.settings().map_or(0.0, |agent| agent.radius), islands, played })
    }

    fn island(&self, at: Location) -> IslandId {
        IslandId(self.mesh.0.island(at.polygon.key))
    }

    /// Whether a way between two points would open up ground worth reaching, or save a long detour.
    fn matters(&mut self, [a, b]: [Location; 2]) -> bool {
        let sides = [a, b].map(|side| self.island(side));
        if sides[0] != sides[1] {
            let is_worth = |from: usize| {
                self.played.contains(&sides[from]) && self.islands[&sides[1 - from]].0 >= self.settings.min_area
            };
            return (is_worth(0) || is_worth(1))
                && sides
                    .iter()
                    .all(|side| self.played.contains(side) || self.islands[side].0 >= self.settings.min_area);
        }
        let longest = a.position.distance(b.position) + self.settings.min_detour;
        let is_long = |path: Path| path.status() != PathStatus::Complete || path.length() > longest;
        self.played.contains(&sides[0]) && self.query.path(a, b, &Filter::default()).is_ok_and(is_long)
    }

    /// Returns one finding for each place with near misses that matter: the most central of those that decide the
    /// place.
    fn misses(&mut self, mut all: Vec<Miss>) -> Vec<Finding> {
        all.retain(|miss| self.matters(miss.sides));
        let mut groups: Vec<Vec<Miss>> = Vec::new();
        for miss in all {
            let is_alike = |other: &Miss| {
                other.finding.kind.name() == miss.finding.kind.name() && self.are_alike(other.sides, miss.sides)
            };
            let mut group: Vec<Miss> =
                groups.extract_if(.., |group| group.iter().rev().any(is_alike)).flatten().collect();
            group.push(miss);
            groups.push(group);
        }
        let mut chosen: Vec<Miss> = groups
            .into_iter()
            .filter_map(|mut group| {
                // An opening is as bad as its narrowest spot, but a step or a ceiling is as good as its easiest.
                let is_gap = matches!(group[0].finding.kind, FindingKind::NarrowGap { .. });
                let shortfall =
                    group.iter().map(|miss| miss.shortfall).reduce(if is_gap { f32::max } else { f32::min })?;
                group.retain(|miss| (miss.shortfall - shortfall).abs() < 0.01);
                let middle =
                    crate::flight::volume::Span::around(group.iter().map(|miss| miss.finding.position)).middle();
                group.into_iter().min_by_key(|miss| miss.finding.position.distance(middle).to_bits())
            })
            .collect();
        chosen.sort_by(|a, b| a.shortfall.total_cmp(&b.shortfall));
        // One corner can lie between several pairs of islands.
        let mut findings: Vec<Finding> = Vec::new();
        for Miss { finding, .. } in chosen {
            let is_same = |other: &Finding| {
                other.kind.name() == finding.kind.name() && other.position.distance(finding.position) < self.radius
            };
            if !findings.iter().any(is_same) {
                findings.push(finding);
            }
        }
        findings
    }

    fn are_alike(&self, a: [Location; 2], b: [Location; 2]) -> bool {
        let is_near = |p: Location, q: Location| {
            self.island(p) == self.island(q) && p.position.distance(q.position) < ALIKE * self.radius
        };
        (is_near(a[0], b[0]) && is_near(a[1], b[1])) || (is_near(a[0], b[1]) && is_near(a[1], b[0]))
    }

    /// Finds the ways in which two agents cannot pass each other, and that have no short way round.
    fn bottlenecks(&mut self) -> Vec<Finding> {
        let (mut known, mut findings) = (Vec::<([Location; 2], Vec<Pinch>)>::new(), Vec::new());
        for pinch in pinches(self.mesh, 2.0 * self.radius - 0.02, &Filter::default()) {
            let Some(sides) = self.mouths(&pinch).filter(|_| self.played.contains(&self.island(pinch.middle))) else {
                continue;
            };
            match known.iter().position(|other| self.are_alike(other.0, sides)) {
                Some(index) => known[index].1.push(pinch),
                None => known.push((sides, vec![pinch])),
            }
        }
        for (sides, alike) in known.into_iter().filter(|(sides, alike)| self.has_no_way_round(*sides, &alike[0])) {
            let (width, narrowest) =
                (alike[0].width(self.mesh), alike.iter().filter(|pinch| pinch.room() < alike[0].room() + 0.01));
            let middle = crate::flight::volume::Span::around(narrowest.map(|pinch| pinch.middle.position)).middle();
            let position =
                self.mesh.query().locate(middle, &Filter::default()).map_or(sides[0].position, |at| at.position);
            let say = |at: &str| format!("the way at {at} is {width:.2} m wide, so agents pass it one at a time");
            findings.push(Finding::new(FindingKind::Bottleneck { width }, self.mesh.origin(), position, say));
        }
        findings
    }

    /// Returns the point on each side of a pinch at which the way widens.
    fn mouths(&mut self, pinch: &Pinch) -> Option<[Location; 2]> {
        let (filter, radius) = (Filter::default(), self.radius);
        let is_wide = |query: &mut Query, at: Location, heading: Vec2| {
            let mut room = |side: f32| {
                query
                    .raycast(at, at.position + lift(heading.perp() * side * 4.0 * radius, 0.0), &filter)
                    .map_or(0.0, |ray| ray.distance)
            };
            (room(1.0) + room(-1.0) >= 3.99 * radius).then_some(at)
        };
        let mut side = |sign: f32| {
            follow(
                (&mut self.query, &filter),
                (pinch.middle, pinch.heading() * sign),
                [radius / 2.0, LONGEST * radius],
                is_wide,
            )
        };
        Some([side(1.0)?, side(-1.0)?])
    }

    /// Whether a path still goes through a pinch when crossing it costs an extra `min_detour` metres.
    fn has_no_way_round(&self, [from, to]: [Location; 2], pinch: &Pinch) -> bool {
        let (mut search, mut path, overhang) =
            (Search::new(self.mesh.query()), Path::default(), pinch.heading().perp() * 0.5 * self.radius);
        let penalty = Penalty {
            link: None,
            ends: [pinch.ends[0] + overhang, pinch.ends[1] - overhang],
            height: pinch.middle.position.y,
            cost: self.settings.min_detour,
        };
        search.penalties().push(penalty);
        let found = search.start(from, to, &Filter::default()).and_then(|_| {
            search.step(u64::MAX);
            search.finish(&mut path)
        });
        let crosses = |leg: &[Vec3]| {
            penalty.is_crossed(
                [leg[0], leg[1]].map(crate::math::geometry::plan),
                crate::math::geometry::height_range([leg[0].y, leg[1].y]),
            )
        };
        found.is_ok() && path.points().windows(2).any(crosses)
    }

    /// Reports the islands that are large enough to matter and have no spawn point, largest first.
    fn unreachable(&self) -> Vec<Finding> {
        let mut lost: Vec<_> = self
            .islands
            .iter()
            .filter(|(id, island)| !self.played.contains(id) && island.0 >= self.settings.min_area)
            .collect();
        lost.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let report = |(_, &(area, point)): (_, &(f32, Location))| {
            let say = |at: &str| format!("{area:.0} m² of ground round {at} cannot be reached from any spawn point");
            Finding::new(FindingKind::UnreachableIsland { area }, self.mesh.origin(), point.position, say)
        };
        lost.into_iter().map(report).collect()
    }
}
