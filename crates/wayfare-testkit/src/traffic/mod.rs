//! Judges how a crowd copes with generated traffic.
//!
//! A [`Scenario`] is a world and people with somewhere to go. Running it gives a [`Record`], which is measured from
//! positions and events alone. [`rooms`] and [`on_level`] make scenarios from a seed, and [`judge`] lists what is wrong.

mod controller;
pub mod examples;
mod indoors;
mod judge;
mod person;
mod record;
mod rooms;
mod scenario;
mod variety;

pub use judge::{Fault, FaultKind, judge, judge_mirrored};
pub use person::{Goal, Person};
pub use record::{Record, Trip};
pub use rooms::{on_level, rooms, rooms_with_fliers};
pub use scenario::{FloorPlan, Scenario};
pub use variety::vary;
