//! A level's mesh instances in a bounding volume hierarchy, for questions about points and segments. Lengths are
//! metres.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::aabb::Aabb;
use super::frame::VolumeFrame;
use crate::bake::{MeshInstance, SolidKind};
use crate::math::bvh::Bvh;
use crate::math::triangle::{SegmentHit, closest_to_origin, segment_hit};

/// Boxes are grown by this share of a coordinate, which is more than its rounding.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

#[derive(Clone, Default)]
pub struct IndexedGeometry {
    pub instances: Vec<Arc<MeshInstance>>,
    bvh: Bvh,
}

impl IndexedGeometry {
    /// Indexes the instances that have any triangles.
    pub fn new(mut instances: Vec<Arc<MeshInstance>>) -> Self {
        instances.retain(|instance| !instance.mesh().triangles().is_empty());
        // Sorting gives one set of instances one order, and so one file, whatever edits have led to it.
        instances.sort_by_key(|instance| {
            <[Vec3; 2]>::from(instance.bounds).map(|corner| corner.to_array().map(f32::to_bits))
        });
        Self { bvh: Bvh::new(&Vec::from_iter(instances.iter().map(|instance| instance.bounds))), instances }
    }

    pub fn memory(&self) -> usize {
        self.bvh.memory() + self.instances.iter().map(|instance| instance.memory()).sum::<usize>()
    }

    /// Yields each triangle's box and area, in cells.
    pub fn surfaces(&self, frame: &VolumeFrame) -> impl Iterator<Item = (Aabb, f32)> {
        let meshes = self.instances.iter().map(|instance| instance.mesh());
        meshes.flat_map(|mesh| (0..mesh.triangles().len()).map(|triangle| mesh.corners(triangle))).map(|corners| {
            let [a, b, c] = corners.map(|corner| frame.to_cells(corner));
            (Aabb::around([a, b, c]), (b - a).cross(c - a).length() / 2.0)
        })
    }

    /// Whether a point is inside a closed solid: a ray upwards from it leaves more solids than it enters.
    pub fn is_in_solid(&self, point: glam::DVec3) -> bool {
        let (at, mut winding) = (point.as_vec3(), 0);
        let slack = at.abs() * ROUNDING;
        let (min, max) = (at - slack, at + slack);
        self.bvh.in_box((min, max), |number| {
            let instance = &self.instances[number];
            if instance.bounds.0.cmple(max).all() && instance.bounds.1.cmpge(min).all() {
                instance.bvh().in_box((min, max.with_y(instance.bounds.1.y)), |triangle| {
                    if instance.is_closed(triangle) {
                        winding +=
                            winding_of(instance.mesh().corners(triangle).map(|corner| corner.as_dvec3() - point));
                    }
                });
            }
        });
        winding > 0
    }

    /// Returns the vector from a point to the nearest point of any triangle within `reach`. Ties are broken by the
    /// vector itself, so the order of triangles does not matter.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Vec3> {
        let mut best = None::<(f32, [f32; 3])>;
        self.each_near(point, &mut (reach * reach), |corners @ [a, b, c], most| {
            if a.min(b).min(c).max(-a.max(b).max(c)).max(Vec3::ZERO).length_squared() > *most {
                return;
            }
            let way = closest_to_origin(corners);
            let found = (way.length_squared(), way.to_array());
            if found.0 < reach * reach && best.is_none_or(|best| found < best) {
                // A triangle that seems further only by rounding may still turn out as near.
                (best, *most) = (Some(found), found.0 * 1.001);
            }
        });
        best.map(|best| best.1.into())
    }

    /// Whether any triangle is within `reach` of a point.
    pub fn is_near(&self, point: Vec3, reach: f32) -> bool {
        let mut most = reach * reach;
        self.each_near(point, &mut most, |corners @ [a, b, c], most| {
            let normal = (b - a).cross(c - a);
            let is_plane_near = a.dot(normal) * a.dot(normal) <= *most * normal.length_squared();
            *most = if is_plane_near && closest_to_origin(corners).length_squared() < *most { -1.0 } else { *most };
        });
        most < 0.0
    }

    /// Visits at least the triangles within a squared distance of a point, with their corners relative to the point.
    /// `visit` may lower that distance.
    #[inline]
    pub fn each_near(&self, point: Vec3, squared: &mut f32, mut visit: impl FnMut([Vec3; 3], &mut f32)) {
        self.bvh.near_point(point, squared, |number, squared| {
            let instance = &self.instances[number];
            if point.clamp(instance.bounds.0, instance.bounds.1).distance_squared(point) <= *squared {
                instance.bvh().near_point(point, squared, |triangle, squared| {
                    visit(instance.mesh().corners(triangle).map(|corner| corner - point), squared);
                });
            }
        });
    }

    /// Visits each crossing of a segment with a triangle, and says whether that triangle bounds a solid.
    pub fn each_crossing(&self, ends: [Vec3; 2], mut visit: impl FnMut(SegmentHit, bool)) {
        self.bvh.along_segment(ends, slack(ends), |number| each_crossing_of(&self.instances[number], ends, &mut visit));
    }
}

/// Whether a segment hits any triangle of an instance from behind.
pub fn meets_back(instance: &MeshInstance, ends: [Vec3; 2]) -> bool {
    let mut meets = false;
    instance.bvh().along_segment(ends, slack(ends), |triangle| {
        let corners @ [a, b, c] = instance.mesh().corners(triangle);
        meets = meets || ((b - a).cross(c - a).dot(ends[1] - ends[0]) > 0.0 && segment_hit(corners, ends).is_some());
    });
    meets
}

fn each_crossing_of(instance: &MeshInstance, ends: [Vec3; 2], mut visit: impl FnMut(SegmentHit, bool)) {
    instance.bvh().along_segment(ends, slack(ends), |triangle| {
        if let Some(found) = segment_hit(instance.mesh().corners(triangle), ends) {
            visit(found, instance.solid(triangle) != SolidKind::None);
        }
    });
}

fn slack([from, to]: [Vec3; 2]) -> f32 {
    from.abs().max(to.abs()).max_element() * ROUNDING
}

/// Returns 1 if a ray upwards from zero leaves a solid through a triangle, -1 if it enters one, and 0 if it misses.
#[inline]
fn winding_of([a, b, c]: [glam::DVec3; 3]) -> i32 {
    let (u, v, w) = (c.xz().perp_dot(b.xz()), a.xz().perp_dot(c.xz()), b.xz().perp_dot(a.xz()));
    let signs = wide::f64x4::from([u, v, w, u * a.y + v * b.y + w * c.y]);
    i32::from(signs.simd_gt(wide::f64x4::ZERO).all()) - i32::from(signs.simd_lt(wide::f64x4::ZERO).all())
}
