//! The public view of one polygon.

use glam::{Vec2, Vec3};

use super::ids::{IslandId, PolyRef, PolygonId};
use super::linked_tile::portal;
use super::navmesh::{MeshData, NavMesh};
use crate::error::Error;
use crate::level::area::Area;

/// A convex polygon of a mesh. It can be large, and the ground within it need not be flat.
#[derive(Clone, Copy)]
pub struct Polygon<'a> {
    mesh: &'a MeshData,
    poly_ref: PolyRef,
}

impl NavMesh {
    /// Every polygon, tile by tile.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.0.linked_tiles.iter().flat_map(move |(slot, linked)| {
            (0..linked.tile().len() as u32)
                .map(move |index| Polygon { mesh: &self.0, poly_ref: PolyRef { slot, index } })
        })
    }

    /// The polygon with this id, unless the id is stale.
    pub fn polygon(&self, id: PolygonId) -> Result<Polygon<'_>, Error> {
        Ok(Polygon { mesh: &self.0, poly_ref: self.0.poly_ref(id)? })
    }
}

impl<'a> Polygon<'a> {
    pub(crate) fn new(mesh: &'a MeshData, poly_ref: PolyRef) -> Self {
        Self { mesh, poly_ref }
    }

    /// Its id.
    pub fn id(&self) -> PolygonId {
        self.mesh.id(self.poly_ref)
    }

    /// The kind of ground.
    pub fn area(&self) -> Area {
        self.mesh.polygon(self.poly_ref).0.area
    }

    /// The connected part of the mesh that it belongs to.
    pub fn island(&self) -> IslandId {
        IslandId(self.mesh.island(self.poly_ref))
    }

    /// Its vertices, counter-clockwise seen from above. Some may lie in the middle of a straight side.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone + use<'a> {
        let Self { mesh, poly_ref } = *self;
        mesh.edges(poly_ref).iter().rev().map(move |edge| mesh.on_ground(poly_ref, edge.at))
    }

    /// What lies across the edge from each vertex to the next; `None` is the edge of the mesh.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = Option<PolygonId>> + Clone + use<'a> {
        let (mesh, edges) = (self.mesh, self.mesh.edges(self.poly_ref));
        (0..edges.len()).rev().map(move |k| {
            let to = edges[crate::math::geometry::previous_index(k, edges.len())].to;
            (!to.is_none()).then(|| mesh.id(to))
        })
    }

    /// The height of the ground at a point within the polygon.
    pub fn height_at(&self, x: f32, z: f32) -> f32 {
        self.mesh.on_ground(self.poly_ref, Vec2::new(x, z)).y
    }

    /// True if the ground within it is known to be one plane, so that its vertices describe it.
    pub fn is_flat(&self) -> bool {
        let tile = self.mesh.linked_tile(self.poly_ref.slot).tile();
        let [low, high] = tile.polygons.polys[self.poly_ref.index as usize].heights;
        low == high || tile.surface_of(self.poly_ref.index as usize).plane.is_some()
    }

    /// The left and right end, as one leaves, of the edge shared with a neighbour; `None` for any other polygon.
    pub fn portal_to(&self, neighbour: PolygonId) -> Option<[Vec3; 2]> {
        let ends = portal(self.mesh.edges(self.poly_ref), self.mesh.poly_ref(neighbour).ok()?)?;
        Some(ends.map(|end| self.mesh.on_ground(self.poly_ref, end)))
    }
}

impl std::fmt::Debug for Polygon<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Polygon")
            .field("id", &self.id())
            .field("vertices", &self.vertices().collect::<Vec<_>>())
            .finish()
    }
}
