//! Puts agents in their places whenever they do not walk there: when they spawn or warp, when the game reports a
//! position, at the end of a link, and after an edit has changed the ground under them.

mod crossings;
mod displace;
mod eviction;
mod population;
mod relocation;

pub use crossings::{abandon_crossing, complete_crossing, review_crossing};
pub use displace::{displace, set_state};
pub use population::{despawn, enable, report_position, retire, set_agent, spawn, warp};
pub use relocation::{carry_over_agents, relocate};
