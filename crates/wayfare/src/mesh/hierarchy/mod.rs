//! What lets a search pass over whole tiles: nodes on their borders, the ways between those, landmarks and islands.

mod flood;
mod graph;
pub(super) mod islands;
pub(super) mod landmarks;
pub(super) mod nodes;
pub(super) mod rows;

pub use flood::{Flood, UNREACHED};
pub use graph::{RowFinder, TileGraph};
pub use landmarks::UNKNOWN;
pub use nodes::{LANDMARKS, LandmarkCosts};
pub use rows::Ways;
