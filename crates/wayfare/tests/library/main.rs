//! Tests baking and queries through the public API. `WAYFARE_SEED` gives the seeded tests other cases.

mod areas;
mod bake;
mod borders;
mod clutter;
mod edges;
mod file;
mod import;
mod limits;
mod natural;
mod own_costs;
mod paths;
mod plans;
mod points;
mod rays;
mod searches;
mod shortest;
mod solids;
mod soups;
mod storeys;
