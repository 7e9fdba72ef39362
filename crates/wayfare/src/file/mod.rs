//! The `.nav` file and its kin. `docs/file-format.md` describes them.

mod bytes;
mod container;
mod graphs;
mod ground;
mod header;
mod level;
mod level_hash;
mod mesh;
mod shape;
mod stored;
mod tile;
mod v1;

pub use bytes::{Reader, Writer, damaged, require};
pub use container::{Cache, File, FileWriter, Section, Tag, find_section, groups};
pub use ground::{read_plane, write_plane};
pub use header::{read_area, read_areas, read_header, write_areas, write_header};
pub use level::{read_geometry, write_geometry};
pub use level_hash::LevelHash;
pub use mesh::{MESH, TILE, read_mesh, read_mesh_into, write_mesh};
pub use shape::{read_pose, read_shape, write_pose, write_shape};
pub use stored::{Stored, check_count};
pub(crate) use stored::{stored, stored_as, stored_variants};
pub use tile::{read_coord, read_polygons, read_tile, write_coord, write_polygons, write_tile};
