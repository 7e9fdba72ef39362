//! The keys that give a shape with its position and rotation. Obstacles, doors and areas share them.

use glam::{DQuat, DVec3, Quat, Vec2, Vec3};
use wayfare::Shape;

use super::table::Table;
use crate::error::ParseError;
use crate::origin::to_local;

const SIZE_KEYS: [&str; 5] = ["size", "radius", "height", "points", "outline"];
pub(super) const KEYS: &[&str] =
    &["shape", "center", "size", "radius", "height", "points", "outline", "yaw", "pitch", "roll"];

#[derive(Clone, Copy)]
enum ShapeKind {
    Box,
    Cylinder,
    Capsule,
    Convex,
    Outline,
}

/// The word for each kind of shape, in the order of the enum, which indexes this list.
const SHAPE_KINDS: [(&str, ShapeKind); 5] = [
    ("box", ShapeKind::Box),
    ("cylinder", ShapeKind::Cylinder),
    ("capsule", ShapeKind::Capsule),
    ("convex", ShapeKind::Convex),
    ("outline", ShapeKind::Outline),
];

/// A shape in the level's own coordinates.
#[derive(Clone, Debug)]
pub(super) struct PlacedShape {
    pub(super) shape: Shape,
    center: DVec3,
    pub(super) rotation: Quat,
}

impl PlacedShape {
    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let implied = [
            ("size", ShapeKind::Box),
            ("points", ShapeKind::Convex),
            ("outline", ShapeKind::Outline),
            ("radius", ShapeKind::Cylinder),
        ];
        let implied = implied.into_iter().find(|(key, _)| table.has(key)).map_or(ShapeKind::Box, |(_, kind)| kind);
        let kind = table.choice("shape", &SHAPE_KINDS)?.unwrap_or(implied);
        let own: &[&str] = match kind {
            ShapeKind::Box => &["size"],
            ShapeKind::Cylinder | ShapeKind::Capsule => &["radius", "height"],
            ShapeKind::Convex => &["points"],
            ShapeKind::Outline => &["outline", "height"],
        };
        let others: Vec<&str> = SIZE_KEYS.into_iter().filter(|key| !own.contains(key)).collect();
        let name = SHAPE_KINDS[kind as usize].0;
        table.forbid(&others, &format!("does not go with the shape {name:?}, which takes {}", own.join(" and ")))?;
        let (shape, middle) = read_shape(table, kind)?;
        let center = match kind {
            ShapeKind::Convex | ShapeKind::Outline => table.get("center")?.unwrap_or(DVec3::ZERO),
            _ => table.require("center")?,
        };
        let rotation = read_rotation(table)?;
        Ok(Self { shape, center: center + rotation * middle, rotation: rotation.as_quat() })
    }

    pub(super) fn position(&self, origin: DVec3) -> Vec3 {
        to_local(origin, self.center)
    }
}

/// Returns the shape, and the offset of its zero point from `center`. Lists of points are centred on zero, so that they
/// keep their precision as `f32` in a level that lies far from it.
fn read_shape(table: &Table<'_>, kind: ShapeKind) -> Result<(Shape, DVec3), ParseError> {
    Ok(match kind {
        ShapeKind::Box => (Shape::cuboid(table.require::<Vec3>("size")?), DVec3::ZERO),
        ShapeKind::Cylinder => (Shape::cylinder(table.require("radius")?, table.require("height")?), DVec3::ZERO),
        ShapeKind::Capsule => (Shape::capsule(table.require("radius")?, table.require("height")?), DVec3::ZERO),
        ShapeKind::Convex => {
            let (points, middle) = centred(table.require("points")?);
            (Shape::convex(points), middle)
        }
        ShapeKind::Outline => {
            let outline = table.require::<Vec<[f64; 2]>>("outline")?;
            let (points, middle) = centred(outline.into_iter().map(|[x, z]| DVec3::new(x, 0.0, z)).collect());
            (Shape::prism(points.map(|point| Vec2::new(point.x, point.z)), table.require("height")?), middle)
        }
    })
}

fn centred(points: Vec<DVec3>) -> (impl Iterator<Item = Vec3>, DVec3) {
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick).unwrap_or_default();
    let middle = (corner(DVec3::min) + corner(DVec3::max)) / 2.0;
    (points.into_iter().map(move |point| to_local(middle, point)), middle)
}

/// Reads a rotation in degrees: roll about Z, then pitch about X, then yaw about Y.
pub(super) fn read_rotation(table: &Table<'_>) -> Result<DQuat, ParseError> {
    let angle = |key| table.get::<f64>(key).map(|degrees| degrees.unwrap_or(0.0).to_radians());
    Ok(DQuat::from_rotation_y(angle("yaw")?)
        * DQuat::from_rotation_x(angle("pitch")?)
        * DQuat::from_rotation_z(angle("roll")?))
}
