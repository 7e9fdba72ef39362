//! The public types of a crowd: what users give it, and what it tells them.

mod agent;
mod event;
mod flee;
mod formation;
mod ids;
mod outcome;
mod patrol;
mod request;
mod settings;

pub use agent::{Agent, AgentState, Avoidance, Driver};
pub use event::{Event, EventKind};
pub use flee::Flee;
pub(crate) use flee::Threat;
pub(crate) use formation::Pattern;
pub use formation::{Formation, GroupOrder};
pub use ids::{AgentId, CrossingId, FormationId, RequestId};
pub use outcome::{AbortReason, Blocker, Cause, MoveResult};
pub use patrol::Patrol;
pub(crate) use request::Target;
pub use request::{Facing, Move, Projection, StuckPolicy};
pub use settings::{CrowdSettings, Publishing, StepStats};

use glam::Vec3;

use crate::error::Error;
pub(crate) use crate::level::check_named_point as check_point;

/// Returns a direction as a unit vector, made horizontal for a walker. Fails if it is not finite or has no length left.
pub(crate) fn check_direction(direction: Vec3, is_aloft: bool) -> Result<Vec3, Error> {
    let cause =
        || Error::value("facing", format!("must be finite and, for a walker, have a level part, not {direction}"));
    direction
        .is_finite()
        .then(|| direction.with_y(if is_aloft { direction.y } else { 0.0 }).try_normalize())
        .flatten()
        .ok_or_else(cause)
}
