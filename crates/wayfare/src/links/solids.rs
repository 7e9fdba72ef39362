//! What the level's own triangles say: where ground ends, and whether a body fits.

use glam::{Vec2, Vec3};

use super::tree::{Tree, Triangle};
use crate::level::Level;
use crate::math::geometry::{Plane, Rect, along, closest_on_segment, greater, lift, narrow, plan, ring, turn};
use crate::mesh::bake_settings::BakeSettings;

/// How far the mesh's height may be from the level's, in metres.
pub const HEIGHT_SLACK: f32 = 0.1;

/// The share of the radius that must be free. The mesh's own edge may be this near to a wall.
const BODY: f32 = 0.95;

/// Rise for each metre, past which a face is a wall and has no height to speak of.
pub const SHEER: f32 = 50.0;

pub struct Solids {
    tree: Tree,
    pub agent: BakeSettings,
    /// The most that walkable ground rises in a metre.
    pub walkable: f32,
}

/// Where a line passes over one triangle, in metres along it.
struct Stretch {
    span: [f32; 2],
    plane: Plane,
}

impl Solids {
    pub fn new(level: &Level, agent: &BakeSettings) -> Self {
        let tree = Tree::new(level.triangles().map(|(corners, _)| corners).collect());
        Self { tree, agent: agent.clone(), walkable: libm::tanf(agent.slope.to_radians()) + 1e-3 }
    }

    /// How far the ground under `from` goes on in a direction, over steps and slots, up to `limit`.
    /// Faces that rise more than `steepest` in a metre are not ground.
    pub fn ground_run(&self, from: Vec3, direction: Vec2, limit: f32, steepest: f32) -> f32 {
        let step = self.agent.climb + HEIGHT_SLACK / 2.0;
        let stretches = self.stretches(from, direction, limit, steepest);
        let (mut run, mut height) = (0.0, from.y);
        while run < limit {
            let height_of = |stretch: &Stretch, at: f32| stretch.plane.height(plan(from) + direction * at);
            let entry = |stretch: &Stretch| height_of(stretch, greater(run, stretch.span[0]));
            let next = stretches
                .iter()
                .filter(|stretch| stretch.span[0] <= run + self.agent.gap + 0.001 && run < stretch.span[1])
                .filter(|stretch| (entry(stretch) - height).abs() <= greater(step, HEIGHT_SLACK))
                .max_by(|a, b| entry(a).total_cmp(&entry(b)).then(a.span[1].total_cmp(&b.span[1])));
            let Some(next) = next else { break };
            (run, height) = (next.span[1], height_of(next, next.span[1]));
        }
        run
    }

    fn stretches(&self, from: Vec3, direction: Vec2, limit: f32, steepest: f32) -> Vec<Stretch> {
        let (start, end) = (plan(from), plan(from) + direction * limit);
        let (rect, rise) = (Rect::around([start, end]), self.agent.height + limit * steepest);
        let mut stretches = Vec::new();
        self.tree.visit((lift(rect.min, from.y - rise), lift(rect.max, from.y + rise)), |triangle| {
            let Some(plane) = upward(triangle, steepest) else { return };
            let mut span = [0.0, 1.0];
            ring(triangle).for_each(|(a, b)| narrow(&mut span, depth(a, b, start), depth(a, b, end)));
            stretches.extend((span[0] < span[1]).then(|| Stretch { span: span.map(|share| share * limit), plane }));
        });
        stretches
    }

    /// The height of the highest ground under a point, between two heights.
    pub fn ground_at(&self, at: Vec2, [low, high]: [f32; 2]) -> Option<f32> {
        let mut highest = f32::NEG_INFINITY;
        self.tree.visit((lift(at, low), lift(at, high)), |triangle| {
            let plane = upward(triangle, SHEER).filter(|_| ring(triangle).all(|(a, b)| depth(a, b, at) >= 0.0));
            if let Some(height) = plane.map(|plane| plane.height(at)).filter(|&height| height <= high) {
                highest = greater(highest, height);
            }
        });
        (highest >= low).then_some(highest)
    }

