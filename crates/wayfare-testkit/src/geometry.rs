//! Measures points, segments, polygons and triangles in the plainest way, for tests to compare the library with.

use glam::{DVec2, Vec2, Vec3};
use wayfare::{Level, NavMesh, Path, Polygon, PolygonId};

/// Projects a point onto the horizontal plane.
pub fn xz(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// Projects a point onto the horizontal plane, in double precision.
pub fn xz_f64(point: Vec3) -> DVec2 {
    xz(point).as_dvec2()
}

/// Returns the length of a path seen from above.
pub fn xz_length(path: &Path) -> f64 {
    path.points().windows(2).map(|leg| xz_f64(leg[0]).distance(xz_f64(leg[1]))).sum()
}

/// Returns the least of some numbers, or infinity if there are none.
pub fn minimum(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

/// Yields `count` unit vectors at equal angles.
pub fn directions(count: usize) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |k| DVec2::from_angle(std::f64::consts::TAU * k as f64 / count as f64))
}

/// Yields each item with the next, and the last with the first.
pub fn cyclic_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    (0..items.len()).map(|k| [items[k], items[(k + 1) % items.len()]])
}

/// Yields points along a polyline, at most `step` metres apart.
pub fn points_along(points: &[Vec3], step: f32) -> impl Iterator<Item = Vec3> {
    points.windows(2).flat_map(move |leg| {
        let count = (leg[0].distance(leg[1]) / step) as u32 + 1;
        (0..=count).map(move |k| leg[0].lerp(leg[1], k as f32 / count as f32))
    })
}

/// Yields each edge of a polygon, with the neighbour across it.
pub fn polygon_edges(polygon: Polygon<'_>) -> impl Iterator<Item = ([Vec3; 2], Option<PolygonId>)> {
    let vertices: Vec<Vec3> = polygon.vertices().collect();
    cyclic_pairs(&vertices).collect::<Vec<_>>().into_iter().zip(polygon.neighbours())
}

/// Lists the edges that have no neighbour across them, with the mesh's own winding.
pub fn boundary_edges(mesh: &NavMesh) -> Vec<[Vec3; 2]> {
    mesh.polygons().flat_map(polygon_edges).filter(|edge| edge.1.is_none()).map(|edge| edge.0).collect()
}

/// Returns the point of a segment that is nearest to `point`.
pub fn closest_on_segment([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    a + (b - a) * ((point - a).dot(b - a) / (b - a).length_squared().max(1e-30)).clamp(0.0, 1.0)
}

/// Returns the point of a convex polygon that is nearest to `point`. The polygon must face up.
pub fn closest_in_polygon(outline: &[DVec2], point: DVec2) -> DVec2 {
    if cyclic_pairs(outline).all(|[a, b]| (b - a).perp_dot(point - a) <= 0.0) {
        return point;
    }
    let candidates = cyclic_pairs(outline).map(|edge| closest_on_segment(edge, point));
    candidates.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap()
}

/// Returns the distance from a point to the nearest point of a triangle.
pub fn distance_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(p, q): (Vec3, Vec3)| {
        p.lerp(q, ((point - p).dot(q - p) / p.distance_squared(q).max(1e-20)).clamp(0.0, 1.0)).distance(point)
    };
    edges.into_iter().map(to_edge).fold(f32::MAX, f32::min)
}

/// Returns the distance from a point to the nearest triangle of a level.
pub fn clearance(level: &Level, point: Vec3) -> f32 {
    level.triangles().map(|(corners, _)| distance_to_triangle(point, corners)).fold(f32::MAX, f32::min)
}
