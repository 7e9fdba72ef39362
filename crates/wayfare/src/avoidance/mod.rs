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
mod marked;
mod neighbours;
mod orca;
mod steering;
mod vector;
mod velocity_obstacle;

pub use contact::{ActiveContacts, CONTACT_SLOP, ContactBody, ContactCandidates};
pub use disc::{AgentDisc, MotionState, NO_INDEX};
pub use linear_program::{VelocityConstraint, VelocityConstraints};
pub use marked::{Marked, set_bits, visit_marked};
pub use neighbours::{KNearest, NeighbourLists, NeighbourQuery, NeighbourSearch, QueryScope, SpatialGrid};
pub use orca::{Mover, Orca, OrcaSettings};
pub use steering::{
    Environment, IDLE_SIDESTEP_SECONDS, SIDESTEP_CLEARANCE, SIDESTEP_SECONDS, SteeringInput, VelocityChoice,
    VelocityChooser, avoid_ball, avoid_outline, distance_to_outline,
};
pub use vector::{Vector, distance_to_segment};
