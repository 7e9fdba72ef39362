//! Follows a straight line over the mesh from polygon to polygon, which is what a raycast does.
//!
//! A line that only grazes a wall or a corner passes. Where it runs through a vertex, the polygons round that vertex
//! are tried in turn.

use glam::Vec2;

use super::fan::{TurnSide, fan};
use crate::math::geometry::{closest_on_segment, greater, lesser, next_index};
use crate::mesh::filter::FilterRules;
use crate::mesh::{Edge, MeshData, PolyRef};

/// Two tiles may end one wall a millimetre apart, which leaves a notch. Anything deeper than this many metres is a real
/// corner.
pub const DEEPEST_NOTCH: f32 = 0.005;

/// How far a point may be off a line and count as on it, in metres: rounding, which grows with the coordinates.
#[inline]
pub fn tolerance(a: Vec2, b: Vec2) -> f32 {
    1e-4 + 6e-7 * a.abs().max(b.abs()).max_element()
}

/// Where a line ended.
#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub poly_ref: PolyRef,
    pub at: Vec2,
    /// How far the line got, seen from above.
    pub distance: f32,
    pub cost: f32,
    pub hit: Option<WallHit>,
}

#[derive(Clone, Copy, Debug)]
pub struct WallHit {
    /// The edge that stopped the line, with the mesh on its left.
    pub wall: [Vec2; 2],
    pub behind: PolyRef,
}

struct TracedLine {
    from: Vec2,
    to: Vec2,
    direction: Vec2,
    length: f32,
    tolerance: f32,
}

/// How the line leaves a polygon: how far along, and through which edge or at which vertex.
#[derive(Clone, Copy)]
struct LineExit {
    distance: f32,
    index: usize,
    at_vertex: bool,
}

impl TracedLine {
    #[inline(always)]
    fn exit(&self, edges: &[Edge]) -> Option<LineExit> {
        let left = |edge: &Edge| self.direction.perp_dot(edge.at - self.from);
        let mut previous = (edges.len() - 1, left(edges.last()?));
        for (k, edge) in edges.iter().enumerate() {
            let (a, b) = (previous.1, left(edge));
            if (a < -self.tolerance) & (b > self.tolerance) {
                return Some(LineExit {
                    distance: self.crossing(edges[previous.0].at, edge.at, a / (a - b)),
                    index: previous.0,
                    at_vertex: false,
                });
            }
            previous = (k, b);
        }
        self.grazing_exit(edges)
    }

    /// How the line leaves a polygon if it crosses no edge cleanly: it ends on one, or leaves at the furthest vertex.
    #[inline(never)]
    fn grazing_exit(&self, edges: &[Edge]) -> Option<LineExit> {
        let (mut previous, mut exit) = (edges.last()?.at, None::<LineExit>);
        for (index, &Edge { at, .. }) in edges.iter().enumerate() {
            // A line that ends on an edge may come within rounding of that edge's vertex before it ends.
            if self.ends_on(std::mem::replace(&mut previous, at), at) {
                return Some(LineExit { distance: self.length, index: 0, at_vertex: false });
            }
            if self.direction.perp_dot(at - self.from).abs() <= self.tolerance {
                let distance = self.direction.dot(at - self.from);
                let is_further = exit.is_none_or(|exit| distance.total_cmp(&exit.distance).is_ge());
                exit = if is_further { Some(LineExit { distance, index, at_vertex: true }) } else { exit };
            }
        }
        exit
    }

    /// Whether the line ends on an edge. The distance from the edge's own line rules out most without a division.
    #[inline(always)]
    fn ends_on(&self, a: Vec2, b: Vec2) -> bool {
        let (beyond, squared, allowed) =
            ((self.to - a).perp_dot(b - a), a.distance_squared(b), self.tolerance * self.tolerance);
        beyond * beyond <= squared * (16.0 * allowed + 1e-11 * squared)
            && closest_on_segment(self.to, a, b).distance_squared(self.to) <= allowed
    }

