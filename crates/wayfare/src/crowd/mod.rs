//! Agents that walk and fly through a world, and moves that always end in exactly one result.
//!
//! [`Crowd`] is defined in `simulation`, with the step. It owns the parts, and its public methods, in `calls`, check
//! their arguments and forward to them. Each part uses only those above it in this table:
//!
//! | Module | What it holds or does |
//! |---|---|
//! | `api` | What users give a crowd, and what it tells them |
//! | `space`, `obstacles` | The mesh or volume as one agent may use it, and the obstacles that do not carve |
//! | `agents`, `events` | All state of each agent, in flat arrays, and the events that users read |
//! | `searches` | The queue of agents that wait for a route, and the searches under way |
//! | `traffic` | Who goes first in narrow ways and on links |
//! | `blame` | Finds the door, obstacle or agent that makes a move fail |
//! | `moves` | Starts, interrupts and ends moves |
//! | `placement` | Adds and removes agents, and finds their places after a warp, a link or an edit |
//! | `formations` | Lays out slots, and gives them to members |
//! | `routing` | Runs the searches within a budget, with flow fields, detours and bypasses |
//! | `review` | Notices after each tick that an agent has arrived, is stuck or needs a new route |
//! | `motion` | Steers, avoids and moves the agents. It is the only part that runs in parallel. |
//!
//! `snapshot` copies the parts' state, and `validate` checks the invariants between them.
//!
//! A part that changes other parts does so through a context, which is a struct of borrows such as `MoveContext`.
//! An `index` is always an agent's index in the arrays of `Agents`.

mod agents;
mod api;
mod blame;
mod calls;
mod events;
mod formations;
mod motion;
mod moves;
mod obstacles;
mod placement;
mod publishing;
mod review;
mod routing;
mod searches;
mod simulation;
mod snapshot;
mod space;
mod traffic;
mod validate;
mod view;

pub(crate) use api::Target;
pub use api::{
    AbortReason, Agent, AgentId, AgentState, Avoidance, Blocker, Cause, CrossingId, CrowdSettings, Driver, Event,
    EventKind, Facing, Flee, Formation, FormationId, GroupOrder, Move, MoveResult, Patrol, Projection, Publishing, RequestId,
    StepStats, StuckPolicy,
};
pub use simulation::Crowd;
pub use snapshot::Snapshot;
pub(crate) use traffic::{Lane, LanePoint};
pub use view::{AgentView, Wait};
