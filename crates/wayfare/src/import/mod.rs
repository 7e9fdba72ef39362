//! Makes meshes from the user's own polygons or grid, with no bake and no erosion.
//!
//! `polygon_mesh` checks the polygons and joins their edges, `merge` makes them fewer, `tile_size` chooses a size for
//! the tiles, and `tiling` cuts the polygons along the tiles' borders.

mod grid;
mod merge;
mod polygon_mesh;
mod tile_size;
mod tiling;

pub use polygon_mesh::PolygonMesh;
