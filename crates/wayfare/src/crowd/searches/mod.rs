//! TODO

mod enclosures;
mod queue;
mod slot;

pub use enclosures::{Enclosures, KnownEnclosure};
pub use queue::SearchQueue;
pub use slot::{SearchInputs, SearchJob, SearchSlot};
