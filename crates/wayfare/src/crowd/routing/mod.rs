//! Finds agents' routes, within one budget that all share.

mod air_bypass;
mod approach;
mod bypass;
mod congestion;
mod fan_out;
mod flow;
mod frontier;
mod goals;
mod plan;
mod search;

pub use approach::ApproachScratch;
pub use bypass::{Bypasses, RECHECK};
pub use fan_out::Fronts;
pub use frontier::Frontier;
pub use goals::{FOLLOWING_MARGIN, GoalManner, RANGE_STEPS};
pub use search::lead;
