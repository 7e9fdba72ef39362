//! Cuts shapes on the lattice into few convex polygons.
//!
//! A shape is triangulated, and diagonals are then removed wherever the result stays convex, as in the Hertel-Mehlhorn
//! method. A diagonal *resolves* a reflex vertex if it leaves both angles there convex. The diagonals that resolve most
//! are tried last, so they tend to stay.

use i_triangle::advanced::delaunay::IntDelaunay;
use i_triangle::int::triangulator::IntTriangulator;

use crate::math::clip::{LatticePoint, LatticeShape};
use crate::math::geometry::{next_index, previous_index};

/// The most corners of a merged polygon. Every query pays for each corner of the polygons that it meets.
const MAX_CORNERS: usize = 16;

/// No polygon lies across this edge.
pub const BOUNDARY: u32 = u32::MAX;

/// Twice the signed area of a triangle, exactly: positive if `c` is left of the line from `a` to `b`.
fn lattice_orientation(a: LatticePoint, b: LatticePoint, c: LatticePoint) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

/// Whether a way through three points turns left or goes straight on.
fn is_convex_at(from: LatticePoint, at: LatticePoint, to: LatticePoint) -> bool {
    let onwards = i64::from(at.x - from.x) * i64::from(to.x - at.x) + i64::from(at.y - from.y) * i64::from(to.y - at.y);
    let bend = lattice_orientation(from, at, to);
    bend > 0 || (bend == 0 && onwards > 0)
}

/// One side of an edge, linked round its polygon.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: LatticePoint,
    next: u32,
    previous: u32,
    twin: u32,
    /// The polygon, named by one of its triangles; `BOUNDARY` once the edge is merged away.
    owner: u32,
}

/// An edge between two triangles.
#[derive(Clone, Copy)]
struct Diagonal {
    /// The squared length.
    length: i64,
    edge: u32,
    /// How many reflex vertices the diagonal has been chosen to resolve.
    corners: u8,
}

/// A vertex of the shape, with its neighbours on the outline.
#[derive(Clone, Copy, Default)]
struct ShapeVertex {
    before: LatticePoint,
    after: LatticePoint,
    /// How many other reflex vertices could share a diagonal with this one.
    partners: u32,
    /// Whether a diagonal has been chosen to resolve this vertex.
    is_resolved: bool,
}

impl ShapeVertex {
    /// Whether the vertex, which lies at `at`, is reflex and would be resolved by a diagonal to `far`.
    fn is_resolved_by(&self, at: LatticePoint, far: LatticePoint) -> bool {
        lattice_orientation(self.before, at, self.after) < 0
            && lattice_orientation(self.before, at, far) >= 0
            && lattice_orientation(at, self.after, far) >= 0
    }
}

/// A diagonal that a corner needs, and the edge of the same polygon that starts at that corner.
#[derive(Clone, Copy)]
struct NeededDiagonal {
    diagonal: u32,
    corner: u32,
}

/// Cuts shapes into convex polygons: a Delaunay triangulation, then merging across the edges of least use first.
pub struct ConvexPartition {
    triangulator: IntTriangulator<i32, u32>,
    triangles: IntDelaunay<i32>,
    edges: Vec<HalfEdge>,
    diagonals: Vec<Diagonal>,
    /// For each polygon: its number of corners, and after `number_polygons` its index.
    counts: Vec<u32>,
    vertices: Vec<ShapeVertex>,
    /// The diagonals that would resolve a reflex vertex, each with the two vertices that it resolves, or with one
    /// vertex twice.
    resolving: Vec<(usize, [usize; 2])>,
    needs: Vec<NeededDiagonal>,
    /// An edge of each finished polygon.
    starts: Vec<u32>,
    corners: Vec<(LatticePoint, u32)>,
}

impl Default for ConvexPartition {
    fn default() -> Self {
        Self {
            triangulator: IntTriangulator::default(),
            triangles: IntDelaunay { triangles: Vec::new(), points: Vec::new() },
            edges: Vec::new(),
            diagonals: Vec::new(),
            counts: Vec::new(),
            vertices: Vec::new(),
            resolving: Vec::new(),
            needs: Vec::new(),
            starts: Vec::new(),
            corners: Vec::new(),
        }
    }
}

