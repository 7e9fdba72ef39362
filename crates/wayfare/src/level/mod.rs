//! The input of a bake: triangle meshes, their places in a level, and the areas that mark their ground.

pub(crate) mod area;
mod choices;
mod origin;
mod primitives;
mod trimesh;

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use crate::error::Error;
use crate::level::area::{Area, Areas};
use crate::limits::{MAX_ORIGIN, MAX_TRIANGLES};
pub use trimesh::TriMesh;
pub(crate) use trimesh::check_point;

/// One instance of a mesh in a level, and in a [`World`](crate::World) baked from that level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GeometryId(pub(crate) u32);

/// A level's geometry: placed meshes, and the areas that they use.
///
/// Y is up, lengths are metres, and a triangle that is counter-clockwise seen from above faces up. Positions are
/// relative to [`origin`](Self::origin). The geometry may intersect itself and need not be manifold.
#[derive(Clone, Debug, Default)]
pub struct Level {
    origin: DVec3,
    areas: Areas,
    /// The meshes, each already moved to its place.
    pub(crate) instances: Vec<Arc<TriMesh>>,
    triangle_count: usize,
}

impl Level {
    /// An empty level whose origin is zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty level whose positions are relative to `origin`, so that it is as precise far from zero as near it.
    pub fn with_origin(origin: impl Into<DVec3>) -> Result<Self, Error> {
        Ok(Self { origin: check_origin(origin.into())?, ..Self::default() })
    }

    /// The point of the game's world that this level calls zero.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The level's areas, which its navmesh inherits.
    pub fn areas(&self) -> &Areas {
        &self.areas
    }

    /// The level's areas, for defining more and setting their costs.
    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }

    /// Adds an instance of `mesh`. A mirroring transform does not turn the mesh inside out.
    ///
    /// A solid is recognised within one instance: its faces, and those of any room inside it, must be added together.
    pub fn add(&mut self, mesh: &TriMesh, transform: Affine3A) -> Result<GeometryId, Error> {
        let count = self.triangle_count + mesh.triangles().len();
        if count > MAX_TRIANGLES {
            return Err(Error::TooLarge(format!("the level has {count} triangles; the limit is {MAX_TRIANGLES}")));
        }
        self.instances.push(Arc::new(mesh.placed(transform)?));
        self.triangle_count = count;
        Ok(GeometryId(self.instances.len() as u32 - 1))
    }

    /// How many triangles the level has.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Every triangle in its place, with its area.
    pub fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], Area)> + '_ {
        self.instances.iter().flat_map(|mesh| (0..mesh.triangles().len()).map(|t| (mesh.corners(t), mesh.area(t))))
    }

    /// The lowest and highest corner of the box round all triangles; `None` if there are none.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let points = self.triangles().flat_map(|(corners, _)| corners);
        points.map(|p| (p, p)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

/// Refuses a point that is not finite or is past the limit. The error calls the point `name`.
pub(crate) fn check_named_point(name: &'static str, point: Vec3) -> Result<Vec3, Error> {
    check_point(point).map_err(|cause| Error::value(name, cause))
}

pub(crate) fn check_origin(origin: DVec3) -> Result<DVec3, Error> {
    if origin.abs().cmple(DVec3::splat(MAX_ORIGIN)).all() {
        return Ok(origin);
    }
    Err(Error::value("origin", format!("must be within {MAX_ORIGIN} m of zero, not {origin}")))
}
