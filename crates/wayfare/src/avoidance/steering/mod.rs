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
mod relevant;

pub use choice::{IDLE_SIDESTEP_SECONDS, SIDESTEP_CLEARANCE, VelocityChoice, VelocityChooser};
pub use input::{Environment, SIDESTEP_SECONDS, SteeringInput};
pub use obstacles::{avoid_ball, avoid_outline, distance_to_outline};
