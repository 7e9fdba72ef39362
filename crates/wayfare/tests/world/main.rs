//! A world that changes, through the public API. `WAYFARE_SEED` gives the random tests other input.

mod agents;
mod areas;
mod checks;
mod clearance;
mod cost;
mod doors;
mod files;
mod geometry;
mod links;
mod obstacles;
mod random_edits;
mod refusals;
mod routes;
mod snapping;
mod streaming;
mod support;
mod versions;
