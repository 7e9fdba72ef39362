//! Oracles for a mesh of one storey, by brute force in `f64`.

use glam::DVec2;
use wayfare::{Area, NavMesh, Polygon, PolygonId, Vec3};

/// How far outside a polygon a line may stray, in metres.
const GRAZE: f64 = 2e-5;

pub fn flat(point: Vec3) -> DVec2 {
    DVec2::new(point.x.into(), point.z.into())
}

pub fn around<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    (0..items.len()).map(|k| [items[k], items[(k + 1) % items.len()]])
}

/// Each edge, and what lies across it.
pub fn sides(polygon: Polygon<'_>) -> impl Iterator<Item = ([Vec3; 2], Option<PolygonId>)> {
    let vertices: Vec<Vec3> = polygon.vertices().collect();
    around(&vertices).collect::<Vec<_>>().into_iter().zip(polygon.neighbours())
}

pub fn closest_on([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    a + (b - a) * ((point - a).dot(b - a) / (b - a).length_squared().max(1e-30)).clamp(0.0, 1.0)
}

/// The nearest point of a convex outline that faces up.
pub fn closest(outline: &[DVec2], point: DVec2) -> DVec2 {
    if around(outline).all(|[a, b]| (b - a).perp_dot(point - a) <= 0.0) {
        return point;
    }
    let candidates = around(outline).map(|side| closest_on(side, point));
    candidates.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap()
}

pub fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

/// The allowed ground, with the visibility graph of its corners.
pub struct Plan {
    pub outlines: Vec<Vec<DVec2>>,
    pub walls: Vec<[DVec2; 2]>,
    boxes: Vec<[DVec2; 2]>,
    corners: Vec<DVec2>,
    sights: Vec<Vec<usize>>,
}

impl Plan {
    pub fn new(mesh: &NavMesh, excluded: Option<Area>) -> Self {
        let allowed = || mesh.polygons().filter(|polygon| Some(polygon.area()) != excluded);
        let outlines: Vec<Vec<DVec2>> = allowed().map(|polygon| polygon.vertices().map(flat).collect()).collect();
        let is_wall =
            |across: Option<PolygonId>| across.is_none_or(|id| Some(mesh.polygon(id).unwrap().area()) == excluded);
        let walls: Vec<_> = allowed().flat_map(sides).filter(|side| is_wall(side.1)).map(|s| s.0.map(flat)).collect();
        let juts = |&&[a, b]: &&[DVec2; 2]| walls.iter().any(|&[c, d]| c == b && (b - a).perp_dot(d - c) > 0.0);
        let corners: Vec<DVec2> = walls.iter().filter(juts).map(|wall| wall[1]).collect();
        let bounds = |outline: &Vec<DVec2>| {
            outline.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &p| [min.min(p - GRAZE), max.max(p + GRAZE)])
        };
        let (boxes, sights) = (outlines.iter().map(bounds).collect(), vec![Vec::new(); corners.len()]);
        let mut plan = Self { outlines, walls, boxes, corners, sights };
        for (a, b) in (0..plan.corners.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if plan.sees(plan.corners[a], plan.corners[b]) {
                plan.sights[a].push(b);
                plan.sights[b].push(a);
            }
        }
        plan
    }

    /// The share of a segment, from its start, that the polygons cover without a gap.
    pub fn clear_share(&self, from: DVec2, to: DVec2) -> f64 {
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

    pub fn sees(&self, from: DVec2, to: DVec2) -> bool {
        self.clear_share(from, to) >= 1.0
    }

    /// The length of the shortest way; infinite if there is none.
    pub fn distance(&self, from: Vec3, to: Vec3) -> f64 {
        let (from, to) = (flat(from), flat(to));
        let leg = |a: DVec2, b: DVec2| if self.sees(a, b) { a.distance(b) } else { f64::INFINITY };
        let mut costs: Vec<f64> = self.corners.iter().map(|&corner| leg(corner, from)).collect();
        let mut open: Vec<usize> = (0..costs.len()).collect();
        while let Some(at) = (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]])) {
            let corner = open.swap_remove(at);
            for &next in &self.sights[corner] {
                costs[next] = costs[next].min(costs[corner] + self.corners[corner].distance(self.corners[next]));
            }
        }
        least(self.corners.iter().zip(costs).map(|(&corner, cost)| cost + leg(corner, to))).min(leg(from, to))
    }
}

fn span_within(outline: &[DVec2], from: DVec2, to: DVec2) -> [f64; 2] {
    around(outline).fold([0.0, 1.0], |[low, high], [a, b]| {
        let [start, end] = [from, to].map(|p| (b - a).perp_dot(p - a) - GRAZE * a.distance(b));
        match (start > 0.0, end > 0.0) {
            (true, true) => [2.0, -1.0],
            (true, false) => [low.max(start / (start - end)), high],
            (false, true) => [low, high.min(start / (start - end))],
            (false, false) => [low, high],
        }
    })
}
