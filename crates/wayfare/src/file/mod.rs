//! The `.nav` file. `docs/file-format.md` describes it.

mod bytes;
mod container;
mod level;
mod mesh;
mod stored;
mod tile;

pub use bytes::{Reader, Writer, damaged, require};
pub use container::{FileWriter, Tag, only_section, sections};
pub use level::{read_geometry, write_geometry};
pub use mesh::{
    MESH, TILE, meshes, read_areas, read_header, read_mesh, read_mesh_into, write_areas, write_header, write_mesh,
};
pub use stored::{Stored, check_count};
pub(crate) use stored::{stored, stored_as, stored_variants};
pub use tile::{read_area, read_coord, read_polygons, read_tile, write_coord, write_polygons, write_tile};
