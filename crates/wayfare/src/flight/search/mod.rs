//! Finds paths through a volume.
//!
//! The `planner` runs an A* `frontier` over free cubes from each end. The line that it finds is pulled taut in
//! `shorten`, moved to the flier's `altitude`, and rounded into a `curve`. `query` and `sliced` are what users call.

mod air;
mod altitude;
mod ball;
mod costs;
mod curve;
mod enclosure;
mod frontier;
mod path;
mod planner;
mod query;
mod shorten;
mod sliced;
mod stop;

pub(crate) use ball::Ball;
pub(crate) use enclosure::Enclosure;
pub use path::FlightPath;
pub(crate) use query::check_altitude;
pub use query::{FlightQuery, SphereHit};
pub use sliced::FlightSearch;
