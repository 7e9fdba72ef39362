//! The vector operations that avoidance needs, so that the same code serves the ground (2D) and the air (3D).

use std::ops::{Add, AddAssign, Index, Mul, Neg, Sub};

use glam::{Vec2, Vec3};

use crate::math::geometry::{from_xz, greater, lesser, to_xz};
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

    /// Returns a perpendicular vector, horizontal where possible. Opposite vectors give opposite results.
    fn perpendicular(self) -> Self;

    /// Turns the vector to the middle of an upright segment into the vector to its nearest point. `half_axis` is half
    /// of the segment's length.
    fn to_axis(self, half_axis: f32) -> Self;

    #[inline]
    fn squared(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    fn length(self) -> f32 {
        self.squared().sqrt()
    }

    /// Returns the unit direction and the length. Both are zero for a vector that is too short to have a direction.
    #[inline]
    fn direction_and_length(self) -> (Self, f32) {
        let length = self.length();
        if length > 1e-12 { (self * (1.0 / length), length) } else { (Self::default(), 0.0) }
    }

    /// Shortens the vector if it is longer than `length`.
    #[inline]
    fn at_most(self, length: f32) -> Self {
        let squared = self.squared();
        if squared > length * length { self * (length / squared.sqrt()) } else { self }
    }

    /// Makes up a direction from one agent to another on the same spot. Swapping the two gives the opposite direction.
    #[cold]
    fn between(from: u32, to: u32) -> Self {
        let point = |index: u32| {
            let mut random = Random(index.into());
            let axes = [0; 3].map(|_| random.unit() as f32);
            Self::from_axes(|axis| axes[axis])
        };
        (point(to) - point(from)).direction_and_length().0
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
        to_xz(point)
    }

    #[inline]
    fn to_world(self) -> Vec3 {
        from_xz(self, 0.0)
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }

    #[inline]
    fn perpendicular(self) -> Self {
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
    fn perpendicular(self) -> Self {
        let is_upright = 100.0 * to_xz(self).length_squared() < self.y * self.y;
        if is_upright { Self::new(self.y, -self.x, 0.0) } else { Self::new(-self.z, 0.0, self.x) }
    }

    #[inline]
    fn to_axis(self, half_axis: f32) -> Self {
        self.with_y(self.y - lesser(greater(self.y, -half_axis), half_axis))
    }
}

/// Returns the distance from zero to a segment.
#[inline]
pub fn distance_to_segment<V: Vector>(a: V, b: V) -> f32 {
    let along = b - a;
    (a + along * (-a.dot(along) / (along.squared() + 1e-20)).clamp(0.0, 1.0)).length()
}
