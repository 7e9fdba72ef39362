//! TODO

mod agent_space;
mod air;
mod ground;
mod reserved;

pub use agent_space::AgentSpace;
pub use air::{AirSpace, air_point};
pub use ground::{GroundSpace, point_tolerance};
pub use reserved::ReservedSpots;
