//! Finds a mesh's bottlenecks and unreachable islands, and picks the near misses that are worth reporting.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::finding::{Finding, FindingKind};
use super::misses::NearMiss;
use super::pinches::{Pinch, pinches};
use super::settings::CheckSettings;
use super::unbaked::unfinished_islands;
use crate::error::Error;
use crate::flight::volume::Aabb;
use crate::math::geometry::{from_xz, height_range, signed_area, to_xz};
use crate::mesh::filter::Filter;
use crate::mesh::{IslandId, MeshPoint, NavMesh};
use crate::query::{Location, Path, PathStatus, Query, Search};
use crate::search::Penalty;

/// Findings of one kind whose ends are within this many radii of each other are reported as one.
const MERGE_RADII: f32 = 5.0;

/// A mesh with its islands, for deciding which findings matter.
pub struct MeshSurvey<'a> {
    mesh: &'a NavMesh,
    query: Query,
    settings: &'a CheckSettings,
    radius: f32,
    /// Each island's area in square metres, and a point of its largest polygon.
    islands: BTreeMap<IslandId, (f32, Location)>,
    /// The islands on which agents spawn. If there are none, all islands that are large enough.
    spawn_islands: BTreeSet<IslandId>,
}

impl<'a> MeshSurvey<'a> {
    pub fn new(mesh: &'a NavMesh, settings: &'a CheckSettings) -> Result<Self, Error> {
        let (mut query, mut sizes) = (mesh.query(), BTreeMap::new());
        for polygon in mesh.polygons() {
            let (poly_ref, corners) =
                (polygon.id().poly_ref, mesh.0.edges(polygon.id().poly_ref).iter().map(|edge| edge.at));
            let (area, middle) =
                (signed_area(corners.clone()).abs() as f32, corners.clone().sum::<Vec2>() / corners.len() as f32);
            let point = Location::new(&mesh.0, MeshPoint { poly_ref, position: mesh.0.on_ground(poly_ref, middle) });
            let (sum, largest) = sizes.entry(polygon.island()).or_insert((0.0, (area, point)));
            (*sum, *largest) = (*sum + area, if area > largest.0 { (area, point) } else { *largest });
        }
        let islands: BTreeMap<_, _> =
            sizes.into_iter().map(|(island, (sum, largest))| (island, (sum, largest.1))).collect();
        query.set_snap(settings.snap)?;
        let walkers = settings.agents.iter().filter(|agent| !agent.fly);
        let spawns =
            walkers.filter_map(|agent| mesh.polygon(query.locate(agent.position, &Filter::default())?.polygon).ok());
        let mut spawn_islands: BTreeSet<_> = spawns.map(|polygon| polygon.island()).collect();
        if spawn_islands.is_empty() {
            spawn_islands
                .extend(islands.iter().filter(|island| island.1.0 >= settings.min_area).map(|island| *island.0));
        }
        Ok(Self {
            mesh,
            query,
            settings,
            radius: mesh.settings().map_or(0.0, |agent| agent.radius),
            islands,
            spawn_islands,
        })
    }

    fn island(&self, at: Location) -> IslandId {
        IslandId(self.mesh.0.island(at.polygon.poly_ref))
    }

    /// Whether a way between two points would open up ground worth reaching, or save a long detour.
    fn matters(&mut self, [a, b]: [Location; 2]) -> bool {
        let sides = [a, b].map(|side| self.island(side));
        if sides[0] != sides[1] {
            let is_worth = |from: usize| {
                self.spawn_islands.contains(&sides[from]) && self.islands[&sides[1 - from]].0 >= self.settings.min_area
            };
            return (is_worth(0) || is_worth(1))
                && sides
                    .iter()
                    .all(|side| self.spawn_islands.contains(side) || self.islands[side].0 >= self.settings.min_area);
        }
        let longest = a.position.distance(b.position) + self.settings.min_detour;
        let is_long = |path: Path| path.status() != PathStatus::Complete || path.length() > longest;
        self.spawn_islands.contains(&sides[0]) && self.query.path(a, b, &Filter::default()).is_ok_and(is_long)
    }

