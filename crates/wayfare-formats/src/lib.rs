//! Files for the [`wayfare`] navigation library: levels in, and meshes and pictures out.
//!
//! - [`read_level`] reads OBJ, glTF, GLB and STL. [`castle`] is a level that needs no file.
//! - A [`Drawing`] of a level, a mesh and paths is saved as OBJ, GLB, SVG or PNG.

mod castle;
mod drawing;
mod error;
mod file;
mod level;
pub mod limits;
mod origin;
mod queries;
mod text;

pub use castle::{castle, castle_route};
pub use drawing::{Drawing, Picture};
pub use error::{ReadError, WriteError};
pub use file::write_file;
pub use level::{AreaRule, ReadOptions, Up, read_level};
pub use origin::{to_local, to_world};
pub use queries::{parse_point, read_queries};
