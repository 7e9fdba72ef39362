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
}

impl Hazard {
    pub fn new(id: ObstacleId, shape: Shape, position: Vec3, rotation: Quat) -> Option<Self> {
        let body = Arc::new(Body::new(&shape, Vec3::ZERO, rotation).ok()?);
        Some(Self { id, shape, rotation, position, velocity: Vec3::ZERO, body })
    }

    /// An obstacle as it is now, `dt` seconds after it was `last`.
    pub fn follow(id: ObstacleId, obstacle: &Obstacle, last: Option<&Self>, dt: f32) -> Option<Self> {
        let Obstacle { ref shape, position, rotation, .. } = *obstacle;
        let same = last.filter(|last| last.rotation == rotation && last.shape == *shape).cloned();
        let velocity = last.map_or(Vec3::ZERO, |last| (position - last.position) / dt);
        Some(Self { position, velocity, ..same.or_else(|| Self::new(id, shape.clone(), position, rotation))? })
    }

    /// The ball of it that is nearest to a point, among balls that together cover it.
    pub fn ball_near(&self, point: Vec3) -> (Vec3, f32) {
        let (min, max) = (self.position + self.body.bounds.0, self.position + self.body.bounds.1);
        let half = (max - min).min_element() / 2.0;
        let is_ball = matches!(self.shape.0, Form::Capsule { radius, height } if height == 2.0 * radius);
        (point.max(min + half).min(max - half), if is_ball { half } else { half * 3f32.sqrt() })
    }

    /// The centre and radius of a ball round it.
    pub fn ball(&self) -> (Vec3, f32) {
        let (min, max) = self.body.bounds;
        (self.position + min.midpoint(max), min.distance(max) / 2.0)
    }
}
