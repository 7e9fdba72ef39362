//! Finds what keeps agents from where they should go, and says it in metres.
//!
//! A near miss is found by baking for a slightly easier agent, and looking where that one gets through.

mod explain;
mod faces;
mod finding;
mod lost_ground;
mod misses;
mod no_mesh;
mod no_room;
mod pinches;
mod settings;
mod survey;
mod unbaked;
mod world;

pub use finding::{Finding, FindingKind, Severity};
pub use settings::{CheckSettings, Connection};
