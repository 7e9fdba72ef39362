//! An oracle that walks a point over convex solids. It reads only their triangles.

use glam::{DVec2, DVec3};
use wayfare::{TriMesh, Vec3};

use super::{around, closest_on, flat};

/// The widest crack that is bridged.
const CRACK: f64 = 0.061;

struct Solid {
    /// Outward normal and offset.
    planes: Vec<(DVec3, f64)>,
    bounds: [DVec2; 2],
}

/// Where an agent can stand and step.
#[derive(Clone, Copy)]
pub struct Gait {
    pub climb: f64,
    pub height: f64,
    pub bridges_cracks: bool,
}

/// The union of convex solids, none with a top too steep to walk on.
pub struct Volume {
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
        let points = mesh.vertices().iter().map(|&vertex| flat(vertex));
        Self { planes, bounds: points.fold([DVec2::MAX, DVec2::MIN], |[min, max], p| [min.min(p), max.max(p)]) }
    }

    /// Its bottom and top on a vertical line. It is grown by a hair, so that touching solids leave no gap.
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

impl Volume {
    pub fn new(parts: &[TriMesh]) -> Self {
        let mut edges = Vec::new();
        for part in parts {
            for triangle in part.triangles() {
                let corners = triangle.map(|k| part.vertices()[k as usize]);
                if (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize().y > 0.01 {
                    edges.extend(around(&corners.map(flat)));
                }
            }
        }
        Self { solids: parts.iter().map(Solid::new).collect(), edges }
    }

    fn spans(&self, at: DVec2) -> Vec<[f64; 2]> {
        self.solids.iter().filter_map(|solid| solid.span(at)).collect()
    }

    /// The heights at which there is ground with room above it.
    pub fn floors(&self, at: DVec2, height: f64) -> Vec<f64> {
        let spans = self.spans(at);
        let has_room = |&top: &f64| spans.iter().all(|span| span[1] <= top || span[0] >= top + height);
        spans.iter().map(|span| span[1]).filter(has_room).collect()
    }

    fn step(&self, to: DVec2, y: f64, gait: Gait) -> Option<f64> {
        let land = |at: DVec2| self.floors(at, gait.height).into_iter().find(|top| (top - y).abs() <= gait.climb);
        land(to).or_else(|| {
            let is_drop = self.spans(to).iter().all(|span| span[1] < y || span[0] > y + gait.height);
            let is_crack = directions(16).any(|way| land(to + way * CRACK).is_some());
            (gait.bridges_cracks && is_drop && is_crack).then_some(y)
        })
    }

    /// A point within `reach` at which a straight walk is stopped. It tries `count` even directions, and those
    /// towards the nearest point of each edge.
    pub fn barrier(&self, from: Vec3, reach: f64, count: usize, gait: Gait) -> Option<DVec2> {
        let start = flat(from);
        let near: Vec<_> = self.edges.iter().filter(|&&edge| closest_on(edge, start).distance(start) < reach).collect();
        let aimed = near.iter().filter_map(|&&edge| (closest_on(edge, start) - start).try_normalize());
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
            points.try_fold(f64::from(from.y), |y, at| self.step(at, y, gait).ok_or(at)).err()
        })
    }
}

pub fn directions(count: usize) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |k| DVec2::from_angle(std::f64::consts::TAU * k as f64 / count as f64))
}
