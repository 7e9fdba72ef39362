//! Engine-independent game navigation.

mod area;
mod error;
mod level;
pub mod limits;

pub use area::{Area, Areas};
pub use error::Error;
pub use glam::{Affine3A, DVec3, Quat, Vec2, Vec3};
pub use level::{Level, TriMesh};
