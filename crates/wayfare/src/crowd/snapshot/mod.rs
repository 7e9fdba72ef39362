//! Saves and restores a whole simulation.
//!
//! A [`Snapshot`] is a copy of each part's state. Its file holds the crowd twice: `content` by meaning, for every later
//! release, and `exact` field by field, so that this release goes on with the same bits.

mod check;
mod content;
mod exact;
mod file;
mod restore;
mod state;
mod styles;

pub use check::{is_on_mesh, is_route_sound};
pub use state::Snapshot;
