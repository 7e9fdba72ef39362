//! Keeps a point on its own side of the surfaces when it is snapped to free space.
//!
//! Cells cannot tell the sides apart, since a thin floor lies within one cell with points on both of its sides. So a
//! volume keeps the level's triangles, except those behind which a solid is too thick to snap through.

use std::sync::Arc;

use glam::Vec3;

use super::frame::VolumeFrame;
use super::geometry::meets_back;
use super::items::VolumeItemKind;
use super::octree::Octree;
use crate::bake::MeshInstance;
use crate::math::geometry::greater;
use crate::math::triangle::closest_to_origin;
use crate::query::DEFAULT_SNAP;
use crate::tasks::Workers;

/// A triangle that is longer than this many cells is always kept, since the thickness at its middle says little about
/// the rest.
const LONG: f32 = 4.0;
/// An instance with no more than this many triangles is not thinned out, since it takes little memory.
const FEW: usize = 64;

/// A point within this many metres of a face is on it, and counts as being in front of it.
const ON_FACE: f32 = 0.01;

/// A point at most this many metres under the top of a solid counts as being on top. A point of a navmesh may be that
/// low.
pub(super) const SUNK: f32 = 0.1;

/// A snap keeps to the point's side only within this many metres, or [`REACH_CELLS`] cells if that is more. A search
/// for room in sight that went further could cover the whole volume.
const REACH: f32 = 4.0;
const REACH_CELLS: f32 = 8.0;

/// A solid is thin if it is no thicker than this, in metres, so that a point could be snapped through it.
pub fn thin_depth(frame: &VolumeFrame) -> f32 {
    greater(DEFAULT_SNAP, 2.0 * frame.settings.cell)
}

/// Returns the parts of these instances that a volume keeps for snapping.
pub fn thin_parts(instances: &[Arc<MeshInstance>], frame: &VolumeFrame, workers: Workers) -> Vec<Arc<MeshInstance>> {
    let cell = frame.settings.cell;
    let (depth, domain) = (thin_depth(frame), [frame.domain.min, frame.domain.max].map(|at| frame.to_metres(at)));
    let part = |instance: &Arc<MeshInstance>| {
        let count = instance.mesh().triangles().len();
        let is_kept = |&triangle: &usize| {
            let [a, b, c] = instance.mesh().corners(triangle);
            let (normal, min, max) = ((b - a).cross(c - a).normalize_or_zero(), a.min(b).min(c), a.max(b).max(c));
            let is_thin = || meets_back(instance, [ON_FACE, -depth].map(|height| (a + b + c) / 3.0 + normal * height));
            let is_near = max.cmpge(domain[0] - depth).all() && min.cmple(domain[1] + depth).all();
            is_near && (count <= FEW || !instance.is_closed(triangle) || min.distance(max) > LONG * cell || is_thin())
        };
        let kept = if count > FEW && is_thick_solid(instance, depth) {
            Vec::new()
        } else {
            (0..count).filter(is_kept).collect()
        };
        if kept.len() == count { instance.clone() } else { Arc::new(instance.subset(&kept)) }
    };
    workers.map(instances, part)
}

/// Whether an instance is a solid with no thin part, because a ball of this radius at its middle is behind every face.
fn is_thick_solid(instance: &MeshInstance, radius: f32) -> bool {
    let middle = instance.bounds.0.midpoint(instance.bounds.1);
    (0..instance.mesh().triangles().len()).all(|triangle| {
        let [a, b, c] = instance.mesh().corners(triangle);
        let normal = (b - a).cross(c - a);
        instance.is_closed(triangle) && (a - middle).dot(normal) >= radius * normal.length()
    })
}

impl Octree {
    /// Finds about the nearest point within `reach` at which a ball has room, on the given point's side of every
    /// surface.
    pub fn snap(&self, point: Vec3, radius: f32, reach: f32) -> Option<Vec3> {
        if self.frame.bounds.holds(point) && self.has_room(point, radius - self.frame.margin / 2.0) {
            return Some(point);
        }
        let near = greater(REACH / self.frame.unit, REACH_CELLS * (1 << self.frame.coarse) as f32);
        let (eye, bounds) = (self.eye_of(self.frame.to_metres(point)), self.frame.bounds);
        // If a point is behind a one-sided surface with no room there, the way out is through the surface, as it is
        // from inside a solid.
        let in_sight = |may_leave: bool| {
            self.nearest_room(point, radius, reach.min(near), bounds, |at| self.is_in_sight(eye, at, may_leave))
        };
        let further = || (reach > near).then(|| self.nearest_room(point, radius, reach, bounds, |_| true))?;
        in_sight(false).or_else(|| in_sight(true)).or_else(further)
    }

    /// Returns the point, in metres, from which lines of sight start: in front of the face that `point` lies on or has
    /// sunk into, or else `point` itself.
    fn eye_of(&self, point: Vec3) -> Vec3 {
        self.before_face(point).or_else(|| self.before_face(self.top_above(point)?)).unwrap_or(point)
    }

    /// The top of the solid that a point is in, if that is just above it.
    fn top_above(&self, point: Vec3) -> Option<Vec3> {
        let mut first = None::<(f32, bool)>;
        self.surfaces.each_crossing([point, point + Vec3::Y * SUNK], |crossing, is_solid| {
            let own = (crossing.fraction, !is_solid || crossing.is_from_front);
            first = first.filter(|first| *first < own).or(Some(own));
        });
        first.filter(|first| !first.1).map(|(share, _)| point + Vec3::Y * share * SUNK)
    }

    /// Moves a point just in front of the face that it lies on, if any. Of several faces, the one that looks most
    /// upwards counts.
    fn before_face(&self, point: Vec3) -> Option<Vec3> {
        let on_face = greater(ON_FACE, 4.0 * f32::EPSILON * point.abs().max_element());
        let mut best = None::<[f32; 6]>;
        self.surfaces.each_near(point, &mut (on_face * on_face), |corners @ [a, b, c], _| {
            let (way, normal) = (closest_to_origin(corners), (b - a).cross(c - a).normalize_or_zero());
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
            let is_solid =
                !matches!(item.def.kind, VolumeItemKind::Area(_)) && self.access.is_stopped_by(item.def.kind);
            is_clear &= !(is_solid && item.clip(ends).is_some_and(|inside| inside[0] > 0.0));
        });
        is_clear
    }
}
