//! Keeps a point on its own side of the surfaces when it is snapped to free space.
//!
//! Cells cannot tell that: a thin floor lies within one, with points on both of its sides. So a volume keeps the level's
//! triangles, but for those behind which a solid is too thick to snap through.

use std::sync::Arc;

use glam::Vec3;

use super::frame::Frame;
use super::geometry::meets_back;
use super::items::Role;
use super::octree::Octree;
use crate::bake::Instance;
use crate::math::geometry::greater;
use crate::math::triangle::nearest_to_zero;
use crate::query::DEFAULT_SNAP;
use crate::tasks::Workers;

/// A triangle is kept in any case if it is longer than this many cells, since its middle cannot speak for all of it. So is
/// an instance of no more than this many triangles, which take little memory.
const LONG: f32 = 4.0;
const FEW: usize = 64;

/// A point within this many metres of a face is on it, and so before it.
const ON_FACE: f32 = 0.01;

/// A point in a solid is on its top if that is no more than this many metres above it, as a point of a navmesh may be.
const SUNK: f32 = 0.1;

/// Sides are kept within this many metres, or this many cells if that is more. A search for room in sight that goes
/// further could cover the whole volume.
const REACH: f32 = 4.0;
const REACH_CELLS: f32 = 8.0;

/// What a volume keeps of these instances.
pub fn thin_parts(instances: &[Arc<Instance>], frame: &Frame, workers: Workers) -> Vec<Arc<Instance>> {
    let cell = frame.settings.cell;
    let (depth, domain) =
        (greater(DEFAULT_SNAP, 2.0 * cell), [frame.domain.min, frame.domain.max].map(|at| frame.to_metres(at)));
    let part = |instance: &Arc<Instance>| {
        let count = instance.mesh().triangles().len();
        let is_kept = |&triangle: &usize| {
            let [a, b, c] = instance.mesh().corners(triangle);
            let (normal, min, max) = ((b - a).cross(c - a).normalize_or_zero(), a.min(b).min(c), a.max(b).max(c));
            let is_thin = || meets_back(instance, [ON_FACE, -depth].map(|height| (a + b + c) / 3.0 + normal * height));
            let is_near = max.cmpge(domain[0] - depth).all() && min.cmple(domain[1] + depth).all();
            is_near && (count <= FEW || !instance.is_closed(triangle) || min.distance(max) > LONG * cell || is_thin())
        };
        let kept =
            if count > FEW && is_stout(instance, depth) { Vec::new() } else { (0..count).filter(is_kept).collect() };
        if kept.len() == count { instance.clone() } else { Arc::new(instance.part(&kept)) }
    };
    workers.map(instances, part)
}

/// Whether an instance is a solid with no thin part, because each face sees all of a ball of this radius in its middle.
fn is_stout(instance: &Instance, radius: f32) -> bool {
    let middle = instance.bounds.0.midpoint(instance.bounds.1);
    (0..instance.mesh().triangles().len()).all(|triangle| {
        let [a, b, c] = instance.mesh().corners(triangle);
        let normal = (b - a).cross(c - a);
        instance.is_closed(triangle) && (a - middle).dot(normal) >= radius * normal.length()
    })
}

impl Octree {
    /// About the nearest point within `reach` at which a ball has room, on the point's own side of every surface.
    pub fn snap(&self, point: Vec3, radius: f32, reach: f32) -> Option<Vec3> {
        if self.frame.bounds.holds(point) && self.has_room(point, radius - self.frame.margin / 2.0) {
            return Some(point);
        }
        let near = greater(REACH / self.frame.unit, REACH_CELLS * (1 << self.frame.coarse) as f32);
        let (eye, bounds) = (self.eye_of(self.frame.to_metres(point)), self.frame.bounds);
        // From behind a sheet with no room behind it, the way out is through it, as it is from inside a solid.
        let in_sight = |may_leave: bool| {
            self.nearest_room(point, radius, reach.min(near), bounds, |at| self.is_in_sight(eye, at, may_leave))
        };
        let further = || (reach > near).then(|| self.nearest_room(point, radius, reach, bounds, |_| true))?;
        in_sight(false).or_else(|| in_sight(true)).or_else(further)
    }

    /// Where a point in metres looks out from: before the face that it lies on or has sunk into, or else from itself.
    fn eye_of(&self, point: Vec3) -> Vec3 {
        self.before_face(point).or_else(|| self.before_face(self.top_above(point)?)).unwrap_or(point)
    }

    /// The top of the solid that a point is in, if that is just above it.
    fn top_above(&self, point: Vec3) -> Option<Vec3> {
        let mut first = None::<(f32, bool)>;
        self.surfaces.each_crossing([point, point + Vec3::Y * SUNK], |crossing, is_solid| {
            let own = (crossing.share, !is_solid || crossing.is_from_front);
            first = first.filter(|first| *first < own).or(Some(own));
        });
        first.filter(|first| !first.1).map(|(share, _)| point + Vec3::Y * share * SUNK)
    }

    /// A point, moved just before the face that it lies on. Of several, that which looks most upwards counts.
    fn before_face(&self, point: Vec3) -> Option<Vec3> {
        let on_face = greater(ON_FACE, 4.0 * f32::EPSILON * point.abs().max_element());
        let mut best = None::<[f32; 6]>;
        self.surfaces.each_near(point, &mut (on_face * on_face), |corners @ [a, b, c], _| {
            let (way, normal) = (nearest_to_zero(corners), (b - a).cross(c - a).normalize_or_zero());
            let shift = normal * (on_face + way.dot(normal));
            let own = [normal.y, normal.x, normal.z, shift.x, shift.y, shift.z];
            best = if way.length() <= on_face && best.is_none_or(|best| best < own) { Some(own) } else { best };
        });
        best.map(|best| point + Vec3::from_slice(&best[3..]))
    }

    /// Whether no surface is between an eye, in metres, and a point. A solid may be left, but not entered.
    fn is_in_sight(&self, eye: Vec3, point: Vec3, may_leave_sheets: bool) -> bool {
        let (mut is_clear, ends) = (true, [self.frame.to_cells(eye), point]);
        self.surfaces.each_crossing([eye, self.frame.to_metres(point)], |crossing, is_solid| {
            is_clear &= !crossing.is_from_front && (is_solid || may_leave_sheets);
        });
        self.items.along(ends, 0.0, |item| {
            let is_solid = !matches!(item.placed.role, Role::Area(_)) && self.access.is_stopped_by(item.placed.role);
            is_clear &= !(is_solid && item.clip(ends).is_some_and(|inside| inside[0] > 0.0));
        });
        is_clear
    }
}
