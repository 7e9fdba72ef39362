//! Bakes the tiles near agents in the background, and drops them behind.
//!
//! `window` chooses the tiles to hold, from the tiles that agents and chosen points are in. The [`AroundBaker`] starts a
//! `job` for the nearest of those in each tick, and a fixed number of ticks later queues the results for the next
//! publish, as if the game had loaded them. So items, links and agent types need no code of their own here. If the
//! volume follows the agents too, the same job bakes the air over each tile.
//!
//! Nothing is stored for a tile that is not held. The mesh lists the tiles that are baked, and takes all others to be
//! unloaded.

mod baker;
mod file;
mod job;
mod settings;
mod window;

pub use baker::{AroundBaker, EditedPlace};
pub use job::SuppliedMeshes;
pub use settings::{AroundSettings, WantedTile};
pub use window::Foci;
