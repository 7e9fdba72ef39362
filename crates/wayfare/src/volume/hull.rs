//! The faces of the convex hull of some points, found by adding one point at a time.

use glam::DVec3;

/// A hull is at least twice this thick about its middle, in metres, so that points in a plane or a line have one too.
const CORE: f64 = 0.001;

/// A point this near a face counts as on it, in metres.
const FLAT: f64 = 1e-7;

/// Each face's outward unit normal, and a point of it.
pub fn hull_faces(points: &[DVec3]) -> Vec<(DVec3, DVec3)> {
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let octant = |k: u32| {
        let [x, y, z] =
            [0, 1, 2].map(|axis| middle + DVec3::AXES[axis] * if k >> axis & 1 == 0 { CORE } else { -CORE });
        if k.count_ones().is_multiple_of(2) { [x, y, z] } else { [x, z, y] }
    };
    let normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or_zero();
    let mut faces: Vec<[DVec3; 3]> = (0..8).map(octant).collect();
    for &point in points {
        let seen = faces.extract_if(.., |face| normal(*face).dot(point - face[0]) > FLAT);
        let edges: Vec<_> = seen.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let horizon = edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a)));
        faces.extend(horizon.map(|&(a, b)| [a, b, point]).take(8 * points.len()));
        faces.truncate(8 * points.len() + 8);
    }
    // Each plane is moved out to the furthest point, so that rounding can only make the hull larger.
    let support = |normal: DVec3, own: DVec3| {
        points.iter().copied().fold(own, |best, point| if normal.dot(point - best) > 0.0 { point } else { best })
    };
    faces
        .into_iter()
        .map(|face| (normal(face), support(normal(face), face[0])))
        .filter(|face| face.0 != DVec3::ZERO)
        .collect()
}
