//! The space that one search flies through: an octree, with the flier's size and the costs of its filter.

use glam::Vec3;

use super::costs::FlightCosts;
use super::radii::FlierRadii;
use crate::flight::volume::{Aabb, Cube, Octree};
use crate::math::geometry::greater;

/// The search for room on a face stops halving it at this side, in cells, which bounds the work.
const FINEST_SQUARE: f32 = 0.25;

/// Search nodes keep this many radii from solids where they can, since the way between two points that just touch a
/// surface is often blocked.
const PREFERRED_CLEARANCE: f32 = 1.4;

#[derive(Clone, Copy)]
pub struct SearchSpace<'a> {
    pub tree: &'a Octree,
    pub radii: FlierRadii,
    pub costs: &'a FlightCosts,
}

impl SearchSpace<'_> {
    #[inline]
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.tree.is_clear(from, to, self.radii.swept)
    }

    #[inline]
    pub fn cost(&self, from: Vec3, to: Vec3) -> f32 {
        self.costs.of(self.tree, from, to)
    }

    /// Returns the least that a way between two points can cost.
    #[inline]
    pub fn estimate(&self, from: Vec3, to: Vec3) -> f32 {
        from.distance(to) * self.costs.cheapest
    }

    /// Returns a solid cube that the flier would overlap at the middle of a box. For a small box it is the nearest such
    /// cube, and otherwise about the nearest.
    #[inline]
    fn touched(&self, aabb: Aabb) -> Option<Aabb> {
        let reach = self.radii.placed - self.tree.frame.margin / 2.0;
        match (aabb.max - aabb.min).max_element() > reach / 2.0 {
            true => self.tree.near_solid(aabb.middle(), reach),
            false => self.tree.nearest_solid(aabb.middle(), reach, |_| true),
        }
    }

    /// Whether the flier overlaps a solid cube, or the flat wall that the cube is part of, at every point of a box.
    #[inline]
    fn covers(&self, solid: Aabb, aabb: Aabb) -> bool {
        let (furthest, reach) = (
            (solid.min - aabb.min).max(aabb.max - solid.max).max(Vec3::ZERO),
            self.radii.placed - self.tree.frame.margin / 2.0,
        );
        let (axis, mut wall) = ((aabb.middle() - solid.nearest(aabb.middle())).abs().max_position(), aabb);
        (wall.min[axis], wall.max[axis]) = (solid.min[axis], solid.max[axis]);
        furthest.length() < reach || (furthest[axis] < reach && self.tree.is_solid(wall))
    }

    /// Returns a point of a cube, near `point`, at which the flier is likely to have room to spare. Returns `None` if
    /// one solid shows that the flier has no room anywhere in the cube.
    pub fn roomy_point_in(&self, cube: Cube, point: Vec3) -> Option<Vec3> {
        let roomy = PREFERRED_CLEARANCE * self.radii.placed;
        let Some(solid) = self.tree.near_solid(point, roomy) else { return Some(point) };
        let from = solid.nearest(point);
        let pushed = from + (point - from).normalize_or((point - solid.middle()).normalize_or_zero()) * roomy;
        let within = cube.aabb().grown(-self.tree.frame.margin).clipped(self.tree.frame.bounds);
        (!self.covers(solid, cube.aabb())).then(|| within.nearest(pushed))
    }

    /// Whether a straight way is clear, and the flier has room at its end.
    pub fn leads_to_room(&self, from: Vec3, to: Vec3) -> bool {
        self.tree.is_clear(from, to, self.radii.placed - self.tree.frame.margin / 2.0)
    }

    /// Finds a point of a flat box at which the flier has room, by halving the box. The half towards `near` is tried
    /// first.
    pub fn room_on(&self, face: Aabb, near: Vec3) -> Option<Vec3> {
        let (middle, sides) = (face.middle(), face.max - face.min);
        let Some(solid) = self.touched(face) else { return Some(middle) };
        if self.covers(solid, face) {
            return None;
        }
        if sides.max_element() <= FINEST_SQUARE {
            let corner = Vec3::select(solid.middle().cmplt(middle), face.max, face.min);
            return self.touched(Aabb { min: corner, max: corner }).is_none().then_some(corner);
        }
        let (axis, mut halves) = (sides.max_position(), [face; 2]);
        (halves[0].max[axis], halves[1].min[axis]) = (middle[axis], middle[axis]);
        halves.rotate_left(usize::from(near[axis] > middle[axis]));
        halves.into_iter().filter(|&half| !self.covers(solid, half)).find_map(|half| self.room_on(half, near))
    }

    /// Returns a point via which the way between two points of a cube is clear, if one bend is enough. That is `from`
    /// itself if the straight way is clear.
    pub fn bend(&self, cube: Cube, from: Vec3, to: Vec3) -> Option<Vec3> {
        if self.is_clear(from, to) {
            return Some(from);
        }
        // The flier must keep outside a cylinder round each solid edge. Straight legs cut into that, so the bend is
        // pushed further out.
        let wider = self.radii.placed
            + from.distance_squared(to) / (16.0 * greater(self.radii.placed, from.distance(to) / 2.0));
        let inside = std::iter::once(self.tree.fit(to, cube, self.radii.placed).0);
        let mut bends = inside.chain(
            std::iter::once_with(|| self.tree.push_out(from.midpoint(to), wider, self.tree.frame.bounds)).flatten(),
        );
        bends.find(|&via| self.is_clear(from, via) && self.is_clear(via, to))
    }
}