impl ConvexPartition {
    /// Emits each polygon as its corners, each with the polygon across the edge that starts there, or `BOUNDARY`.
    /// Polygons are numbered in the order emitted.
    pub fn run(&mut self, shape: &LatticeShape, mut emit: impl FnMut(&[(LatticePoint, u32)])) {
        self.corners.clear();
        if let [outline] = &shape[..]
            && is_convex(outline)
        {
            self.corners.extend(outline.iter().map(|&point| (point, BOUNDARY)));
            return emit(&self.corners);
        }
        self.triangulator.uncheck_delaunay_shape_into(shape, &mut self.triangles);
        self.link_triangles();
        self.rank_diagonals();
        for k in 0..self.diagonals.len() {
            self.merge_across(self.diagonals[k].edge);
        }
        self.share_diagonals();
        self.number_polygons();
        for &start in &self.starts {
            self.corners.clear();
            let mut edge = self.edges[start as usize];
            loop {
                let across = self.edges.get(edge.twin as usize).map(|twin| self.counts[twin.owner as usize]);
                self.corners.push((edge.from, across.unwrap_or(BOUNDARY)));
                if edge.next == start {
                    break;
                }
                edge = self.edges[edge.next as usize];
            }
            emit(&self.corners);
        }
    }

    /// Makes the half-edges of the triangles, and lists the diagonals with the longest first.
    fn link_triangles(&mut self) {
        let triangles = &self.triangles.triangles;
        self.counts.clear();
        self.counts.resize(triangles.len(), 3);
        self.edges.clear();
        self.diagonals.clear();
        for (index, triangle) in triangles.iter().enumerate() {
            for k in 0..3 {
                let (from, to) = (triangle.vertices[k].point, triangle.vertices[next_index(k, 3)].point);
                // A triangle lists each neighbour under the vertex opposite their shared edge.
                let other = triangle.neighbors[previous_index(k, 3)];
                let twin = triangles.get(other).and_then(|neighbour| {
                    neighbour.neighbors.iter().position(|&back| back == index).map(|at| 3 * other + next_index(at, 3))
                });
                if twin.is_some() && other < index {
                    let (x, y) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
                    self.diagonals.push(Diagonal { length: x * x + y * y, edge: self.edges.len() as u32, corners: 0 });
                }
                let [next, previous] = [next_index(k, 3), previous_index(k, 3)].map(|k| (3 * index + k) as u32);
                let (twin, owner) = (twin.map_or(BOUNDARY, |t| t as u32), index as u32);
                self.edges.push(HalfEdge { from, next, previous, twin, owner });
            }
        }
        self.diagonals.sort_unstable_by_key(|diagonal| (-diagonal.length, diagonal.edge));
    }

    /// Orders the diagonals for merging. Every reflex vertex needs a diagonal and each diagonal costs a polygon, so
    /// those that resolve two vertices are kept in preference to those that resolve one.
    fn rank_diagonals(&mut self) {
        self.vertices.clear();
        self.vertices.resize(self.triangles.points.len(), ShapeVertex::default());
        let vertex = |edge: u32| self.triangles.triangles[edge as usize / 3].vertices[edge as usize % 3].index;
        for (edge, index) in self.edges.iter().zip(0..).filter(|(edge, _)| edge.twin == BOUNDARY) {
            self.vertices[vertex(index)].after = self.edges[edge.next as usize].from;
            self.vertices[vertex(edge.next)].before = edge.from;
        }
        self.resolving.clear();
        for (number, diagonal) in self.diagonals.iter().enumerate().rev() {
            let ends = [diagonal.edge, self.edges[diagonal.edge as usize].next];
            let [a, b] = ends.map(|end| self.edges[end as usize].from);
            let ends = ends.map(vertex);
            let ends = match [self.vertices[ends[0]].is_resolved_by(a, b), self.vertices[ends[1]].is_resolved_by(b, a)]
            {
                [false, false] => continue,
                [true, false] => [ends[0]; 2],
                [false, true] => [ends[1]; 2],
                [true, true] => ends,
            };
            ends.iter().for_each(|&end| self.vertices[end].partners += u32::from(ends[0] != ends[1]));
            self.resolving.push((number, ends));
        }
        // Corners that have few partners choose first. Among equals the shortest diagonal still comes first.
        let partners = |[a, b]: [usize; 2]| self.vertices[a].partners.saturating_mul(self.vertices[b].partners);
        self.resolving.sort_by_key(|&(_, ends)| if ends[0] == ends[1] { u32::MAX } else { partners(ends) });
        for corners in [2, 1] {
            for &(number, ends @ [a, b]) in &self.resolving {
                let is_open = |end: usize| u8::from(!self.vertices[end].is_resolved);
                if is_open(a) + is_open(b) * u8::from(a != b) == corners {
                    ends.into_iter().for_each(|end| self.vertices[end].is_resolved = true);
                    self.diagonals[number].corners = corners;
                }
            }
        }
        self.diagonals.sort_by_key(|diagonal| diagonal.corners);
    }

