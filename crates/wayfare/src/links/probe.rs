//! Looks outwards from the mesh's edge for somewhere to land.

use glam::{Vec2, Vec3};

use super::settings::Reach;
use super::solids::{HEIGHT_SLACK, SHEER, Solids};
use super::walk::Walker;
use crate::math::geometry::{along, ceil, greater, lift, plan};
use crate::mesh::filter::Filter;
use crate::mesh::{NavMesh, Polygon};
use crate::query::{Location, Query};

/// The furthest that a ledge lies from the mesh's edge, in radii. It is one radius, but for corners and steps.
const RIM: f32 = 2.0;

/// A link is made only where walking is longer than this many times the leap, across and down.
const DETOUR: f32 = 2.0;

/// By how much a gap or a drop may exceed its setting, in metres, so that one of exactly that size counts.
const SLACK: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Leap {
    /// The higher end first.
    pub ends: [Location; 2],
    pub is_jump: bool,
}

/// A point of the mesh's edge behind which the ground ends.
#[derive(Clone, Copy)]
struct Ledge {
    start: Location,
    outward: Vec2,
    /// From `start` to where the ground ends.
    rim: f32,
}

pub struct Prober<'a> {
    solids: &'a Solids,
    reach: Reach,
    query: Query,
    anywhere: Filter,
    walker: Walker,
}

impl<'a> Prober<'a> {
    pub fn new(mesh: &NavMesh, solids: &'a Solids, reach: Reach) -> Self {
        let anywhere = Filter { included: u32::MAX, ..Filter::default() };
        Self { solids, reach, query: mesh.query(), anywhere, walker: Walker::new(mesh) }
    }

    /// Many more than are wanted, so that no narrow place is missed.
    pub fn leaps_from(&mut self, polygon: &Polygon<'_>) -> Vec<Leap> {
        let (radius, mut leaps) = (self.solids.agent.radius, Vec::new());
        let corners: Vec<Vec2> = polygon.vertices().map(plan).collect();
        for (k, _) in polygon.neighbours().enumerate().filter(|(_, neighbour)| neighbour.is_none()) {
            let (a, b) = (corners[k], corners[(k + 1) % corners.len()]);
            let Some(outward) = (b - a).perp().try_normalize() else { continue };
            let count = ceil(a.distance(b) / radius.min(self.reach.spacing));
            for at in (0..count).map(|k| along(a, b, (k as f32 + 0.5) / count as f32)) {
                let start = Location { polygon: polygon.id(), position: lift(at, polygon.height_at(at.x, at.y)) };
                let rim = self.solids.ground_run(start.position, outward, RIM * radius, self.solids.walkable);
                if rim < RIM * radius {
                    let ledge = Ledge { start, outward, rim };
                    leaps.extend(self.jump(ledge).into_iter().chain(self.fall(ledge)));
                }
            }
        }
        leaps.retain(|&Leap { ends: [high, low], .. }| {
            let way = high.position - low.position;
            !self.walker.is_within(high, low, DETOUR * (plan(way).length() + way.y))
        });
        leaps
    }

    fn jump(&mut self, ledge: Ledge) -> Option<Leap> {
        let Reach { jump_distance, jump_height, .. } = self.reach;
        if jump_distance == 0.0 {
            return None;
        }
        let (start, rise) = (ledge.start, jump_height + SLACK);
        let end = self.beyond(ledge, jump_distance).find_map(|at| self.landing(lift(at, start.position.y), rise))?;
        let ends = if end.position.y > start.position.y { [end, start] } else { [start, end] };
        let [high, low] = ends.map(|end| end.position);
        let fits = self.gap(high, low, self.solids.walkable) <= jump_distance + SLACK
            && self.solids.is_clear_across(high, low)
            && self.solids.is_clear_down(high, low);
        fits.then_some(Leap { ends, is_jump: true })
    }

    fn fall(&mut self, ledge: Ledge) -> Option<Leap> {
        let (Reach { drop_height, jump_distance, .. }, solids, high) = (self.reach, self.solids, ledge.start.position);
        let heights = [high.y - drop_height - SLACK, high.y - solids.agent.climb];
        if drop_height <= solids.agent.climb {
            return None;
        }
        // The foot of a cliff that is only just too steep to walk lies as far out as it lies down.
        for at in self.beyond(ledge, greater(jump_distance, drop_height)) {
            let Some(ground) = solids.ground_at(at, heights) else { continue };
            let Some(end) = self.landing(lift(at, ground), solids.agent.radius + HEIGHT_SLACK) else { continue };
            let low = end.position;
            let is_too_wide = self.gap(high, low, SHEER) > greater(jump_distance, solids.agent.radius) + SLACK;
            if is_too_wide || !solids.is_clear_across(high, low) {
                break;
            }
            let is_near = plan(high - low).length()
                <= ledge.rim + greater(jump_distance, high.y - low.y) + RIM * solids.agent.radius;
            if is_near && (heights[0]..heights[1]).contains(&low.y) && solids.is_clear_down(high, low) {
                return Some(Leap { ends: [ledge.start, end], is_jump: false });
            }
        }
        None
    }

    /// Points from where the body has just left the ledge to where it stands on the far side of a gap.
    fn beyond(&self, ledge: Ledge, gap: f32) -> impl Iterator<Item = Vec2> + use<> {
        let radius = self.solids.agent.radius;
        let distance = move |k: i32| ledge.rim + radius * (1.0 + k as f32 / 2.0);
        (0..=ceil(2.0 * (gap / radius + RIM - 1.0)))
            .map(move |k| plan(ledge.start.position) + ledge.outward * distance(k))
    }

    /// Mesh near a point. The boxes of neighbouring points touch.
    fn landing(&mut self, point: Vec3, half_height: f32) -> Option<Location> {
        self.query.locate_in_box(point, lift(Vec2::splat(self.solids.agent.radius / 4.0), half_height), &self.anywhere)
    }

    /// How much of the way between two points has no ground; the lower one's may be as steep as `steepest`.
    fn gap(&self, high: Vec3, low: Vec3, steepest: f32) -> f32 {
        let (direction, length) = plan(low - high).normalize_and_length();
        let near = self.solids.ground_run(high, direction, length, self.solids.walkable);
        length - near - self.solids.ground_run(low, -direction, length, steepest)
    }
}
