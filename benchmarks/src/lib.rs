//! Measures Wayfare against its peers. `README.md` gives each case's method.

pub mod cases;
pub mod crowds;
mod detour;
mod grids;
mod lane_load;
mod levels;
mod neighbours;
mod output;
mod points;
mod report;
mod routes;
pub mod runner;
pub mod scenes;
mod shared_floor;
mod summary;
pub mod timing;