    /// How far above a point of the ground the lowest face is that the agent would not fit under.
    pub fn headroom(&self, ground: Vec3) -> Option<f32> {
        let (at, range, mut lowest) = (plan(ground), self.agent.climb + HEIGHT_SLACK..self.agent.height, f32::INFINITY);
        self.tree.visit((ground + Vec3::Y * range.start, ground + Vec3::Y * range.end), |&[a, b, c]| {
            for triangle in [[a, b, c], [a, c, b]] {
                let plane = upward(&triangle, SHEER).filter(|_| ring(&triangle).all(|(a, b)| depth(a, b, at) >= 0.0));
                let room = plane.map(|plane| plane.height(at) - ground.y).filter(|room| range.contains(room));
                lowest = room.map_or(lowest, |room| room.min(lowest));
            }
        });
        lowest.is_finite().then_some(lowest)
    }

    /// Whether the body can move level from `high` to above `low`.
    pub fn is_clear_across(&self, high: Vec3, low: Vec3) -> bool {
        self.is_clear([plan(high), plan(low)], [high.y, high.y])
    }

    /// Whether it can then fall to `low`.
    pub fn is_clear_down(&self, high: Vec3, low: Vec3) -> bool {
        self.is_clear([plan(low); 2], [low.y, high.y])
    }

    /// Whether the body fits with its feet anywhere over a segment and between two heights.
    fn is_clear(&self, segment: [Vec2; 2], [lowest, highest]: [f32; 2]) -> bool {
        let BakeSettings { radius, height, climb, .. } = self.agent;
        let (rect, head) = (Rect::around(segment).grown(radius), highest + height - HEIGHT_SLACK.min(height / 20.0));
        !self.tree.any((lift(rect.min, lowest), lift(rect.max, head)), |triangle| {
            // A cylinder that stands on a slope is partly in it.
            let rise = upward(triangle, self.walkable).map_or(0.0, |plane| plane.slope.length() * radius);
            let knee = lowest + greater(climb + 0.01, rise + HEIGHT_SLACK / 2.0);
            let (corners, count) = slice(triangle, [knee, head]);
            is_within(&corners[..count], segment, BODY * radius)
        })
    }
}

/// The plane of a triangle that faces up and is no steeper than this.
fn upward(&[a, b, c]: &Triangle, steepest: f32) -> Option<Plane> {
    let normal = (b - a).cross(c - a);
    (normal.y > 0.0 && plan(normal).length() <= steepest * normal.y).then(|| Plane::through([a, b, c]))
}

/// Not negative on the inner side of an edge of a triangle that faces up. A line along a shared edge is in both.
fn depth(a: Vec3, b: Vec3, at: Vec2) -> f32 {
    turn(plan(b), plan(a), at) + 1e-3 * plan(a).distance(plan(b))
}

/// The corners, in order and seen from above, of the part of a triangle between two heights; and how many there are.
fn slice(triangle: &Triangle, [low, high]: [f32; 2]) -> ([Vec2; 6], usize) {
    let (mut corners, mut count) = ([Vec2::ZERO; 6], 0);
    for (a, b) in ring(triangle) {
        let mut span = [0.0, 1.0];
        narrow(&mut span, a.y - low, b.y - low);
        narrow(&mut span, high - a.y, high - b.y);
        if span[0] <= span[1] {
            corners[count..count + 2].copy_from_slice(&span.map(|share| along(plan(a), plan(b), share)));
            count += 2;
        }
    }
    (corners, count)
}

/// Whether a convex polygon, which may have no area, comes within `reach` of a segment.
fn is_within(polygon: &[Vec2], [p, q]: [Vec2; 2], reach: f32) -> bool {
    let is_near = |point, a, b| closest_on_segment(point, a, b).distance_squared(point) < reach * reach;
    let crosses = |a, b| turn(a, b, p) * turn(a, b, q) < 0.0 && turn(p, q, a) * turn(p, q, b) < 0.0;
    let passes_right_of = |a: Vec2, b: Vec2| (a.y > p.y) != (b.y > p.y) && (turn(a, b, p) > 0.0) == (a.y < b.y);
    ring(polygon).any(|(a, b)| is_near(a, p, q) || is_near(p, a, b) || is_near(q, a, b) || crosses(a, b))
        || ring(polygon).filter(|&(a, b)| passes_right_of(a, b)).count() % 2 == 1
}
