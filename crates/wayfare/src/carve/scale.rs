//! Scaling a shape, as an engine scales an object.

use glam::{DVec3, Quat, Vec2, Vec3};

use super::placed_shape::circle;
use super::shape::{Shape, ShapeKind};
use crate::error::Error;
use crate::limits::MAX_HULL_POINTS;
use crate::math::geometry::{Rect, from_xz, to_xz};

/// Lengths that differ by less than this share of them count as equal, since rotations are rounded.
const TOLERANCE: f32 = 1e-4;

/// A capsule that is scaled unevenly becomes a hull of rings, with this many on each cap and this many points in each.
const CAP_RINGS: usize = 5;
const RING_POINTS: usize = 24;

impl Shape {
    /// The shape of an item that is turned by `rotation` within an object, after that object is scaled along its own
    /// axes. The item keeps its rotation. A negative factor mirrors.
    ///
    /// A shape that cannot keep its kind becomes a prism or a hull. A concave prism that would lean is an error.
    pub fn scaled(&self, scale: impl Into<Vec3>, rotation: Quat) -> Result<Self, Error> {
        let scale = scale.into();
        self.validate()?;
        if !scale.is_finite() || scale.cmpeq(Vec3::ZERO).any() {
            return Err(Error::value("scale", format!("must be finite and not zero along any axis, not {scale}")));
        }
        let shape = match scale == Vec3::splat(scale.x) {
            true => self.mapped(Axes(Vec3::AXES.map(|axis| axis * scale.x)))?,
            false => self.mapped(Axes::new(scale, rotation))?,
        };
        shape.validate().map(|()| shape)
    }

    fn mapped(&self, axes: Axes) -> Result<Self, Error> {
        let factors = axes.factors();
        let is_round = factors.filter(|factors| are_equal(factors.x, factors.z));
        match (&self.0, factors, is_round) {
            (&ShapeKind::Cuboid(size), Some(factors), _) => Ok(Self::cuboid(size * factors)),
            (&ShapeKind::Cuboid(size), ..) => {
                axes.prism(&Rect { min: to_xz(size) / -2.0, max: to_xz(size) / 2.0 }.corners(), size.y)
            }
            (&ShapeKind::Cylinder { radius, height }, _, Some(by)) => Ok(Self::cylinder(radius * by.x, height * by.y)),
            (&ShapeKind::Cylinder { radius, height }, ..) => {
                // The circle is divided at its final size, which keeps the facets' error.
                let largest = axes.0[0].length().max(axes.0[2].length());
                axes.prism(&Vec::from_iter(circle(radius * largest).into_iter().map(|at| at / largest)), height)
            }
            (&ShapeKind::Capsule { radius, height }, _, Some(by)) if are_equal(by.x, by.y) => {
                Ok(Self::capsule(radius * by.x, height * by.x))
            }
            (&ShapeKind::Capsule { radius, height }, ..) => Ok(axes.hull(capsule_points(radius, height))),
            (ShapeKind::Convex(points), ..) => Ok(axes.hull(points.iter().copied())),
            (ShapeKind::Prism { outline, height }, ..) => axes.prism(outline, *height),
        }
    }
}

/// What becomes of the shape's X, Y and Z axes.
#[derive(Clone, Copy)]
struct Axes([Vec3; 3]);

impl Axes {
    /// In `f64`, which glam computes alike on every target.
    fn new(scale: Vec3, rotation: Quat) -> Self {
        let turn = rotation.as_dquat().normalize();
        Self(DVec3::AXES.map(|axis| (turn.conjugate() * (turn * axis * scale.as_dvec3())).as_vec3()))
    }

    fn apply(self, point: Vec3) -> Vec3 {
        self.0[0] * point.x + self.0[1] * point.y + self.0[2] * point.z
    }

    fn keeps_direction(self, axis: usize) -> bool {
        let image = self.0[axis];
        (image - Vec3::AXES[axis] * image[axis]).length() <= TOLERANCE * image.length()
    }

    /// How much longer each axis gets, if all keep their directions.
    fn factors(self) -> Option<Vec3> {
        (0..3).all(|axis| self.keeps_direction(axis)).then(|| Vec3::new(self.0[0].x, self.0[1].y, self.0[2].z).abs())
    }

    fn hull(self, points: impl Iterator<Item = Vec3>) -> Shape {
        Shape::convex(points.map(|point| self.apply(point)))
    }

    fn prism(self, outline: &[Vec2], height: f32) -> Result<Shape, Error> {
        // The map is symmetric, so level planes stay level if the Y axis keeps its direction.
        if self.keeps_direction(1) {
            let outline = outline.iter().map(|&at| to_xz(self.apply(from_xz(at, 0.0))));
            return Ok(Shape::prism(outline, height * self.0[1].y.abs()));
        }
        if 2 * outline.len() > MAX_HULL_POINTS || !is_convex(outline) {
            let cause = "would make a tilted prism lean, which needs a convex outline of at most 128 points";
            return Err(Error::value("scale", cause));
        }
        Ok(self.hull(outline.iter().flat_map(|&at| [from_xz(at, -height / 2.0), from_xz(at, height / 2.0)])))
    }
}

fn are_equal(a: f32, b: f32) -> bool {
    (a - b).abs() <= TOLERANCE * a
}

fn is_convex(outline: &[Vec2]) -> bool {
    let corner = |k: usize| outline[k % outline.len()];
    let turns = (0..outline.len()).map(|k| (corner(k + 1) - corner(k)).perp_dot(corner(k + 2) - corner(k + 1)));
    turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0)
}

/// The corners of a hull that touches the capsule from outside.
fn capsule_points(radius: f32, height: f32) -> impl Iterator<Item = Vec3> {
    let (around, up) = (std::f32::consts::TAU / RING_POINTS as f32, std::f32::consts::FRAC_PI_2 / CAP_RINGS as f32);
    let (reach, widening) = (radius / libm::cosf(up / 2.0), 1.0 / libm::cosf(around / 2.0));
    (0..CAP_RINGS * RING_POINTS).flat_map(move |k| {
        let (sin, cos) = libm::sincosf(up * ((k / RING_POINTS) as f32 + 0.5));
        let at = Vec2::from(libm::sincosf(around * ((k % RING_POINTS) as f32 + 0.5))) * reach * cos * widening;
        let y = height / 2.0 - radius + reach * sin;
        [from_xz(at, -y), from_xz(at, y)]
    })
}
