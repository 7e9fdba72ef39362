//! Turns a batch of edits into the next version of every mesh.
//!
//! The [`Publisher`] copies what a batch needs into a job (`job`), which touches nothing else and so can run on any
//! thread. The job updates the base tiles, cuts the items into them (`cut_tile`), attaches the links (`relink`) and
//! updates the flight volume (`volume_job`). `preview` uses the same steps to make meshes that are never published.

mod air_tiles;
mod cut_tile;
mod file;
mod job;
mod preview;
mod publisher;
mod relink;
mod volume_job;

pub use cut_tile::TileCutters;
pub use preview::{mesh_with_obstacles, mesh_without_items};
pub use publisher::Publisher;
pub use relink::{attach_point, blocks_leap, links_of};
