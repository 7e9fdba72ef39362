//! Wayfare's own search for neighbours, built from its source for the peers that have none.

#[path = "../../crates/wayfare/src/avoidance/grid.rs"]
mod grid;
#[path = "../../crates/wayfare/src/avoidance/nearest.rs"]
mod nearest;
#[path = "../../crates/wayfare/src/avoidance/neighbours.rs"]
mod neighbours;
#[path = "../../crates/wayfare/src/avoidance/shortlist.rs"]
mod shortlist;
#[path = "../../crates/wayfare/src/avoidance/vector.rs"]
mod vector;

pub use neighbours::{NearLists, Neighbours, Seeker};
pub use vector::Vector;