    fn end_of(&self, edge: u32) -> LatticePoint {
        self.edges[self.edges[edge as usize].next as usize].from
    }

    /// Whether the corner at which a diagonal starts is convex without it.
    fn stays_convex(&self, edge: &HalfEdge, twin: &HalfEdge) -> bool {
        is_convex_at(self.edges[edge.previous as usize].from, edge.from, self.end_of(twin.next))
    }

    /// Where two corners of a polygon each need a diagonal that is of no use at its other end, replaces both diagonals
    /// with one between the corners.
    fn share_diagonals(&mut self) {
        let mut is_done = vec![false; self.counts.len()];
        for first in 0..self.edges.len() as u32 {
            let owner = self.edges[first as usize].owner as usize;
            if is_done.get(owner) != Some(&false) {
                continue;
            }
            self.find_needs(first);
            let pairs = self.needs.iter().enumerate().flat_map(|(k, a)| self.needs[..k].iter().map(move |b| (*a, *b)));
            match pairs.into_iter().find(|(a, b)| self.resolves(a, b) && self.resolves(b, a)) {
                Some((a, b)) => {
                    let shared = self.split(a.corner, b.corner);
                    [a.diagonal, b.diagonal, shared].into_iter().for_each(|diagonal| self.merge_across(diagonal));
                    is_done.push(false);
                }
                None => is_done[owner] = true,
            }
        }
    }

    /// Lists the diagonals round a polygon that only one of their ends needs.
    fn find_needs(&mut self, first: u32) {
        self.needs.clear();
        let mut diagonal = first;
        loop {
            let edge = self.edges[diagonal as usize];
            if let Some(twin) = self.edges.get(edge.twin as usize) {
                match (self.stays_convex(&edge, twin), self.stays_convex(twin, &edge)) {
                    (false, true) => self.needs.push(NeededDiagonal { diagonal, corner: diagonal }),
                    (true, false) => self.needs.push(NeededDiagonal { diagonal, corner: edge.next }),
                    _ => {}
                }
            }
            diagonal = edge.next;
            if diagonal == first {
                return;
            }
        }
    }

    /// Whether a diagonal between two corners would resolve the first, as its own diagonal does.
    fn resolves(&self, need: &NeededDiagonal, other: &NeededDiagonal) -> bool {
        let (own, far) = (self.edges[need.corner as usize], self.edges[other.corner as usize].from);
        let twin = self.edges[self.edges[need.diagonal as usize].twin as usize];
        // It must run through the polygon's inside, and not along a straight side.
        let is_inside = lattice_orientation(own.from, self.end_of(need.corner), far) > 0
            && lattice_orientation(self.edges[own.previous as usize].from, own.from, far) > 0;
        is_inside
            && match need.corner == need.diagonal {
                true => is_convex_at(far, own.from, self.end_of(twin.next)),
                false => is_convex_at(self.edges[twin.previous as usize].from, own.from, far),
            }
    }

    /// Divides a polygon between the starts of two of its edges, and gives the new diagonal.
    fn split(&mut self, a: u32, b: u32) -> u32 {
        let (diagonal, old, new) = (self.edges.len() as u32, self.edges[a as usize].owner, self.counts.len() as u32);
        let [before_a, before_b] = [a, b].map(|edge| self.edges[edge as usize].previous);
        for (index, next, previous, from) in [(0, a, before_b, b), (1, b, before_a, a)] {
            let from = self.edges[from as usize].from;
            self.edges.push(HalfEdge { from, next, previous, twin: diagonal + 1 - index, owner: old });
            self.edges[next as usize].previous = diagonal + index;
            self.edges[previous as usize].next = diagonal + index;
        }
        let (mut edge, mut count) = (diagonal, 0);
        while count == 0 || edge != diagonal {
            self.edges[edge as usize].owner = new;
            (edge, count) = (self.edges[edge as usize].next, count + 1);
        }
        self.counts.push(count);
        self.counts[old as usize] = self.counts[old as usize] + 2 - count;
        diagonal
    }

