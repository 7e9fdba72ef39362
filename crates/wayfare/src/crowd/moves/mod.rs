//! The life of a move: it starts, may wait for the cap or be interrupted, halts or goes on at the end of a route, and
//! ends in one result.
//!
//! This part asks for routes but does not find them, and does not decide when an agent has arrived. `routing` and
//! `review` do that, and call back into it through [`MoveContext`].

mod admission;
mod body_sync;
mod context;
mod fleeing;
mod following;
mod goals;
mod halts;
mod interrupts;
mod lifecycle;

pub use admission::Admission;
pub use body_sync::acceptance_radius;
pub use context::{MoveContext, Moves};
pub use fleeing::{CORNERED, flee_outcome, threat_position};
pub use following::{FOLLOWING_MARGIN, SLACK, following_distance, following_pace};
pub use goals::GoalProjection;
pub use halts::has_turned;
pub use lifecycle::{OldMove, agent_off_mesh};
