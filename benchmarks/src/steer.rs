//! Wayfare's own search for neighbours, built from its source for the peers that have none.

#[path = "../../crates/wayfare/src/steer/grid.rs"]
mod grid;
#[path = "../../crates/wayfare/src/steer/vector.rs"]
mod vector;

pub use grid::{Grid, Nearest};
pub use vector::Vector;
