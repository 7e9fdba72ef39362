//! Meshes from the user's own polygons or grid, taken as they are.

mod grid;
mod merge;
mod polygon_mesh;
mod tile_size;
mod tiling;

pub use polygon_mesh::PolygonMesh;
