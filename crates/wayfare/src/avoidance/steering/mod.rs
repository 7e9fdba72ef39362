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

pub use choice::{SIDESTEP_CLEARANCE, VelocityChoice, IDLE_SIDESTEP_SECONDS, VelocityChooser, SIDESTEP_SECONDS};
pub use input::{Environment, SteeringInput};
pub use obstacles::{distance_to_outline, avoid_outline, avoid_ball};
