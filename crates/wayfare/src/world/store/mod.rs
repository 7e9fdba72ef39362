//! Worlds and single tiles as bytes.

mod items;
mod moment;
mod sections;
mod shelf;

pub use moment::Moment;
pub use shelf::{Shelf, VERSION};
