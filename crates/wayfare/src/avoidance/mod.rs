//! Local avoidance, on the ground and in the air: positions and velocities go in, and velocities come out.
//!
//! A crowd finds each agent's `neighbours`, chooses its velocity by `steering`, and pushes apart what overlap is left
//! in `contact`. Agents swerve past other streams, and follow a right of way within their own. `orca` is a separate
//! method, for bodies outside a crowd. Nothing here knows of meshes or moves. Lengths are metres, and times seconds.

mod batch;
mod choice;
mod contact;
mod contest;
mod disc;
#[cfg(test)]
mod fixture;
mod flock;
mod grid;
mod hazard;
mod heading;
mod mover;
mod nearest;
mod neighbours;
mod orca;
mod passing;
mod planes;
mod program;
mod shortlist;
mod situation;
mod vector;

pub use choice::{BERTH, Choice, IDLE_WARNING, Survey, WARNING};
pub use contact::{Puck, SLACK, Touches, Touching};
pub use disc::{Disc, NOBODY, Stance};
pub use grid::Grid;
pub use hazard::{keep_off, steer_round, steer_round_ball};
pub use mover::{Mover, OrcaSettings};
pub use nearest::Nearest;
pub use neighbours::{NearLists, Neighbours, Seeker};
pub use orca::Orca;
pub use program::{Limit, Limits};
pub use situation::{Scenery, Situation};
pub use vector::{Vector, off_line};
