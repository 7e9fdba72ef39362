//! The phases of a step, in order: `edits`, `search`, `steer`, `advance`, `review` and `queues`.
//!
//! `steer` and `advance` run in parallel: each makes one agent's next body, and changes nothing. The others are serial.

mod advance;
mod edits;
mod frontier;
mod plan;
mod queues;
mod review;
mod search;
mod steer;
mod stuck;

pub use advance::advance;
pub use frontier::Frontier;
pub use steer::steer;
