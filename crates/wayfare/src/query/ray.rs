//! Raycasts, which walk in a straight line along the surface until something stops them.

use glam::{Vec2, Vec3};

use super::location::{Endpoint, Location};
use super::query_object::{MAX_DISTANCE, Query};
use super::write_path::stretched;
use crate::error::{Error, check_finite};
use crate::level::area::Area;
use crate::math::geometry::{closest_on_segment, cyclic_pairs, from_xz, to_xz};
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{DoorId, Edge, MeshData, MeshPoint, PolyRef, PolygonId};
use crate::search::{Trace, tolerance, trace};

/// How far a straight walk gets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Whether it was stopped short, or came out above or below a target on another storey.
    pub blocked: bool,
    /// The furthest point reached.
    pub end: Location,
    /// The level unit normal of the edge that stopped it, pointing back into the mesh.
    pub normal: Option<Vec3>,
    /// The area of the polygon that stopped it; `None` at the edge of the mesh.
    pub blocking_area: Option<Area>,
    /// The shut door that stopped it.
    pub blocking_door: Option<DoorId>,
    /// From the start to `end` in a straight line, in metres.
    pub distance: f32,
    /// That distance, weighted by the cost of the areas crossed: in metres of plain ground.
    pub cost: f32,
}

/// A buffer for the polygons and doors that a ray crosses. It keeps the first polygons, up to its capacity.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossedPolygons {
    polygons: Vec<PolygonId>,
    doors: Vec<DoorId>,
    capacity: usize,
    total: usize,
}

impl CrossedPolygons {
    /// An empty buffer with room for this many polygons.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { polygons: Vec::with_capacity(capacity.min(1 << 16)), doors: Vec::new(), capacity, total: 0 }
    }

    /// The first polygons crossed, in order.
    pub fn polygons(&self) -> &[PolygonId] {
        &self.polygons
    }

    /// All doors that the ray passed through, in order.
    pub fn doors(&self) -> &[DoorId] {
        &self.doors
    }

    /// Whether the ray crossed more polygons than there was room for.
    pub fn overflowed(&self) -> bool {
        self.total > self.capacity
    }
}

impl Query {
    /// Walks straight from `from` towards `to`, up and down slopes, until an edge or excluded ground stops it.
    /// Grazing an edge does not, so every leg of a path is clear.
    ///
    /// A start too far from the mesh is [`Error::OffMesh`].
    pub fn raycast(&mut self, from: impl Into<Endpoint>, to: impl Into<Vec3>, filter: &Filter) -> Result<Ray, Error> {
        self.trace_ray(from.into(), to.into(), filter, |_, _, _| {})
    }

    /// As [`raycast`](Self::raycast), and lists the polygons and doors crossed.
    pub fn raycast_into(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Vec3>,
        filter: &Filter,
        crossed: &mut CrossedPolygons,
    ) -> Result<Ray, Error> {
        crossed.polygons.clear();
        crossed.doors.clear();
        crossed.total = 0;
        self.trace_ray(from.into(), to.into(), filter, |mesh, poly_ref, line| {
            mesh.list_doors(poly_ref, line, &mut crossed.doors);
            crossed.total += 1;
            if !crossed.overflowed() {
                crossed.polygons.push(mesh.id(poly_ref));
            }
        })
    }

    #[inline]
    fn trace_ray(
        &mut self,
        from: Endpoint,
        to: Vec3,
        filter: &Filter,
        mut visit: impl FnMut(&MeshData, PolyRef, [Vec2; 2]),
    ) -> Result<Ray, Error> {
        self.use_filter(filter);
        let (start, to) = (self.place("from", from)?.ok_or(Error::OffMesh)?, check_finite("to", to)?);
        let mesh = &self.mesh.0;
        let line = [start.at(), within_reach(mesh, start.at(), to_xz(to))];
        let first = match self.rules.min_rate == self.rules.max_rate {
            true => start.poly_ref,
            false => cheaper_side(mesh, &self.rules, start.poly_ref, line),
        };
        let Trace { poly_ref, at, cost, hit, .. } =
            trace(mesh, &self.rules, first, line[0], line[1], |poly_ref| visit(mesh, poly_ref, line));
        let end = MeshPoint { poly_ref, position: mesh.on_ground(poly_ref, at) };
        Ok(Ray {
            blocked: hit.is_some() || self.is_other_storey(end.position, to),
            end: Location::new(mesh, end),
            normal: hit.map(|hit| from_xz((hit.wall[1] - hit.wall[0]).perp().normalize_or_zero(), 0.0)),
            blocking_area: hit.filter(|hit| !hit.behind.is_none()).map(|hit| mesh.polygon(hit.behind).0.area),
            blocking_door: hit.and_then(|hit| mesh.door_shutting(hit.behind, at, &self.rules)),
            distance: start.position.distance(end.position),
            cost: stretched(cost, start.position, end.position),
        })
    }

    /// Whether `target`, which is right above or below `reached`, is nearer to ground of another height.
    #[inline]
    fn is_other_storey(&self, reached: Vec3, target: Vec3) -> bool {
        let (mesh, gap) = (&self.mesh.0, (reached.y - target.y).abs());
        let storey = mesh.header.storey_gap;
        gap > storey / 2.0
            && mesh.locate_far(target, gap.min(MAX_DISTANCE), |_, _, _| true).is_some_and(|near| {
                // Ground that merely rises towards the target is the same storey.
                let aside = near.at().distance(to_xz(target));
                (near.position.y - reached.y).abs() > storey && aside <= self.snap && aside < gap / 2.0
            })
    }
}

/// The polygon that a line starts in. If it sets off along an edge, that is the cheaper of the two beside that edge.
fn cheaper_side(mesh: &MeshData, rules: &FilterRules, poly_ref: PolyRef, [from, to]: [Vec2; 2]) -> PolyRef {
    let rate = mesh.rate(poly_ref, rules);
    if rate <= rules.min_rate {
        return poly_ref;
    }
    let (direction, near) = ((to - from).normalize_or_zero(), tolerance(from, to));
    let runs_along = |(a, b): &(Edge, Edge)| {
        [a, b].iter().all(|end| direction.perp_dot(end.at - from).abs() <= near)
            && [a, b].iter().any(|end| direction.dot(end.at - from) > near)
            && closest_on_segment(from, a.at, b.at).distance(from) <= near
    };
    let beside = cyclic_pairs(mesh.edges(poly_ref)).find(runs_along).map(|(edge, _)| edge.to);
    beside.filter(|&other| mesh.rate(other, rules) < rate).unwrap_or(poly_ref)
}

/// A target far outside the mesh is brought nearer, since the rounding that a line allows grows with its length.
#[inline]
pub(super) fn within_reach(mesh: &MeshData, from: Vec2, to: Vec2) -> Vec2 {
    let extent = mesh.linked_tiles.extent(mesh.header.tile_size);
    let reach = (extent.max - extent.min).element_sum();
    if from.distance_squared(to) > reach * reach { from + (to - from).normalize() * reach } else { to }
}
