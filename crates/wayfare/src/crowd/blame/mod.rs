//! Finds the door, obstacle, area or agent that makes a move fail, so that the event can name it.

mod air;
mod blockers;
mod context;

pub use context::{BlameCache, BlameContext};
