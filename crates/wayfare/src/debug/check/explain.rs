//! Explains why one path is not complete.
//!
//! It first checks both ends. For a walker it then opens doors, areas, links and obstacles in turn until there is a
//! path, and failing that looks for a near miss. For a flier it finds the largest radius that gets through.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;

use super::finding::{Finding, FindingKind, format_position, noun_with_name};
use super::misses::misses;
use super::settings::CheckSettings;
use super::unbaked::{missing_tile, unfinished_islands};
use crate::crowd::Agent;
use crate::error::{Error, check_range};
use crate::flight::volume::{Aabb, Volume};
use crate::level::{Level, check_named_point};
use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;
use crate::query::{Location, MAX_DISTANCE, Path, PathStatus};
use crate::world::{AgentType, AgentTypes, Link, World};

/// How many steps of bisection find the largest flier that gets through, and how many alternating projections find the
/// nearest points of two islands.
const REFINEMENTS: usize = 8;

impl World {
    /// Says why an agent has no complete path from its position to a goal, and where; `None` if it has one.
    /// Both ends snap within `snap` metres.
    ///
    /// The finding names what shuts the way, such as a door, or the nearest miss, such as an opening that is too
    /// narrow. Steps and ceilings are found only if you pass the `level` that the world was baked from. This call can
    /// take as long as a few bakes.
    pub fn explain(
        &self,
        level: Option<&Level>,
        agent: &Agent,
        goal: impl Into<Vec3>,
        snap: f32,
    ) -> Result<Option<Finding>, Error> {
        check_range("snap", snap, 0.0, MAX_DISTANCE)?;
        let (start, goal) = (agent.validate().map(|()| agent.position)?, check_named_point("goal", goal.into())?);
        for end in [
            CheckedPoint { noun: "start", point: start, kind: FindingKind::SpawnOffMesh(0) },
            CheckedPoint { noun: "goal", point: goal, kind: FindingKind::GoalOffMesh(0) },
        ] {
            if let Some(finding) = off_mesh(self, agent, end, snap)? {
                return Ok(Some(finding));
            }
        }
        if let Some(volume) = self.volume().filter(|_| agent.fly) {
            return explain_flight(volume, agent, [start, goal], snap);
        }
        let request = PathRequest {
            world: self,
            agent_type: self.agent_type_for(agent.radius, agent.height)?,
            agent,
            goal,
            snap,
        };
        let path = request.path(self, &agent.filter)?;
        if path.status() == PathStatus::Complete {
            return Ok(None);
        }
        if let Some(finding) = request.shut_by_item()?.or_else(|| request.not_baked(&path)) {
            return Ok(Some(finding));
        }
        Ok(Some(request.near_miss(level)?.unwrap_or_else(|| request.describe_gap(&path))))
    }
}

/// Returns a copy of the world without its doors. Unpublished edits are an error, since a check would mix two states.
pub fn with_doors_open(world: &World) -> Result<World, Error> {
    let mut open = if world.has_edits() { Err(Error::Unfinished) } else { Ok(world.clone()) }?;
    world.doors().try_for_each(|(id, _)| open.remove_door(id).map(drop))?;
    open.publish().map(|_| open)
}

/// A point at which an agent must be able to stand or hover.
pub struct CheckedPoint {
    /// What a message calls the point.
    pub noun: &'static str,
    pub point: Vec3,
    /// The kind of finding to report if the agent cannot be there.
    pub kind: FindingKind,
}

