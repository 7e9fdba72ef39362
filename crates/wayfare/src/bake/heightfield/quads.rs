//! Joins two triangles into a quad. Levels are mostly made of quads, and every later stage pays by the face.

use wide::f32x4;

use super::face::{area_vector, following};

/// How far a quad's corners may lie from the plane through its first, in metres.
const FLAT: f32 = 5e-5;

/// The quad of two triangles that share an edge, if it is flat and convex.
#[inline(always)]
pub fn quad_of(first: &[f32x4; 3], second: &[f32x4; 3]) -> Option<[f32x4; 4]> {
    let same = |k: usize, other: usize| first[k % 3].simd_eq(second[other % 3]).all();
    for k in 0..3 {
        for other in 0..3 {
            // The second triangle runs along the shared edge backwards.
            if same(k, other) && same(k + 2, other + 1) {
                let quad = [first[k], first[(k + 1) % 3], first[(k + 2) % 3], second[(other + 2) % 3]];
                return is_flat_and_convex(quad).then_some(quad);
            }
        }
    }
    None
}

#[inline(always)]
fn is_flat_and_convex(quad: [f32x4; 4]) -> bool {
    let (normal, [x, y, z, _]) = (area_vector(quad), f32x4::transpose(quad));
    let [x, y, z] = [following(x) - x, following(y) - y, following(z) - z];
    let along_normal = |x: f32x4, y: f32x4, z: f32x4| x * normal.x + y * normal.y + z * normal.z;
    let [next_x, next_y, next_z] = [following(x), following(y), following(z)];
    let turns = along_normal(y * next_z - z * next_y, z * next_x - x * next_z, x * next_y - y * next_x);
    let off = along_normal(x, y, z).to_array()[0];
    (off * off <= FLAT * FLAT * normal.length_squared()) & turns.simd_gt(f32x4::ZERO).all()
}
