//! Makes the next version of every mesh. Nothing here touches the world, so it can run on any thread.

mod agent_mesh;
mod air;
mod attach;
mod ground;
mod job;

pub use agent_mesh::{AgentMesh, Base, TileData};
pub use air::AirWork;
pub use attach::{Relinking, attach_point, blocks_leap, links_of};
pub use job::{Built, Job, TileWork, doors_in, prisms_in};
