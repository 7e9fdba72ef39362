//! Paths through a volume: a search of its free leaves, shortened, then rounded into a curve.

mod ball;
mod curve;
mod frontier;
mod path;
mod planner;
mod query;
mod search;
mod shorten;

pub(crate) use ball::Ball;
pub use path::FlightPath;
pub use query::{FlightQuery, SphereHit};
pub use search::FlightSearch;
