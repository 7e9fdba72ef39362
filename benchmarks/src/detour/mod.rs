//! Safe wrappers round Recast and Detour. All of this crate's `unsafe` is below this module.
#![allow(unsafe_code)]

mod crowd;
mod grid;
mod input;
mod mesh;
mod owned;
mod query;
mod recast;
mod store;
mod tile_cache;

pub use crowd::{Crowd, NEIGHBOUR_RANGES};
pub use grid::Grid;
pub use input::Input;
pub use mesh::Mesh;
pub use query::{Location, Query};
pub use recast::{Layout, bake, bake_or_load};
pub use tile_cache::TileCache;
