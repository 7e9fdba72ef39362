//! Builds a navmesh from the polygons of an imported file.

use wayfare::{Error, NavMesh, PolygonMesh};

use crate::error::ParseError;

/// Builds the mesh. An error says how it counts polygons, since the file may number them in another way.
pub(super) fn build_mesh(polygons: &PolygonMesh) -> Result<NavMesh, ParseError> {
    NavMesh::from_polygons(polygons).map_err(|error| match error {
        Error::InvalidGeometry(cause) => format!("{cause} (counting the file's walkable polygons from 0)").into(),
        other => other.into(),
    })
}
