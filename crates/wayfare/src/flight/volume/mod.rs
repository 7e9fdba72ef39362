//! The space that fliers move in: a sparse octree of free and solid cubes.
//!
//! Inside this module and `flight`, lengths are in cells of the finest size, from the octree's lowest corner.

mod bake;
mod brick;
mod convex;
mod frame;
mod geometry;
mod items;
mod leaves;
mod nearby;
mod octree;
mod pockets;
mod sealed;
mod settings;
mod span;
mod store;
mod surfaces;
mod sweep;
mod tree;
mod variants;

pub(crate) use convex::Block;
pub(crate) use items::{AREA_CUBES, Access, Item, Items, Placed, Role};
pub(crate) use leaves::{Face, Faces};
pub(crate) use octree::Octree;
pub use octree::{Volume, VolumeCell};
pub use settings::{VolumeRegion, VolumeSettings};
pub(crate) use span::Span;
pub(crate) use store::{VOLUME, read_volume, write_volume};
pub(crate) use tree::{Cube, rank};
