//! From a file's polygons to a mesh.

use wayfare::{Error, NavMesh, PolygonMesh};

use crate::error::Fault;

/// The library numbers the polygons that it was given, which need not be how the file numbers them.
pub(super) fn finish(polygons: &PolygonMesh) -> Result<NavMesh, Fault> {
    NavMesh::from_polygons(polygons).map_err(|error| match error {
        Error::InvalidGeometry(cause) => format!("{cause} (counting the file's walkable polygons from 0)").into(),
        other => other.into(),
    })
}
