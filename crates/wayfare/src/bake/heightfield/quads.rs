//! Joins two triangles into a quad. Levels are mostly made of quads, and every later stage pays by the face.

use glam::Vec3;

/// How far a quad's last corner may lie from the plane of the others, in metres. Only rounding is forgiven.
const FLAT: f32 = 1e-4;

/// The quad of two triangles that share an edge, if it is flat and convex.
#[inline]
pub fn quad_of(first: &[Vec3; 3], second: &[Vec3; 3]) -> Option<[Vec3; 4]> {
    let same = |a: Vec3, b: Vec3| (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
    let matches = second.map(|corner| (0..3).fold(0u8, |bits, k| bits | u8::from(same(first[k], corner)) << k));
    // The second triangle runs along the shared edge backwards.
    let shared = |k: usize| matches[k] & (matches[(k + 1) % 3] << 1 | matches[(k + 1) % 3] >> 2);
    let k = (0..3).find(|&k| shared(k) != 0)?;
    let start = shared(k).trailing_zeros() as usize;
    let [a, b, c, d] = [first[start % 3], first[(start + 1) % 3], first[(start + 2) % 3], second[(k + 2) % 3]];
    let normal = (b - a).cross(c - a);
    let (off, turns_as_first) = (normal.dot(d - a), |from: Vec3, to: Vec3| from.cross(to).dot(normal) > 0.0);
    let is_flat = off * off <= FLAT * FLAT * normal.length_squared();
    (is_flat && turns_as_first(c - a, d - a) & turns_as_first(b - a, d - a) & turns_as_first(c - b, d - c))
        .then_some([a, b, c, d])
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn only_flat_convex_pairs_with_one_winding_join() {
        let [a, b, c, d] = [Vec3::ZERO, Vec3::Z, vec3(1.0, 0.0, 1.0), Vec3::X];
        for second in [[a, c, d], [c, d, a], [d, a, c]] {
            assert_eq!(quad_of(&[a, b, c], &second), Some([a, b, c, d]));
        }
        assert_eq!(quad_of(&[a, b, c], &[a, d, c]), None);
        assert_eq!(quad_of(&[a, b, c], &[a, c, d.with_y(0.01)]), None);
        assert_eq!(quad_of(&[a, b, c], &[a, c, vec3(3.0, 0.0, 2.0)]), None);
    }
}
