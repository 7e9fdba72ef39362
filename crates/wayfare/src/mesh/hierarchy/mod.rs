//! The coarse graph, which lets a search cross a whole tile in one step, with landmarks to guide it and islands to rule
//! out hopeless searches.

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
pub use rows::NextPolygons;
