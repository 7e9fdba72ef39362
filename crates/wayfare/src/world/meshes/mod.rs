//! The published side of a world: each agent type's mesh with the uncut tiles behind it, and the flight volume.

mod agent_mesh;
mod file;
mod published;
mod reader;
mod tile_data;
mod version_store;

pub use agent_mesh::{AgentMesh, BaseTile, CachedCut, have_baked_parents};
pub use file::{check_agent_meshes, read_agent_meshes, read_bases, write_agent_meshes, write_bases};
pub use published::PublishedMeshes;
pub use reader::WorldReader;
pub use tile_data::TileData;
pub use version_store::VersionStore;
