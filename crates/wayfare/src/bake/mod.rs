//! Bakes a level's triangles into the tiles of a navmesh.
//!
//! `pipeline` runs the whole bake. It finds the level's `solids`, sorts the triangles into tiles (`tiled_level`), bakes
//! the tiles in parallel, cuts them to the `bounds`, drops `small_islands` and joins the rest.
//!
//! `tile` bakes one tile, in the stages `heightfield`, `outlines`, `layers`, `erosion`, `detail_surface` and
//! `polygons`. `resize` bakes a tile again for another radius without the level, and `shard` divides a bake among
//! machines.

mod bounds;
mod detail_surface;
mod diagnose;
mod erosion;
mod flat_tile;
mod heightfield;
mod instance;
mod layers;
mod metrics;
mod outlines;
mod pipeline;
mod polygons;
mod report;
mod resize;
mod shard;
mod small_islands;
mod solids;
mod tile;
mod tile_overlap;
mod tiled_level;

pub(crate) use bounds::HEIGHT_SLACK;
pub(crate) use diagnose::looks_z_up;
pub(crate) use heightfield::{RIM_CONTACT, UNWALKABLE_DEPTH};
pub(crate) use instance::{MeshInstance, instances_of};
pub(crate) use metrics::BakeMetrics;
pub(crate) use pipeline::{AssembledMesh, bake_level, bake_tile_inputs, mesh_header, resize_tiles};
pub use report::BakeReport;
pub(crate) use report::{BakeStage, Stopwatch};
pub(crate) use shard::merge_shards;
pub use shard::{Shard, ShardJob, ShardPlan};
pub(crate) use small_islands::without_small_islands;
pub(crate) use solids::{SolidKind, TriangleSolids};
pub(crate) use tiled_level::{TileInput, TiledLevel};
