//! Chooses what to blame for each cause of failure.
//!
//! If no way leads to the goal, it searches the *bare* mesh, which is the mesh without the world's items. It blames the
//! item that blocks the bare path where that last leaves the ground which the agent can reach.

use glam::{Vec2, Vec3};

use super::air::item_near;
use super::context::{BlameCache, BlameContext, BlameKey};

use crate::crowd::api::{AgentState, Blocker, Cause};
use crate::crowd::space::{AgentSpace, GroundSpace, point_tolerance};
use crate::math::geometry::{from_xz, greater, to_xz};
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Location, PathStatus};

/// Past an item that blocks it, the bare path is probed at steps of this many metres.
const STEP: f32 = 0.25;
/// Only the last this many items on the bare path are tested for whether the agent can get to them, since each test is
/// a search.
const MAX_CANDIDATES: usize = 8;
/// An agent is up against another if the gap between them is under this share of their summed radii.
const AGAINST: f32 = 1.0;

impl BlameContext<'_> {
    /// What is to blame when an agent's route ends for this cause, if anything is.
    pub fn blocker(&mut self, index: usize, cause: Cause) -> Option<Blocker> {
        let (move_state, body) = (&self.agents.move_states[index], &self.agents.bodies[index]);
        let active = move_state.request()?;
        let awaited_door =
            move_state.announced_doors.get().and_then(|known| known.awaited).map(|(door, _)| Blocker::Door(door));
        match cause {
            Cause::DoorNotOpened => awaited_door,
            Cause::Plugged | Cause::NoProgress | Cause::WayBlocked => self.nearest_obstruction(index),
            Cause::TimeLimit => {
                awaited_door.or_else(|| (body.avoidance.stall > 1.0).then(|| self.nearest_obstruction(index))?)
            }
            Cause::GoalOffMesh { .. } => self.item_at(index, active.goal),
            Cause::AgentOffMesh { .. } => self.item_at(index, body.position),
            Cause::NoWay | Cause::Displaced if !body.has_place() => None,
            Cause::NoWay if active.request.straight => {
                let end = self.agents.space(index).towards(body.place, active.target_point).position;
                self.item_beyond(index, end, to_xz(active.target_point - end))
            }
            Cause::NoWay | Cause::Displaced => {
                let from = move_state.dead_end.get().map_or(body.place.position, |end| end.nearest);
                self.item_between(index, [from, active.goal])
            }
            _ => None,
        }
    }

    /// The nearest agent or loose obstacle that an agent is up against. Anything immovable comes before an agent that
    /// could make way.
    fn nearest_obstruction(&self, index: usize) -> Option<Blocker> {
        let (agent, body) = (&self.agents.params[index], &self.agents.bodies[index]);
        let others = self.agents.near[usize::from(agent.fly)].of(index).iter().map(|&other| other as usize);
        let agents =
            others.filter(|&other| self.agents.bodies[other].state != AgentState::Disabled).filter_map(|other| {
                let radii = agent.radius + self.agents.params[other].radius;
                let gap = self.agents.bodies[other].position.distance(body.position) - radii;
                (gap < AGAINST * radii)
                    .then(|| (!self.agents.is_immovable(other), gap, Blocker::Agent(self.agents.id(other))))
            });
        let obstacles = self.obstacles.iter().filter_map(|obstacle| {
            let gap = obstacle.distance_to(agent, body.position)? - agent.radius;
            (gap < 2.0 * AGAINST * agent.radius).then_some((false, gap, Blocker::Obstacle(obstacle.id)))
        });
        agents.chain(obstacles).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|nearest| nearest.2)
    }

    /// The door, the area or the obstacle that keeps an agent off a point.
    fn item_at(&self, index: usize, point: Vec3) -> Option<Blocker> {
        let (ground, at) = match self.agents.space(index) {
            AgentSpace::Ground(ground) => (ground, to_xz(point)),
            AgentSpace::Air(air) => return item_near(&air, point),
            AgentSpace::Void => return None,
        };
        let under = ground.mesh.locate(point, self.settings.snap, |_, _, _| true);
        match under.filter(|place| place.at().distance(at) <= point_tolerance(at)) {
            Some(place) => {
                let (area, rules) = (ground.mesh.polygon(place.poly_ref).0.area, ground.rules());
                let excluded = rules.rates[area.index()].is_infinite().then_some(Blocker::Area(area));
                ground.mesh.door_shutting(place.poly_ref, at, rules).map(Blocker::Door).or(excluded)
            }
            None => self.world.obstacle_at(self.agents.bodies[index].agent_type, point).map(Blocker::Obstacle),
        }
    }

    /// As `item_at`, for what has stopped a straight walk at `end`.
    fn item_beyond(&self, index: usize, end: Vec3, way: Vec2) -> Option<Blocker> {
        let mut points = [0.1, 0.5].into_iter().map(|share| end + from_xz(way.normalize_or_zero() * share * STEP, 0.0));
        points.find_map(|point| self.item_at(index, point))
    }

    fn item_between(&mut self, index: usize, ends: [Vec3; 2]) -> Option<Blocker> {
        let (agent_type, filter) = (self.agents.bodies[index].agent_type, self.agents.params[index].filter.clone());
        let radius = Some(&self.agents.params[index]).filter(|agent| agent.fly).map(|agent| agent.radius);
        let (question, mut own) = (BlameKey { agent_type, radius, filter, ends }, std::mem::take(self.cache));
        let answer = match &own.last {
            Some((last, answer)) if *last == question => *answer,
            _ if radius.is_some() => self.item_between_in_air(index, ends),
            _ => self.search_bare(index, ends, &mut own).and_then(|bare| self.blame(index, &bare, &mut own)),
        };
        *self.cache = BlameCache { last: Some((question, answer)), ..own };
        answer
    }

    /// Finds the path that there would be without items and excluded areas, and returns the mesh that it is on.
    fn search_bare(&mut self, index: usize, [from, to]: [Vec3; 2], own: &mut BlameCache) -> Option<NavMesh> {
        let agent_type = self.agents.bodies[index].agent_type;
        own.bare.resize(self.agents.meshes.len(), None);
        let bare =
            own.bare[agent_type.index()].get_or_insert_with(|| self.world.mesh_without_items(agent_type)).clone();
        let anywhere = Filter { included: u32::MAX, ..Filter::default() };
        let (ground, snap) =
            (GroundSpace::new(&bare, &anywhere), self.settings.snap + self.agents.params[index].radius);
        let (from, to) = (ground.nearest(from, snap)?, ground.nearest(to, snap)?);
        if bare.0.island(from.poly_ref) != bare.0.island(to.poly_ref) {
            return None;
        }
        self.query.set_mesh(&bare);
        let [from, to] = [from, to].map(|place| Location::new(&bare.0, place));
        self.query.path_into(from, to, &anywhere, &mut own.path).ok()?;
        (own.path.status() == PathStatus::Complete).then_some(bare)
    }

    /// The last item on the bare path that the agent can get to, but not past.
    fn blame(&mut self, index: usize, bare: &NavMesh, own: &mut BlameCache) -> Option<Blocker> {
        self.list_candidates(index, bare, own);
        let (mesh, filter, query) = (self.agents.mesh(index), &self.agents.params[index].filter, &mut *self.query);
        let (start, (first, later)) = (own.path.points[0], own.candidates.split_first()?);
        query.set_mesh(mesh);
        let mut is_reached = |place| query.is_reachable(start, Location::new(&mesh.0, place), filter) == Ok(true);
        Some(later.iter().rev().take(MAX_CANDIDATES).find(|candidate| is_reached(candidate.0)).unwrap_or(first).1)
    }

    /// Lists the items that the bare path runs into on the agent's own mesh, each with the last place before it.
    fn list_candidates(&self, index: usize, bare: &NavMesh, BlameCache { path, candidates, .. }: &mut BlameCache) {
        let anywhere = Filter { included: u32::MAX, ..Filter::default() };
        let (ground, bare) = (self.agents.ground(index), GroundSpace::new(bare, &anywhere));
        let mut before = None;
        candidates.clear();
        for (k, leg) in path.points.windows(2).enumerate() {
            let mut guide = MeshPoint { poly_ref: path.polygons[path.anchors[k] as usize].poly_ref, position: leg[0] };
            let is_link = path.links.iter().any(|link| link.point == k);
            loop {
                let left = if is_link { Vec2::ZERO } else { to_xz(leg[1]) - guide.at() };
                let end = ground.under(guide.position).map(|place| ground.walk(place, left));
                let clear = end.map_or(0.0, |end| end.at().distance(guide.at()));
                before = end.or(before);
                if end.is_none() || clear < left.length() - point_tolerance(guide.at()) {
                    let item = self.item_beyond(index, end.unwrap_or(guide).position, left);
                    candidates.extend(item.and_then(|item| Some((before.take()?, item))));
                }
                let next =
                    bare.walk(guide, left.clamp_length_max(clear + greater(STEP, 4.0 * point_tolerance(guide.at()))));
                if clear + STEP >= left.length() || next.at() == guide.at() {
                    break;
                }
                guide = next;
            }
        }
    }
}
