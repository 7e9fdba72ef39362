//! Axis-aligned boxes.

use glam::Vec3;

/// An axis-aligned box, given by its lowest and highest corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |aabb, point| Self { min: aabb.min.min(point), max: aabb.max.max(point) })
    }

    #[inline]
    pub fn middle(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether two boxes share more than a face.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    #[inline]
    pub fn nearest(self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    #[inline]
    pub fn holds(self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// Returns the intersection with a box that touches this one.
    #[inline]
    pub fn clipped(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Returns the sides of the intersection. A side is zero along an axis on which the boxes are apart.
    pub fn shared(self, other: Self) -> Vec3 {
        (self.max.min(other.max) - self.min.max(other.min)).max(Vec3::ZERO)
    }

    /// Whether a segment touches the box.
    pub fn is_crossed(self, [a, b]: [Vec3; 2]) -> bool {
        let mut part = [0.0, 1.0];
        for axis in 0..3 {
            crate::math::geometry::clip_span(&mut part, a[axis] - self.min[axis], b[axis] - self.min[axis]);
            crate::math::geometry::clip_span(&mut part, self.max[axis] - a[axis], self.max[axis] - b[axis]);
        }
        part[0] <= part[1] && self.overlaps(Self::around([a, b]).grown(1e-3))
    }
}
