//! Shapes by their own formulas, to hold the carved mesh against.

use wayfare::{Obstacle, Quat, Shape, Vec2, Vec3};

use super::{Random, plan, v, with};

#[derive(Clone, Copy, Debug)]
enum Form {
    Cuboid,
    Cylinder,
    Capsule,
    /// A box, given as its corners and a point inside.
    Hull,
    /// A box without its quarter of positive X and Z.
    Ell,
}

#[derive(Clone, Copy, Debug)]
pub struct Solid {
    form: Form,
    half: Vec3,
    pub position: Vec3,
    pub rotation: Quat,
}

fn from_box(point: Vec3, half: Vec3) -> f32 {
    (point.abs() - half).max(Vec3::ZERO).length()
}

impl Solid {
    pub fn random(random: &mut Random, position: Vec3, largest: f32) -> Self {
        let form = [Form::Cuboid, Form::Cylinder, Form::Capsule, Form::Hull, Form::Ell][random.below(5)];
        Self { form, half: random.point([0.05; 3], [largest / 2.0; 3]), position, rotation: random.rotation() }
    }

    pub fn shape(&self) -> Shape {
        let Vec3 { x, y, z } = self.half;
        let corner = |k: usize| v([-x, x][k & 1], [-y, y][k >> 1 & 1], [-z, z][k >> 2]);
        match self.form {
            Form::Cuboid => Shape::cuboid(2.0 * self.half),
            Form::Cylinder => Shape::cylinder(x, 2.0 * y),
            Form::Capsule => Shape::capsule(x, 2.0 * (x + y)),
            Form::Hull => Shape::convex((0..8).map(corner).chain([Vec3::ZERO])),
            Form::Ell => Shape::prism([[-x, -z], [x, -z], [x, 0.0], [0.0, 0.0], [0.0, z], [-x, z]], 2.0 * y),
        }
    }

    pub fn obstacle(&self) -> Obstacle {
        with(Obstacle::new(self.shape(), self.position), |obstacle| obstacle.rotation = self.rotation)
    }

    /// How far any of it can be from its position.
    pub fn extent(&self) -> f32 {
        self.half.length() + self.half.x
    }

    /// Zero inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let (at, half) = (self.rotation.inverse() * (point - self.position), self.half);
        let arm = |shift: Vec3| from_box(at + shift, half - shift);
        match self.form {
            Form::Cuboid | Form::Hull => from_box(at, half),
            Form::Cylinder => Vec2::new(plan(at).length() - half.x, at.y.abs() - half.y).max(Vec2::ZERO).length(),
            Form::Capsule => (from_box(at, Vec3::Y * half.y) - half.x).max(0.0),
            Form::Ell => arm(Vec3::X * half.x / 2.0).min(arm(Vec3::Z * half.z / 2.0)),
        }
    }
}
