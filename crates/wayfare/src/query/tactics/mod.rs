//! The questions that game AI asks besides "how do I get there": what is in range, what many points cost, where to
//! flee or hide, and paths with costs of their own.
//!
//! All of them grow a cost field forwards from the asker, and read their answers from that.

mod candidates;
mod cover;
mod danger;
mod flee;
mod many_costs;
mod memory;
mod outlines;
mod own_costs;
mod range;
mod reach;

pub use candidates::Candidate;
pub use danger::Danger;
pub(super) use memory::TacticsMemory;
pub use own_costs::PathCosts;
pub use reach::Reach;
