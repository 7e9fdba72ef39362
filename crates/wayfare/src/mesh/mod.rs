//! The mesh itself: tiles, how they are joined, and what is worked out ahead for searches.

mod assemble;
mod boxes;
mod flood;
mod graph;
mod ids;
mod islands;
mod landmarks;
mod locate;
mod navmesh;
mod occluders;
mod polygon;
mod polygons;
mod sector;
mod sight;
mod snap;
mod surface;
mod table;
mod tile;

pub(crate) use flood::{Flood, UNREACHED};
pub(crate) use graph::Graph;
pub(crate) use ids::FaceKey;
pub use ids::{IslandId, LinkId, PolygonId};
pub(crate) use landmarks::UNKNOWN;
pub(crate) use locate::{Place, closest_in};
pub(crate) use navmesh::{Header, Version};
pub use navmesh::{NavMesh, TileState};
pub(crate) use occluders::{Occluder, Prism};
pub use polygon::Polygon;
pub(crate) use polygons::{Corner, Ground, OPEN, Poly, Polygons, WALL, level_with, match_seams};
pub(crate) use sector::{Bearings, Content, Edge, LANDMARKS, Layer, LinkEnd, Sector, portal};
pub(crate) use sight::Sight;
pub(crate) use snap::Side;
pub(crate) use surface::{Facet, MARKED_LIFT, Near, PATCH, Run, Samples, Surface};
pub(crate) use table::Table;
pub use tile::TileCoord;
pub(crate) use tile::{Barrier, Footing, Marking, Tile};
