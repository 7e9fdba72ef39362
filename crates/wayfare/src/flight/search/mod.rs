//! Paths through a volume: a search of its free leaves, shortened, then rounded into a curve.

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
