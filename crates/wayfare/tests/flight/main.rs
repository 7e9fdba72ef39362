//! Volumes and flights, through the public API. `WAYFARE_SEED` gives the random tests other input.

mod edits;
mod filters;
mod openings;
mod oracles;
mod paths;
mod snapping;
mod volumes;
