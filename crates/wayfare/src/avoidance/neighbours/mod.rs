//! Finds what is near an agent. `grid` answers one query at a time, and `search` finds the neighbours of all agents.

mod grid;
mod k_nearest;
mod k_nearest_x4;
mod search;

pub use grid::SpatialGrid;
pub use k_nearest::{KNearest, MAX_NEIGHBOURS};
pub use search::{NeighbourLists, NeighbourQuery, NeighbourSearch, QueryScope};
