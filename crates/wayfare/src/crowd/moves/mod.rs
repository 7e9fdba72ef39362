//! Starting, changing and ending moves.

mod admission;
mod body_sync;
mod context;
mod following;
mod goals;
mod halts;
mod interrupts;
mod lifecycle;

pub use admission::Admission;
pub use body_sync::acceptance_radius;
pub use context::{MoveContext, Moves};
pub use following::{FOLLOWING_MARGIN, SLACK, following_distance, following_pace};
pub use goals::GoalProjection;
pub use halts::has_turned;
pub use lifecycle::{OldMove, agent_off_mesh};
