//! Tests a world that changes, through the public API. `WAYFARE_SEED` gives the seeded tests other cases.

mod agents;
mod areas;
mod around;
mod around_queries;
mod checks;
mod choosing;
mod clearance;
mod cover;
mod doors;
mod edit_cost;
mod files;
mod geometry;
mod invalid_input;
mod links;
mod obstacles;
mod random_edits;
mod reasons;
mod routes;
mod sight;
mod snapping;
mod streaming;
mod versions;
