//! Tests volumes and flights through the public API. `WAYFARE_SEED` gives the seeded tests other cases.

mod edits;
mod filters;
mod openings;
mod oracles;
mod paths;
mod reachable;
mod snapping;
mod volumes;
