//! Tests against the level's own triangles, which are exact where the mesh is not: where the ground ends, and whether
//! an agent's cylinder fits.

use glam::{Vec2, Vec3};

use super::triangle_bvh::{Triangle, TriangleBvh};
use crate::level::Level;
use crate::math::geometry::{
    Plane, Rect, clip_span, closest_on_segment, cyclic_pairs, from_xz, greater, lerp_clamped, orientation, to_xz,
};
use crate::mesh::bake_settings::BakeSettings;

/// How far the mesh's height may be from the level's, in metres.
pub const HEIGHT_TOLERANCE: f32 = 0.1;

/// The share of the agent's radius that must be free. It is below 1 because the mesh's edge may be that near a wall.
const FREE_RADIUS_SHARE: f32 = 0.95;

/// A face that rises by more than this in a metre is a wall, and has no usable height at a point.
pub const WALL_GRADIENT: f32 = 50.0;

/// A level's triangles, and the agent that is tested against them.
pub struct LevelCollider {
    bvh: TriangleBvh,
    pub agent: BakeSettings,
    /// The most that walkable ground rises in a metre.
    pub walkable_gradient: f32,
}

/// The part of a line that passes over one triangle.
struct GroundSpan {
    /// Where that part starts and ends, in metres along the line.
    span: [f32; 2],
    plane: Plane,
}

impl LevelCollider {
    pub fn new(level: &Level, agent: &BakeSettings) -> Self {
        let bvh = TriangleBvh::new(level.triangles().map(|(corners, _)| corners).collect());
        Self { bvh, agent: agent.clone(), walkable_gradient: libm::tanf(agent.slope.to_radians()) + 1e-3 }
    }

    /// How far the ground under `from` goes on in a direction, over steps and slots, up to `limit`.
    /// Faces that rise more than `max_gradient` in a metre are not ground.
    pub fn ground_extent(&self, from: Vec3, direction: Vec2, limit: f32, max_gradient: f32) -> f32 {
        let step = self.agent.climb + HEIGHT_TOLERANCE / 2.0;
        let ground_spans = self.ground_spans(from, direction, limit, max_gradient);
        let (mut run, mut height) = (0.0, from.y);
        while run < limit {
            let height_of = |ground: &GroundSpan, at: f32| ground.plane.height(to_xz(from) + direction * at);
            let entry = |ground: &GroundSpan| height_of(ground, greater(run, ground.span[0]));
            let next = ground_spans
                .iter()
                .filter(|ground| ground.span[0] <= run + self.agent.gap + 0.001 && run < ground.span[1])
                .filter(|ground| (entry(ground) - height).abs() <= greater(step, HEIGHT_TOLERANCE))
                .max_by(|a, b| entry(a).total_cmp(&entry(b)).then(a.span[1].total_cmp(&b.span[1])));
            let Some(next) = next else { break };
            (run, height) = (next.span[1], height_of(next, next.span[1]));
        }
        run
    }

    fn ground_spans(&self, from: Vec3, direction: Vec2, limit: f32, max_gradient: f32) -> Vec<GroundSpan> {
        let (start, end) = (to_xz(from), to_xz(from) + direction * limit);
        let (rect, rise) = (Rect::around([start, end]), self.agent.height + limit * max_gradient);
        let mut ground_spans = Vec::new();
        self.bvh.visit((from_xz(rect.min, from.y - rise), from_xz(rect.max, from.y + rise)), |triangle| {
            let Some(plane) = upward_plane(triangle, max_gradient) else { return };
            let mut span = [0.0, 1.0];
            cyclic_pairs(triangle)
                .for_each(|(a, b)| clip_span(&mut span, inside_edge(a, b, start), inside_edge(a, b, end)));
            ground_spans
                .extend((span[0] < span[1]).then(|| GroundSpan { span: span.map(|share| share * limit), plane }));
        });
        ground_spans
    }

    /// The height of the highest ground under a point, between two heights.
    pub fn ground_at(&self, at: Vec2, [low, high]: [f32; 2]) -> Option<f32> {
        let mut highest = f32::NEG_INFINITY;
        self.bvh.visit((from_xz(at, low), from_xz(at, high)), |triangle| {
            let plane = upward_plane(triangle, WALL_GRADIENT)
                .filter(|_| cyclic_pairs(triangle).all(|(a, b)| inside_edge(a, b, at) >= 0.0));
            if let Some(height) = plane.map(|plane| plane.height(at)).filter(|&height| height <= high) {
                highest = greater(highest, height);
            }
        });
        (highest >= low).then_some(highest)
    }

    /// How far above a point of the ground the lowest face is that the agent would not fit under.
    pub fn headroom(&self, ground: Vec3) -> Option<f32> {
        let (at, range, mut lowest) =
            (to_xz(ground), self.agent.climb + HEIGHT_TOLERANCE..self.agent.height, f32::INFINITY);
        self.bvh.visit((ground + Vec3::Y * range.start, ground + Vec3::Y * range.end), |&[a, b, c]| {
            for triangle in [[a, b, c], [a, c, b]] {
                let plane = upward_plane(&triangle, WALL_GRADIENT)
                    .filter(|_| cyclic_pairs(&triangle).all(|(a, b)| inside_edge(a, b, at) >= 0.0));
                let room = plane.map(|plane| plane.height(at) - ground.y).filter(|room| range.contains(room));
                lowest = room.map_or(lowest, |room| room.min(lowest));
            }
        });
        lowest.is_finite().then_some(lowest)
    }

