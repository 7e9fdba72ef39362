//! Who goes first where local steering cannot settle it.
//!
//! Each agent `scan`s its route for stretches that are too narrow to pass in, and claims them as `lanes`. `signals`
//! give a lane to one direction at a time. An agent in a lane, or one that has got nowhere for a while, has a `rank`,
//! and the others `give_way` to it: they step off its route, or go back along it until they can.

mod bottlenecks;
mod give_way;
mod lanes;
mod links;
mod rank;
mod scan;
mod signals;

pub use bottlenecks::find_bottleneck;
pub use give_way::give_way;
pub use rank::{backs_off, is_locked, update_rank};
pub use scan::scan_ahead;
pub use signals::Tally;

use glam::Vec3;

use super::state::LanePoint;
use crate::mesh::MeshPoint;

/// Memory that is kept only so that it need not be made again.
#[derive(Default)]
pub struct TrafficScratch {
    /// By lane.
    tallies: Vec<Tally>,
    /// The agents that have a claim.
    claimants: Vec<u32>,
    /// The lane that is being scanned, and the wide stretch after it.
    points: Vec<LanePoint>,
    gap: Vec<(MeshPoint, Vec3)>,
}