    /// Removes a diagonal, if the merged polygon is convex and has at most `MAX_CORNERS`.
    fn merge_across(&mut self, diagonal: u32) {
        let edge = |index: u32| self.edges[index as usize];
        let (ours, theirs) = (edge(diagonal), edge(edge(diagonal).twin));
        let count = self.counts[ours.owner as usize] + self.counts[theirs.owner as usize] - 2;
        if count as usize > MAX_CORNERS || ours.owner == theirs.owner {
            return;
        }
        if !self.stays_convex(&ours, &theirs) || !self.stays_convex(&theirs, &ours) {
            return;
        }
        let mut moved = theirs.next;
        while moved != ours.twin {
            self.edges[moved as usize].owner = ours.owner;
            moved = self.edges[moved as usize].next;
        }
        for (a, b) in [(ours, theirs), (theirs, ours)] {
            self.edges[a.previous as usize].next = b.next;
            self.edges[b.next as usize].previous = a.previous;
            self.edges[a.twin as usize].owner = BOUNDARY;
        }
        self.counts[ours.owner as usize] = count;
    }

    fn number_polygons(&mut self) {
        self.counts.fill(BOUNDARY);
        self.starts.clear();
        for (index, edge) in self.edges.iter().enumerate() {
            if self.counts.get(edge.owner as usize) == Some(&BOUNDARY) {
                self.counts[edge.owner as usize] = self.starts.len() as u32;
                self.starts.push(index as u32);
            }
        }
    }
}

/// Whether an outline is counter-clockwise, strictly convex, and small enough to be one polygon.
pub fn is_convex(outline: &[LatticePoint]) -> bool {
    let count = outline.len();
    count <= MAX_CORNERS
        && (0..count).all(|k| {
            lattice_orientation(outline[previous_index(k, count)], outline[k], outline[next_index(k, count)]) > 0
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::cyclic_pairs;
    use crate::math::random::Random;

    fn outline(points: &[[i32; 2]]) -> Vec<LatticePoint> {
        points.iter().map(|&[x, y]| LatticePoint::new(x, y)).collect()
    }

    fn double_area(outline: &[LatticePoint]) -> i64 {
        cyclic_pairs(outline).map(|(a, b)| lattice_orientation(LatticePoint::new(0, 0), a, b)).sum()
    }

    /// Checks that the polygons are convex, cover the shape and name each other as neighbours. Returns their number.
    fn check(partition: &mut ConvexPartition, shape: &LatticeShape) -> usize {
        let (mut polygons, mut area, mut boundary) = (Vec::new(), 0, 0);
        partition.run(shape, |corners| polygons.push(corners.to_vec()));
        for (corners, index) in polygons.iter().zip(0..) {
            let (points, count) = (Vec::from_iter(corners.iter().map(|corner| corner.0)), corners.len());
            assert!(count <= MAX_CORNERS);
            assert!((0..count).all(|k| is_convex_at(
                points[previous_index(k, count)],
                points[k],
                points[next_index(k, count)]
            )));
            area += double_area(&points);
            for ((from, across), (to, _)) in cyclic_pairs(corners) {
                match across {
                    BOUNDARY => boundary += 1,
                    _ => {
                        assert!(cyclic_pairs(&polygons[across as usize]).any(|(a, b)| a == (to, index) && b.0 == from))
                    }
                }
            }
        }
        assert_eq!(area, shape.iter().map(|outline| double_area(outline)).sum::<i64>());
        assert_eq!(boundary, shape.iter().map(Vec::len).sum::<usize>());
        polygons.len()
    }

    #[test]
    fn simple_shapes_get_the_fewest_polygons() {
        let room = outline(&[[0, 0], [90, 0], [90, 90], [0, 90]]);
        let pillar = outline(&[[30, 30], [30, 60], [60, 60], [60, 30]]);
        let hourglass = outline(&[[0, 0], [90, 0], [60, 50], [90, 100], [0, 100], [30, 50]]);
        let shapes = [vec![room.clone()], vec![hourglass], vec![room, pillar]];
        assert_eq!(shapes.map(|shape| check(&mut ConvexPartition::default(), &shape)), [1, 2, 4]);
    }

    #[test]
    fn random_stars_are_covered_by_convex_polygons() {
        let (mut random, mut partition) = (Random(1), ConvexPartition::default());
        for count in 5..60 {
            let point = |k: i32| {
                let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(k) / f64::from(count));
                // Every fourth shape is round, which only the limit on corners divides.
                let radius = if count % 4 == 0 { 9000.0 } else { 2000.0 + 7000.0 * random.unit() };
                LatticePoint::new((radius * cos) as i32, (radius * sin) as i32)
            };
            check(&mut partition, &vec![(0..count).map(point).collect()]);
        }
    }
}
