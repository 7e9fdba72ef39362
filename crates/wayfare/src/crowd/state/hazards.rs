//! The obstacles that agents steer round.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::carve::{Body, Form, Shape};
use crate::world::{Obstacle, ObstacleId};

#[derive(Clone, Debug)]
pub struct Hazard {
    pub id: ObstacleId,
    pub shape: Shape,
    pub rotation: Quat,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The turned shape, about zero.
    pub body: Arc<Body>,
    /// A box round the shape before it is turned.
    pub unturned: (Vec3, Vec3),
}

impl Hazard {
    pub fn new(id: ObstacleId, shape: Shape, position: Vec3, rotation: Quat) -> Option<Self> {
        let body = Arc::new(Body::new(&shape, Vec3::ZERO, rotation).ok()?);
        Some(Self { id, unturned: shape.bounds(), shape, rotation, position, velocity: Vec3::ZERO, body })
    }

    /// An obstacle as it is now, `dt` seconds after it was `last`.
    pub fn follow(id: ObstacleId, obstacle: &Obstacle, last: Option<&Self>, dt: f32) -> Option<Self> {
        let Obstacle { ref shape, position, rotation, .. } = *obstacle;
        let same = last.filter(|last| last.rotation == rotation && last.shape == *shape).cloned();
        let velocity = last.map_or(Vec3::ZERO, |last| (position - last.position) / dt);
        Some(Self { position, velocity, ..same.or_else(|| Self::new(id, shape.clone(), position, rotation))? })
    }

    /// A ball inside the box round it, which touches that where it is nearest to a point. A capsule needs no box.
    pub fn ball_near(&self, point: Vec3) -> (Vec3, f32) {
        // In `f64`, the turns are the same with and without SIMD.
        let ((min, max), turn) = (self.unturned, self.rotation.as_dquat().normalize());
        let (half, local) = ((max - min).min_element() / 2.0, turn.inverse() * (point - self.position).as_dvec3());
        let (local, is_capsule) = (local.as_vec3(), matches!(self.shape.0, Form::Capsule { .. }));
        let nearest = local.max(min).min(max);
        let centre = match (local - nearest).try_normalize() {
            Some(outward) if !is_capsule => nearest - outward * half,
            _ => local.max(min + half).min(max - half),
        };
        (self.position + (turn * centre.as_dvec3()).as_vec3(), half)
    }

    /// The centre and radius of a ball round it.
    pub fn ball(&self) -> (Vec3, f32) {
        let (min, max) = self.body.bounds;
        (self.position + min.midpoint(max), min.distance(max) / 2.0)
    }
}
