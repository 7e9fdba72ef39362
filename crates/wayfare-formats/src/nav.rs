//! Loads and saves `.nav` files, whose bytes the library itself encodes.

use std::io;
use std::path::Path;

use wayfare::{NavMesh, World};

use crate::error::{ParseError, ReadError, WriteError};
use crate::file;

/// Loads the first mesh of a `.nav` file. Any damaged byte is an error.
pub fn read_nav(path: impl AsRef<Path>) -> Result<NavMesh, ReadError> {
    let path = path.as_ref();
    NavMesh::from_bytes(&file::read_content(path)?).map_err(|error| ParseError::from(error).in_file(path))
}

/// Saves a `.nav` file in one step, as [`write_file`](crate::write_file) does.
pub fn write_nav(path: impl AsRef<Path>, mesh: &NavMesh) -> Result<(), WriteError> {
    file::write_file(path, &mesh.to_bytes())
}

/// Loads a `.nav` file with every agent type, obstacle, area, door and link. Any damaged byte is an error.
pub fn read_world(path: impl AsRef<Path>) -> Result<World, ReadError> {
    let path = path.as_ref();
    World::from_bytes(&file::read_content(path)?).map_err(|error| ParseError::from(error).in_file(path))
}

/// Saves a world as a `.nav` file in one step. Fails if it has edits that are not published.
pub fn write_world(path: impl AsRef<Path>, world: &World) -> Result<(), WriteError> {
    let path = path.as_ref();
    let bytes =
        world.to_bytes().map_err(|error| WriteError { path: path.to_owned(), error: io::Error::other(error) })?;
    file::write_file(path, &bytes)
}
