//! Follows an obstacle's motion, to decide whether it carves the mesh or is only steered round.

use glam::{Quat, Vec3};

use super::shaped::Obstacle;
use crate::carve::PlacedShape;
use crate::error::{Error, check_range};

/// An obstacle and how it has moved.
#[derive(Clone, Debug)]
pub struct TrackedObstacle {
    pub obstacle: Obstacle,
    /// Its pose when it last counted as having moved or stopped. It carves there.
    pub anchor: (Vec3, Quat),
    /// The seconds until it counts as stationary; 0 if it does.
    pub wait: f32,
    /// An upper bound on the distance from its position to any point of its shape, in metres.
    pub extent: f32,
}

impl TrackedObstacle {
    /// Checks an obstacle, and returns it as a stationary one, with its shape in place.
    pub fn new(obstacle: Obstacle) -> Result<(Self, PlacedShape), Error> {
        check_range("move_threshold", obstacle.move_threshold, 0.0, 1e6)?;
        check_range("time_to_stationary", obstacle.time_to_stationary, 0.0, 1e6)?;
        let body = PlacedShape::new(&obstacle.shape, obstacle.position, obstacle.rotation)?;
        let extent = (body.bounds.0 - obstacle.position).abs().max((body.bounds.1 - obstacle.position).abs()).length();
        Ok((Self { anchor: (obstacle.position, obstacle.rotation), wait: 0.0, extent, obstacle }, body))
    }

    pub fn is_carving(&self) -> bool {
        self.obstacle.enabled && self.obstacle.carves && self.wait == 0.0
    }

    /// Whether agents have to steer round it.
    pub fn is_avoided(&self) -> bool {
        self.obstacle.enabled && self.obstacle.avoided && !self.is_carving()
    }

    /// The seconds that it waits after a move before it carves again.
    pub fn wait_after_move(&self) -> f32 {
        if self.obstacle.carve_only_when_stationary { self.obstacle.time_to_stationary } else { 0.0 }
    }

    /// An upper bound on how far any point of it has moved since it was anchored, in metres.
    pub fn drift(&self) -> f32 {
        // This is the cosine of half the angle turned. A point moves by twice the sine times its radius.
        let cos = self.anchor.1.as_dquat().normalize().dot(self.obstacle.rotation.as_dquat().normalize());
        self.anchor.0.distance(self.obstacle.position)
            + 2.0 * self.extent * (1.0 - cos * cos - 1e-12).max(0.0).sqrt() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::carve::Shape;

    #[test]
    fn drift_adds_the_shift_to_the_chord_of_the_turn() {
        let (mut tracked, _) = TrackedObstacle::new(Obstacle::new(Shape::cuboid([4.0, 2.0, 4.0]), Vec3::ZERO)).unwrap();
        assert_eq!(tracked.drift(), 0.0);
        // The corners are 3 m from the middle, and the chord of 60 degrees equals the radius.
        tracked.obstacle.rotation = Quat::from_rotation_y(60f32.to_radians());
        tracked.obstacle.position = Vec3::X;
        assert!((tracked.drift() - 4.0).abs() < 1e-3);
    }
}
