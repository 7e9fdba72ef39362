//! Generates the scenes of the benchmarks. Any change to one outdates the figures that were measured on it.
//!
//! They draw from `fastrand` rather than [`Random`](crate::random::Random), since the figures are for its sequence.

pub mod asteroids;
pub mod endless;
pub mod gate;
pub mod open_ground;
pub mod town;
