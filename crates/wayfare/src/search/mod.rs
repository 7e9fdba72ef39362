//! The methods behind queries: lines, searches, and pulling their results taut.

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
