//! How an agent of a crowd chooses its velocity. `choice` combines the rules, which have a file each.
//!
//! An agent turns its preferred velocity to pass its neighbours. ORCA is not used here, since it takes running away in
//! front of a group for a safe velocity.

mod choice;
mod counterflow;
mod heading;
mod input;
mod obstacles;
mod passing;

pub use choice::{BERTH, Choice, IDLE_WARNING, Survey, WARNING};
pub use input::{Scenery, Situation};
pub use obstacles::{keep_off, steer_round, steer_round_ball};
