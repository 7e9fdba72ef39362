//! TODO

mod air;
mod blockers;
mod context;

pub use context::{BlameCache, BlameContext};
