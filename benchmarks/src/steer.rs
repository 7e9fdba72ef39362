//! Wayfare's own search for neighbours, built from its source for the peers that have none.

#[path = "../../crates/wayfare/src/steer/grid.rs"]
mod grid;
#[path = "../../crates/wayfare/src/steer/nearest.rs"]
mod nearest;
#[path = "../../crates/wayfare/src/steer/neighbours.rs"]
mod neighbours;
#[path = "../../crates/wayfare/src/steer/shortlist.rs"]
mod shortlist;
#[path = "../../crates/wayfare/src/steer/vector.rs"]
mod vector;

pub use neighbours::{Neighbours, Seeker};
pub use vector::Vector;
