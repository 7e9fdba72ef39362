//! What lets a search pass over whole tiles: nodes on their borders, the ways between those, landmarks and islands.

mod flood;
mod graph;
pub(super) mod islands;
pub(super) mod landmarks;
pub(super) mod nodes;

pub use flood::{Flood, UNREACHED};
pub use graph::{Graphs, RowFinder, TileGraph, Ways};
pub use landmarks::{Bearings, LANDMARKS, UNKNOWN};
