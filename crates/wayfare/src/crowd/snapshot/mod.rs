//! Saving and restoring a whole simulation.

mod check;
mod content;
mod exact;
mod file;
mod restore;
mod state;

pub use state::Snapshot;