    /// How far along the line crosses an edge. A line that ends on the edge, give or take rounding, reaches its end.
    #[inline(always)]
    fn crossing(&self, a: Vec2, b: Vec2, share: f32) -> f32 {
        let (from, to) = (self.direction.dot(a - self.from), self.direction.dot(b - self.from));
        let (distance, beyond) = (from + (to - from) * share, (self.to - a).perp_dot(b - a));
        let ends_on_edge = self.length <= greater(from, to) + self.tolerance
            && beyond * beyond <= self.tolerance * self.tolerance * a.distance_squared(b);
        if ends_on_edge { self.length } else { distance }
    }
}

/// Follows the line from `from`, which is in the polygon `poly_ref`, to `to`. `visit` gets the polygons in order, each a
/// neighbour of the one before.
#[inline]
pub fn trace(
    mesh: &MeshData,
    rules: &FilterRules,
    poly_ref: PolyRef,
    from: Vec2,
    to: Vec2,
    visit: impl FnMut(PolyRef),
) -> Trace {
    trace_between(mesh, rules, (poly_ref, from), (PolyRef::NONE, to), visit)
}

/// As [`trace`], to a point whose polygon is known. Polygons are convex, so a line that enters that one arrives.
#[inline(always)]
pub fn trace_between(
    mesh: &MeshData,
    rules: &FilterRules,
    (mut poly_ref, from): (PolyRef, Vec2),
    (last, to): (PolyRef, Vec2),
    mut visit: impl FnMut(PolyRef),
) -> Trace {
    let (length, tolerance) = (from.distance(to), tolerance(from, to));
    let line = TracedLine { from, to, direction: (to - from) / length, length, tolerance };
    let mut linked = mesh.linked_tile(poly_ref.slot);
    let mut polygon = linked.polygon(poly_ref.index);
    let (mut rate, mut distance, mut cost, mut stalls) = (rules.rate_of(polygon), 0.0, 0.0, 0);
    loop {
        visit(poly_ref);
        let edges = linked.edges(polygon);
        let exit = if length > tolerance && (last.is_none() || poly_ref != last) {
            line.exit(edges)
        } else {
            Some(LineExit { distance: length, index: 0, at_vertex: false })
        };
        let exit = exit.unwrap_or(LineExit { distance, index: 0, at_vertex: true });
        if exit.distance >= length - tolerance {
            return Trace { poly_ref, at: to, distance: length, cost: cost + rate * (length - distance), hit: None };
        }
        // Only a damaged mesh lets a line go round without advancing.
        stalls = if exit.distance > distance { 0 } else { stalls + 1 };
        let reached = greater(exit.distance, distance);
        (cost, distance) = (cost + rate * (reached - distance), reached);
        let next = match exit.at_vertex {
            false => Ok(edges[exit.index].to),
            true => pass_vertices(mesh, rules, &line, poly_ref, exit, &mut visit),
        };
        let hit = match next {
            Ok(next) => {
                if let Some(entered) =
                    if next.slot == poly_ref.slot { Some(linked) } else { mesh.linked_tiles.get(next.slot) }
                {
                    let next_polygon = entered.polygon(next.index);
                    if rules.rate_of(next_polygon).is_finite() && stalls < 1000 {
                        (poly_ref, linked, polygon, rate) = (next, entered, next_polygon, rules.rate_of(next_polygon));
                        continue;
                    }
                }
                WallHit { wall: [edges[exit.index].at, edges[next_index(exit.index, edges.len())].at], behind: next }
            }
            Err(hit) => hit,
        };
        return Trace {
            poly_ref,
            at: from + line.direction * lesser(distance, length),
            distance,
            cost,
            hit: Some(hit),
        };
    }
}

