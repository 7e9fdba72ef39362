//! Agents, and moves that always end in exactly one result.
//!
//! `terms` are what users give and get, `state` is the plain data of a simulation, `tick` has the phases of a step,
//! and the rest is the crowd itself with the calls that change it between steps.

mod crossings;
mod formations;
mod handle;
mod moves;
mod population;
mod rings;
mod snapshot;
mod state;
mod terms;
mod tick;
mod view;

pub use handle::Crowd;
pub use snapshot::Snapshot;
pub(crate) use terms::Target;
pub use terms::{
    AbortReason, Agent, AgentId, AgentState, Avoidance, Cause, CrossingId, CrowdSettings, Driver, Event, EventKind,
    Facing, Formation, FormationId, Move, MoveResult, Patrol, Projection, Publishing, RequestId, StepStats,
    StuckPolicy,
};
pub use view::{AgentView, Wait};
