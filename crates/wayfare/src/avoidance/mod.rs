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

pub use contact::{Puck, SLACK, Touches, Touching};
pub use disc::{Disc, NOBODY, Stance};
pub use linear_program::{Limit, Limits};
pub use neighbours::{Grid, NearLists, Nearest, Neighbours, Seeker};
pub use orca::{Mover, Orca, OrcaSettings};
pub use steering::{
    BERTH, Choice, IDLE_WARNING, Scenery, Situation, Survey, WARNING, keep_off, steer_round, steer_round_ball,
};
pub use vector::{Vector, off_line};
