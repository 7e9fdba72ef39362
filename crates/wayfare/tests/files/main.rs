//! A file of each kind and format version must open, whole, in every later version.
//!
//! The answers are stated as meaning, with tolerances, so that they outlast a redesign of the bake, the search or the
//! crowd. The fixtures of a released version are never written again.

mod caches;
mod damage;
mod depot;
mod fixtures;
mod meshes;
#[allow(dead_code)]
#[path = "../crowd/play.rs"]
mod play;
mod sections;
mod shards;
mod snapshots;
#[allow(dead_code, unused_imports)]
#[path = "../world/support/mod.rs"]
mod support;
mod two_floors;
mod worlds;
