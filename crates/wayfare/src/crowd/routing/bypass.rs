//! Routes round what the mesh does not show: agents that do not budge, and obstacles that do not carve.
//!
//! They are cut out of a private copy of the mesh, which is then searched like any other.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::air_bypass::Filled;
use super::approach::{Approach, Zone};
use crate::avoidance::off_line;
use crate::carve::{Body as Solid, Clearance, Shape};
use crate::crowd::api::Target;
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ground, Job, Need};
use crate::math::geometry::greater;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Location, PathStatus};

/// The most things that are cut out for one search, the nearest.
const MAX_BLOCKERS: usize = 256;

/// What cutting each of them out is charged, in expansions.
const CUT_COST: u64 = 32;

/// An agent looks for what holds it up this many radii along its route.
const LOOKAHEAD: f32 = 40.0;

/// Until it has been stuck, it takes only a way that is at most this many seconds longer. Most things soon move on.
const SHORT_BYPASS: f32 = 6.0;

/// A goal is occupied if one who does not budge is within this share of the summed radii from it.
const OCCUPIED: f32 = 1.5;

/// An agent that cannot get within this many radii of an occupied goal is blocked, and not beside those who stand there.
pub(super) const HUDDLE: f32 = 16.0;

/// An agent on a bypass looks this often, in seconds, whether it still needs it.
pub const RECHECK: f64 = 3.0;

/// Something that stands in the way.
#[derive(Clone, PartialEq)]
pub(super) struct Blocker {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
    /// The radius of a circle round it, and of a ball.
    radius: f32,
    pub reach: f32,
}

/// The last mesh that was cut, which a group that meets one line shares.
#[derive(Default)]
pub struct Bypasses {
    /// The agents that do not budge, if that has been needed in this tick.
    firm: Vec<u32>,
    listed_at: Option<u64>,
    pub(super) blockers: Vec<Blocker>,
    last: Option<Cut>,
    pub(super) filled: Option<Filled>,
}

struct Cut {
    whole: NavMesh,
    body: [f32; 2],
    blockers: Vec<Blocker>,
    mesh: NavMesh,
}

impl Bypasses {
    pub fn forget_agents(&mut self) {
        self.listed_at = None;
    }
}

impl Crowd {
    /// Asks for a bypass if something that does not budge is on the route of an agent that is held up.
    pub(in crate::crowd) fn look_for_blockers(&mut self, index: usize) {
        let is_blocked = self.meets_blocker(index);
        let mind = &mut self.agents.minds[index];
        let Some(order) = mind.order.as_mut() else { return };
        order.is_plugged &= is_blocked;
        if is_blocked && !order.request.straight {
            order.is_bypassing = true;
            self.searches.ask(index, mind, Need::Route);
        }
    }

    fn meets_blocker(&mut self, index: usize) -> bool {
        self.list_blockers(index);
        self.is_route_blocked(index, LOOKAHEAD * self.agents.specs[index].radius)
    }

    /// Whether any listed blocker touches the next metres of an agent's route.
    fn is_route_blocked(&self, index: usize, mut metres: f32) -> bool {
        let (body, agent) = (&self.agents.bodies[index], &self.agents.specs[index]);
        let seen = |point: Vec3| if agent.fly { point } else { point.with_y(0.0) };
        let (mut from, corners) =
            (seen(body.place.position), self.agents.walks[index].corners.iter().skip(body.cursor));
        for corner in corners.map(|corner| seen(corner.position)) {
            let to = from + (corner - from).clamp_length_max(metres);
            let is_met = |blocker: &Blocker| {
                let (at, radius) = (seen(blocker.position), if agent.fly { blocker.reach } else { blocker.radius });
                off_line(from - at, to - at) < radius + agent.radius
            };
            if self.scratch.bypasses.blockers.iter().any(is_met) {
                return true;
            }
            (metres, from) = (greater(metres - from.distance(corner), 0.0), corner);
            if metres == 0.0 {
                break;
            }
        }
        false
    }

