//! The space that fliers move in: a sparse octree of free and solid cubes.
//!
//! An `octree` is made of shared `node`s, whose last two levels are a `brick`. `bake` builds and edits it, and
//! `leaves`, `proximity`, `sweep` and `snap` answer questions about it. `reachable` drops the space that is
//! sealed off, and `tiles` divides a volume that is baked around agents.
//!
//! Throughout `flight`, lengths are in cells of the finest size and positions are measured from the octree's lowest
//! corner, unless a comment says metres. A cube of level `n` has a side of `2^n` cells.

mod aabb;
mod bake;
mod brick;
mod components;
mod convex;
mod file;
#[cfg(test)]
mod fixture;
mod frame;
mod geometry;
mod items;
mod leaves;
mod node;
mod octree;
mod pockets;
mod proximity;
mod reachable;
mod settings;
mod snap;
mod sweep;
mod tiles;
mod variants;

pub(crate) use aabb::Aabb;
pub(crate) use bake::AirTile;
pub(crate) use convex::ItemShape;
pub(crate) use file::{VOLUME, read_volume, write_volume};
pub(crate) use items::{AREA_CUBES, ItemAccess, VolumeItem, VolumeItemDef, VolumeItemKind, VolumeItems};
pub(crate) use leaves::{CubeFace, FaceMask};
pub(crate) use node::{Cube, morton_code};
pub(crate) use octree::Octree;
pub use octree::{Volume, VolumeCell};
pub use settings::{VolumeRegion, VolumeSettings};
pub(crate) use tiles::TileGrid;
