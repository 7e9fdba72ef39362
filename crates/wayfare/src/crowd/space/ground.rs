//! The mesh as one walker may use it, with its filter: snapping, straight walks and sliding.

use std::borrow::Cow;

use glam::{Vec2, Vec3};

use crate::crowd::api::AgentState;
use crate::math::geometry::{cyclic_pairs, greater, lesser, to_xz};
use crate::mesh::filter::{Filter, FilterRules, UNLOCKED};
use crate::mesh::{Edge, LinkedTile, MeshData, MeshPoint, NavMesh, PolyRef, SnapOrigin, TileCoord, closest_in};
use crate::query::{MAX_DISTANCE, slide};
use crate::search::{Trace, tolerance, trace};

/// Two points near `at` count as one within this many metres. It grows with the rounding of their coordinates.
#[inline]
pub fn point_tolerance(at: Vec2) -> f32 {
    0.004 + 2.0 * tolerance(at, at)
}

pub struct GroundSpace<'a> {
    pub mesh: &'a MeshData,
    rules: Cow<'a, FilterRules>,
}

impl<'a> GroundSpace<'a> {
    #[inline(always)]
    pub fn new(mesh: &'a NavMesh, filter: &Filter) -> Self {
        match mesh.0.filters.first().filter(|(known, _)| known.is_same(filter)) {
            Some((_, rules)) => Self { mesh: &mesh.0, rules: Cow::Borrowed(rules) },
            None => Self::with_own_rules(mesh, filter),
        }
    }

    #[inline(never)]
    fn with_own_rules(mesh: &'a NavMesh, filter: &Filter) -> Self {
        Self { mesh: &mesh.0, rules: Cow::Owned(mesh.0.rules(filter)) }
    }

    /// The ground without the areas that cost more than both `max_rate` and the polygon `own`.
    #[cold]
    pub fn up_to(mesh: &'a NavMesh, filter: &Filter, max_rate: f32, own: PolyRef) -> Self {
        let mut rules = Self::new(mesh, filter).rules.into_owned();
        let max_rate = greater(max_rate, mesh.0.rate(own, &rules));
        rules.rates = rules.rates.map(|rate| if rate > max_rate { f32::INFINITY } else { rate });
        rules.allows_all = false;
        Self { mesh: &mesh.0, rules: Cow::Owned(rules) }
    }

    /// This ground for an agent that holds no key except those to the polygon `own`.
    #[cold]
    pub fn without_keys(mut self, own: PolyRef) -> Self {
        self.rules.to_mut().keys = 1 << UNLOCKED | self.mesh.polygon(own).0.locks.bits();
        self
    }

    pub fn allows(&self, poly_ref: PolyRef) -> bool {
        self.mesh.rate(poly_ref, &self.rules).is_finite()
    }

    /// Whether every polygon of a tile is known to be allowed, which is the usual case.
    #[inline]
    pub fn allows_all_of(&self, linked: &LinkedTile) -> bool {
        self.rules.allows_all & (linked.locks & !self.rules.keys == 0)
    }

    pub fn is_unloaded(&self, point: Vec3) -> bool {
        self.mesh.is_unloaded(TileCoord::containing(to_xz(point), self.mesh.header.tile_size))
    }

