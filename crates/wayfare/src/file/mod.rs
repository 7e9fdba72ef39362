//! The `.nav` file. `docs/file-format.md` describes it.

mod bytes;
mod container;
mod mesh;
mod tile;
