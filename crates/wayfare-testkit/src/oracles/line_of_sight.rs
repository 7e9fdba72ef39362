//! Finds where a line meets triangles by trying every one, with Möller and Trumbore's test.

use glam::Vec3;

/// Returns the distance along a line to the first triangle that it meets, from either side. As in the library, a surface
/// within 1 mm of either end does not count.
pub fn first_crossing(triangles: impl IntoIterator<Item = [Vec3; 3]>, from: Vec3, to: Vec3) -> Option<f64> {
    let (direction, length) = (to.as_dvec3() - from.as_dvec3()).normalize_and_length();
    let distance_to = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let (offset, across) = (from.as_dvec3() - a, direction.cross(c - a));
        let (determinant, turned) = ((b - a).dot(across), offset.cross(b - a));
        let [u, v, distance] =
            [offset.dot(across), direction.dot(turned), (c - a).dot(turned)].map(|x| x / determinant);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.001..=length - 0.001).contains(&distance)).then_some(distance)
    };
    triangles.into_iter().filter_map(distance_to).min_by(f64::total_cmp)
}
