//! Builds the levels, worlds and crowds that tests and benchmarks run on.

pub mod agents;
pub mod air;
pub mod benchmark;
pub mod levels;
pub mod meshes;
