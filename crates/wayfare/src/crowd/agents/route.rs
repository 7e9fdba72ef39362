//! An agent's route, as a line of points. It holds no polygons, so it outlives the version of the mesh that it was
//! found on.
//!
//! A long route is refined in *stages*. Only the current stage has corners, and the rest is a list of portals.

use glam::{Vec2, Vec3};

use super::compact::Compact;
use crate::math::geometry::{Rect, greater, height_range, lesser, to_xz};
use crate::mesh::filter::FilterRules;
use crate::mesh::{LinkId, MeshData};
use crate::query::Path;
use crate::search::Penalty;
use crate::world::Changes;

/// The range of heights of a leg whose ground is not known.
const ANY_HEIGHT: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// What lies at the end of a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RouteEnd {
    /// The route is stale, and is walked only until a new one is found.
    #[default]
    Outdated,
    Goal,
    /// The nearest point to an unreachable goal.
    Nearest,
    /// The edge of the tiles that are loaded.
    Frontier,
}

#[derive(Clone, Copy, Debug)]
pub struct RouteCorner {
    pub position: Vec3,
    /// Metres from here to the last corner.
    pub to_last_corner: f32,
    /// The lowest and highest ground under the leg that ends here.
    pub heights: [f32; 2],
    /// The link that leads from here to the next corner.
    pub link: Compact<LinkId>,
    /// The index of the first corner, from this one on, that has a link.
    pub next_link: Option<u32>,
    /// The most that a metre of the leg that ends here costs. It is infinite if that is not known.
    pub rate: f32,
    /// Whether the corner leads round something that the mesh does not show. Such a corner is never cut.
    pub is_bypass: bool,
}

impl RouteCorner {
    pub fn new(position: Vec3) -> Self {
        Self {
            position,
            to_last_corner: 0.0,
            heights: ANY_HEIGHT,
            link: Compact::NONE,
            next_link: None,
            rate: f32::INFINITY,
            is_bypass: false,
        }
    }

    pub fn at(&self) -> Vec2 {
        to_xz(self.position)
    }
}

#[derive(Clone, Debug, Default)]
pub struct AgentRoute {
    /// The corners of the current stage, from its start. There are none if the agent has no route.
    pub corners: Vec<RouteCorner>,
    /// The portals after the current stage. The last is the route's end.
    pub portals: Vec<Vec3>,
    /// The metres from the last corner to the route's end.
    pub beyond: f32,
    /// How many metres before the route's end the agent stops, to keep its stopping distance.
    pub short: f32,
    pub ending: RouteEnd,
    /// Whether the route is flown, so that heights count in its distances.
    pub is_flying: bool,
    /// The goal that the route was planned for, before projection.
    pub asked: Vec3,
    /// The same goal after projection.
    pub projected: Vec3,
    /// The lowest and highest corner of a rectangle round the route.
    pub bounds: [Vec2; 2],
}

/// The distance between two points, which for a walker is measured as seen from above.
#[inline]
pub fn route_distance(a: Vec3, b: Vec3, is_flying: bool) -> f32 {
    if is_flying { a.distance(b) } else { to_xz(a).distance(to_xz(b)) }
}

