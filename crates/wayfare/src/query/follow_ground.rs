//! Adds points to a path so that it follows the ground. Each leg is sampled, and only the samples that are needed to
//! stay near the ground are kept.

use glam::Vec3;

use super::path_result::Path;
use super::query_object::Query;
use crate::error::Error;
use crate::math::geometry::{ceil, greater, lerp_clamped, lesser, orientation, to_xz};
use crate::mesh::{MeshData, portal};

/// How far above or below the mesh the line may run, in metres. With the mesh's own error of 0.1 m, that keeps the
/// promised 0.25 m.
const SAG: f32 = 0.12;

/// Uneven ground is sampled at points this many metres apart, which is less than the tread of a stair.
const SPACING: f32 = 0.125;

/// The edge of a step is found to within this many metres, so that the line hardly cuts it.
const STEP_EDGE: f32 = 0.004;

/// Picks as few samples of one leg as keep the line within `SAG` of all of them.
struct LegSampler<'a> {
    out: &'a mut Path,
    /// The last point kept, and the last seen: how far along, where, and in which polygon.
    kept: (f32, Vec3),
    seen: (f32, Vec3, u32),
    /// The slopes from the kept point that pass near every sample since.
    slopes: [f32; 2],
}

impl LegSampler<'_> {
    fn add(&mut self, distance: f32, point: Vec3, anchor: u32) {
        let slope = |kept: (f32, Vec3), lift: f32| (point.y + lift - kept.1.y) / greater(distance - kept.0, 1e-6);
        if !(self.slopes[0]..=self.slopes[1]).contains(&slope(self.kept, 0.0)) {
            self.out.points.push(self.seen.1);
            self.out.anchors.push(self.seen.2);
            (self.kept, self.slopes) = ((self.seen.0, self.seen.1), [f32::MIN, f32::MAX]);
        }
        self.slopes = [greater(self.slopes[0], slope(self.kept, -SAG)), lesser(self.slopes[1], slope(self.kept, SAG))];
        self.seen = (distance, point, anchor);
    }

    /// Adds a sample, and first those that pin down a step on the way to it.
    fn approach(&mut self, distance: f32, ground: &impl Fn(f32) -> Vec3, anchor: u32) {
        let point = ground(distance);
        while (point.y - self.seen.1.y).abs() > SAG + (distance - self.seen.0) && distance - self.seen.0 > STEP_EDGE {
            self.approach(distance.midpoint(self.seen.0), ground, anchor);
        }
        self.add(distance, point, anchor);
    }
}

impl Query {
    /// Adds points to a path of this mesh so that it stays within 0.25 m of the ground, over hills and stairs.
    /// Its length grows with them; its cost stays.
    pub fn follow_ground(&mut self, path: &mut Path) -> Result<(), Error> {
        let (mesh, out) = (&self.mesh.0, &mut self.spare_path);
        path.polygons.iter().try_for_each(|&id| mesh.poly_ref(id).map(drop))?;
        out.reset(path.status);
        let mut links = 0;
        for k in 0..path.points.len() {
            out.points.push(path.points[k]);
            out.anchors.push(path.anchors[k]);
            if let Some(link) = path.links.get(links).filter(|link| link.point == k) {
                out.links.push(super::PathLink { point: out.points.len() - 1, ..*link });
                links += 1;
            } else if k + 1 < path.points.len() {
                follow_leg(mesh, path, k, out);
            }
        }
        std::mem::swap(&mut path.points, &mut out.points);
        std::mem::swap(&mut path.anchors, &mut out.anchors);
        std::mem::swap(&mut path.links, &mut out.links);
        Ok(())
    }
}

/// Appends the points needed between point `k` and the next.
fn follow_leg(mesh: &MeshData, path: &Path, k: usize, out: &mut Path) {
    let (from, to, first, last) = (path.points[k], path.points[k + 1], path.anchors[k], path.anchors[k + 1]);
    let (a, b, length) = (to_xz(from), to_xz(to), to_xz(from).distance(to_xz(to)));
    let mut sampler = LegSampler { out, kept: (0.0, from), seen: (0.0, from, first), slopes: [f32::MIN, f32::MAX] };
    let mut entered = 0.0;
    for anchor in first..=last {
        let poly_ref = path.polygons[anchor as usize].poly_ref;
        let exit = (anchor < last)
            .then(|| portal(mesh.edges(poly_ref), path.polygons[anchor as usize + 1].poly_ref))
            .flatten();
        let left = match exit.map(|[p, q]| (orientation(p, q, a), orientation(p, q, b), p, q)) {
            None => length,
            Some((before, after, ..)) if (before - after).abs() > 1e-4 * length => length * before / (before - after),
            // The leg runs along the portal.
            Some((.., p, q)) => lesser((p - a).dot(b - a), (q - a).dot(b - a)) / length,
        };
        let left = lesser(greater(left, entered), length);
        if left > entered {
            let is_plane = mesh.linked_tile(poly_ref.slot).tile().surface_of(poly_ref.index as usize).plane.is_some();
            let steps = if is_plane { 1 } else { ceil((left - entered) / SPACING).max(1) };
            let ground = |distance: f32| mesh.on_ground(poly_ref, lerp_clamped(a, b, distance / length));
            for step in 0..=steps {
                sampler.approach(entered + (left - entered) * step as f32 / steps as f32, &ground, anchor);
            }
        }
        entered = left;
    }
    sampler.add(length, to, last);
}
