//! Triangulates a shape's surface, for drawing it and for adding it to a level.

use std::collections::BTreeSet;

use glam::{DVec3, Vec2, Vec3};

use super::placed_shape::convex_pieces;
use super::shape::{Shape, ShapeKind};
use crate::error::Error;
use crate::level::TriMesh;
use crate::math::geometry::{cyclic_pairs, from_xz, signed_area};

/// A point this near to a face of a hull is on it, in metres.
const ON_FACE: f64 = 1e-6;

impl Shape {
    /// Its surface, facing outwards, for drawing it. A hull of points in one line has no triangles.
    pub fn to_mesh(&self) -> Result<TriMesh, Error> {
        self.validate()?;
        let triangles = match &self.0 {
            &ShapeKind::Cuboid(size) => return TriMesh::cuboid(size),
            &ShapeKind::Cylinder { radius, height } => return TriMesh::cylinder(radius, height),
            &ShapeKind::Capsule { radius, height } => return TriMesh::capsule(radius, height),
            ShapeKind::Convex(points) => hull(points.iter().map(|point| point.as_dvec3()).collect()),
            ShapeKind::Prism { outline, height } => prism(outline, height / 2.0),
        };
        let indices = (0..triangles.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
        TriMesh::new(triangles.into_iter().flatten(), indices)
    }
}

fn prism(outline: &[Vec2], half: f32) -> Vec<[Vec3; 3]> {
    let (mut triangles, is_reversed) = (Vec::new(), signed_area(outline.iter().copied()) < 0.0);
    for (a, b) in cyclic_pairs(outline).map(|(a, b)| if is_reversed { (b, a) } else { (a, b) }) {
        triangles.push([from_xz(a, -half), from_xz(a, half), from_xz(b, half)]);
        triangles.push([from_xz(a, -half), from_xz(b, half), from_xz(b, -half)]);
    }
    for piece in convex_pieces(outline) {
        for [a, b, c] in (2..piece.len()).map(|k| [piece[0], piece[k - 1], piece[k]]) {
            triangles.extend([[a, c, b].map(|at| from_xz(at, half)), [a, b, c].map(|at| from_xz(at, -half))]);
        }
    }
    triangles
}

/// Builds a convex hull incrementally: it starts from a two-sided triangle, and adds one point at a time.
fn hull(mut points: Vec<DVec3>) -> Vec<[Vec3; 3]> {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        (0..points.len()).max_by(|&p, &q| measure(points[p]).total_cmp(&measure(points[q]))).unwrap_or(0)
    };
    let a = points[0];
    let b = furthest(&|point| point.distance(a));
    let c = furthest(&|point| (points[b] - a).cross(point - a).length());
    let Some(normal) = (points[b] - a).cross(points[c] - a).try_normalize() else { return Vec::new() };
    let apex = furthest(&|point| normal.dot(point - a).abs());
    // A flat hull gets a millimetre of depth.
    let is_flat = normal.dot(points[apex] - a).abs() <= ON_FACE;
    points.push(if is_flat { (a + points[b] + points[c]) / 3.0 + normal * 1e-3 } else { points[apex] });
    let mut faces = vec![[0, b, c], [0, c, b]];
    for new in (0..points.len()).rev() {
        let is_seen = |face: &mut [usize; 3]| {
            let [a, b, c] = face.map(|corner| points[corner]);
            (b - a).cross(c - a).normalize_or_zero().dot(points[new] - a) > ON_FACE
        };
        let edges: BTreeSet<_> = faces.extract_if(.., is_seen).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        faces.extend(edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))).map(|&(a, b)| [a, b, new]));
    }
    faces.into_iter().map(|face| face.map(|corner| points[corner].as_vec3())).collect()
}
