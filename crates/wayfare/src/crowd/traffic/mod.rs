//! Decides who goes first where local steering cannot settle it.
//!
//! Each agent `scan`s its route for stretches that are too narrow to pass in, and `claims` them as `lanes`. Of the
//! `lane_requests`, `lane_turns` grant one direction at a time. An agent in a lane, or one that has made no progress for
//! a while, has a `rank`, and the others `give_way` to it: they step off its route, or go back along it until they can.
//! Agents take turns on `links` of limited capacity through `link_queues`.

mod claims;
mod context;
mod give_way;
mod lane_requests;
mod lane_turns;
mod lanes;
mod link_queues;
mod links;
mod queue_points;
mod rank;
mod scan;
mod tally;

pub use context::{Traffic, TrafficContext};
pub use give_way::give_way;
pub use lanes::{Lane, LaneConflict, LanePoint, LaneSet};
pub use link_queues::LinkQueues;
pub use queue_points::find_bottleneck;
pub use rank::{backs_off, is_deadlocked, squeeze, update_rank};
pub use scan::scan_ahead;
