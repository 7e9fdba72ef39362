//! The navmesh: tiles of convex polygons, how they are linked, and what is computed ahead to speed up searches.
//!
//! A `Tile` is plain geometry. A `LinkedTile` adds its connections to its neighbours, and `MeshData` is one immutable
//! version of all linked tiles. `hierarchy` holds the coarse graph, the landmarks and the islands.

mod assemble;
pub(crate) mod bake_settings;
mod boxes;
mod doors;
mod facets;
pub(crate) mod filter;
mod funnel_cost;
mod height_bounds;
mod hierarchy;
mod ids;
mod join;
mod line_of_sight;
mod linked_tile;
mod locks;
mod navmesh;
mod nearest_point;
mod occluders;
mod patch_table;
mod polygon_list;
mod polygon_view;
mod pricing;
mod seams;
mod snap;
mod surface;
mod table;
mod tile;
mod validate;

pub(crate) use facets::{Facet, FacetGrid, FacetRun, PATCH, PatchFacet};
pub(crate) use funnel_cost::Funnel;
pub(crate) use hierarchy::{Flood, LANDMARKS, LandmarkCosts, NextPolygons, RowFinder, TileGraph, UNKNOWN, UNREACHED};
pub(crate) use ids::PolyRef;
pub use ids::{DoorId, IslandId, LinkId, ObstacleId, PolygonId};
pub(crate) use linked_tile::{DoorPart, Edge, LinkEnd, LinkedPoly, LinkedTile, TileContent, portal};
pub(crate) use locks::LockSet;
pub(crate) use navmesh::{MeshData, MeshHeader};
pub use navmesh::{NavMesh, TileState};
pub(crate) use nearest_point::{MeshPoint, closest_in};
pub(crate) use occluders::{Occluder, Prism};
pub(crate) use polygon_list::{OPEN, Poly, PolyAttributes, PolyVertex, Polygons, WALL};
pub use polygon_view::Polygon;
pub(crate) use pricing::Pricing;
pub(crate) use seams::{level_with, match_seams};
pub(crate) use snap::SnapOrigin;
pub(crate) use surface::{HeightSurface, LEAST_SLOT_DEPTH, MARKED_LIFT};
pub(crate) use table::TileTable;
pub use tile::TileCoord;
pub(crate) use tile::{Barrier, Marking, Tile, TileGeometry};
