//! Turns an obstacle or a door into a closed surface of triangles, in its place.

use glam::Vec2;

use crate::carve::{ShapeKind, convex_pieces};
use crate::error::Error;
use crate::level::TriMesh;
use crate::math::geometry::from_xz;
use crate::world::replaced::BlockingItem;

pub fn surface_of(BlockingItem { shape, pose: (position, rotation), .. }: &BlockingItem) -> Result<TriMesh, Error> {
    let mesh = match &shape.0 {
        ShapeKind::Prism { outline, height } => closed_pieces(outline, *height)?,
        _ => shape.to_mesh()?,
    };
    // The arithmetic is in `f64`, which glam computes alike on every target.
    let turn = rotation.as_dquat().normalize();
    let placed = mesh.vertices().iter().map(|vertex| (turn * vertex.as_dvec3() + position.as_dvec3()).as_vec3());
    TriMesh::new(placed, mesh.triangles().iter().copied())
}

/// Extrudes each convex piece of an outline. A shape's own mesh would leave cracks, since its lids are on a lattice and its
/// sides are not.
fn closed_pieces(outline: &[Vec2], height: f32) -> Result<TriMesh, Error> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for piece in convex_pieces(outline) {
        let (first, count) = (vertices.len() as u32, piece.len() as u32);
        vertices.extend(piece.iter().flat_map(|&at| [-0.5, 0.5].map(|side| from_xz(at, side * height))));
        for corner in 0..count {
            let (low, next) = (first + 2 * corner, first + 2 * ((corner + 1) % count));
            triangles.extend([[low, low + 1, next + 1], [low, next + 1, next]]);
            if low != first && next != first {
                triangles.extend([[first, low, next], [first + 1, next + 1, low + 1]]);
            }
        }
    }
    TriMesh::new(vertices, triangles)
}
