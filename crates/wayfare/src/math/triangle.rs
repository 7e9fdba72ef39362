//! Tests points and segments against one triangle in space.

use glam::Vec3;

/// The point of a triangle that is nearest to the origin.
#[inline]
pub fn nearest_to_zero([a, b, c]: [Vec3; 3]) -> Vec3 {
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
pub struct Crossing {
    /// The fraction of the segment that lies before the hit.
    pub share: f32,
    /// Whether the segment comes from the side that the triangle faces.
    pub is_from_front: bool,
}

/// Where a segment crosses a triangle, if it does. A segment through an edge hits the triangles on both sides of it, so
/// none slips between two.
#[inline]
pub fn crossing(corners: [Vec3; 3], [from, to]: [Vec3; 2]) -> Option<Crossing> {
    let ([a, b, c], way) = (corners.map(|corner| corner.as_dvec3() - from.as_dvec3()), to.as_dvec3() - from.as_dvec3());
    let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way));
    let (closing, is_inside) = (turns[0] + turns[1] + turns[2], turns.iter().all(|&turn| turn >= 0.0));
    if closing == 0.0 || !(is_inside || turns.iter().all(|&turn| turn <= 0.0)) {
        return None;
    }
    let share = a.dot(b.cross(c)) / closing;
    (0.0..=1.0).contains(&share).then_some(Crossing { share: share as f32, is_from_front: closing < 0.0 })
}
