//! The mesh itself: tiles, how they are joined, and what is worked out ahead for searches.

mod assemble;
mod boxes;
mod doors;
mod hierarchy;
mod ids;
mod line_of_sight;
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

pub(crate) use doors::DoorPart;
pub(crate) use hierarchy::{Bearings, Flood, LANDMARKS, RowFinder, TileGraph, UNKNOWN, UNREACHED, Ways};
pub(crate) use ids::FaceKey;
pub use ids::{DoorId, IslandId, LinkId, PolygonId};
pub(crate) use locate::{Place, closest_in};
pub(crate) use navmesh::{Header, Version};
pub use navmesh::{NavMesh, TileState};
pub(crate) use occluders::{Occluder, Prism};
pub use polygon::Polygon;
pub(crate) use polygons::{Corner, Ground, OPEN, Poly, Polygons, WALL, level_with, match_seams};
pub(crate) use sector::{Content, Edge, LinkEnd, Sector, portal};
pub(crate) use sight::Sight;
pub(crate) use snap::Side;
pub(crate) use surface::{Facet, MARKED_LIFT, Near, PATCH, Run, Samples, Surface};
pub(crate) use table::Table;
pub use tile::TileCoord;
pub(crate) use tile::{Barrier, Footing, Marking, Tile};
