//! Clipping on the lattice, and cutting the result into convex polygons.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::overlay::StringOverlay;
use i_overlay::string::rule::StringRule;
use i_triangle::advanced::delaunay::IntDelaunay;
use i_triangle::int::triangulator::IntTriangulator;

use crate::geometry::{LATTICE, after, before, floor};

/// Merging stops here: every query pays for each corner of the polygons that it meets.
const MAX_CORNERS: usize = 16;

/// No polygon lies across this edge.
pub const BOUNDARY: u32 = u32::MAX;

pub type Point = IntPoint<i32>;
/// A counter-clockwise outline, then its holes.
pub type Shape = Vec<Vec<Point>>;

pub fn to_lattice(point: Vec2) -> Point {
    Point::new(floor(point.x * LATTICE + 0.5), floor(point.y * LATTICE + 0.5))
}

pub fn from_lattice(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) / LATTICE
}

fn turn(a: Point, b: Point, c: Point) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

/// Unites outlines, reusing its memory.
pub struct Clipper(Overlay<i32>);

impl Default for Clipper {
    fn default() -> Self {
        Self(Overlay::new(0))
    }
}

impl Clipper {
    pub fn add(&mut self, outline: &[Point]) {
        self.0.add_contour(outline, ShapeType::Subject);
    }

    /// What is inside the added outlines. Clockwise outlines are holes.
    pub fn finish(&mut self) -> Vec<Shape> {
        let shapes = self.0.overlay(OverlayRule::Subject, FillRule::Positive);
        self.0.clear();
        shapes
    }
}

/// Cuts shapes along closed outlines. Pieces that touch share whole edges.
pub fn slice(shapes: Vec<Shape>, cuts: &[Vec<Point>]) -> Vec<Shape> {
    if cuts.is_empty() || shapes.is_empty() {
        return shapes;
    }
    let mut overlay = StringOverlay::with_options(0, IntOverlayOptions::keep_all_points());
    overlay.add_shape_source(&shapes);
    overlay.add_string_contour_source(cuts);
    let graph = overlay.build_graph_view(FillRule::NonZero);
    graph.map_or(Vec::new(), |graph| {
        graph.extract_shapes_custom(StringRule::Slice, IntOverlayOptions::keep_all_points())
    })
}

/// One side of an edge, linked round its polygon.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: Point,
    next: u32,
    previous: u32,
    twin: u32,
    /// The triangle that stands for the polygon; `BOUNDARY` once the edge is merged away.
    owner: u32,
}

/// Cuts shapes into convex polygons: a Delaunay triangulation, then merging across the edges of least use first.
pub struct Partition {
    triangulator: IntTriangulator<i32, u32>,
    triangles: IntDelaunay<i32>,
    edges: Vec<HalfEdge>,
    diagonals: Vec<(i64, u32)>,
    /// For each triangle that stands for a polygon: its number of corners, and later its index.
    counts: Vec<u32>,
    /// For each vertex: its neighbours on the outline, and whether a diagonal has been chosen for it.
    corners_of: Vec<([Point; 2], bool)>,
    starts: Vec<u32>,
    corners: Vec<(Point, u32)>,
}

impl Default for Partition {
    fn default() -> Self {
        Self {
            triangulator: IntTriangulator::default(),
            triangles: IntDelaunay { triangles: Vec::new(), points: Vec::new() },
            edges: Vec::new(),
            diagonals: Vec::new(),
            counts: Vec::new(),
            corners_of: Vec::new(),
            starts: Vec::new(),
            corners: Vec::new(),
        }
    }
}

