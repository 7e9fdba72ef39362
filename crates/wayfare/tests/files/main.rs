//! A file of each kind and format version must open, whole, in every later version.
//!
//! The answers are stated as meaning, with tolerances, so that they outlast a redesign of the bake, the search or the
//! crowd. The fixtures of a released version are never written again.

mod caches;
mod damage;
mod fixture_scene;
mod fixtures;
mod meshes;
mod shards;
mod snapshots;
mod two_floors;
mod worlds;
