//! The queue of agents that wait for a route, and the searches under way. Any part may ask for a search here, and
//! `routing` runs them.

mod enclosures;
mod queue;
mod slot;

pub use enclosures::{Enclosures, KnownEnclosure};
pub use queue::SearchQueue;
pub use slot::{SearchInputs, SearchJob, SearchSlot};
