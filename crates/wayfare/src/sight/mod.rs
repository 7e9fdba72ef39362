//! Lines of sight: whether triangles cut a straight line, and where first.
//!
//! `segment` tests one triangle. A `tree` is a bounding volume hierarchy over many, which `build` makes. A `forest` is a few
//! trees that can be edited without building them all again, and a [`Sight`] has one each for the level, the items and the
//! supplied tiles.

mod build;
mod forest;
mod object;
mod segment;
mod tree;

pub use forest::SightBlocker;
pub(crate) use forest::{Body, Forest};
pub use object::{Sight, SightHit};
