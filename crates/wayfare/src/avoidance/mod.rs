//! Local avoidance, on the ground and in the air: positions and velocities go in, and velocities come out.
//!
//! A crowd finds each agent's `neighbours`, chooses its velocity by `steering`, and pushes apart what overlap is left
//! in `contact`. Agents swerve past other streams, and follow a right of way within their own. `orca` is a separate
//! method, for bodies outside a crowd. Nothing here knows of meshes or moves. Lengths are metres, and times seconds.

mod contact;
mod disc;
#[cfg(test)]
mod fixture;
mod linear_program;
mod neighbours;
mod orca;
mod steering;
mod vector;
mod velocity_obstacle;

pub use contact::{ContactBody, CONTACT_SLOP, ContactCandidates, ActiveContacts};
pub use disc::{AgentDisc, NO_INDEX, MotionState};
pub use linear_program::{VelocityConstraint, VelocityConstraints};
pub use neighbours::{SpatialGrid, NeighbourLists, KNearest, NeighbourSearch, NeighbourQuery};
pub use orca::{Mover, Orca, OrcaSettings};
pub use steering::{
    SIDESTEP_CLEARANCE, VelocityChoice, IDLE_SIDESTEP_SECONDS, Environment, SteeringInput, VelocityChooser, SIDESTEP_SECONDS, distance_to_outline, avoid_outline, avoid_ball,
};
pub use vector::{Vector, distance_to_segment};
