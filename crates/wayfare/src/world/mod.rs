//! A world that changes: edits go in, and immutable versions of its meshes come out.
//!
//! [`World`] forwards to four parts, each of which owns its state:
//!
//! | Folder | Part | What it holds |
//! |---|---|---|
//! | `meshes` | `PublishedMeshes` | Each agent type's mesh and the flight volume, as queries see them |
//! | `items` | `ItemStore` | Areas, obstacles, area volumes, doors and links, as last edited |
//! | `streaming` | `LevelGeometry` | The level's triangles, and which tiles must be baked again when they load |
//! | `publish` | `Publisher` | The unpublished edits, the background publish, and the journal for a crowd |
//!
//! An edit changes the items or the geometry at once, and marks the tiles that it touches in a batch (`edits`). A
//! publish turns the batch into a job, runs that, and replaces the published meshes with the result. The methods that
//! users call are in `api`, and those that save a world are in `file`. In a world that is baked around agents, `around`
//! decides which tiles to load and unload. Lines of sight are built only on demand, in `sight`.

mod agent_type;
mod api;
mod around;
mod changes;
mod edits;
mod file;
mod items;
mod meshes;
mod publish;
mod replaced;
mod route_index;
mod sight;
mod state;
mod streaming;
mod tile_index;
mod validate;

pub use agent_type::{AgentType, AgentTypes};
pub use api::{DanglingEnd, Placement};
pub(crate) use around::EditedPlace;
pub use around::{AroundSettings, WantedTile};
pub use changes::Changes;
pub(crate) use file::WorldSnapshot;
pub use items::{AreaVolume, AreaVolumeId, Door, Link, LinkKind, Obstacle, ObstacleId};
pub(crate) use meshes::VersionStore;
pub use meshes::{TileData, WorldReader};
pub(crate) use publish::attach_point;
pub use route_index::RouteIndex;
pub use state::World;
