//! All state of each agent, as plain data in flat arrays that can be cloned.
//!
//! [`Agents`] holds the arrays. An agent has its parameters, an [`AgentBody`] that motion changes in every tick, an
//! [`AgentRoute`], and a [`MoveState`] with its [`ActiveMove`]. The other parts of the crowd give these their
//! behaviour.

mod active_move;
mod body;
mod bottleneck;
mod claims;
mod compact;
mod move_state;
mod position_index;
mod route;
mod sparse;
mod store;
mod tick;

pub use active_move::{ActiveMove, ProgressWatch};
pub use body::{AgentBody, AvoidanceState, DetailLevel, LookTarget};
pub use bottleneck::Bottleneck;
pub use claims::{GivingWay, LaneClaim, LaneClaims, RightOfWay};
pub use compact::{Compact, Sentinel};
pub use move_state::{AnnouncedDoors, DeadEnd, Halt, LinkCrossing, LinkTicket, MoveOutcome, MoveState, SearchKind};
pub use route::{AgentRoute, RouteCorner, RouteEnd, route_distance};
pub use sparse::Sparse;
pub use store::{Agents, OldVersion};
pub use tick::{AgentArraysMut, CrowdSummary, PendingWork, TickInput};
