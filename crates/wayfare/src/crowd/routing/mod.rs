//! Finds agents' routes, within one budget that all share.

mod bypass;
mod congestion;
mod flow;
mod frontier;
mod plan;
mod search;

pub use bypass::{Bypasses, RECHECK};
pub use frontier::Frontier;
pub use search::lead;