impl AgentRoute {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.portals.clear();
        (self.ending, self.is_flying) = (RouteEnd::Outdated, false);
    }

    /// Replaces the route with a line of points that has no link.
    pub fn set_points(&mut self, points: &[Vec3], is_flying: bool) {
        self.clear();
        self.corners.extend(points.iter().map(|&point| RouteCorner::new(point)));
        self.is_flying = is_flying;
    }

    /// As `clone_from`, but it reuses this route's memory.
    pub fn copy(&mut self, other: &Self) {
        self.clear();
        // Most routes in the open have two corners, and a vector would start with room for four.
        self.corners.reserve_exact(if self.corners.capacity() == 0 { other.corners.len() } else { 0 });
        self.corners.extend(&other.corners);
        self.portals.extend(&other.portals);
        *self =
            Self { corners: std::mem::take(&mut self.corners), portals: std::mem::take(&mut self.portals), ..*other };
    }

    /// Replaces the route with the corners of a path on `mesh`.
    pub fn trace(&mut self, mesh: &MeshData, rules: &FilterRules, path: &Path) {
        self.clear();
        self.corners.extend(path.points.iter().map(|&point| RouteCorner::new(point)));
        path.links.iter().for_each(|link| self.corners[link.point].link.set(link.link));
        for (corner, anchors) in self.corners.iter_mut().skip(1).zip(path.anchors.windows(2)) {
            let polygons = path.polygons[anchors[0] as usize..=anchors[1] as usize].iter();
            corner.rate = polygons.clone().map(|id| mesh.rate(id.poly_ref, rules)).fold(0.0, greater);
            corner.heights = height_range(polygons.flat_map(|id| {
                mesh.linked_tile(id.poly_ref.slot).tile().polygons.polys[id.poly_ref.index as usize].heights
            }));
        }
    }

    /// Computes the distances, link indices and bounds that follow from the corners and the portals.
    pub fn measure(&mut self) {
        let mut next: Option<RouteCorner> = None;
        for (index, corner) in self.corners.iter_mut().enumerate().rev() {
            corner.to_last_corner = next.map_or(0.0, |next| {
                next.to_last_corner
                    + route_distance(corner.position, next.position, self.is_flying || corner.link.is_some())
            });
            corner.next_link = corner.link.get().map(|_| index as u32).or(next.and_then(|next| next.next_link));
            next = Some(*corner);
        }
        self.beyond = self.portal_legs().map(|[a, b]| a.distance(b)).sum();
        let rect =
            Rect::around(self.corners.iter().map(RouteCorner::at).chain(self.portals.iter().map(|&at| to_xz(at))));
        self.bounds = [rect.min, rect.max];
    }

    /// How many metres before its end the route comes within `radius` of a point and stays there. This is exact on the
    /// last leg, and otherwise an underestimate from the length that is left.
    pub fn tail_within(&self, centre: Vec3, radius: f32) -> f32 {
        let (Some(end), [.., before, _]) = (self.end(), &self.corners[..]) else { return 0.0 };
        let by_way = radius - end.distance(centre);
        if by_way <= 0.0 || !self.portals.is_empty() || before.link.is_some() {
            return greater(by_way, 0.0);
        }
        let (back, length) = (before.position - end).normalize_and_length();
        let along = (centre - end).dot(back);
        let inside = along + greater(along * along + radius * radius - end.distance_squared(centre), 0.0).sqrt();
        let share = if length > 0.0 { lesser(inside / length, 1.0) } else { 1.0 };
        let on_leg = share * route_distance(before.position, end, self.is_flying);
        if share < 1.0 { on_leg } else { greater(on_leg, by_way) }
    }

    fn portal_legs(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let portals = self.portals.iter().map(|&portal| to_xz(portal));
        self.corners.last().map(RouteCorner::at).into_iter().chain(portals.clone()).zip(portals).map(<[Vec2; 2]>::from)
    }

    pub fn end(&self) -> Option<Vec3> {
        self.portals.last().copied().or(self.corners.last().map(|corner| corner.position))
    }

    /// The metres to the route's end for an agent at `at` that heads for the corner `cursor`.
    pub fn remaining(&self, cursor: usize, at: Vec3) -> f32 {
        self.corners.get(cursor).map_or(0.0, |corner| {
            route_distance(at, corner.position, self.is_flying) + corner.to_last_corner + self.beyond
        })
    }

    /// Whether the rest of this route, from the corner `cursor` on, is the same as a new route.
    pub fn continues_like(&self, cursor: usize, new: &Self) -> bool {
        let [own, new_ones] = [(self, cursor), (new, 1)]
            .map(|(route, first)| route.corners.iter().skip(first).map(|corner| (corner.position, corner.link.get())));
        (self.ending, self.asked) == (new.ending, new.asked) && self.portals == new.portals && own.eq(new_ones)
    }

    /// The index of the next corner with a link, and the metres to it.
    pub fn next_link(&self, cursor: usize, at: Vec2) -> Option<(usize, f32)> {
        let corner = self.corners.get(cursor)?;
        let next_link = corner.next_link? as usize;
        Some((next_link, at.distance(corner.at()) + (corner.to_last_corner - self.corners[next_link].to_last_corner)))
    }

    /// Whether an agent at `at` that heads for the corner `cursor` will cross a penalty's line in this stage.
    pub fn crosses(&self, penalty: &Penalty, cursor: usize, at: Vec2) -> bool {
        let Some(ahead) = self.corners.get(cursor..).filter(|ahead| !ahead.is_empty() && !self.is_flying) else {
            return false;
        };
        if penalty.link.is_some() {
            return ahead.iter().any(|corner| corner.link.get() == penalty.link);
        }
        let mut on_foot = ahead.windows(2).filter(|leg| leg[0].link.is_none());
        penalty.is_crossed([at, ahead[0].at()], ahead[0].heights)
            || on_foot.any(|leg| penalty.is_crossed([leg[0].at(), leg[1].at()], leg[1].heights))
    }

    /// Whether an edit calls for a new route for an agent at `position` that heads for the corner `cursor`.
    pub fn is_outdated_by(&self, changes: &Changes, cursor: usize, position: Vec3) -> bool {
        let Some(ahead) = self.corners.get(cursor..).filter(|ahead| !ahead.is_empty()) else { return false };
        let may_get_further = changes.may_have_opened && matches!(self.ending, RouteEnd::Nearest | RouteEnd::Frontier);
        if self.is_flying {
            let legs = ahead.windows(2).map(|leg| [leg[0].position, leg[1].position]);
            let is_crossed = || legs.chain([[position, ahead[0].position]]).any(|leg| changes.crosses_flight(leg));
            return !changes.air.is_empty() && (may_get_further || is_crossed());
        }
        let at = to_xz(position);
        let mut links = ahead.iter().filter_map(|corner| corner.link.get());
        if may_get_further || changes.costs_changed || links.any(|link| changes.links.binary_search(&link).is_ok()) {
            return true;
        }
        let around = Rect { min: self.bounds[0].min(at), max: self.bounds[1].max(at) };
        changes.bounds.iter().any(|&(min, max)| {
            let rect = Rect { min: to_xz(min), max: to_xz(max) };
            let crosses = |[a, b]: [Vec2; 2], [low, high]: [f32; 2]| {
                low <= max.y && high >= min.y && rect.clip_segment(a, b).is_some()
            };
            let mut on_foot = ahead.windows(2).filter(|leg| leg[0].link.is_none());
            rect.overlaps(around)
                && (crosses([at, ahead[0].at()], ahead[0].heights)
                    || on_foot.any(|leg| crosses([leg[0].at(), leg[1].at()], leg[1].heights))
                    || self.portal_legs().any(|leg| crosses(leg, ANY_HEIGHT)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bent_route(is_flying: bool) -> AgentRoute {
        let mut route = AgentRoute::default();
        route.set_points(&[Vec3::ZERO, Vec3::new(3.0, 4.0, 0.0), Vec3::new(3.0, 4.0, 10.0)], is_flying);
        route.measure();
        route
    }

    #[test]
    fn heights_count_only_in_flight() {
        assert_eq!(bent_route(false).remaining(1, Vec3::ZERO), 13.0);
        assert_eq!(bent_route(true).remaining(1, Vec3::ZERO), 15.0);
    }

    #[test]
    fn the_tail_starts_where_the_last_leg_enters_the_ball() {
        let route = bent_route(false);
        assert_eq!(route.tail_within(Vec3::new(6.0, 4.0, 10.0), 5.0), 4.0);
        assert_eq!(route.tail_within(Vec3::new(9.0, 4.0, 10.0), 5.0), 0.0);
    }
}