/// Returns a finding if an agent cannot be within `snap` metres of a point.
pub fn off_mesh(world: &World, agent: &Agent, checked: CheckedPoint, snap: f32) -> Result<Option<Finding>, Error> {
    let CheckedPoint { noun, point, kind } = checked;
    let origin = world.mesh().origin();
    let missing = |kind, state: &str| {
        let message = |at: &str| format!("the {noun} at {at} is in a tile that is {state}");
        Ok(Some(Finding::new(kind, origin, point, message)))
    };
    let (space, nearest) = if agent.fly {
        let volume = world.volume().ok_or_else(|| Error::value("fly", "needs a world that has a volume"))?;
        if volume.0.is_unbaked_near(point, 0.0) {
            return missing(FindingKind::NotBaked, "not baked yet");
        }
        let mut query = volume.query();
        query.set_filter(&agent.filter);
        ("free space", query.set_snap(MAX_DISTANCE).and_then(|()| query.nearest(point, agent.radius))?)
    } else {
        let mesh = world.mesh_for(world.agent_type_for(agent.radius, agent.height)?)?;
        if let Some((kind, state)) = missing_tile(mesh, point) {
            return missing(kind, state);
        }
        let mut query = mesh.query();
        ("the mesh", query.set_snap(MAX_DISTANCE).map(|()| query.locate(point, &agent.filter).map(|at| at.position))?)
    };
    let message = |at: &str| match nearest {
        Some(near) => format!(
            "the {noun} at {at} is {:.2} m from {space}, whose nearest point is {}",
            near.distance(point),
            format_position(origin, near)
        ),
        None => format!("the {noun} at {at} has nowhere that this agent may be"),
    };
    Ok(nearest.is_none_or(|near| near.distance(point) > snap).then(|| Finding::new(kind, origin, point, message)))
}

fn explain_flight(
    volume: &Volume,
    agent: &Agent,
    [start, goal]: [Vec3; 2],
    snap: f32,
) -> Result<Option<Finding>, Error> {
    let (mut query, radius) = (volume.query(), agent.radius);
    query.set_filter(&agent.filter);
    let own = query.set_snap(snap).and_then(|()| query.path(start, goal, radius))?;
    let end = own.points().last().copied().unwrap_or(start);
    if own.status() != PathStatus::Complete && volume.0.is_unbaked_near(end, radius + volume.settings().cell) {
        let message = |at: &str| format!("the way leads into air that is not baked yet, at {at}");
        return Ok(Some(Finding::new(FindingKind::NotBaked, volume.origin(), end, message)));
    }
    if own.status() == PathStatus::Complete {
        return Ok(None);
    }
    if !query.is_reachable(start, goal, 0.0)? {
        let message = |at: &str| {
            format!(
                "the goal is sealed off; the nearest that a flier gets is {at}, {:.2} m from it",
                end.distance(goal)
            )
        };
        return Ok(Some(Finding::new(FindingKind::NoWay, volume.origin(), end, message)));
    }
    let mut range = [0.0, radius];
    for _ in 0..REFINEMENTS {
        let middle = f32::midpoint(range[0], range[1]);
        range[usize::from(!query.is_reachable(start, goal, middle)?)] = middle;
    }
    // The opening is where the flier would have to move furthest to find room.
    let (path, width) = (query.path(start, goal, range[0])?, 2.0 * range[0]);
    let points = path.points().windows(2).flat_map(|leg| (0..4).map(|k| leg[0].lerp(leg[1], k as f32 / 4.0)));
    let squeeze =
        |at: &Vec3| query.nearest(*at, radius).ok().flatten().map_or(f32::MAX, |room| room.distance(*at)).to_bits();
    let message = |at: &str| {
        format!("the opening at {at} is {width:.2} m wide between solid cells; this flier needs {:.2}", 2.0 * radius)
    };
    Ok(Some(Finding::new(
        FindingKind::NarrowGap { width },
        volume.origin(),
        points.max_by_key(squeeze).unwrap_or(end),
        message,
    )))
}

/// A walker's request for a path, which is being explained.
struct PathRequest<'a> {
    world: &'a World,
    agent_type: AgentType,
    agent: &'a Agent,
    goal: Vec3,
    snap: f32,
}

