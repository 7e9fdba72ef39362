//! A world that changes: edits in, immutable versions out.
//!
//! `items` are what users put in it, `rebuild` turns those into the next version, and the rest is the world itself.

mod agents;
mod air;
mod bare;
mod changes;
mod edits;
mod file;
mod geometry;
mod index;
mod items;
mod level;
mod links;
mod obstacles;
mod placement;
mod publish;
mod reader;
mod rebuild;
mod routes;
mod state;
mod streaming;

pub use changes::Changes;
pub(crate) use file::{VersionStore, WorldSnapshot};
pub use items::{AgentType, AgentTypes, AreaVolume, AreaVolumeId, Door, Link, LinkKind, Obstacle, ObstacleId};
pub use links::DanglingEnd;
pub use placement::Placement;
pub use reader::WorldReader;
pub use rebuild::TileData;
pub(crate) use rebuild::attach_point;
pub use routes::RouteIndex;
pub use state::World;
