//! Vectors, transforms and shapes.

use crate::pointers::{growable, read_required, slice, struct_size};
use crate::status::CallResult;

/// A point or a direction, in metres. Y is up, and the axes are right-handed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A point of the game's world that positions are relative to, in metres.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// An affine transform, given by where a mesh's axes and its zero point go. A transform that mirrors does not turn
/// faces inside out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Transform {
    pub x_axis: Vec3,
    pub y_axis: Vec3,
    pub z_axis: Vec3,
    pub translation: Vec3,
}

#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum ShapeKind {
    /// Given by `size`.
    Cuboid = 0,
    /// Given by `radius` and `height`.
    Cylinder = 1,
    /// Given by `radius` and `height`, caps included.
    Capsule = 2,
    /// The hull of `points`.
    Convex = 3,
    /// The outline of `points` seen from above, and `height`.
    Prism = 4,
}

/// A solid, centred on its item's position. Lengths are metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shape {
    pub struct_size: u32,
    pub kind: ShapeKind,
    pub size: Vec3,
    pub radius: f32,
    pub height: f32,
    pub points: *const Vec3,
    pub point_count: usize,
}

growable!(Shape { kind <= ShapeKind::Prism });

impl Default for Shape {
    fn default() -> Self {
        Self {
            struct_size: struct_size::<Self>(),
            kind: ShapeKind::Cuboid,
            size: wayfare::Vec3::ONE.into(),
            radius: 0.5,
            height: 2.0,
            points: std::ptr::null(),
            point_count: 0,
        }
    }
}

/// Fills in a cube of one metre. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_shape(out: *mut Shape, size: usize) -> crate::status::Status {
    crate::pointers::put_default(out, size)
}

pub unsafe fn read_shape(shape: *const Shape) -> CallResult<wayfare::Shape> {
    let shape = read_required("shape", shape)?;
    let points = || slice("shape.points", shape.points, shape.point_count);
    Ok(match shape.kind {
        ShapeKind::Cuboid => wayfare::Shape::cuboid(shape.size),
        ShapeKind::Cylinder => wayfare::Shape::cylinder(shape.radius, shape.height),
        ShapeKind::Capsule => wayfare::Shape::capsule(shape.radius, shape.height),
        ShapeKind::Convex => wayfare::Shape::convex(points()?.iter().copied()),
        ShapeKind::Prism => wayfare::Shape::prism(points()?.iter().map(|point| [point.x, point.z]), shape.height),
    })
}

/// Reads a transform. A null one is the identity.
pub unsafe fn read_transform(transform: *const Transform) -> wayfare::Affine3A {
    crate::pointers::optional(transform).map_or(wayfare::Affine3A::IDENTITY, |t| {
        wayfare::Affine3A::from_cols_array_2d(&[t.x_axis, t.y_axis, t.z_axis, t.translation].map(|v| [v.x, v.y, v.z]))
    })
}

impl From<Vec3> for wayfare::Vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Origin> for wayfare::DVec3 {
    fn from(Origin { x, y, z }: Origin) -> Self {
        Self { x, y, z }
    }
}

impl From<wayfare::DVec3> for Origin {
    fn from(wayfare::DVec3 { x, y, z }: wayfare::DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<wayfare::Vec3> for Vec3 {
    fn from(wayfare::Vec3 { x, y, z }: wayfare::Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Quat> for wayfare::Quat {
    fn from(Quat { x, y, z, w }: Quat) -> Self {
        Self::from_xyzw(x, y, z, w)
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, z: 0.0, w: 1.0 }
    }
}

/// A negative number stands for none. NaN does not, so that it is refused.
pub fn unless_negative(value: f32) -> Option<f32> {
    if value < 0.0 { None } else { Some(value) }
}
