//! Finds clear lines and shortest paths on a mesh of one storey, by brute force in `f64`.

use glam::DVec2;
use wayfare::{Area, NavMesh, PolygonId, Vec3};

use crate::geometry::{cyclic_pairs, minimum, polygon_edges, xz_f64};

/// How far outside a polygon a line may stray, in metres. It allows for rounding along an edge.
const EDGE_TOLERANCE: f64 = 2e-5;

/// The allowed ground, with the visibility graph of its corners.
pub struct VisibilityGraph {
    /// The vertices of each allowed polygon.
    pub outlines: Vec<Vec<DVec2>>,
    /// The edges at which the allowed ground ends.
    pub walls: Vec<[DVec2; 2]>,
    boxes: Vec<[DVec2; 2]>,
    corners: Vec<DVec2>,
    visible_corners: Vec<Vec<usize>>,
}

impl VisibilityGraph {
    /// Reads a mesh, and treats the excluded area as a hole in it.
    pub fn new(mesh: &NavMesh, excluded: Option<Area>) -> Self {
        let allowed = || mesh.polygons().filter(|polygon| Some(polygon.area()) != excluded);
        let outlines: Vec<Vec<DVec2>> = allowed().map(|polygon| polygon.vertices().map(xz_f64).collect()).collect();
        let is_wall =
            |across: Option<PolygonId>| across.is_none_or(|id| Some(mesh.polygon(id).unwrap().area()) == excluded);
        let walls: Vec<_> =
            allowed().flat_map(polygon_edges).filter(|side| is_wall(side.1)).map(|s| s.0.map(xz_f64)).collect();
        let is_reflex = |&&[a, b]: &&[DVec2; 2]| walls.iter().any(|&[c, d]| c == b && (b - a).perp_dot(d - c) > 0.0);
        let corners: Vec<DVec2> = walls.iter().filter(is_reflex).map(|wall| wall[1]).collect();
        let bounds = |outline: &Vec<DVec2>| {
            outline.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &p| {
                [min.min(p - EDGE_TOLERANCE), max.max(p + EDGE_TOLERANCE)]
            })
        };
        let (boxes, visible_corners) = (outlines.iter().map(bounds).collect(), vec![Vec::new(); corners.len()]);
        let mut graph = Self { outlines, walls, boxes, corners, visible_corners };
        for (a, b) in (0..graph.corners.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if graph.is_visible(graph.corners[a], graph.corners[b]) {
                graph.visible_corners[a].push(b);
                graph.visible_corners[b].push(a);
            }
        }
        graph
    }

    /// Returns the fraction of a segment, from its start, that the polygons cover without a gap.
    pub fn clear_fraction(&self, from: DVec2, to: DVec2) -> f64 {
        let mut reached = 0.0;
        loop {
            let at = from.lerp(to, reached);
            let near =
                self.outlines.iter().zip(&self.boxes).filter(|(_, b)| at.cmpge(b[0]).all() && at.cmple(b[1]).all());
            let spans = near.map(|(outline, _)| span_within(outline, from, to));
            let further = spans.filter(|span| span[0] <= reached).fold(reached, |most, span| span[1].max(most));
            if further <= reached || further >= 1.0 {
                return further;
            }
            reached = further;
        }
    }

    /// Whether the polygons cover all of a segment.
    pub fn is_visible(&self, from: DVec2, to: DVec2) -> bool {
        self.clear_fraction(from, to) >= 1.0
    }

    /// Returns the length of the shortest path, or infinity if there is none.
    pub fn distance(&self, from: Vec3, to: Vec3) -> f64 {
        let (from, to) = (xz_f64(from), xz_f64(to));
        let leg = |a: DVec2, b: DVec2| if self.is_visible(a, b) { a.distance(b) } else { f64::INFINITY };
        let mut costs: Vec<f64> = self.corners.iter().map(|&corner| leg(corner, from)).collect();
        let mut open: Vec<usize> = (0..costs.len()).collect();
        while let Some(at) = (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]])) {
            let corner = open.swap_remove(at);
            for &next in &self.visible_corners[corner] {
                costs[next] = costs[next].min(costs[corner] + self.corners[corner].distance(self.corners[next]));
            }
        }
        minimum(self.corners.iter().zip(costs).map(|(&corner, cost)| cost + leg(corner, to))).min(leg(from, to))
    }
}

fn span_within(outline: &[DVec2], from: DVec2, to: DVec2) -> [f64; 2] {
    cyclic_pairs(outline).fold([0.0, 1.0], |[low, high], [a, b]| {
        let [start, end] = [from, to].map(|p| (b - a).perp_dot(p - a) - EDGE_TOLERANCE * a.distance(b));
        match (start > 0.0, end > 0.0) {
            (true, true) => [2.0, -1.0],
            (true, false) => [low.max(start / (start - end)), high],
            (false, true) => [low, high.min(start / (start - end))],
            (false, false) => [low, high],
        }
    })
}