    /// The nearest place on the point's own side of walls and floors.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<MeshPoint> {
        self.mesh.snap_under(&self.rules, point, reach)
    }

    /// The nearest place that `accept` allows. Each polygon offers only its own nearest point.
    pub fn nearest_where(&self, point: Vec3, reach: f32, accept: impl Fn(MeshPoint) -> bool) -> Option<MeshPoint> {
        self.mesh.locate_far(point, reach, |slot, linked, index| {
            let (poly_ref, corners) = (PolyRef { slot, index }, linked.tile().polygons.corners_of(index as usize));
            self.allows(poly_ref) && accept(self.place(poly_ref, closest_in(corners, to_xz(point))))
        })
    }

    /// The nearest ground that is at most `depth` lower and `aside` aside, and not overhead.
    pub fn below(&self, point: Vec3, depth: f32, aside: f32) -> Option<MeshPoint> {
        /// Feet may sink this far into the ground, in metres.
        const SUNK: f32 = 0.25;
        let is_below = |place: MeshPoint| (-SUNK..=depth).contains(&(point.y - place.position.y));
        let (reach, is_shut) = (depth + aside + SUNK, |lock| !self.rules.opens(lock));
        // Finding the point's side costs more than the search, so it waits until there is a place to test.
        let nearest = self.nearest_in_column(point, reach, aside, is_below)?;
        SnapOrigin::new(self.mesh, point, &is_shut).find(|side| match side.sees(nearest.position) {
            true => Some(nearest),
            false => self.nearest_in_column(point, reach, aside, |place| is_below(place) && side.sees(place.position)),
        })
    }

    /// As [`nearest_where`](Self::nearest_where), among the places that are at most `aside` metres aside.
    fn nearest_in_column(
        &self,
        point: Vec3,
        reach: f32,
        aside: f32,
        accept: impl Fn(MeshPoint) -> bool,
    ) -> Option<MeshPoint> {
        self.mesh.locate_far(point, reach, |slot, linked, index| {
            let (tile, poly) = (linked.tile(), index as usize);
            if !tile.boxes.rect(poly).grown(aside + point_tolerance(to_xz(point))).contains(to_xz(point)) {
                return false;
            }
            let at = closest_in(tile.polygons.corners_of(poly), to_xz(point));
            let poly_ref = PolyRef { slot, index };
            at.distance(to_xz(point)) <= aside && self.allows(poly_ref) && accept(self.place(poly_ref, at))
        })
    }

    /// The place that a point of this or an earlier version stands for, if it is still ground.
    pub fn under(&self, point: Vec3) -> Option<MeshPoint> {
        self.nearest_in_column(point, 0.5, point_tolerance(to_xz(point)), |_| true)
    }

    /// Where a point snaps to, or why it does not. A point in an unloaded tile waits for that tile, whatever else is
    /// near.
    pub fn snap_place(&self, point: Vec3, snap: f32) -> Result<MeshPoint, AgentState> {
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
    pub fn place(&self, poly_ref: PolyRef, at: Vec2) -> MeshPoint {
        MeshPoint { poly_ref, position: self.mesh.on_ground(poly_ref, at) }
    }

    #[inline]
    pub fn trace(&self, from: MeshPoint, to: Vec2, visit: impl FnMut(PolyRef)) -> Trace {
        trace(self.mesh, &self.rules, from.poly_ref, from.at(), to, visit)
    }

    /// Whether a straight walk leads to a point of the ground, and not to one above or below it.
    pub fn sees(&self, from: MeshPoint, to: Vec3) -> bool {
        let end = self.trace(from, to_xz(to), |_| {});
        end.at.distance(to_xz(to)) <= point_tolerance(end.at)
            && (self.mesh.on_ground(end.poly_ref, end.at).y - to.y).abs() <= self.mesh.header.storey_gap.max(0.5)
    }

    /// The part of a step out of its polygon that is left after it has slid along walls. Unlike
    /// [`slide_out`](Self::slide_out), it looks up no height.
    pub fn confine_out(&self, from: MeshPoint, step: Vec2) -> Vec2 {
        let (_, at) = self.slide_no_further(from, from.at() + step);
        if at == from.at() + step { step } else { at - from.at() }
    }

    /// The end of a straight walk of this length and direction.
    pub fn walk(&self, from: MeshPoint, by: Vec2) -> MeshPoint {
        let end = self.trace(from, from.at() + by, |_| {});
        self.place(end.poly_ref, end.at)
    }

    /// How far a place is from the nearest edge of its polygon.
    pub fn inset(&self, place: MeshPoint) -> f32 {
        let squared = |(a, b): (Edge, Edge)| {
            let side = (b.at - a.at).perp_dot(place.at() - a.at);
            side * side / greater(a.at.distance_squared(b.at), 1e-12)
        };
        cyclic_pairs(self.mesh.edges(place.poly_ref)).map(squared).fold(f32::INFINITY, lesser).sqrt()
    }

    pub fn rules(&self) -> &FilterRules {
        &self.rules
    }

    /// Where a step towards `to` ends, sliding along walls.
    #[inline]
    pub fn slide(&self, from: MeshPoint, to: Vec2) -> MeshPoint {
        if is_inside(self.mesh, from.poly_ref, to) { self.place(from.poly_ref, to) } else { self.slide_out(from, to) }
    }

    /// Slides towards `to`, or only half way if a slide round a corner would end further away than `to` is. That would
    /// be faster than the agent may go.
    fn slide_no_further(&self, from: MeshPoint, to: Vec2) -> (PolyRef, Vec2) {
        let (end, length) = (slide(self.mesh, &self.rules, from, to), from.at().distance(to));
        let is_too_far = end.1.distance(from.at()) > 1.01 * length + point_tolerance(to) / 2.0;
        if is_too_far { slide(self.mesh, &self.rules, from, from.at().midpoint(to)) } else { end }
    }

    /// As [`slide`](Self::slide), for a step that is known to leave its polygon.
    #[inline(never)]
    pub fn slide_out(&self, from: MeshPoint, to: Vec2) -> MeshPoint {
        let (poly_ref, at) = self.slide_no_further(from, to);
        let place = self.place(poly_ref, at);
        // A step within rounding is not checked against any edge, and many such would creep off the polygon.
        let is_tiny = from.at().distance_squared(to) <= 4.0 * tolerance(at, to) * tolerance(at, to);
        if is_tiny { self.under(place.position).unwrap_or(from) } else { place }
    }
}

/// Whether a point is strictly inside a polygon. Most steps end in the polygon that they start in.
#[inline(always)]
pub fn is_inside(mesh: &MeshData, poly_ref: PolyRef, at: Vec2) -> bool {
    let edges = mesh.edges(poly_ref);
    let Some(mut last) = edges.last().map(|edge| edge.at - at) else { return false };
    let mut least = f32::INFINITY;
    for corner in edges.iter().map(|edge| edge.at - at) {
        (least, last) = (lesser(least, last.perp_dot(corner)), corner);
    }
    least > 0.0
}