impl Partition {
    /// Emits each polygon as its corners, each with the polygon across the edge that starts there, or `BOUNDARY`.
    /// Polygons are numbered in the order emitted.
    pub fn run(&mut self, shape: &Shape, mut emit: impl FnMut(&[(Point, u32)])) {
        self.corners.clear();
        if let [outline] = &shape[..]
            && is_convex(outline)
        {
            self.corners.extend(outline.iter().map(|&point| (point, BOUNDARY)));
            return emit(&self.corners);
        }
        self.triangulator.uncheck_delaunay_shape_into(shape, &mut self.triangles);
        self.link_triangles();
        self.put_shared_diagonals_last();
        for k in 0..self.diagonals.len() {
            self.merge_across(self.diagonals[k].1);
        }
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

    fn link_triangles(&mut self) {
        let triangles = &self.triangles.triangles;
        self.counts.clear();
        self.counts.resize(triangles.len(), 3);
        self.edges.clear();
        self.diagonals.clear();
        for (index, triangle) in triangles.iter().enumerate() {
            for k in 0..3 {
                let (from, to) = (triangle.vertices[k].point, triangle.vertices[after(k, 3)].point);
                // A triangle lists each neighbour under the vertex opposite their shared edge.
                let other = triangle.neighbors[before(k, 3)];
                let twin = triangles.get(other).and_then(|neighbour| {
                    neighbour.neighbors.iter().position(|&back| back == index).map(|at| 3 * other + after(at, 3))
                });
                if twin.is_some() && other < index {
                    let (x, y) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
                    self.diagonals.push((-(x * x + y * y), self.edges.len() as u32));
                }
                let [next, previous] = [after(k, 3), before(k, 3)].map(|k| (3 * index + k) as u32);
                let (twin, owner) = (twin.map_or(BOUNDARY, |t| t as u32), index as u32);
                self.edges.push(HalfEdge { from, next, previous, twin, owner });
            }
        }
        self.diagonals.sort_unstable();
    }

    /// Moves to the end of the diagonals those that each settle two reflex corners, and no corner twice. Every reflex
    /// corner needs a diagonal, so sharing them makes fewer polygons.
    fn put_shared_diagonals_last(&mut self) {
        self.corners_of.clear();
        self.corners_of.resize(self.triangles.points.len(), ([Point::ZERO; 2], false));
        let vertex = |edge: u32| self.triangles.triangles[edge as usize / 3].vertices[edge as usize % 3].index;
        for (edge, index) in self.edges.iter().zip(0..).filter(|(edge, _)| edge.twin == BOUNDARY) {
            self.corners_of[vertex(index)].0[1] = self.edges[edge.next as usize].from;
            self.corners_of[vertex(edge.next)].0[0] = edge.from;
        }
        for (rank, diagonal) in self.diagonals.iter_mut().rev() {
            let (ours, next) = (*diagonal, self.edges[*diagonal as usize].next);
            let settles = |from: u32, to: u32| {
                let (([before, after], is_settled), at) =
                    (self.corners_of[vertex(from)], self.edges[from as usize].from);
                let far = self.edges[to as usize].from;
                !is_settled && turn(before, at, after) < 0 && turn(before, at, far) >= 0 && turn(at, after, far) >= 0
            };
            if settles(ours, next) && settles(next, ours) {
                [ours, next].into_iter().for_each(|edge| self.corners_of[vertex(edge)].1 = true);
                *rank = 0;
            }
        }
        self.diagonals.sort_by_key(|diagonal| diagonal.0 == 0);
    }

    fn merge_across(&mut self, diagonal: u32) {
        let edge = |index: u32| self.edges[index as usize];
        let (ours, theirs) = (edge(diagonal), edge(edge(diagonal).twin));
        let count = self.counts[ours.owner as usize] + self.counts[theirs.owner as usize] - 2;
        let stays_convex = |a: HalfEdge, b: HalfEdge| {
            let (from, to) = (edge(a.previous).from, edge(edge(b.next).next).from);
            let bend = turn(from, a.from, to);
            let onwards = i64::from(a.from.x - from.x) * i64::from(to.x - a.from.x)
                + i64::from(a.from.y - from.y) * i64::from(to.y - a.from.y);
            bend > 0 || (bend == 0 && onwards > 0)
        };
        if count as usize > MAX_CORNERS || ours.owner == theirs.owner {
            return;
        }
        if !stays_convex(ours, theirs) || !stays_convex(theirs, ours) {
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
pub fn is_convex(outline: &[Point]) -> bool {
    let count = outline.len();
    count <= MAX_CORNERS
        && (0..count).all(|k| turn(outline[before(k, count)], outline[k], outline[after(k, count)]) > 0)
}
