//! Makes the triangles of a plan: flat ones for its ground, and an upright quad for each edge of its walls.
//!
//! Walls have no tops and no ground under them, so nothing on or inside a wall can be baked.

use glam::Vec3;
use i_triangle::advanced::delaunay::IntDelaunay;
use i_triangle::int::triangulator::IntTriangulator;

use super::WALL_HEIGHT;
use crate::error::Error;
use crate::level::TriMesh;
use crate::level::area::Area;
use crate::math::clip::{LatticeShape, from_lattice};
use crate::math::geometry::{from_xz, next_index};

#[derive(Default)]
pub struct FaceBuilder {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    areas: Vec<Area>,
}

impl FaceBuilder {
    /// Adds Delaunay triangles. Slivers would each cross many tiles, and slow the bake.
    pub fn add_ground(&mut self, shapes: &[LatticeShape], area: Area) {
        let mut triangulator = IntTriangulator::<i32, u32>::default();
        let mut found = IntDelaunay { triangles: Vec::new(), points: Vec::new() };
        for shape in shapes {
            triangulator.uncheck_delaunay_shape_into(shape, &mut found);
            let first = self.vertices.len();
            self.vertices.extend(found.points.iter().map(|&point| from_xz(from_lattice(point), 0.0)));
            for triangle in &found.triangles {
                // A triangle that runs from X towards Z faces down, so each is reversed.
                self.triangles.push([0, 2, 1].map(|corner| (first + triangle.vertices[corner].index) as u32));
            }
        }
        self.areas.resize(self.triangles.len(), area);
    }

    /// Adds the sides of walls, facing outwards.
    pub fn add_walls(&mut self, shapes: &[LatticeShape]) {
        for ring in shapes.iter().flatten() {
            let first = self.vertices.len();
            let posts = ring.iter().flat_map(|&point| [0.0, WALL_HEIGHT].map(|y| from_xz(from_lattice(point), y)));
            self.vertices.extend(posts);
            for corner in 0..ring.len() {
                let [from, to] = [corner, next_index(corner, ring.len())].map(|post| (first + 2 * post) as u32);
                self.triangles.extend([[from, from + 1, to + 1], [from, to + 1, to]]);
            }
        }
        self.areas.resize(self.triangles.len(), Area::GROUND);
    }

    pub fn finish(self) -> Result<TriMesh, Error> {
        TriMesh::new(self.vertices, self.triangles)?.with_triangle_areas(self.areas)
    }
}
