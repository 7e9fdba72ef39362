//! The level's geometry, and the loading, unloading and baking of tiles.
//!
//! All that decides a world's base tiles is here. [`LevelGeometry`] takes the edits and marks their tiles. At a
//! publish, a [`BaseTileJob`] bakes, loads and unloads those tiles. Nothing here knows of the items that are then cut
//! into them.

mod base_tile_job;
mod file;
mod level_geometry;
mod level_record;
mod reach_job;
mod reachable;
mod tiles;

pub use base_tile_job::BaseTileJob;
pub use level_geometry::LevelGeometry;
pub use reach_job::ReachJob;
pub use reachable::{POINT_SNAP, ReachFlood, large_islands};
