//! Lists the blockers that an agent must go round, and makes the mesh or volume without them. The last of each is kept,
//! so a group that meets the same blockers shares it.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::avoidance::distance_to_segment;
use crate::carve::{Clearance, PlacedShape, Shape};
use crate::crowd::agents::Agents;
use crate::crowd::api::Target;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::space::AgentSpace;
use crate::flight::volume::{ItemShape, Volume, VolumeItemDef, VolumeItemKind};
use crate::math::geometry::greater;
use crate::mesh::{MeshPoint, NavMesh};
use crate::tasks::{Progress, Workers};
use crate::world::World;

/// At most this many blockers are cut out for one search, the nearest.
const MAX_BLOCKERS: usize = 256;
/// An agent looks for blockers this many radii along its route.
const LOOKAHEAD: f32 = 40.0;
/// A goal is occupied if an immovable agent is within this many times the summed radii from it.
const OCCUPIED: f32 = 1.5;
/// An agent that cannot get within this many radii of an occupied goal is blocked, and does not count as beside the
/// occupants.
pub const BESIDE_OCCUPANT_RADII: f32 = 16.0;

/// An immovable agent or a loose obstacle.
#[derive(Clone, PartialEq)]
pub struct BypassBlocker {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
    /// The radius of a circle round it, as seen from above.
    radius: f32,
    /// The radius of a ball round it.
    pub reach: f32,
}

/// The blockers of the last agent that asked, and the last mesh and volume that were made without blockers.
#[derive(Default)]
pub struct BypassCache {
    /// The indices of all immovable agents, as of the tick `listed_at`.
    immovable: Vec<u32>,
    listed_at: Option<u64>,
    pub blockers: Vec<BypassBlocker>,
    last: Option<CarvedMesh>,
    pub filled: Option<FilledVolume>,
}

struct CarvedMesh {
    whole: NavMesh,
    body: [f32; 2],
    blockers: Vec<BypassBlocker>,
    mesh: NavMesh,
}

/// A copy of the volume `whole` with blockers filled in.
pub struct FilledVolume {
    whole: Volume,
    blockers: Vec<BypassBlocker>,
    volume: Volume,
}

impl BypassCache {
    pub fn forget_agents(&mut self) {
        self.listed_at = None;
    }

    pub fn volume_with_blockers(&mut self, agents: &Agents, index: usize) -> Option<Volume> {
        let AgentSpace::Air(air) = agents.space(index) else { return None };
        let is_same = |last: &FilledVolume| Arc::ptr_eq(&last.whole.0, &air.volume.0) && last.blockers == self.blockers;
        if !self.filled.as_ref().is_some_and(is_same) {
            let placed =
                (0..).zip(&self.blockers).map(|(id, BypassBlocker { shape, position, rotation, .. })| VolumeItemDef {
                    id,
                    kind: VolumeItemKind::Obstacle,
                    geometry: ItemShape { shape: shape.clone(), position: *position, rotation: *rotation },
                });
            let boxes = self
                .blockers
                .iter()
                .map(|blocker| (blocker.position - blocker.reach, blocker.position + blocker.reach));
            let mut volume = air.volume.clone();
            let tree = Arc::make_mut(&mut volume.0);
            tree.make_items_permanent();
            tree.refill(&Vec::from_iter(boxes), &Vec::from_iter(placed), Workers::ONE, &Progress::new()).ok()?;
            self.filled = Some(FilledVolume { whole: air.volume.clone(), blockers: self.blockers.clone(), volume });
        }
        self.filled.as_ref().map(|last| last.volume.clone())
    }

    pub fn meets_blocker(&mut self, agents: &Agents, obstacles: &[LooseObstacle], index: usize) -> bool {
        self.list_blockers(agents, obstacles, index);
        self.is_route_blocked(agents, index, LOOKAHEAD * agents.params[index].radius)
    }

    /// Whether any listed blocker touches the next metres of an agent's route.
    fn is_route_blocked(&self, agents: &Agents, index: usize, mut metres: f32) -> bool {
        let (body, agent) = (&agents.bodies[index], &agents.params[index]);
        let seen = |point: Vec3| if agent.fly { point } else { point.with_y(0.0) };
        let (mut from, corners) = (seen(body.place.position), agents.routes[index].corners.iter().skip(body.cursor));
        for corner in corners.map(|corner| seen(corner.position)) {
            let to = from + (corner - from).clamp_length_max(metres);
            let is_met = |blocker: &BypassBlocker| {
                let (at, radius) = (seen(blocker.position), if agent.fly { blocker.reach } else { blocker.radius });
                distance_to_segment(from - at, to - at) < radius + agent.radius
            };
            if self.blockers.iter().any(is_met) {
                return true;
            }
            (metres, from) = (greater(metres - from.distance(corner), 0.0), corner);
            if metres == 0.0 {
                break;
            }
        }
        false
    }

