//! Finds agents' routes, within one budget that all share.

mod approach;
mod bypass;
mod congestion;
mod flow;
mod frontier;
mod goals;
mod plan;
mod search;

pub use approach::ApproachScratch;
pub use bypass::{Bypasses, RECHECK};
pub use frontier::Frontier;
pub use goals::{FOLLOWING_MARGIN, GoalManner};
pub use search::lead;
