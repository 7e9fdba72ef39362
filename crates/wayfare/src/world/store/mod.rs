//! Worlds and single tiles as bytes.

mod edits;
mod exact;
mod items;
mod level;
mod moment;
mod sections;
mod shelf;

pub use moment::Moment;
pub use shelf::Shelf;
