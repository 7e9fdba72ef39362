//! Worlds and single tiles as bytes.

mod items;
mod moment;
mod sections;

pub use moment::Moment;