impl PathRequest<'_> {
    fn mesh(&self) -> &NavMesh {
        self.world.mesh_for(self.agent_type).unwrap_or(self.world.mesh())
    }

    fn path(&self, world: &World, filter: &Filter) -> Result<Path, Error> {
        let mut query = world.mesh_for(self.agent_type)?.query();
        query.set_snap(self.snap).and_then(|()| query.path(self.agent.position, self.goal, filter))
    }

    /// Opens one kind of blocker after another until there is a path, and names the first blocker of that kind on the
    /// path.
    fn shut_by_item(&self) -> Result<Option<Finding>, Error> {
        let (mut open, mut filter) = (with_doors_open(self.world)?, self.agent.filter.clone());
        for kind in [BlockerKind::Door, BlockerKind::Area, BlockerKind::Link, BlockerKind::Obstacle] {
            match kind {
                BlockerKind::Door => {}
                BlockerKind::Area => self.world.areas().iter().for_each(|area| filter.set_included(area, true)),
                BlockerKind::Link => self.world.links().try_for_each(|(id, link)| {
                    open.set_link(
                        id,
                        Link { enabled: true, two_way: true, agent_types: AgentTypes::ALL, ..link.clone() },
                    )
                })?,
                BlockerKind::Obstacle => {
                    self.world.obstacles().try_for_each(|(id, _)| open.remove_obstacle(id).map(drop))?
                }
            }
            let path = open.publish().and_then(|_| self.path(&open, &filter))?;
            if path.status() == PathStatus::Complete {
                return Ok(if kind == BlockerKind::Link {
                    self.closed_link(&path)
                } else {
                    self.first_blocker(&path, kind)
                });
            }
        }
        Ok(None)
    }

    /// Says that the way may not be baked yet, if the ground at both ends leads into such tiles.
    fn not_baked(&self, path: &Path) -> Option<Finding> {
        let (mesh, mut query) = (self.mesh(), self.mesh().query());
        query.set_snap(self.snap).ok()?;
        let [start, goal] = [self.agent.position, self.goal]
            .map(|end| query.locate(end, &self.agent.filter).map(|at| mesh.0.island(at.polygon.poly_ref)));
        let (unfinished, end) = (unfinished_islands(mesh), *path.points().last()?);
        let message = |at: &str| format!("the baked ground leads only to {at}; the rest of the way is not baked yet");
        (start != goal && unfinished.contains(&start?) && unfinished.contains(&goal?))
            .then(|| Finding::new(FindingKind::NotBaked, mesh.origin(), end, message))
    }

    /// Names the first link on a path that the agent may not take in the real world.
    fn closed_link(&self, path: &Path) -> Option<Finding> {
        path.links().iter().find_map(|taken| {
            let (link, entry) = (self.world.link(taken.link).ok()?, path.points()[taken.point]);
            let fault = match link {
                Link { enabled: false, .. } => "is disabled",
                _ if !link.agent_types.contains(self.agent_type) => "is not for this agent type",
                _ if !link.two_way && entry.distance(link.to) < entry.distance(link.from) => "leads only the other way",
                _ => return None,
            };
            let message = |at: &str| format!("{} at {at} {fault}", noun_with_name("link", &link.name));
            Some(Finding::new(FindingKind::ClosedLink(taken.link), self.mesh().origin(), entry, message))
        })
    }

    /// Casts rays along a path in the real world, and names the blocker of this kind where the first is stopped.
    fn first_blocker(&self, path: &Path, kind: BlockerKind) -> Option<Finding> {
        let (mut query, origin) = (self.mesh().query(), self.mesh().origin());
        let on_foot =
            path.points().windows(2).enumerate().filter(|(k, _)| path.links().iter().all(|link| link.point != *k));
        let mut rays = on_foot.filter_map(|(_, leg)| query.raycast(leg[0], leg[1], &self.agent.filter).ok());
        let is_excluded =
            |area| !self.mesh().0.rules(&self.agent.filter).rates[crate::level::area::Area::index(area)].is_finite();
        let ray =
            rays.find(|ray| ray.blocked && (kind != BlockerKind::Area || ray.blocking_area.is_some_and(is_excluded)))?;
        let at = ray.end.position;
        let gap = |shape, position, rotation| {
            let bounds = crate::carve::PlacedShape::new(shape, position, rotation)
                .map_or((position, position), |body| body.bounds);
            Aabb { min: bounds.0, max: bounds.1 }.nearest(at).distance(at).to_bits()
        };
        let (kind, subject, fault) = match kind {
            BlockerKind::Door => {
                let shut = self.world.doors().filter(|(_, door)| !door.open);
                let (id, door) = shut.min_by_key(|(_, door)| gap(&door.shape, door.position, door.rotation))?;
                (FindingKind::ShutDoor(id), noun_with_name("door", &door.name), "is shut")
            }
            BlockerKind::Area => {
                let area = ray.blocking_area?;
                (FindingKind::ExcludedArea(area), noun_with_name("area", self.world.areas().name(area)?), "is excluded")
            }
            _ => {
                let carving = self.world.obstacles().filter(|&(id, _)| self.world.is_carving(id) == Ok(true));
                let (id, obstacle) = carving.min_by_key(|(_, own)| gap(&own.shape, own.position, own.rotation))?;
                (FindingKind::Obstacle(id), noun_with_name("obstacle", &obstacle.name), "is in the way")
            }
        };
        Some(Finding::new(kind, origin, at, |at| format!("{subject} at {at} {fault}")))
    }

    /// Finds the shortest chain of near misses from the start's island to the goal's, and returns its first.
    fn near_miss(&self, level: Option<&Level>) -> Result<Option<Finding>, Error> {
        let world = with_doors_open(self.world)?;
        let (mesh, mut all) = (
            world.mesh_for(self.agent_type)?,
            misses(&world, self.agent_type, level, CheckSettings::default().tolerance)?,
        );
        let detour = |at: Vec3| at.distance(self.agent.position) + at.distance(self.goal);
        all.sort_by_key(|miss| ((miss.shortfall * 50.0) as i32, detour(miss.finding.position).to_bits()));
        let (mut query, island) = (mesh.query(), |at: Location| mesh.0.island(at.polygon.poly_ref));
        query.set_snap(self.snap)?;
        let [Some(start), Some(goal)] =
            [self.agent.position, self.goal].map(|end| query.locate(end, &self.agent.filter).map(island))
        else {
            return Ok(None);
        };
        let (mut firsts, mut open) = (BTreeMap::from([(start, None)]), VecDeque::from([start]));
        while let Some(here) = open.pop_front() {
            for miss in &all {
                let [a, b] = miss.sides.map(island);
                let there = if a == here { b } else { a };
                if (a == here || b == here) && !firsts.contains_key(&there) {
                    firsts.insert(there, firsts[&here].or(Some(&miss.finding)));
                    open.push_back(there);
                }
            }
        }
        Ok(firsts.get(&goal).copied().flatten().cloned())
    }

    /// Describes where the ground that can be reached comes nearest to the goal's island.
    fn describe_gap(&self, path: &Path) -> Finding {
        let (mesh, end) = (&self.mesh().0, path.points().last().copied().unwrap_or(self.agent.position));
        let on = |point: Vec3, island: Option<u32>| {
            mesh.locate_far(point, MAX_DISTANCE, |_, linked, poly| {
                island.is_none_or(|island| linked.island(poly) == island)
            })
        };
        let (islands, mut sides) =
            ([end, self.goal].map(|point| on(point, None).map(|at| mesh.island(at.poly_ref))), [end, self.goal]);
        for k in (1..=REFINEMENTS).filter(|_| islands[0] != islands[1]) {
            sides[k % 2] = on(sides[1 - k % 2], islands[k % 2]).map_or(sides[k % 2], |at| at.position);
        }
        let (across, rise, far) = (
            (sides[1] - sides[0]).with_y(0.0).length(),
            sides[1].y - sides[0].y,
            format_position(self.mesh().origin(), sides[1]),
        );
        let height = format!("{:.2} m {}", rise.abs(), if rise < 0.0 { "down" } else { "up" });
        let message = |at: &str| {
            format!(
                "the goal is on other ground; from {at}, its nearest point {far} is {across:.2} m across and {height}"
            )
        };
        Finding::new(FindingKind::NoWay, self.mesh().origin(), sides[0], message)
    }
}

/// The kinds of thing that can shut a way, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockerKind {
    Door,
    Area,
    Link,
    Obstacle,
}
