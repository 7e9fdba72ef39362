//! What steering needs of a vector, so that one method serves the ground and the air.

use std::ops::{Add, AddAssign, Index, Mul, Neg, Sub};

use glam::{Vec2, Vec3};

use crate::math::geometry::{greater, lesser, lift, plan};
use crate::math::random::Random;

pub trait Vector:
    Copy
    + Default
    + PartialEq
    + Send
    + Sync
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
    + Index<usize, Output = f32>
{
    const AXES: usize;

    fn from_axes(axis: impl Fn(usize) -> f32) -> Self;
    fn from_world(point: Vec3) -> Self;
    fn to_world(self) -> Vec3;
    fn dot(self, other: Self) -> f32;

    /// A vector at right angles, level if it can be. That of the opposite vector is opposite.
    fn aside(self) -> Self;

    /// The way to the nearest point of an upright line, from the way to its middle and half of its length.
    fn to_axis(self, half_axis: f32) -> Self;

    #[inline]
    fn squared(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    fn length(self) -> f32 {
        self.squared().sqrt()
    }

    /// Its direction, or zero, and its length.
    #[inline]
    fn split(self) -> (Self, f32) {
        let length = self.length();
        if length > 1e-12 { (self * (1.0 / length), length) } else { (Self::default(), 0.0) }
    }

    #[inline]
    fn at_most(self, length: f32) -> Self {
        let squared = self.squared();
        if squared > length * length { self * (length / squared.sqrt()) } else { self }
    }

    /// A direction from one agent to another on the same spot. They agree on it.
    #[cold]
    fn between(from: u32, to: u32) -> Self {
        let point = |index: u32| {
            let mut random = Random(index.into());
            let axes = [0; 3].map(|_| random.unit() as f32);
            Self::from_axes(|axis| axes[axis])
        };
        (point(to) - point(from)).split().0
    }
}

impl Vector for Vec2 {
    const AXES: usize = 2;

    #[inline]
    fn from_axes(axis: impl Fn(usize) -> f32) -> Self {
        Self::new(axis(0), axis(1))
    }

    #[inline]
    fn from_world(point: Vec3) -> Self {
        plan(point)
    }

    #[inline]
    fn to_world(self) -> Vec3 {
        lift(self, 0.0)
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }

    #[inline]
    fn aside(self) -> Self {
        self.perp()
    }

    #[inline]
    fn to_axis(self, _: f32) -> Self {
        self
    }
}

impl Vector for Vec3 {
    const AXES: usize = 3;

    #[inline]
    fn from_axes(axis: impl Fn(usize) -> f32) -> Self {
        Self::new(axis(0), axis(1), axis(2))
    }

    #[inline]
    fn from_world(point: Vec3) -> Self {
        point
    }

    #[inline]
    fn to_world(self) -> Vec3 {
        self
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec3::dot(self, other)
    }

    #[inline]
    fn aside(self) -> Self {
        let is_upright = 100.0 * plan(self).length_squared() < self.y * self.y;
        if is_upright { Self::new(self.y, -self.x, 0.0) } else { Self::new(-self.z, 0.0, self.x) }
    }

    #[inline]
    fn to_axis(self, half_axis: f32) -> Self {
        self.with_y(self.y - lesser(greater(self.y, -half_axis), half_axis))
    }
}

/// How far zero is from a segment.
#[inline]
pub fn off_line<V: Vector>(a: V, b: V) -> f32 {
    let along = b - a;
    (a + along * (-a.dot(along) / (along.squared() + 1e-20)).clamp(0.0, 1.0)).length()
}
