//! Reads and writes Wayfare's files, which `docs/file-format.md` describes.
//!
//! `bytes` and `stored` encode values, and `container` frames them in tagged sections with a checksum. `open` checks a
//! file, and has `v1` convert the first format. The other modules each encode one kind of content. A reader trusts
//! nothing: a damaged file is an error, never a panic.

mod bytes;
mod container;
mod graphs;
mod header;
mod level;
mod level_hash;
mod mesh;
mod open;
mod shape;
mod stored;
mod tile;
mod tile_geometry;
mod v1;

pub use bytes::{Reader, Writer, damaged, require};
pub use container::{CacheSection, FileWriter, Section, Tag, find_section, section_groups};
pub use header::{read_area, read_areas, read_header, write_areas, write_header};
pub use level::{read_tri_mesh, write_tri_mesh};
pub use level_hash::LevelHash;
pub use mesh::{MESH, TILE, read_locks, read_mesh, read_mesh_into, write_locks, write_mesh};
pub use open::FileReader;
pub use shape::{read_pose, read_shape, write_pose, write_shape};
pub use stored::{Stored, check_count};
pub(crate) use stored::{stored, stored_as, stored_variants};
pub use tile::{read_coord, read_polygons, read_tile, write_coord, write_polygons, write_tile};
pub use tile_geometry::{read_plane, write_plane};
