//! Tests agents, moves and crowds through the public API. `WAYFARE_SEED` gives the seeded tests other cases.

mod agents;
mod bottlenecks;
mod doors;
mod exploring;
mod exploring_air;
mod fleeing;
mod fliers;
mod flow;
mod following;
mod formations;
mod goals;
mod groups;
mod indoor_fliers;
mod invalid_numbers;
mod level_of_detail;
mod links;
mod moves;
mod natural;
mod open_ground;
mod orca;
mod patrols;
mod random_commands;
mod snapshots;
mod soak;
mod traffic;
