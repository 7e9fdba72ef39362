//! The algorithms behind queries.
//!
//! `planner` chooses between a straight `trace` and four searches: A* over polygons, A* over the coarse graph, the
//! weighted search and the exact search. Each search gives a corridor of polygons, and string pulling turns that into a
//! line. A cost field serves many starts or many goals at once.

mod coarse;
mod exact;
mod fan;
mod field;
mod goal_surcharge;
mod input;
mod natural;
mod penalty;
mod planner;
mod polygon_search;
mod refraction;
mod string_pull;
mod tile_values;
mod trace;
mod weighted;

pub use field::{CostField, FieldSample};
pub use input::{CorridorStep, SearchInput};
pub use natural::{LinePoint, LineShaper, PathStyle, PricedGround, price_leg};
pub use penalty::Penalty;
pub use planner::Planner;
pub use string_pull::{StringPuller, step_to};
pub use tile_values::TileValues;
pub use trace::{DEEPEST_NOTCH, Trace, tolerance, trace};
