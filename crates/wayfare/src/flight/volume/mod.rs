//! The space that fliers move in: a sparse octree of free and solid cubes.
//!
//! An `octree` is made of shared `node`s, whose last two levels are a `brick`. `bake` builds and edits it, and
//! `leaves`, `proximity`, `sweep` and `snap` answer questions about it.
//!
//! Throughout `flight`, lengths are in cells of the finest size and positions are measured from the octree's lowest
//! corner, unless a comment says metres. A cube of level `n` has a side of `2^n` cells.

mod bake;
mod brick;
mod convex;
#[cfg(test)]
mod fixture;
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
