//! Wayfare against its peers. `README.md` gives each case's method.

pub mod cases;
mod detour;
mod points;
pub mod report;
mod routes;
pub mod scenes;
pub mod throng;
pub mod timing;
pub mod town;

// Parts of the product that it does not export, or whose crate cannot share a lock file with polyanya.
#[allow(dead_code)]
#[path = "../../crates/wayfare-formats/src/castle/mod.rs"]
mod castle;
#[allow(dead_code)]
#[path = "../../crates/wayfare/src/geometry.rs"]
mod geometry;
#[allow(dead_code)]
#[path = "../../crates/wayfare/src/random.rs"]
mod random;
#[allow(dead_code)]
mod steer;
#[allow(dead_code)]
#[path = "../../crates/wayfare/src/team.rs"]
mod team;
