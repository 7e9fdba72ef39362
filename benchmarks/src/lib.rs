//! Wayfare against its peers. `README.md` gives each case's method.

pub mod cases;
mod detour;
mod points;
pub mod report;
mod routes;
pub mod scenes;
pub mod timing;
pub mod town;
