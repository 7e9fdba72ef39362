//! Shapes and their poses as bytes. Reading does not check that a shape is valid, so the caller must.

use glam::{Quat, Vec3};

use super::bytes::{Reader, Writer, damaged};
use crate::carve::{Shape, ShapeKind};
use crate::error::Error;

pub fn write_shape(out: &mut Writer, shape: &Shape) {
    match &shape.0 {
        ShapeKind::Cuboid(size) => {
            out.u8(0);
            out.points(&[*size]);
        }
        &ShapeKind::Cylinder { radius, height } | &ShapeKind::Capsule { radius, height } => {
            out.u8(if matches!(shape.0, ShapeKind::Cylinder { .. }) { 1 } else { 2 });
            out.floats(&[radius, height]);
        }
        ShapeKind::Convex(points) => {
            out.u8(3);
            out.list(points, |out, point| out.points(&[*point]));
        }
        ShapeKind::Prism { outline, height } => {
            out.u8(4);
            out.list(outline, |out, point| out.floats(&point.to_array()));
            out.floats(&[*height]);
        }
    }
}

pub fn read_shape(input: &mut Reader) -> Result<Shape, Error> {
    Ok(match input.u8()? {
        0 => Shape::cuboid(input.point()?),
        1 => Shape::cylinder(input.f32()?, input.f32()?),
        2 => Shape::capsule(input.f32()?, input.f32()?),
        3 => Shape::convex(input.list(Reader::point)?),
        4 => Shape::prism(input.list(Reader::vec2)?, input.f32()?),
        _ => return Err(damaged("a shape is of no known kind")),
    })
}

pub fn write_pose(out: &mut Writer, (position, rotation): (Vec3, Quat)) {
    out.points(&[position]);
    out.floats(&rotation.to_array());
}

pub fn read_pose(input: &mut Reader) -> Result<(Vec3, Quat), Error> {
    Ok((input.point()?, Quat::from_xyzw(input.f32()?, input.f32()?, input.f32()?, input.f32()?)))
}
