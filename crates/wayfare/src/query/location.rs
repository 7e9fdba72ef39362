//! The types of the points that queries take and return.

use glam::Vec3;

use crate::mesh::{MeshData, MeshPoint, PolygonId};

/// A point on the mesh, with its polygon. Giving one to a query saves it the search for the polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Location {
    /// The polygon that the point is in.
    pub polygon: PolygonId,
    /// The point, at the height of the ground.
    pub position: Vec3,
}

impl Location {
    pub(crate) fn new(mesh: &MeshData, place: MeshPoint) -> Self {
        Self { polygon: mesh.id(place.poly_ref), position: place.position }
    }
}

/// Where a query starts or ends: a `Vec3` or `[f32; 3]`, which is snapped to the mesh, or a [`Location`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Endpoint {
    pub(crate) point: Vec3,
    pub(crate) polygon: Option<PolygonId>,
}

impl From<Vec3> for Endpoint {
    fn from(point: Vec3) -> Self {
        Self { point, polygon: None }
    }
}

impl From<[f32; 3]> for Endpoint {
    fn from(point: [f32; 3]) -> Self {
        Vec3::from(point).into()
    }
}

impl From<Location> for Endpoint {
    fn from(location: Location) -> Self {
        Self { point: location.position, polygon: Some(location.polygon) }
    }
}
