//! The mesh as one agent may use it.

use std::borrow::Cow;

use glam::{Vec2, Vec3};

use crate::crowd::terms::AgentState;
use crate::filter::{Filter, Rules};
use crate::geometry::{closest_on_segment, plan, ring};
use crate::mesh::{FaceKey, NavMesh, Place, Side, TileCoord, Version, closest_in};
use crate::query::{MAX_DISTANCE, slide};
use crate::search::{Trace, tolerance, trace};

/// Two points this near count as one, in metres. It grows with the rounding of their coordinates.
#[inline]
pub fn slack(at: Vec2) -> f32 {
    0.004 + 2.0 * tolerance(at, at)
}

pub struct Ground<'a> {
    pub mesh: &'a Version,
    rules: Cow<'a, Rules>,
}

impl<'a> Ground<'a> {
    #[inline]
    pub fn new(mesh: &'a NavMesh, filter: &Filter) -> Self {
        let known = mesh.0.filters.first().filter(|(known, _)| known.is_same(filter));
        let rules = known.map_or_else(|| Cow::Owned(mesh.0.rules(filter)), |(_, rules)| Cow::Borrowed(rules));
        Self { mesh: &mesh.0, rules }
    }

    pub fn allows(&self, key: FaceKey) -> bool {
        self.mesh.rate(key, &self.rules).is_finite()
    }

    pub fn is_unloaded(&self, point: Vec3) -> bool {
        self.mesh.unloaded.at(TileCoord::containing(plan(point), self.mesh.header.tile_size)).is_some()
    }

    /// The nearest place on the point's own side of walls and floors.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Place> {
        self.mesh.snap_under(&self.rules, point, reach)
    }

    /// The nearest of the polygons' nearest points that `accept` allows.
    pub fn nearest_where(&self, point: Vec3, reach: f32, accept: impl Fn(Place) -> bool) -> Option<Place> {
        self.mesh.locate_far(point, reach, |slot, sector, index| {
            let (key, corners) = (FaceKey { slot, index }, sector.tile().polygons.corners_of(index as usize));
            self.allows(key) && accept(self.place(key, closest_in(corners, plan(point))))
        })
    }

    /// The nearest ground that is at most `depth` lower and `aside` aside, and not overhead.
    pub fn below(&self, point: Vec3, depth: f32, aside: f32) -> Option<Place> {
        /// Feet may sink this far into the ground, in metres.
        const SUNK: f32 = 0.25;
        let is_shut = |lock| !self.rules.opens(lock);
        Side::new(self.mesh, point, &is_shut).find(|side| {
            self.nearest_where(point, depth + aside + SUNK, |place| {
                (-SUNK..=depth).contains(&(point.y - place.position.y))
                    && place.at().distance(plan(point)) <= aside
                    && side.sees(place.position)
            })
        })
    }

    /// The place that a point of this or an earlier version stands for, if it is still ground.
    pub fn under(&self, point: Vec3) -> Option<Place> {
        let at = plan(point);
        self.nearest_where(point, 0.5, |place| place.at().distance(at) <= slack(at))
    }

    /// Where a point snaps to, or why it does not. One in an unloaded tile waits for it, whatever else is near.
    pub fn footing(&self, point: Vec3, snap: f32) -> Result<Place, AgentState> {
        if self.is_unloaded(point) {
            return self.under(point).ok_or(AgentState::Unloaded);
        }
        self.nearest(point, snap).ok_or(AgentState::OffMesh)
    }

    /// How far a point is from the mesh.
    pub fn gap(&self, point: Vec3) -> f32 {
        self.nearest_where(point, MAX_DISTANCE, |_| true).map_or(f32::INFINITY, |place| place.position.distance(point))
    }

    #[inline]
    pub fn place(&self, key: FaceKey, at: Vec2) -> Place {
        Place { key, position: self.mesh.on_ground(key, at) }
    }

    #[inline]
    pub fn trace(&self, from: Place, to: Vec2, visit: impl FnMut(FaceKey)) -> Trace {
        trace(self.mesh, &self.rules, from.key, from.at(), to, visit)
    }

    /// Whether a straight walk leads to a point of the ground, and not to one above or below it.
    pub fn sees(&self, from: Place, to: Vec3) -> bool {
        let end = self.trace(from, plan(to), |_| {});
        end.at.distance(plan(to)) <= slack(end.at)
            && (self.mesh.on_ground(end.key, end.at).y - to.y).abs() <= self.mesh.header.storey_gap.max(0.5)
    }

    /// As `slide`, for a step that may not be taken: what is left of it.
    #[inline]
    pub fn confine(&self, from: Place, step: Vec2) -> Vec2 {
        let (_, at) = slide(self.mesh, &self.rules, from, from.at() + step);
        if at == from.at() + step { step } else { at - from.at() }
    }

    /// The end of a straight walk of this length and direction.
    pub fn walk(&self, from: Place, by: Vec2) -> Place {
        let end = self.trace(from, from.at() + by, |_| {});
        self.place(end.key, end.at)
    }

    /// The ends of the line across a way, if walls are on both sides within `width` in all.
    #[inline]
    pub fn across(&self, at: Place, heading: Vec2, width: f32) -> Option<[Vec2; 2]> {
        let wall = |side: Vec2| Some(self.trace(at, at.at() + side, |_| {})).filter(|end| end.hit.is_some());
        let left = wall(heading.perp() * width)?;
        Some([left.at, wall(heading.perp() * (left.distance - width))?.at])
    }

    /// Visits the walls within `reach` in the nearest few polygons, each by the way out of it and its distance.
    pub fn walls(&self, from: Place, reach: f32, mut visit: impl FnMut(Vec2, f32)) {
        let (at, mut faces, mut count, mut next) = (from.at(), [from.key; 8], 1, 0);
        while next < count {
            for (a, b) in ring(self.mesh.edges(faces[next])) {
                let (along, offset) = (b.at - a.at, at - a.at);
                let (side, length_squared) = (along.perp_dot(offset), along.length_squared());
                if side * side > reach * reach * length_squared {
                    continue;
                }
                let (away, distance) = (at - closest_on_segment(at, a.at, b.at)).normalize_and_length();
                if distance > reach {
                } else if !self.allows(a.to) {
                    if side > -slack(at) * length_squared.sqrt() {
                        visit(if distance > slack(at) { away } else { along.perp().normalize_or(away) }, distance);
                    }
                } else if count < faces.len() && !faces[..count].contains(&a.to) {
                    (faces[count], count) = (a.to, count + 1);
                }
            }
            next += 1;
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Where a step towards `to` ends, sliding along walls.
    #[inline]
    pub fn slide(&self, from: Place, to: Vec2) -> Place {
        let (key, at) = slide(self.mesh, &self.rules, from, to);
        let place = self.place(key, at);
        // A step within rounding is not checked against any edge, and many such would creep off the polygon.
        let is_tiny = from.at().distance_squared(to) <= 4.0 * tolerance(at, to) * tolerance(at, to);
        if is_tiny { self.under(place.position).unwrap_or(from) } else { place }
    }
}
