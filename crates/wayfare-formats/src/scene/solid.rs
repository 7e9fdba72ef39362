//! The keys that give a shape and its place.

use glam::{DQuat, DVec3, Quat, Vec2, Vec3};
use wayfare::Shape;

use super::table::Table;
use crate::error::Fault;
use crate::origin::to_local;

const SIZES: [&str; 5] = ["size", "radius", "height", "points", "outline"];
pub(super) const KEYS: &[&str] =
    &["shape", "center", "size", "radius", "height", "points", "outline", "yaw", "pitch", "roll"];

#[derive(Clone, Copy)]
enum Form {
    Box,
    Cylinder,
    Capsule,
    Convex,
    Outline,
}

const FORMS: [(&str, Form); 5] = [
    ("box", Form::Box),
    ("cylinder", Form::Cylinder),
    ("capsule", Form::Capsule),
    ("convex", Form::Convex),
    ("outline", Form::Outline),
];

/// A shape in the level's own coordinates.
#[derive(Clone, Debug)]
pub(super) struct Solid {
    pub(super) shape: Shape,
    center: DVec3,
    pub(super) rotation: Quat,
}

impl Solid {
    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
        let implied =
            [("size", Form::Box), ("points", Form::Convex), ("outline", Form::Outline), ("radius", Form::Cylinder)];
        let implied = implied.into_iter().find(|(key, _)| table.has(key)).map_or(Form::Box, |(_, form)| form);
        let form = table.choice("shape", &FORMS)?.unwrap_or(implied);
        let own: &[&str] = match form {
            Form::Box => &["size"],
            Form::Cylinder | Form::Capsule => &["radius", "height"],
            Form::Convex => &["points"],
            Form::Outline => &["outline", "height"],
        };
        let others: Vec<&str> = SIZES.into_iter().filter(|key| !own.contains(key)).collect();
        let name = FORMS[form as usize].0;
        table.forbid(&others, &format!("does not go with the shape {name:?}, which takes {}", own.join(" and ")))?;
        let (shape, middle) = read_shape(table, form)?;
        let center = match form {
            Form::Convex | Form::Outline => table.get("center")?.unwrap_or(DVec3::ZERO),
            _ => table.need("center")?,
        };
        let rotation = read_rotation(table)?;
        Ok(Self { shape, center: center + rotation * middle, rotation: rotation.as_quat() })
    }

    pub(super) fn position(&self, origin: DVec3) -> Vec3 {
        to_local(origin, self.center)
    }
}

/// And where the shape's zero point lies from `center`. Lists of points are moved to zero, to stay exact far from it.
fn read_shape(table: &Table<'_>, form: Form) -> Result<(Shape, DVec3), Fault> {
    Ok(match form {
        Form::Box => (Shape::cuboid(table.need::<Vec3>("size")?), DVec3::ZERO),
        Form::Cylinder => (Shape::cylinder(table.need("radius")?, table.need("height")?), DVec3::ZERO),
        Form::Capsule => (Shape::capsule(table.need("radius")?, table.need("height")?), DVec3::ZERO),
        Form::Convex => {
            let (points, middle) = centred(table.need("points")?);
            (Shape::convex(points), middle)
        }
        Form::Outline => {
            let outline = table.need::<Vec<[f64; 2]>>("outline")?;
            let (points, middle) = centred(outline.into_iter().map(|[x, z]| DVec3::new(x, 0.0, z)).collect());
            (Shape::prism(points.map(|point| Vec2::new(point.x, point.z)), table.need("height")?), middle)
        }
    })
}

fn centred(points: Vec<DVec3>) -> (impl Iterator<Item = Vec3>, DVec3) {
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick).unwrap_or_default();
    let middle = (corner(DVec3::min) + corner(DVec3::max)) / 2.0;
    (points.into_iter().map(move |point| to_local(middle, point)), middle)
}

/// Roll about Z, then pitch about X, then yaw about Y.
pub(super) fn read_rotation(table: &Table<'_>) -> Result<DQuat, Fault> {
    let angle = |key| table.get::<f64>(key).map(|degrees| degrees.unwrap_or(0.0).to_radians());
    Ok(DQuat::from_rotation_y(angle("yaw")?)
        * DQuat::from_rotation_x(angle("pitch")?)
        * DQuat::from_rotation_z(angle("roll")?))
}
