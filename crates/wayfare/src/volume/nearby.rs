//! What is near a point: solid cubes, and room for a ball.

use glam::Vec3;

use super::octree::Octree;
use super::span::Span;
use super::tree::Cube;
use crate::geometry::lesser;

/// How often a ball is pushed out of what it touches. A corner takes three.
const PUSHES: usize = 4;

impl Octree {
    /// The nearest solid point within `reach`, among the cubes that `counts` allows. That must allow any cube that
    /// holds an allowed one.
    #[inline]
    pub fn nearest_solid(&self, point: Vec3, reach: f32, counts: impl Fn(Span) -> bool) -> Option<Vec3> {
        let (mut least, mut nearest) = (reach * reach, None);
        self.walk(point, |cube, view| {
            if view.is_free() {
                return false;
            }
            let at = cube.span().nearest(point);
            let is_nearer = at.distance_squared(point) < least && counts(cube.span());
            if is_nearer && view.is_leaf() {
                (least, nearest) = (at.distance_squared(point), Some(at));
            }
            is_nearer
        });
        nearest
    }

    /// Whether a ball is in the volume, and at most touches what is solid.
    pub fn has_room(&self, point: Vec3, radius: f32) -> bool {
        let is_inside = self.frame.bounds.grown(self.frame.margin).holds(point);
        is_inside && self.leaf_at(point).is_some() && self.nearest_solid(point, radius, |_| true).is_none()
    }

    /// Pushes a ball out of what it touches, keeping its centre within a box.
    pub fn push_out(&self, mut point: Vec3, radius: f32, within: Span) -> Option<Vec3> {
        for _ in 0..=PUSHES {
            point = self.frame.bounds.nearest(within.nearest(point));
            let Some(solid) = self.nearest_solid(point, radius - self.frame.margin / 2.0, |_| true) else {
                return Some(point);
            };
            point = solid + (point - solid).try_normalize()? * radius;
        }
        None
    }

    /// The point nearest to `point` at which a ball is inside a leaf, or as near to inside as it can be; and whether
    /// it is inside.
    #[inline]
    pub fn fit(&self, point: Vec3, leaf: Cube, radius: f32) -> (Vec3, bool) {
        let half = leaf.side() as f32 / 2.0;
        let fitted = leaf.span().grown(-lesser(radius, half)).nearest(point);
        let kept = self.frame.bounds.nearest(fitted);
        (kept, radius <= half && kept == fitted)
    }

    /// About the nearest point within `reach` at which a ball has room, in a leaf that `accept` allows.
    pub fn nearest_room(
        &self,
        point: Vec3,
        radius: f32,
        reach: f32,
        within: Span,
        accept: impl Fn(Cube) -> bool,
    ) -> Option<Vec3> {
        let is_allowed = |at: &Vec3| at.distance(point) <= reach && self.leaf_at(*at).is_some_and(&accept);
        if let Some(at) = self.push_out(point, radius, self.frame.bounds).filter(is_allowed) {
            return Some(at);
        }
        let (mut least, mut nearest) = (reach, None);
        self.walk(point, |cube, view| {
            let span = cube.span();
            let is_nearer = span.overlaps(self.frame.bounds)
                && span.overlaps(within)
                && span.nearest(point).distance(point) < least;
            if is_nearer && view.is_free() && accept(cube) {
                let (fitted, is_inside) = self.fit(point, cube, radius);
                let found = if is_inside {
                    Some(fitted)
                } else {
                    self.push_out(fitted, radius, span.grown(-self.frame.margin))
                };
                if let Some(at) = found.filter(|at| at.distance(point) < least) {
                    (least, nearest) = (at.distance(point), Some(at));
                }
            }
            is_nearer
        });
        let (found, goal) = (nearest?, self.frame.bounds.nearest(point));
        let closer = found + (goal - found) * self.sweep(found, goal, radius).map_or(1.0, |touch| touch.share);
        Some(Some(closer).filter(is_allowed).unwrap_or(found))
    }
}
