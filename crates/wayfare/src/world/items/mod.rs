//! The things that users put in a world. `link` and `shaped` define them as plain data, and [`ItemStore`] holds them.

mod area_volumes;
mod blocking;
mod cutters;
mod doors;
mod file;
mod item_bytes;
mod link;
mod links;
mod obstacles;
mod shaped;
mod store;
mod tracked_obstacle;
mod validate;

pub use link::{Link, LinkKind};
pub use shaped::{AreaVolume, AreaVolumeId, Door, Obstacle, ObstacleId};
pub use store::ItemStore;