    /// Whether the body can move level from `high` to above `low`.
    pub fn is_clear_across(&self, high: Vec3, low: Vec3) -> bool {
        self.is_clear([to_xz(high), to_xz(low)], [high.y, high.y])
    }

    /// Whether the body can fall from the height of `high` straight down to `low`.
    pub fn is_clear_down(&self, high: Vec3, low: Vec3) -> bool {
        self.is_clear([to_xz(low); 2], [low.y, high.y])
    }

    /// Whether the body fits with its feet anywhere over a segment and between two heights.
    fn is_clear(&self, segment: [Vec2; 2], [lowest, highest]: [f32; 2]) -> bool {
        let BakeSettings { radius, height, climb, .. } = self.agent;
        let (rect, head) =
            (Rect::around(segment).grown(radius), highest + height - HEIGHT_TOLERANCE.min(height / 20.0));
        !self.bvh.any((from_xz(rect.min, lowest), from_xz(rect.max, head)), |triangle| {
            // A cylinder that stands on a slope is partly in it.
            let rise =
                upward_plane(triangle, self.walkable_gradient).map_or(0.0, |plane| plane.slope.length() * radius);
            let knee = lowest + greater(climb + 0.01, rise + HEIGHT_TOLERANCE / 2.0);
            let (corners, count) = slice(triangle, [knee, head]);
            is_within(&corners[..count], segment, FREE_RADIUS_SHARE * radius)
        })
    }
}

/// The plane of a triangle that faces up and is no steeper than this.
fn upward_plane(&[a, b, c]: &Triangle, max_gradient: f32) -> Option<Plane> {
    let normal = (b - a).cross(c - a);
    (normal.y > 0.0 && to_xz(normal).length() <= max_gradient * normal.y).then(|| Plane::through([a, b, c]))
}

/// Measures how far `at` is inside an edge of a triangle that faces up; the result is negative outside. The edge is
/// moved out by a millimetre, so that a line along a shared edge is in both triangles.
fn inside_edge(a: Vec3, b: Vec3, at: Vec2) -> f32 {
    orientation(to_xz(b), to_xz(a), at) + 1e-3 * to_xz(a).distance(to_xz(b))
}

/// The corners, in order and seen from above, of the part of a triangle between two heights; and how many there are.
fn slice(triangle: &Triangle, [low, high]: [f32; 2]) -> ([Vec2; 6], usize) {
    let (mut corners, mut count) = ([Vec2::ZERO; 6], 0);
    for (a, b) in cyclic_pairs(triangle) {
        let mut span = [0.0, 1.0];
        clip_span(&mut span, a.y - low, b.y - low);
        clip_span(&mut span, high - a.y, high - b.y);
        if span[0] <= span[1] {
            corners[count..count + 2].copy_from_slice(&span.map(|share| lerp_clamped(to_xz(a), to_xz(b), share)));
            count += 2;
        }
    }
    (corners, count)
}

/// Whether a convex polygon, which may have no area, comes within `reach` of a segment.
fn is_within(polygon: &[Vec2], [p, q]: [Vec2; 2], reach: f32) -> bool {
    let is_near = |point, a, b| closest_on_segment(point, a, b).distance_squared(point) < reach * reach;
    let crosses =
        |a, b| orientation(a, b, p) * orientation(a, b, q) < 0.0 && orientation(p, q, a) * orientation(p, q, b) < 0.0;
    let passes_right_of = |a: Vec2, b: Vec2| (a.y > p.y) != (b.y > p.y) && (orientation(a, b, p) > 0.0) == (a.y < b.y);
    cyclic_pairs(polygon).any(|(a, b)| is_near(a, p, q) || is_near(p, a, b) || is_near(q, a, b) || crosses(a, b))
        || cyclic_pairs(polygon).filter(|&(a, b)| passes_right_of(a, b)).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::level::TriMesh;

    #[test]
    fn measures_a_platform_with_a_beam_over_it() {
        let mut level = Level::new();
        for (size, middle) in [([4.0, 2.0, 4.0], -Vec3::Y), ([0.2, 0.2, 4.0], Vec3::new(1.0, 1.3, 0.0))] {
            level.add(&TriMesh::cuboid(size).unwrap(), Affine3A::from_translation(middle)).unwrap();
        }
        let collider = LevelCollider::new(&level, &BakeSettings::default());
        assert!((collider.ground_extent(Vec3::ZERO, -Vec2::X, 5.0, collider.walkable_gradient) - 2.0).abs() < 0.01);
        assert!((collider.headroom(Vec3::X).unwrap() - 1.2).abs() < 1e-4);
        assert!(collider.is_clear_across(Vec3::ZERO, Vec3::new(-3.0, -2.0, 0.0)));
        assert!(!collider.is_clear_across(Vec3::ZERO, Vec3::new(3.0, -2.0, 0.0)));
    }

    #[test]
    fn a_segment_is_within_a_polygon_that_it_nears_crosses_or_lies_in() {
        let square = Rect { min: Vec2::ZERO, max: Vec2::splat(4.0) }.corners();
        let test = |from: [f32; 2], to: [f32; 2]| is_within(&square, [from.into(), to.into()], 0.5);
        assert!(test([4.4, 1.0], [6.0, 1.0]) && test([-2.0, 2.0], [6.0, 2.0]) && test([1.5, 2.0], [2.5, 2.0]));
        assert!(!test([4.6, -1.0], [4.6, 5.0]));
    }
}
