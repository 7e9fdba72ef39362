//! Flags that several commands share.

mod files;
mod level;
mod query;

pub use files::{check_output, has_extension};
pub use level::LevelFlags;
pub use query::{Ends, FilterFlags, Snap};