    fn list_blockers(&mut self, index: usize) {
        let (agents, Bypasses { firm, listed_at, blockers, .. }) = (&self.agents, &mut self.scratch.bypasses);
        if listed_at.replace(agents.tick) != Some(agents.tick) {
            let is_firm = |&other: &u32| agents.is_firm(other as usize);
            firm.clear();
            firm.extend((0..agents.len() as u32).filter(is_firm));
        }
        let quarry = agents.bodies[index].jostle.quarry;
        let is_heeded = |&other: &usize| {
            let (own, rise) = (&agents.specs[index], agents.bodies[other].position.y - agents.bodies[index].position.y);
            let is_overhead = agents.specs[other].fly && !own.fly && rise > own.height + agents.specs[other].radius;
            other != index
                && !is_overhead
                && quarry != Some(other as u32)
                && agents.specs[index].avoids & agents.specs[other].layers != 0
        };
        let standing = firm.iter().map(|&other| other as usize).filter(is_heeded).map(|other| {
            let (spec, position) = (&agents.specs[other], agents.bodies[other].position);
            let (radius, height) = (spec.radius.max(0.01), spec.height.max(0.1));
            let (shape, position, reach) = match spec.fly {
                true => (Shape::capsule(radius, 2.0 * radius), position, radius),
                false => (Shape::cylinder(radius, height), position + Vec3::Y * height / 2.0, radius + height / 2.0),
            };
            Blocker { shape, position, rotation: Quat::IDENTITY, radius, reach }
        });
        let loose = self.society.hazards.iter().map(|hazard| {
            let reach = hazard.ball().1 + hazard.ball().0.distance(hazard.position);
            Blocker {
                shape: hazard.shape.clone(),
                position: hazard.position,
                rotation: hazard.rotation,
                radius: reach,
                reach,
            }
        });
        blockers.clear();
        blockers.extend(standing.chain(loose));
        if blockers.len() > MAX_BLOCKERS {
            let gap = |blocker: &Blocker| blocker.position.distance(agents.bodies[index].position) - blocker.radius;
            blockers.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            blockers.truncate(MAX_BLOCKERS);
        }
    }

    /// An agent's mesh without the listed blockers.
    fn mesh_without_blockers(&mut self, index: usize) -> Option<NavMesh> {
        let (agent, whole, own) = (&self.agents.specs[index], self.agents.mesh(index), &mut self.scratch.bypasses);
        let body = [agent.radius, agent.height];
        let is_same =
            |cut: &Cut| Arc::ptr_eq(&cut.whole.0, &whole.0) && cut.body == body && cut.blockers == own.blockers;
        if !own.last.as_ref().is_some_and(is_same) {
            let solid = |blocker: &Blocker| Solid::new(&blocker.shape, blocker.position, blocker.rotation).ok();
            let solids: Vec<_> = own.blockers.iter().filter_map(solid).map(Arc::new).collect();
            let clearance = Clearance { radius: agent.radius, height: agent.height };
            let mesh = self.world.mesh_without(self.agents.bodies[index].kind, &solids, clearance).ok()?;
            own.last = Some(Cut { whole: whole.clone(), body, blockers: own.blockers.clone(), mesh });
        }
        own.last.as_ref().map(|cut| cut.mesh.clone())
    }

    /// Gives an agent that has met a blocker a route round it. Returns the cost, and whether it has done so.
    pub(super) fn bypass(&mut self, job: Job, aim: MeshPoint) -> (u64, bool) {
        let index = job.agent;
        if !self.agents.minds[index].order.as_ref().is_some_and(|order| order.is_bypassing) {
            return (0, false);
        }
        self.list_blockers(index);
        let mut cost = CUT_COST * self.scratch.bypasses.blockers.len() as u64;
        let search = if self.agents.specs[index].fly { Self::search_air_bypass } else { Self::search_bypass };
        let length = search(self, index, aim, &mut cost);
        let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
        let Some(order) = self.agents.minds[index].order.as_mut() else { return (cost, false) };
        let is_worth = |length: f32| order.watch.attempts > 0 || length < body.remaining + SHORT_BYPASS * agent.speed;
        let is_taken = length.is_some_and(is_worth) && !self.scratch.bypasses.blockers.is_empty();
        (order.is_bypassing, order.is_plugged) = (is_taken, length.is_none() || !is_taken && order.watch.attempts == 0);
        if is_taken {
            let walk = &mut self.scratch.walk;
            (walk.asked, walk.projected, walk.ending) = (job.asked, job.projected, job.ending);
            self.adopt(index);
        }
        (cost, is_taken)
    }

