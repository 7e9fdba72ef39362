//! Flags that several commands share.

mod bake;
mod files;
mod level;
mod picture;
mod query;

pub use bake::BakeFlags;
pub use files::{OverwriteFlag, has_extension};
pub use level::LevelFlags;
pub use picture::PictureFlags;
pub use query::{AgentTypeFlags, EndpointFlags, FilterFlags, FlightFlags, SnapFlag};
