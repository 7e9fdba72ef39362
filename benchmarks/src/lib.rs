//! Wayfare against its peers. `README.md` gives each case's method.

pub mod cases;
mod detour;
mod grids;
mod levels;
mod output;
mod points;
mod report;
mod routes;
pub mod runner;
pub mod scenes;
mod shared_floor;
mod summary;
pub mod throng;
pub mod timing;
pub mod town;

// Parts of the product that it does not export.
#[allow(dead_code)]
mod avoidance;
#[allow(dead_code)]
#[path = "../../crates/wayfare/src/geometry.rs"]
mod geometry;
#[allow(dead_code)]
#[path = "../../crates/wayfare/src/random.rs"]
mod random;
mod tasks;
