//! Walks a point over convex solids, to find their floors, walls and ledges. It reads only their triangles.

use glam::{DVec2, DVec3};
use wayfare::{TriMesh, Vec3};

use crate::geometry::{closest_on_segment, cyclic_pairs, directions, xz_f64};

/// The widest crack that is bridged, in metres: the bake's default gap, and a millimetre for rounding.
const CRACK: f64 = 0.061;

struct Solid {
    /// The outward normal and the offset of each face.
    planes: Vec<(DVec3, f64)>,
    bounds: [DVec2; 2],
}

/// Where an agent can stand and step.
#[derive(Clone, Copy)]
pub struct WalkLimits {
    /// The highest step, in metres.
    pub climb: f64,
    /// The least headroom, in metres.
    pub height: f64,
    /// Whether it can step over a narrow crack.
    pub bridges_cracks: bool,
}

/// The union of convex solids, none with a top too steep to walk on.
pub struct ConvexSolids {
    solids: Vec<Solid>,
    edges: Vec<[DVec2; 2]>,
}

impl Solid {
    fn new(mesh: &TriMesh) -> Self {
        let mut planes: Vec<(DVec3, f64)> = Vec::new();
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|k| mesh.vertices()[k as usize].as_dvec3());
            let normal = (b - a).cross(c - a).normalize();
            if planes.iter().all(|plane| plane.0.dot(normal) < 0.99999) {
                planes.push((normal, normal.dot(a)));
            }
        }
        let points = mesh.vertices().iter().map(|&vertex| xz_f64(vertex));
        Self { planes, bounds: points.fold([DVec2::MAX, DVec2::MIN], |[min, max], p| [min.min(p), max.max(p)]) }
    }

    /// Returns its bottom and top on a vertical line. It is grown very slightly, so that touching solids leave no gap.
    fn span(&self, at: DVec2) -> Option<[f64; 2]> {
        if at.cmplt(self.bounds[0] - 1e-4).any() || at.cmpgt(self.bounds[1] + 1e-4).any() {
            return None;
        }
        let [mut low, mut high] = [f64::MIN, f64::MAX];
        for &(normal, offset) in &self.planes {
            let room = offset + 2e-5 - normal.x * at.x - normal.z * at.y;
            match normal.y {
                y if y > 0.01 => high = high.min(room / y),
                y if y < -0.01 => low = low.max(room / y),
                _ if room < 0.0 => return None,
                _ => {}
            }
        }
        (low < high).then_some([low, high])
    }
}

impl ConvexSolids {
    /// Takes meshes that are each closed and convex.
    pub fn new(parts: &[TriMesh]) -> Self {
        let mut edges = Vec::new();
        for part in parts {
            for triangle in part.triangles() {
                let corners = triangle.map(|k| part.vertices()[k as usize]);
                if (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize().y > 0.01 {
                    edges.extend(cyclic_pairs(&corners.map(xz_f64)));
                }
            }
        }
        Self { solids: parts.iter().map(Solid::new).collect(), edges }
    }

    fn spans(&self, at: DVec2) -> Vec<[f64; 2]> {
        self.solids.iter().filter_map(|solid| solid.span(at)).collect()
    }

    /// Lists the heights at which there is ground with room above it.
    pub fn floors(&self, at: DVec2, height: f64) -> Vec<f64> {
        let spans = self.spans(at);
        let has_room = |&top: &f64| spans.iter().all(|span| span[1] <= top || span[0] >= top + height);
        spans.iter().map(|span| span[1]).filter(has_room).collect()
    }

    fn step(&self, to: DVec2, y: f64, limits: WalkLimits) -> Option<f64> {
        let land = |at: DVec2| self.floors(at, limits.height).into_iter().find(|top| (top - y).abs() <= limits.climb);
        land(to).or_else(|| {
            let is_drop = self.spans(to).iter().all(|span| span[1] < y || span[0] > y + limits.height);
            let is_crack = directions(16).any(|way| land(to + way * CRACK).is_some());
            (limits.bridges_cracks && is_drop && is_crack).then_some(y)
        })
    }

    /// Finds a point within `reach` at which a straight walk is stopped. It tries `count` even directions, and those
    /// towards the nearest point of each edge.
    pub fn barrier(&self, from: Vec3, reach: f64, count: usize, limits: WalkLimits) -> Option<DVec2> {
        let start = xz_f64(from);
        let near: Vec<_> =
            self.edges.iter().filter(|&&edge| closest_on_segment(edge, start).distance(start) < reach).collect();
        let aimed = near.iter().filter_map(|&&edge| (closest_on_segment(edge, start) - start).try_normalize());
        aimed.chain(directions(count)).find_map(|way| {
            let crossings = near.iter().filter_map(|&&[a, b]| {
                let share = (a - start).perp_dot(way) / way.perp_dot(b - a);
                (-0.001..=1.001).contains(&share).then(|| (a.lerp(b, share) - start).dot(way))
            });
            let mut stops: Vec<f64> = crossings.flat_map(|at| [at - 2e-4, at + 2e-4]).collect();
            stops.extend((0..=6).map(|k| reach * f64::from(k) / 6.0));
            stops.retain(|stop| (0.0..=reach + 1e-9).contains(stop));
            stops.sort_by(f64::total_cmp);
            let mut points = stops.into_iter().map(|stop| start + way * stop);
            points.try_fold(f64::from(from.y), |y, at| self.step(at, y, limits).ok_or(at)).err()
        })
    }
}
