//! The phases of a step, in order: `edits`, `ways`, `search`, `motion`, `review` and `queues`.
//!
//! `motion` runs in parallel, through `steer`, `lookout`, a `lane` for each `medium`, `avoid` and `advance`.
//! The others are serial.

mod advance;
mod arrival;
mod avoid;
mod edits;
mod flow;
mod frontier;
mod lane;
mod lookout;
mod medium;
mod motion;
mod plan;
mod queues;
mod review;
mod search;
mod steer;
mod stuck;
mod ways;

pub use avoid::sight;
pub use frontier::Frontier;
pub use motion::Motion;