/// As [`pass_vertex`], at the vertex of the exit or else at another that the line grazes, of any polygon round the
/// first. A very short edge, such as that of a notch, can hide the vertex that leads on.
#[cold]
fn pass_vertices(
    mesh: &MeshData,
    rules: &FilterRules,
    line: &TracedLine,
    poly_ref: PolyRef,
    exit: LineExit,
    visit: &mut impl FnMut(PolyRef),
) -> Result<PolyRef, WallHit> {
    let vertex = mesh.edges(poly_ref)[exit.index].at;
    let hit = match pass_vertex(mesh, rules, line, poly_ref, vertex, exit.distance, visit) {
        Err(hit) => hit,
        passed => return passed,
    };
    let is_grazed = |at: &Vec2| {
        line.direction.perp_dot(*at - line.from).abs() <= line.tolerance
            && at.distance(vertex) <= greater(4.0 * line.tolerance, DEEPEST_NOTCH)
    };
    for side in [TurnSide::Left, TurnSide::Right] {
        let polygons = || fan(mesh, rules, poly_ref, vertex, side).map(|around| around.poly_ref);
        for (steps, first) in polygons().enumerate() {
            let mut others = mesh.edges(first).iter().map(|edge| edge.at).filter(|at| *at != vertex && is_grazed(at));
            let leads_on = |&at: &Vec2| pass_vertex(mesh, rules, line, first, at, exit.distance, &mut drop).is_ok();
            if let Some(other) = others.find(leads_on) {
                polygons().take(steps + 1).skip(1).for_each(&mut *visit);
                return pass_vertex(mesh, rules, line, first, other, exit.distance, visit);
            }
        }
    }
    Err(hit)
}

/// Returns how far a polygon carries a line that has grazed one of its vertices after `distance`.
fn reach_in(mesh: &MeshData, rules: &FilterRules, line: &TracedLine, poly_ref: PolyRef, distance: f32) -> f32 {
    let edges = mesh.edges(poly_ref);
    match line.exit(edges) {
        // The vertex may lie beside the line, so a slanting sliver can be crossed before it. That still leads on.
        Some(exit) if !exit.at_vertex && mesh.rate(edges[exit.index].to, rules).is_finite() => {
            greater(exit.distance, distance.next_up())
        }
        exit => exit.map_or(distance, |exit| exit.distance),
    }
}

/// The polygon round a vertex that carries the line furthest, after visiting those between; or the wall that stops it.
#[cold]
fn pass_vertex(
    mesh: &MeshData,
    rules: &FilterRules,
    line: &TracedLine,
    first: PolyRef,
    vertex: Vec2,
    distance: f32,
    visit: &mut impl FnMut(PolyRef),
) -> Result<PolyRef, WallHit> {
    let mut best = (distance, f32::INFINITY, None);
    let mut hit =
        (f32::NEG_INFINITY, WallHit { wall: [vertex, vertex + line.direction.perp()], behind: PolyRef::NONE });
    for side in [TurnSide::Left, TurnSide::Right] {
        for (steps, around) in fan(mesh, rules, first, vertex, side).enumerate() {
            // The line is known to leave the first polygon at the vertex.
            let reach = if steps == 0 { distance } else { reach_in(mesh, rules, line, around.poly_ref, distance) };
            let rate = around.rate;
            // Along the border of two areas, the cheaper one counts.
            if reach > distance && (rate < best.1 || (rate == best.1 && reach > best.0)) {
                best = (reach, rate, Some((side, steps, around.poly_ref)));
            }
            if best.2.is_none() && mesh.rate(around.next, rules).is_infinite() {
                let wall = if side == TurnSide::Left { [around.tip, vertex] } else { [vertex, around.tip] };
                let head_on = line.direction.perp_dot((wall[1] - wall[0]).normalize_or_zero());
                if head_on > hit.0 {
                    hit = (head_on, WallHit { wall, behind: around.next });
                }
            }
        }
    }
    let (side, steps, poly_ref) = best.2.ok_or(hit.1)?;
    fan(mesh, rules, first, vertex, side).take(steps).skip(1).for_each(|around| visit(around.poly_ref));
    Ok(poly_ref)
}
