//! Looks at each move after the agents have moved: has it ended, and does it need a new path?

mod agents;
mod arrival;
mod context;
mod doors;
mod idle_moves;
mod progress;
mod range;
mod routine;
mod stuck;

pub use context::{Review, ReviewContext};
pub use routine::review_if_routine;
