//! The things that users put in a world, as plain data.

mod agent_type;
mod link;
mod shaped;

pub use agent_type::{AgentType, AgentTypes};
pub use link::{Link, LinkKind};
pub use shaped::{AreaVolume, AreaVolumeId, Door, Obstacle, ObstacleId};