    /// Returns one finding for each place with near misses that matter: the most central of those that decide the
    /// place.
    pub fn misses(&mut self, mut all: Vec<NearMiss>) -> Vec<Finding> {
        all.retain(|miss| self.matters(miss.sides));
        let mut groups: Vec<Vec<NearMiss>> = Vec::new();
        for miss in all {
            let is_alike = |other: &NearMiss| {
                other.finding.kind.name() == miss.finding.kind.name() && self.are_alike(other.sides, miss.sides)
            };
            let mut group: Vec<NearMiss> =
                groups.extract_if(.., |group| group.iter().rev().any(is_alike)).flatten().collect();
            group.push(miss);
            groups.push(group);
        }
        let mut chosen: Vec<NearMiss> = groups
            .into_iter()
            .filter_map(|mut group| {
                // An opening is as bad as its narrowest spot, but a step or a ceiling is as good as its easiest.
                let is_gap = matches!(group[0].finding.kind, FindingKind::NarrowGap { .. });
                let shortfall =
                    group.iter().map(|miss| miss.shortfall).reduce(if is_gap { f32::max } else { f32::min })?;
                group.retain(|miss| (miss.shortfall - shortfall).abs() < 0.01);
                let middle = Aabb::around(group.iter().map(|miss| miss.finding.position)).middle();
                group.into_iter().min_by_key(|miss| miss.finding.position.distance(middle).to_bits())
            })
            .collect();
        chosen.sort_by(|a, b| a.shortfall.total_cmp(&b.shortfall));
        // One corner can lie between several pairs of islands.
        let mut findings: Vec<Finding> = Vec::new();
        for NearMiss { finding, .. } in chosen {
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
            self.island(p) == self.island(q) && p.position.distance(q.position) < MERGE_RADII * self.radius
        };
        (is_near(a[0], b[0]) && is_near(a[1], b[1])) || (is_near(a[0], b[1]) && is_near(a[1], b[0]))
    }

    /// Finds the ways in which two agents cannot pass each other, and that have no short way round.
    pub fn bottlenecks(&mut self) -> Vec<Finding> {
        let (mut known, mut findings) = (Vec::<([Location; 2], Vec<Pinch>)>::new(), Vec::new());
        for pinch in pinches(self.mesh, 2.0 * self.radius - 0.02, &Filter::default()) {
            let Some(sides) = self.mouths(&pinch).filter(|_| self.spawn_islands.contains(&self.island(pinch.middle)))
            else {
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
            let middle = Aabb::around(narrowest.map(|pinch| pinch.middle.position)).middle();
            let position =
                self.mesh.query().locate(middle, &Filter::default()).map_or(sides[0].position, |at| at.position);
            let message = |at: &str| format!("the way at {at} is {width:.2} m wide, so agents pass it one at a time");
            findings.push(Finding::new(FindingKind::Bottleneck { width }, self.mesh.origin(), position, message));
        }
        findings
    }

    /// Returns the point on each side of a pinch at which the way widens.
    fn mouths(&mut self, pinch: &Pinch) -> Option<[Location; 2]> {
        let (filter, radius) = (Filter::default(), self.radius);
        let is_wide = |query: &mut Query, at: Location, heading: Vec2| {
            let mut room = |side: f32| {
                query
                    .raycast(at, at.position + from_xz(heading.perp() * side * 4.0 * radius, 0.0), &filter)
                    .map_or(0.0, |ray| ray.distance)
            };
            (room(1.0) + room(-1.0) >= 3.99 * radius).then_some(at)
        };
        let mut side = |sign: f32| pinch.follow(&mut self.query, sign, radius, is_wide);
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
        let crosses =
            |leg: &[Vec3]| penalty.is_crossed([leg[0], leg[1]].map(to_xz), height_range([leg[0].y, leg[1].y]));
        found.is_ok() && path.points().windows(2).any(crosses)
    }

    /// Reports the islands that are large enough to matter and have no spawn point, largest first. One that leads into
    /// tiles that are not baked yet may be reached through those.
    pub fn unreachable(&self) -> Vec<Finding> {
        let unfinished = unfinished_islands(self.mesh);
        let mut lost: Vec<_> = self
            .islands
            .iter()
            .filter(|(id, island)| !self.spawn_islands.contains(id) && island.0 >= self.settings.min_area)
            .filter(|(id, _)| !unfinished.contains(&id.0))
            .collect();
        lost.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let report = |(_, &(area, point)): (_, &(f32, Location))| {
            let message =
                |at: &str| format!("{area:.0} m² of ground round {at} cannot be reached from any spawn point");
            Finding::new(FindingKind::UnreachableIsland { area }, self.mesh.origin(), point.position, message)
        };
        lost.into_iter().map(report).collect()
    }
}
