//! `.nav` files.

use std::path::Path;

use wayfare::NavMesh;

use crate::error::{Fault, ReadError, WriteError};
use crate::file;

/// Loads a `.nav` file. Any damaged byte is an error.
pub fn read_nav(path: impl AsRef<Path>) -> Result<NavMesh, ReadError> {
    let path = path.as_ref();
    NavMesh::from_bytes(&file::read_content(path)?).map_err(|error| Fault::from(error).in_file(path))
}

/// Saves a `.nav` file in one step, as [`write_file`](crate::write_file) does.
pub fn write_nav(path: impl AsRef<Path>, mesh: &NavMesh) -> Result<(), WriteError> {
    file::write_file(path, &mesh.to_bytes())
}
