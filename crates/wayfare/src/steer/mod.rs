//! Avoidance and queueing, on the ground and in the air: positions and velocities in, velocities out.
//!
//! In the open, agents pass each other by ORCA. In queues and jams, where ORCA stalls, they follow a right of way.
//! What overlap is left is pushed apart. Nothing here knows of meshes or moves.

mod choice;
mod contact;
mod disc;
mod grid;
mod hazard;
mod heading;
mod nearest;
mod neighbours;
mod orca;
mod planes;
mod program;
mod shortlist;
mod vector;

pub use choice::{Choice, Scenery, Survey, choose};
pub use contact::{Puck, Touches};
pub use disc::{Approach, Disc, Stance};
pub use grid::Grid;
pub use hazard::{keep_off, steer_round, steer_round_ball};
pub use nearest::Nearest;
pub use neighbours::{Neighbours, Seeker};
pub use orca::{Mover, Orca, OrcaSettings};
pub use program::{Limit, Limits};
pub use vector::{Vector, off_line};
