//! Makes the next version of every mesh. Nothing here touches the world, so it can run on any thread.

mod air;
mod attach;
mod ground;
mod job;
mod kind;

pub use air::AirWork;
pub use attach::{Relinking, attach_point, blocks_leap, links_of};
pub use job::{Built, Job, TileWork, doors_in, prisms_in};
pub use kind::{Base, Kind, TileData};
