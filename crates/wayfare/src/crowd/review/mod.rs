//! Reviews each move after the agents have moved: whether it has arrived, comes to a door or a link, is stuck, or needs
//! a new route.
//!
//! Most agents are simply on their way, which `routine` confirms during the parallel phases. Only the others get the
//! full, serial review in `agents`.

mod agents;
mod arrival;
mod context;
mod doors;
mod fleeing;
mod idle_moves;
mod progress;
mod range;
mod routine;
mod stuck;

pub use context::{Review, ReviewContext};
pub use routine::review_if_routine;
