//! What users give a crowd, and what it tells them.

mod agent;
mod event;
mod formation;
mod ids;
mod outcome;
mod patrol;
mod request;
mod settings;

pub use agent::{Agent, AgentState, Avoidance, Driver};
pub use event::{Event, EventKind};
pub use formation::Formation;
pub(crate) use formation::Pattern;
pub use ids::{AgentId, CrossingId, FormationId, RequestId};
pub use outcome::{AbortReason, Cause, MoveResult};
pub use patrol::Patrol;
pub(crate) use request::Target;
pub use request::{Facing, Move, Projection, StuckPolicy};
pub use settings::{CrowdSettings, Publishing, StepStats};

use glam::{Vec2, Vec3};

use crate::error::Error;
use crate::geometry::plan;

pub(crate) fn check_point(name: &'static str, point: Vec3) -> Result<Vec3, Error> {
    crate::level::check_point(point).map(|_| point).map_err(|cause| Error::value(name, cause))
}

/// The level unit vector of a direction.
pub(crate) fn check_direction(direction: Vec3) -> Result<Vec2, Error> {
    let cause = || Error::value("facing", format!("must be finite and have a level part, not {direction}"));
    plan(direction).try_normalize().ok_or_else(cause)
}