    /// Leaves the way round the listed blockers in the scratch memory, and returns its length, if there is one. Adds the
    /// search to `cost`.
    fn search_bypass(&mut self, index: usize, aim: MeshPoint, cost: &mut u64) -> Option<f32> {
        let mesh = self.mesh_without_blockers(index)?;
        let filter = self.agents.specs[index].filter.clone();
        let (ground, start) = (Ground::new(&mesh, &filter), self.agents.bodies[index].place);
        let from = ground.nearest(start.position, self.agents.specs[index].radius + 0.1)?;
        let [from, to] =
            [from, self.bypass_end(index, &ground, from, aim, cost)?].map(|end| Location::new(&mesh.0, end));
        let (agent, scratch) = (&self.agents.specs[index], &mut self.scratch);
        scratch.query.set_mesh(&mesh);
        scratch.query.path_into(from, to, &agent.filter, &mut scratch.path).ok()?;
        *cost += scratch.query.expansions();
        if scratch.path.status() != PathStatus::Complete {
            return None;
        }
        scratch.walk.trace(&mesh.0, ground.rules(), &scratch.path);
        scratch.walk.corners[0].position = start.position;
        scratch.walk.corners.iter_mut().for_each(|corner| corner.is_bypass = true);
        scratch.walk.measure();
        Some(scratch.walk.corners[0].rest)
    }

    /// Whether one who does not budge stands on the point that an agent makes for.
    pub(super) fn is_occupied(&self, index: usize, aim: MeshPoint) -> bool {
        let is_on_aim = |&other: &u32| {
            let radii = self.agents.specs[index].radius + self.agents.specs[other as usize].radius;
            other as usize != index
                && self.agents.bodies[other as usize].position.distance(aim.position) < OCCUPIED * radii
        };
        let is_chase = self.agents.minds[index]
            .order
            .as_ref()
            .is_some_and(|order| matches!(order.request.target, Target::Agent(_)));
        !is_chase && self.scratch.bypasses.firm.iter().any(is_on_aim)
    }

    /// Where a bypass leads, on ground that the blockers are cut out of: near enough to the aim, or else beside the
    /// agents who stand on that.
    fn bypass_end(
        &mut self,
        index: usize,
        ground: &Ground,
        start: MeshPoint,
        aim: MeshPoint,
        cost: &mut u64,
    ) -> Option<MeshPoint> {
        let (order, radius) = (self.agents.minds[index].order.as_ref()?, self.agents.specs[index].radius);
        let (goal, zone) = if order.request.has_range() {
            (order.goal, self.zone(index, ground, order, aim)?)
        } else {
            let is_joined = |place: &MeshPoint| ground.mesh.island(place.key) == ground.mesh.island(start.key);
            let slack = greater(order.reach - order.centre().distance(aim.position), 0.05);
            let near = ground.nearest(aim.position, slack);
            if near.as_ref().is_some_and(is_joined) || !self.is_occupied(index, aim) {
                return near;
            }
            (aim.position, Zone::Wall { limit: HUDDLE * radius, rise: 2.0 * radius, keeps_side: false })
        };
        let chosen = Approach { ground, start, goal, zone, is_thorough: false }.choose(&mut self.scratch.approach);
        *cost += chosen.cost;
        let is_beside =
            |place: &MeshPoint| order.request.has_range() || self.agents.ground(index).sees(aim, place.position);
        chosen.place.filter(is_beside)
    }
}
