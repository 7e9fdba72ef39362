//! The algorithms behind queries.
//!
//! `planner` chooses between a straight `trace` and three searches: A* over polygons, A* over the coarse graph, and the
//! exact search. Each search gives a corridor of polygons, and string pulling turns that into a line. A cost field
//! searches back from goals for many starts at once.

mod coarse;
mod exact;
mod fan;
mod field;
mod fine;
mod marks;
mod penalty;
mod planner;
mod refraction;
mod surround;
mod task;
mod taut;
mod trace;

pub use field::{Field, Lead};
pub use marks::Marks;
pub use penalty::Penalty;
pub use planner::Planner;
pub use task::Step;
pub use taut::{Taut, step_to};
pub use trace::{Trace, tolerance, trace};
