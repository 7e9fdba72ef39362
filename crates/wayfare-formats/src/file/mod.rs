//! Reads whole files within a size limit, and replaces files in one step.

mod read;
mod write;

pub use read::read_text;
pub(crate) use read::{extension, folder_of, read_bytes, read_content};
pub(crate) use write::Draft;
pub use write::{write_file, write_scene};
