//! A line of sight, prepared for tests against boxes and triangles.
//!
//! The triangle test is the watertight one of Woop, Benthin and Wald. It projects each corner along the line, so that the
//! line becomes the origin of a plane. A corner lands on the same point for every triangle that has it, and rounding never
//! reverses the sign of a difference of two products. So no line slips between triangles that share an edge or a corner.

use glam::{DVec3, Vec3};

/// A surface this near to either end of a line does not cut it, in metres. So a point that lies on a floor or a wall can be
/// seen, although rounding may have put it just behind.
const END_GAP: f64 = 0.001;

/// Along an axis, a line counts as moving at least this many metres, so that the inverse is finite.
const LEAST_WAY: f32 = 1e-20;

pub struct Segment {
    pub from: Vec3,
    /// The inverse of the way from the start to the end, along each axis.
    pub inverse: Vec3,
    /// The fractions of the line between which a hit counts.
    pub span: [f64; 2],
    /// The axes, with the one along which the line runs furthest last.
    axes: [usize; 3],
    /// The start and the way, in the order of `axes`.
    start: DVec3,
    way: DVec3,
}

impl Segment {
    /// Returns `None` for a line that is too short to be cut.
    #[inline]
    pub fn new(from: Vec3, to: Vec3) -> Option<Self> {
        let way = to - from;
        let longest = way.abs().max_position();
        let axes = [(longest + 1) % 3, (longest + 2) % 3, longest];
        let (start, end) = (permuted(from, axes), permuted(to, axes));
        let gap = END_GAP / start.distance(end);
        let inverse = Vec3::select(way.abs().cmplt(Vec3::splat(LEAST_WAY)), Vec3::splat(LEAST_WAY), way).recip();
        (gap < 0.5).then_some(Self { from, inverse, span: [gap, 1.0 - gap], axes, start, way: end - start })
    }

    /// Returns the fraction of the line at which it crosses a triangle, from either side. The edges belong to the triangle.
    #[inline]
    pub fn hit(&self, corners: &[Vec3; 3]) -> Option<f64> {
        let project = |corner: Vec3| {
            let (at, way) = (permuted(corner, self.axes) - self.start, self.way);
            DVec3::new(at.x * way.z - at.z * way.x, at.y * way.z - at.z * way.y, at.z)
        };
        let (a, b, c) = (project(corners[0]), project(corners[1]), project(corners[2]));
        let (u, v, w) = (b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        // A triangle that is seen edge-on gives NaN, or by rounding a fraction although the line passes beside it.
        let fraction = (u * a.z + v * b.z + w * c.z) / ((u + v + w) * self.way.z);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let surrounds_line = min.x <= 0.0 && min.y <= 0.0 && max.x >= 0.0 && max.y >= 0.0;
        (surrounds_line && self.span[0] <= fraction && fraction <= self.span[1]).then_some(fraction)
    }
}

#[inline]
fn permuted(point: Vec3, [x, y, z]: [usize; 3]) -> DVec3 {
    let point = point.to_array();
    Vec3::new(point[x], point[y], point[z]).as_dvec3()
}
