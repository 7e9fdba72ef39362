//! The `.nav` file. `docs/file-format.md` describes it.

mod bytes;
mod container;
mod mesh;
mod tile;

pub use bytes::{Reader, Writer, damaged, require};
pub use container::{FileWriter, Tag, sections};
pub use mesh::{MESH, TILE, meshes, read_header, read_mesh, write_header, write_mesh};
pub use tile::{read_area, read_coord, read_polygons, read_tile, write_coord, write_polygons, write_tile};
