//! Saves and loads a whole world, as a `.nav` file or within a snapshot. Each part of the world writes its own bytes,
//! and this module puts them in order.

mod nav_file;
mod snapshot;
mod unpublished_edits;

pub use snapshot::WorldSnapshot;
