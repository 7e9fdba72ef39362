//! Straight lines along the surface.

use glam::{Vec2, Vec3};

use super::handle::{MAX_DISTANCE, Query};
use super::location::{Endpoint, Location};
use super::paths::stretched;
use crate::error::{Error, check_finite};
use crate::level::area::Area;
use crate::math::geometry::{closest_on_segment, lift, plan, ring};
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{DoorId, Edge, MeshData, MeshPoint, PolyRef, PolygonId, closest_in};
use crate::search::{Trace, tolerance, trace};

/// A slide follows at most this many walls.
const MAX_SLIDES: usize = 16;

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
        self.cast(from.into(), to.into(), filter, |_, _, _| {})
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
        self.cast(from.into(), to.into(), filter, |mesh, key, line| {
            mesh.list_doors(key, line, &mut crossed.doors);
            crossed.total += 1;
            if !crossed.overflowed() {
                crossed.polygons.push(mesh.id(key));
            }
        })
    }

    #[inline]
    fn cast(
        &mut self,
        from: Endpoint,
        to: Vec3,
        filter: &Filter,
        mut visit: impl FnMut(&MeshData, PolyRef, [Vec2; 2]),
    ) -> Result<Ray, Error> {
        self.use_filter(filter);
        let (start, to) = (self.place("from", from)?.ok_or(Error::OffMesh)?, check_finite("to", to)?);
        let mesh = &self.mesh.0;
        let line = [start.at(), within_reach(mesh, start.at(), plan(to))];
        let Trace { key, at, cost, hit, .. } =
            trace(mesh, &self.rules, start.key, line[0], line[1], |key| visit(mesh, key, line));
        let end = MeshPoint { key, position: mesh.on_ground(key, at) };
        Ok(Ray {
            blocked: hit.is_some() || self.is_other_storey(end.position, to),
            end: Location::new(mesh, end),
            normal: hit.map(|hit| lift((hit.wall[1] - hit.wall[0]).perp().normalize_or_zero(), 0.0)),
            blocking_area: hit.filter(|hit| !hit.behind.is_none()).map(|hit| mesh.face(hit.behind).0.area),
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
                let aside = near.at().distance(plan(target));
                (near.position.y - reached.y).abs() > storey && aside <= self.snap && aside < gap / 2.0
            })
    }

    /// Moves from `from` towards `to`, sliding along the walls in the way, and returns where that ends.
    /// It is meant for one frame's movement: it never goes round an obstacle.
    pub fn slide(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Vec3>,
        filter: &Filter,
    ) -> Result<Location, Error> {
        self.use_filter(filter);
        let (start, to) = (self.place("from", from.into())?.ok_or(Error::OffMesh)?, check_finite("to", to.into())?);
        let (mesh, to) = (&self.mesh.0, within_reach(&self.mesh.0, start.at(), plan(to)));
        let (key, at) = slide(mesh, &self.rules, start, to);
        Ok(Location::new(mesh, MeshPoint { key, position: mesh.on_ground(key, at) }))
    }
}

/// A point, and the polygon that it is in.
type End = (PolyRef, Vec2);

/// Where a move towards `to` ends when it slides along the walls in its way.
#[inline]
pub(crate) fn slide(mesh: &MeshData, rules: &FilterRules, start: MeshPoint, to: Vec2) -> End {
    slide_along(mesh, rules, (start.key, start.at()), to)
        .unwrap_or_else(|caught| pass_notch(mesh, rules, caught, [start.at(), to]))
}

/// The error is where the move is caught in a corner.
#[inline]
fn slide_along(mesh: &MeshData, rules: &FilterRules, (mut key, mut at): End, to: Vec2) -> Result<End, End> {
    for _ in 0..MAX_SLIDES {
        let before = at.distance_squared(to);
        let ahead = trace(mesh, rules, key, at, to, |_| {});
        (key, at) = (ahead.key, ahead.at);
        let Some(hit) = ahead.hit else { break };
        let along = trace(mesh, rules, key, at, along_wall(at, to, hit.wall), |_| {});
        if along.at.distance_squared(to) < at.distance_squared(to) {
            (key, at) = (along.key, along.at);
        } else {
            // A line that leaves at a very flat angle may blame the wall behind it.
            let sides = ring(mesh.edges(key)).map(|(a, b)| closest_on_segment(to, a.at, b.at));
            at = sides.min_by_key(|point| point.distance_squared(to).to_bits()).unwrap_or(at);
        }
        if at.distance_squared(to) >= before {
            return Err((key, at));
        }
    }
    Ok((key, at))
}

/// Gets a slide that is caught in a corner past it, if that corner is only a notch in a wall. Two tiles may end one
/// wall a millimetre apart. The move is shifted aside to clear the notch's other vertex. Where the wall runs nearly along
/// their border the notch is a spike, and the move goes on in the polygon beside it.
fn pass_notch(mesh: &MeshData, rules: &FilterRules, (key, at): End, [from, to]: [Vec2; 2]) -> End {
    /// In metres.
    const DEEPEST: f32 = 0.005;
    let shifts = mesh.edges(key).iter().map(|edge| 1.5 * (edge.at - at));
    let ends = shifts.filter(|shift| (1e-8..DEEPEST * DEEPEST).contains(&shift.length_squared())).map(|shift| {
        let clear = trace(mesh, rules, key, at, at + shift, |_| {});
        slide_along(mesh, rules, (clear.key, clear.at), to + shift).unwrap_or_else(|caught| caught)
    });
    let is_beside = |(a, b): &(Edge, Edge)| {
        mesh.rate(a.to, rules).is_finite() && closest_on_segment(at, a.at, b.at).distance(at) < 10.0 * DEEPEST
    };
    let beside = ring(mesh.edges(key)).filter(is_beside).map(|(edge, _)| {
        (edge.to, closest_in(mesh.linked_tile(edge.to.slot).tile().polygons.corners_of(edge.to.index as usize), to))
    });
    let gains =
        |end: &End| (end.1 - at).dot(to - at) > at.distance_squared(to) / 4.0 && (end.1 - at).dot(to - from) > 0.0;
    ends.chain(beside).find(gains).unwrap_or((key, at))
}

/// A target far outside the mesh is brought nearer, since the rounding that a line allows grows with its length.
#[inline]
fn within_reach(mesh: &MeshData, from: Vec2, to: Vec2) -> Vec2 {
    let extent = mesh.linked_tiles.extent(mesh.header.tile_size);
    let reach = (extent.max - extent.min).element_sum();
    if from.distance_squared(to) > reach * reach { from + (to - from).normalize() * reach } else { to }
}

/// Where a slide from `at` along a wall aims: the wall's point nearest to `to`.
fn along_wall(at: Vec2, to: Vec2, [a, b]: [Vec2; 2]) -> Vec2 {
    let nearest = closest_on_segment(to, a, b);
    // At its end the wall may go straight on in the next polygon.
    let is_at_end = (nearest == a || nearest == b) && nearest.distance(at) <= 2.0 * tolerance(at, to);
    if is_at_end { nearest + (b - a) * ((to - nearest).dot(b - a) / a.distance_squared(b).max(1e-12)) } else { nearest }
}
