//! Worlds and single tiles as bytes.

mod edits;
mod exact;
mod items;
mod level;
mod sections;
mod version_store;
mod world_snapshot;

pub use version_store::VersionStore;
pub use world_snapshot::WorldSnapshot;
