//! Flags that several commands share.

mod answer_picture;
mod bake;
mod files;
mod level;
mod picture;
mod query;
mod tactics;

pub use answer_picture::AnswerPictureFlags;
pub use bake::BakeFlags;
pub use files::{OverwriteFlag, has_extension};
pub use level::LevelFlags;
pub use picture::PictureFlags;
pub use query::{AgentTypeFlags, EndpointFlags, FilterFlags, FlightFlags, SnapFlag};
pub use tactics::{PathCostFlags, RangeFlags, ThreatFlag, read_points};
