//! Level files in, and meshes and pictures out.

mod error;
mod file;
mod level;
pub mod limits;
mod origin;
mod text;

pub use error::ReadError;
pub use level::{AreaRule, ReadOptions, Up, read_level};
