//! Tests points and segments against one triangle in space.

use glam::Vec3;

/// The point of a triangle that is nearest to the origin.
#[inline]
pub fn closest_to_origin([a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = (b - a).cross(c - a);
    let sides = [(a, b), (b, c), (c, a)];
    if sides.iter().all(|&(from, to)| from.cross(to - from).dot(normal) > 0.0) {
        return normal * (a.dot(normal) / normal.length_squared());
    }
    let [p, q, r] = sides.map(|(from, to)| {
        from + (to - from) * (-from.dot(to - from) / ((to - from).length_squared() + 1e-30)).clamp(0.0, 1.0)
    });
    let nearer = |p: Vec3, q: Vec3| if q.length_squared() < p.length_squared() { q } else { p };
    nearer(nearer(p, q), r)
}

/// Where a segment crosses a triangle.
#[derive(Clone, Copy, Debug)]
pub struct SegmentHit {
    /// The fraction of the segment that lies before the hit.
    pub fraction: f32,
    /// Whether the segment comes from the side that the triangle faces.
    pub is_from_front: bool,
}

/// Where a segment crosses a triangle, if it does. A segment through an edge hits the triangles on both sides of it, so
/// none slips between two.
#[inline]
pub fn segment_hit(corners: [Vec3; 3], [from, to]: [Vec3; 2]) -> Option<SegmentHit> {
    let ([a, b, c], way) = (corners.map(|corner| corner.as_dvec3() - from.as_dvec3()), to.as_dvec3() - from.as_dvec3());
    let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way));
    let (closing, is_inside) = (turns[0] + turns[1] + turns[2], turns.iter().all(|&turn| turn >= 0.0));
    if closing == 0.0 || !(is_inside || turns.iter().all(|&turn| turn <= 0.0)) {
        return None;
    }
    let share = a.dot(b.cross(c)) / closing;
    (0.0..=1.0).contains(&share).then_some(SegmentHit { fraction: share as f32, is_from_front: closing < 0.0 })
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::math::random::Random;

    #[test]
    fn the_closest_point_matches_dense_sampling() {
        let mut random = Random(1);
        for _ in 0..50 {
            let corners @ [a, b, c] = [0; 3].map(|_| Vec3::from([0; 3].map(|_| 2.0 * random.unit() as f32 - 1.0)));
            let weights = (0..=60).flat_map(|i| (0..=60 - i).map(move |j| (i as f32 / 60.0, j as f32 / 60.0)));
            let sampled = weights.map(|(u, v)| (a + (b - a) * u + (c - a) * v).length()).fold(f32::MAX, f32::min);
            let found = closest_to_origin(corners).length();
            assert!((sampled - 0.03..=sampled + 1e-5).contains(&found), "{found} against {sampled}");
        }
    }

    #[test]
    fn segments_hit_from_either_side_and_on_edges() {
        let floor = [Vec3::ZERO, Vec3::Z, Vec3::X];
        let hit = |x: f32, heights: [f32; 2]| {
            segment_hit(floor, heights.map(|y| vec3(x, y, 0.25))).map(|hit| (hit.fraction, hit.is_from_front))
        };
        assert_eq!(hit(0.25, [1.0, -3.0]), Some((0.25, true)));
        assert_eq!(hit(0.25, [-3.0, 1.0]), Some((0.75, false)));
        assert_eq!(hit(0.75, [1.0, -1.0]), Some((0.5, true)));
        assert_eq!(hit(0.8, [1.0, -1.0]), None);
        assert_eq!(hit(0.25, [3.0, 1.0]), None);
    }
}
