//! All that a simulation remembers, as plain data that can be cloned.

mod active_move;
mod body;
mod bottleneck;
mod claims;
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
pub use move_state::{AnnouncedDoors, DeadEnd, Halt, LinkCrossing, LinkTicket, MoveOutcome, MoveState, SearchKind};
pub use route::{AgentRoute, RouteCorner, RouteEnd, route_distance};
pub use sparse::Sparse;
pub use store::{Agents, OldVersion};
pub use tick::{AgentArraysMut, CrowdSummary, PendingWork, TickInput};
