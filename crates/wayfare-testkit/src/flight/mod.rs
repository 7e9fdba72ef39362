//! Judges the paths through a volume, on generated interiors.
//!
//! [`interior`] builds a [`Case`] from a seed. [`judge`] bakes it, and holds its answers against a dense grid of true
//! clearances, which shares no code with the octree.

mod clearance;
mod interior;
mod judge;

pub use interior::{Case, interior};
pub use judge::{Fault, FaultKind, Verdict, judge, judge_volume};
