//! Agents, moves and crowds, through the public API. `WAYFARE_SEED` gives the random tests other input.

mod agents;
mod bottlenecks;
mod detail;
mod doors;
mod fliers;
mod flow;
mod following;
mod formations;
mod goals;
mod groups;
mod hostile;
mod indoor_fliers;
mod links;
mod moves;
mod open;
mod orca;
mod patrols;
mod play;
mod random_commands;
#[allow(dead_code)]
#[path = "../files/sections.rs"]
mod sections;
mod snapshots;
mod soak;
#[allow(dead_code, unused_imports)]
#[path = "../world/support/mod.rs"]
mod support;
mod traffic;
