//! Agents, and moves that always end in exactly one result.
//!
//! `terms` are what users give and get, `state` is the plain data of a simulation, and a step runs `routing`,
//! `motion`, `review` and `traffic` in turn. Only `motion` is parallel. The rest is the crowd itself, with the calls
//! that change it between steps.

mod api;
mod crossings;
mod formations;
mod handle;
mod motion;
mod moves;
mod nearby;
mod population;
mod review;
mod routing;
mod snapshot;
mod state;
mod traffic;
mod view;

pub(crate) use api::Target;
pub use api::{
    AbortReason, Agent, AgentId, AgentState, Avoidance, Blocker, Cause, CrossingId, CrowdSettings, Driver, Event,
    EventKind, Facing, Formation, FormationId, GroupOrder, Move, MoveResult, Patrol, Projection, Publishing, RequestId,
    StepStats, StuckPolicy,
};
pub use handle::Crowd;
pub use snapshot::Snapshot;
pub(crate) use state::{Lane, LanePoint};
pub use view::{AgentView, Wait};