    pub fn list_blockers(&mut self, agents: &Agents, obstacles: &[LooseObstacle], index: usize) {
        let Self { immovable, listed_at, blockers, .. } = self;
        if listed_at.replace(agents.tick) != Some(agents.tick) {
            let is_immovable = |&other: &u32| agents.is_immovable(other as usize);
            immovable.clear();
            immovable.extend((0..agents.len() as u32).filter(is_immovable));
        }
        let chased = agents.bodies[index].avoidance.chased.get();
        let is_heeded = |&other: &usize| {
            let (own, rise) =
                (&agents.params[index], agents.bodies[other].position.y - agents.bodies[index].position.y);
            let is_overhead = agents.params[other].fly && !own.fly && rise > own.height + agents.params[other].radius;
            other != index
                && !is_overhead
                && chased != Some(other as u32)
                && agents.params[index].avoids & agents.params[other].layers != 0
        };
        let standing = immovable.iter().map(|&other| other as usize).filter(is_heeded).map(|other| {
            let (params, position) = (&agents.params[other], agents.bodies[other].position);
            let (radius, height) = (params.radius.max(0.01), params.height.max(0.1));
            let (shape, position, reach) = match params.fly {
                true => (Shape::capsule(radius, 2.0 * radius), position, radius),
                false => (Shape::cylinder(radius, height), position + Vec3::Y * height / 2.0, radius + height / 2.0),
            };
            BypassBlocker { shape, position, rotation: Quat::IDENTITY, radius, reach }
        });
        let loose = obstacles.iter().map(|obstacle| {
            let reach = obstacle.ball().1 + obstacle.ball().0.distance(obstacle.position);
            BypassBlocker {
                shape: obstacle.shape.clone(),
                position: obstacle.position,
                rotation: obstacle.rotation,
                radius: reach,
                reach,
            }
        });
        blockers.clear();
        blockers.extend(standing.chain(loose));
        if blockers.len() > MAX_BLOCKERS {
            let gap =
                |blocker: &BypassBlocker| blocker.position.distance(agents.bodies[index].position) - blocker.radius;
            blockers.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            blockers.truncate(MAX_BLOCKERS);
        }
    }

    /// An agent's mesh without the listed blockers.
    pub fn mesh_without_blockers(&mut self, world: &World, agents: &Agents, index: usize) -> Option<NavMesh> {
        let (agent, whole) = (&agents.params[index], agents.mesh(index));
        let body = [agent.radius, agent.height];
        let is_same =
            |cut: &CarvedMesh| Arc::ptr_eq(&cut.whole.0, &whole.0) && cut.body == body && cut.blockers == self.blockers;
        if !self.last.as_ref().is_some_and(is_same) {
            let solid =
                |blocker: &BypassBlocker| PlacedShape::new(&blocker.shape, blocker.position, blocker.rotation).ok();
            let solids: Vec<_> = self.blockers.iter().filter_map(solid).map(Arc::new).collect();
            let clearance = Clearance { radius: agent.radius, height: agent.height };
            let mesh = world.mesh_with_obstacles(agents.bodies[index].agent_type, &solids, clearance).ok()?;
            self.last = Some(CarvedMesh { whole: whole.clone(), body, blockers: self.blockers.clone(), mesh });
        }
        self.last.as_ref().map(|cut| cut.mesh.clone())
    }

    /// Whether an immovable agent stands on the point that an agent makes for.
    pub fn is_occupied(&self, agents: &Agents, index: usize, aim: MeshPoint) -> bool {
        let is_on_aim = |&other: &u32| {
            let radii = agents.params[index].radius + agents.params[other as usize].radius;
            other as usize != index && agents.bodies[other as usize].position.distance(aim.position) < OCCUPIED * radii
        };
        let is_chase = agents.move_states[index]
            .active
            .as_ref()
            .is_some_and(|active| matches!(active.request.target, Target::Agent(_)));
        !is_chase && self.immovable.iter().any(is_on_aim)
    }
}
