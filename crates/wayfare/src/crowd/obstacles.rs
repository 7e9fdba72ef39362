//! Loose obstacles, which are those that do not carve the mesh. Agents steer round them.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::api::Agent;
use crate::avoidance::distance_to_outline;
use crate::carve::{PlacedShape, Shape, ShapeKind};
use crate::math::geometry::{cyclic_pairs, to_xz};
use crate::world::{Obstacle, ObstacleId, World};

#[derive(Clone, Debug)]
pub struct LooseObstacle {
    pub id: ObstacleId,
    pub shape: Shape,
    pub rotation: Quat,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The rotated shape, placed at the origin.
    pub body: Arc<PlacedShape>,
    /// A box round the shape before it is turned.
    pub unturned: (Vec3, Vec3),
}

impl LooseObstacle {
    pub fn new(id: ObstacleId, shape: Shape, position: Vec3, rotation: Quat) -> Option<Self> {
        let body = Arc::new(PlacedShape::new(&shape, Vec3::ZERO, rotation).ok()?);
        Some(Self { id, unturned: shape.bounds(), shape, rotation, position, velocity: Vec3::ZERO, body })
    }

    /// An obstacle as it is now, with the velocity that has brought it from `last` in `dt` seconds.
    pub fn follow(id: ObstacleId, obstacle: &Obstacle, last: Option<&Self>, dt: f32) -> Option<Self> {
        let Obstacle { ref shape, position, rotation, .. } = *obstacle;
        let same = last.filter(|last| last.rotation == rotation && last.shape == *shape).cloned();
        let velocity = last.map_or(Vec3::ZERO, |last| (position - last.position) / dt);
        Some(Self { position, velocity, ..same.or_else(|| Self::new(id, shape.clone(), position, rotation))? })
    }

    /// The centre and radius of a ball that stands in for the obstacle near a point. The ball is inside the obstacle's
    /// box, and touches the box where that is nearest to the point. In a capsule, the ball lies on the axis.
    pub fn ball_near(&self, point: Vec3) -> (Vec3, f32) {
        // In `f64`, the rotations give the same bits with and without SIMD.
        let ((min, max), turn) = (self.unturned, self.rotation.as_dquat().normalize());
        let (half, local) = ((max - min).min_element() / 2.0, turn.inverse() * (point - self.position).as_dvec3());
        let (local, is_capsule) = (local.as_vec3(), matches!(self.shape.0, ShapeKind::Capsule { .. }));
        let nearest = local.max(min).min(max);
        let centre = match (local - nearest).try_normalize() {
            Some(outward) if !is_capsule => nearest - outward * half,
            _ => local.max(min + half).min(max - half),
        };
        (self.position + (turn * centre.as_dvec3()).as_vec3(), half)
    }

    /// The centre and radius of a ball round the whole obstacle.
    pub fn ball(&self) -> (Vec3, f32) {
        let (min, max) = self.body.bounds;
        (self.position + min.midpoint(max), min.distance(max) / 2.0)
    }

    /// The direction in which a walker at `point` leaves the obstacle, and its distance from the obstacle along that.
    pub fn way_out_on_ground(&self, point: Vec2) -> (Vec2, f32) {
        let at = point - to_xz(self.position);
        let each = self
            .body
            .parts
            .iter()
            .map(|part| distance_to_outline(cyclic_pairs(&part.outline).map(|(a, b)| (a - at, b - at))));
        each.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Vec2::X, f32::MAX))
    }

    /// As [`way_out_on_ground`](Self::way_out_on_ground), for a flier.
    pub fn way_out_in_air(&self, point: Vec3) -> (Vec3, f32) {
        let (centre, radius) = self.ball_near(point);
        ((point - centre).normalize_or(Vec3::Y), point.distance(centre) - radius)
    }

    /// How far an agent's centre is from the obstacle. It is `None` if the obstacle is above or below a walker.
    pub fn distance_to(&self, agent: &Agent, position: Vec3) -> Option<f32> {
        let [low, high] = [self.body.bounds.0.y, self.body.bounds.1.y].map(|y| y + self.position.y - position.y);
        match agent.fly {
            true => Some(self.way_out_in_air(position).1),
            false if low < agent.height && high > 0.0 => Some(self.way_out_on_ground(to_xz(position)).1),
            false => None,
        }
    }
}

/// The obstacles that do not carve just now.
#[derive(Default)]
pub struct LooseObstacles {
    /// They are sorted by id.
    pub current: Vec<LooseObstacle>,
    /// The list of the tick before, which is kept for its memory.
    spare: Vec<LooseObstacle>,
}

impl LooseObstacles {
    /// Takes the obstacles from the world, and derives their velocities from the `dt` seconds since the last call.
    pub fn update(&mut self, world: &World, dt: f32) {
        let Self { current, spare } = self;
        spare.clear();
        spare.extend(world.avoided_obstacles().filter_map(|(id, obstacle)| {
            let last = current.binary_search_by_key(&id, |known| known.id).ok().map(|at| &current[at]);
            LooseObstacle::follow(id, obstacle, last, dt)
        }));
        std::mem::swap(current, spare);
    }
}
