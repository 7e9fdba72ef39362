//! The shapes of obstacles, areas and doors.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::error::{Error, check_range};
use crate::level::check_point;
use crate::limits::{MAX_COORDINATE, MAX_HULL_POINTS, MAX_OUTLINE_POINTS};
use crate::math::geometry::{from_xz, signed_area};

/// A solid shape about its own zero point. It is checked when it is added to a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(crate) ShapeKind);

#[derive(Clone, Debug, PartialEq)]
pub enum ShapeKind {
    Cuboid(Vec3),
    Cylinder { radius: f32, height: f32 },
    Capsule { radius: f32, height: f32 },
    Convex(Arc<[Vec3]>),
    Prism { outline: Arc<[Vec2]>, height: f32 },
}

impl Shape {
    /// A box of this size, centred on zero.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self(ShapeKind::Cuboid(size.into()))
    }

    /// An upright cylinder, centred on zero.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self(ShapeKind::Cylinder { radius, height })
    }

    /// An upright capsule, centred on zero. `height` includes both caps, so twice the radius makes a sphere.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self(ShapeKind::Capsule { radius, height })
    }

    /// The convex hull of up to 256 points.
    pub fn convex(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self(ShapeKind::Convex(points.into_iter().map(Into::into).collect()))
    }

    /// An outline of up to 4,096 points, each an X and a Z, extruded half of `height` up and half down.
    /// It may be concave and of either winding.
    pub fn prism(outline: impl IntoIterator<Item = impl Into<Vec2>>, height: f32) -> Self {
        Self(ShapeKind::Prism { outline: outline.into_iter().map(Into::into).collect(), height })
    }

    /// The lowest and highest corner of a box round it.
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let around = |points: &mut dyn Iterator<Item = Vec3>| {
            points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)))
        };
        let centred = |size: Vec3| (size / -2.0, size / 2.0);
        match &self.0 {
            &ShapeKind::Cuboid(size) => centred(size),
            &ShapeKind::Cylinder { radius, height } | &ShapeKind::Capsule { radius, height } => {
                centred(Vec3::splat(2.0 * radius).with_y(height))
            }
            ShapeKind::Convex(points) => around(&mut points.iter().copied()),
            ShapeKind::Prism { outline, height } => {
                around(&mut outline.iter().flat_map(|at| [-0.5, 0.5].map(|side| Vec3::new(at.x, side * height, at.y))))
            }
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let length = |name, value| check_range(name, value, 0.001, 2.0 * MAX_COORDINATE).map(drop);
        let count = |name, count: usize, least: usize, most: usize| match (least..=most).contains(&count) {
            true => Ok(()),
            false => Err(Error::value(name, format!("must have {least} to {most} points, not {count}"))),
        };
        let point = |name, point| {
            check_point(point).map(drop).map_err(|cause| Error::value(name, format!("has a point that {cause}")))
        };
        match &self.0 {
            ShapeKind::Cuboid(size) => size.to_array().into_iter().try_for_each(|side| length("size", side)),
            &ShapeKind::Cylinder { radius, height } => length("radius", radius).and(length("height", height)),
            &ShapeKind::Capsule { radius, height } => length("radius", radius)
                .and(check_range("height", height, 2.0 * radius, 2.0 * MAX_COORDINATE).map(drop)),
            ShapeKind::Convex(points) => {
                count("hull", points.len(), 1, MAX_HULL_POINTS)?;
                points.iter().try_for_each(|&p| point("hull", p))
            }
            ShapeKind::Prism { outline, height } => {
                count("outline", outline.len(), 3, MAX_OUTLINE_POINTS).and(length("height", *height))?;
                outline.iter().try_for_each(|&p| point("outline", from_xz(p, 0.0)))?;
                let has_area = signed_area(outline.iter().copied()) != 0.0;
                has_area.then_some(()).ok_or_else(|| Error::value("outline", "encloses no area"))
            }
        }
    }
}
