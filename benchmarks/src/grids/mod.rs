//! Searches of plain grids, which are the baselines where no peer exists.

mod plane;
mod search;
mod voxels;

pub use plane::Plane;
pub use search::Search;
pub use voxels::{Voxel, Voxels};
