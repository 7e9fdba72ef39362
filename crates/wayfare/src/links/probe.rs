//! Finds candidate leaps: it samples the mesh's boundary for ledges, and looks outwards from each for a landing.

use glam::{Vec2, Vec3};

use super::collider::{HEIGHT_TOLERANCE, LevelCollider, WALL_GRADIENT};
use super::settings::LeapLimits;
use super::walk_check::WalkCheck;
use crate::math::geometry::{ceil, from_xz, greater, lerp_clamped, to_xz};
use crate::mesh::filter::Filter;
use crate::mesh::{NavMesh, Polygon};
use crate::query::{Location, Query};

/// The furthest that a ledge may lie from the mesh's boundary, in agent radii. It is usually one radius away, and
/// further at corners and steps.
const MAX_LEDGE_DISTANCE: f32 = 2.0;

/// A link is made only where walking is longer than this many times the leap's width plus its height.
const MIN_DETOUR: f32 = 2.0;

/// By how much a gap or a drop may exceed its setting, in metres, so that one of exactly that size counts.
const SIZE_TOLERANCE: f32 = 0.02;

/// A drop or a jump that may become a link.
#[derive(Clone, Copy)]
pub struct Leap {
    /// The higher end comes first.
    pub ends: [Location; 2],
    pub is_jump: bool,
}

/// A point of the mesh's edge behind which the ground ends.
#[derive(Clone, Copy)]
struct Ledge {
    start: Location,
    outward: Vec2,
    /// The distance from `start` to where the ground ends, in metres.
    distance: f32,
}

pub struct LedgeProber<'a> {
    collider: &'a LevelCollider,
    limits: LeapLimits,
    query: Query,
    all_areas: Filter,
    walk_check: WalkCheck,
}

impl<'a> LedgeProber<'a> {
    pub fn new(mesh: &NavMesh, collider: &'a LevelCollider, limits: LeapLimits) -> Self {
        let all_areas = Filter { included: u32::MAX, ..Filter::default() };
        Self { collider, limits, query: mesh.query(), all_areas, walk_check: WalkCheck::new(mesh) }
    }

    /// Finds the leaps from a polygon's boundary edges. It samples them densely, so that no narrow place is missed.
    pub fn leaps_from(&mut self, polygon: &Polygon<'_>) -> Vec<Leap> {
        let (radius, mut leaps) = (self.collider.agent.radius, Vec::new());
        let limit = MAX_LEDGE_DISTANCE * radius;
        let corners: Vec<Vec2> = polygon.vertices().map(to_xz).collect();
        for (k, _) in polygon.neighbours().enumerate().filter(|(_, neighbour)| neighbour.is_none()) {
            let (a, b) = (corners[k], corners[(k + 1) % corners.len()]);
            let Some(outward) = (b - a).perp().try_normalize() else { continue };
            let count = ceil(a.distance(b) / radius.min(self.limits.spacing));
            for at in (0..count).map(|k| lerp_clamped(a, b, (k as f32 + 0.5) / count as f32)) {
                let start = Location { polygon: polygon.id(), position: from_xz(at, polygon.height_at(at.x, at.y)) };
                let distance =
                    self.collider.ground_extent(start.position, outward, limit, self.collider.walkable_gradient);
                if distance < limit {
                    let ledge = Ledge { start, outward, distance };
                    leaps.extend(self.find_jump(ledge).into_iter().chain(self.find_drop(ledge)));
                }
            }
        }
        leaps.retain(|&Leap { ends: [high, low], .. }| {
            let way = high.position - low.position;
            !self.walk_check.is_within(high, low, MIN_DETOUR * (to_xz(way).length() + way.y))
        });
        leaps
    }

    fn find_jump(&mut self, ledge: Ledge) -> Option<Leap> {
        let LeapLimits { jump_distance, jump_height, .. } = self.limits;
        if jump_distance == 0.0 {
            return None;
        }
        let (start, rise) = (ledge.start, jump_height + SIZE_TOLERANCE);
        let end = self
            .landing_candidates(ledge, jump_distance)
            .find_map(|at| self.find_landing(from_xz(at, start.position.y), rise))?;
        let ends = if end.position.y > start.position.y { [end, start] } else { [start, end] };
        let [high, low] = ends.map(|end| end.position);
        let fits = self.gap(high, low, self.collider.walkable_gradient) <= jump_distance + SIZE_TOLERANCE
            && self.collider.is_clear_across(high, low)
            && self.collider.is_clear_down(high, low);
        fits.then_some(Leap { ends, is_jump: true })
    }

    fn find_drop(&mut self, ledge: Ledge) -> Option<Leap> {
        let (LeapLimits { drop_height, jump_distance, .. }, collider, high) =
            (self.limits, self.collider, ledge.start.position);
        let heights = [high.y - drop_height - SIZE_TOLERANCE, high.y - collider.agent.climb];
        if drop_height <= collider.agent.climb {
            return None;
        }
        // The foot of a cliff that is only just too steep to walk lies as far out as it lies down.
        for at in self.landing_candidates(ledge, greater(jump_distance, drop_height)) {
            let Some(ground) = collider.ground_at(at, heights) else { continue };
            let Some(end) = self.find_landing(from_xz(at, ground), collider.agent.radius + HEIGHT_TOLERANCE) else {
                continue;
            };
            let low = end.position;
            let is_too_wide =
                self.gap(high, low, WALL_GRADIENT) > greater(jump_distance, collider.agent.radius) + SIZE_TOLERANCE;
            if is_too_wide || !collider.is_clear_across(high, low) {
                break;
            }
            let is_near = to_xz(high - low).length()
                <= ledge.distance + greater(jump_distance, high.y - low.y) + MAX_LEDGE_DISTANCE * collider.agent.radius;
            if is_near && (heights[0]..heights[1]).contains(&low.y) && collider.is_clear_down(high, low) {
                return Some(Leap { ends: [ledge.start, end], is_jump: false });
            }
        }
        None
    }

    /// Points from where the body has just left the ledge to where it stands on the far side of a gap.
    fn landing_candidates(&self, ledge: Ledge, gap: f32) -> impl Iterator<Item = Vec2> + use<> {
        let radius = self.collider.agent.radius;
        let offset = move |k: i32| ledge.distance + radius * (1.0 + k as f32 / 2.0);
        (0..=ceil(2.0 * (gap / radius + MAX_LEDGE_DISTANCE - 1.0)))
            .map(move |k| to_xz(ledge.start.position) + ledge.outward * offset(k))
    }

    /// Finds mesh near a point. The search box is as wide as the candidates are apart, so that no mesh is missed.
    fn find_landing(&mut self, point: Vec3, half_height: f32) -> Option<Location> {
        self.query.locate_in_box(
            point,
            from_xz(Vec2::splat(self.collider.agent.radius / 4.0), half_height),
            &self.all_areas,
        )
    }

    /// How much of the way between two points has no ground; the lower one's may be as steep as `max_gradient`.
    fn gap(&self, high: Vec3, low: Vec3, max_gradient: f32) -> f32 {
        let (direction, length) = to_xz(low - high).normalize_and_length();
        let near = self.collider.ground_extent(high, direction, length, self.collider.walkable_gradient);
        length - near - self.collider.ground_extent(low, -direction, length, max_gradient)
    }
}
