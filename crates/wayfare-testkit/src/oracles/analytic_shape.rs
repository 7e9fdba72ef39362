//! Gives the exact distance to an obstacle by formula, to compare a carved mesh with.

use glam::vec3;
use wayfare::{Obstacle, Quat, Shape, Vec2, Vec3};

use crate::geometry::xz;
use crate::random::Random;
use crate::with;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Cuboid,
    Cylinder,
    Capsule,
    /// A box, given as its corners and a point inside.
    Hull,
    /// A box without its quarter of positive X and Z.
    LShape,
}

/// A shape with a position and a rotation, whose distance from any point is known.
#[derive(Clone, Copy, Debug)]
pub struct AnalyticShape {
    kind: Kind,
    half: Vec3,
    /// Where its centre is.
    pub position: Vec3,
    /// How it is rotated about its centre.
    pub rotation: Quat,
}

fn distance_to_box(point: Vec3, half: Vec3) -> f32 {
    (point.abs() - half).max(Vec3::ZERO).length()
}

impl AnalyticShape {
    /// Draws a shape of any kind and rotation, whose sides are at most `largest` metres.
    pub fn random(random: &mut Random, position: Vec3, largest: f32) -> Self {
        let kind = [Kind::Cuboid, Kind::Cylinder, Kind::Capsule, Kind::Hull, Kind::LShape][random.below(5)];
        Self { kind, half: random.point([0.05; 3], [largest / 2.0; 3]), position, rotation: random.rotation() }
    }

    /// Returns it as one of the library's shapes.
    pub fn shape(&self) -> Shape {
        let Vec3 { x, y, z } = self.half;
        let corner = |k: usize| vec3([-x, x][k & 1], [-y, y][k >> 1 & 1], [-z, z][k >> 2]);
        match self.kind {
            Kind::Cuboid => Shape::cuboid(2.0 * self.half),
            Kind::Cylinder => Shape::cylinder(x, 2.0 * y),
            Kind::Capsule => Shape::capsule(x, 2.0 * (x + y)),
            Kind::Hull => Shape::convex((0..8).map(corner).chain([Vec3::ZERO])),
            Kind::LShape => Shape::prism([[-x, -z], [x, -z], [x, 0.0], [0.0, 0.0], [0.0, z], [-x, z]], 2.0 * y),
        }
    }

    /// Returns it as an obstacle in its place.
    pub fn obstacle(&self) -> Obstacle {
        with(Obstacle::new(self.shape(), self.position), |obstacle| obstacle.rotation = self.rotation)
    }

    /// Returns a bound on how far any of it is from its position.
    pub fn extent(&self) -> f32 {
        self.half.length() + self.half.x
    }

    /// Returns the distance to it from a point, which is zero inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let (at, half) = (self.rotation.inverse() * (point - self.position), self.half);
        let arm = |shift: Vec3| distance_to_box(at + shift, half - shift);
        match self.kind {
            Kind::Cuboid | Kind::Hull => distance_to_box(at, half),
            Kind::Cylinder => Vec2::new(xz(at).length() - half.x, at.y.abs() - half.y).max(Vec2::ZERO).length(),
            Kind::Capsule => (distance_to_box(at, Vec3::Y * half.y) - half.x).max(0.0),
            Kind::LShape => arm(Vec3::X * half.x / 2.0).min(arm(Vec3::Z * half.z / 2.0)),
        }
    }
}
