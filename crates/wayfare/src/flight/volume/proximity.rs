//! Finds the solid cubes near a point, and the nearest place where a ball has room.

use glam::Vec3;
use wide::f32x4;

use super::aabb::Aabb;
use super::node::{Cube, NodeView};
use super::octree::Octree;
use crate::math::geometry::lesser;

/// How often a ball is pushed out of what it touches. A corner takes three.
const PUSHES: usize = 4;

/// A search for the nearest solid cube.
struct NearestSolidSearch<F> {
    point: Vec3,
    /// The squared distance that a cube must beat.
    least: f32,
    /// A cube that is found lowers `least` to this share of its own squared distance. Under 1, the search ends sooner
    /// and is less exact.
    share: f32,
    found: Option<Aabb>,
    /// Says which cubes to consider.
    counts: F,
}

impl<F: Fn(Aabb) -> bool> NearestSolidSearch<F> {
    /// Visits the children that are near enough, the nearest first.
    fn descend(&mut self, view: NodeView, min: Vec3, half: f32) {
        let offset = self.point - (min + half);
        let (first, distance) = (offset.cmpge(Vec3::ZERO).bitmask() as usize, offset.abs());
        let near = Vec3::select(distance.cmpgt(Vec3::splat(half)), distance - half, Vec3::ZERO);
        let (near, far) = (near * near, distance * distance);
        let layer = f32x4::from([near.x, far.x, near.x, far.x]) + f32x4::from([near.y, near.y, far.y, far.y]);
        let squares = [layer + near.z, layer + far.z];
        let [low, high] = squares.map(|squares| squares.simd_lt(f32x4::splat(self.least)).to_bitmask());
        let mut lanes = (low | high << 4) & view.occupied(first);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let (k, squared) = (lane ^ first, squares[lane / 4 % 2].as_array()[lane % 4]);
            let child = view.child(k);
            if squared < self.least {
                let min = min + Vec3::new((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) * half;
                match child {
                    _ if !(self.counts)(Aabb { min, max: min + half }) => {}
                    NodeView::Solid => {
                        (self.least, self.found) = (squared * self.share, Some(Aabb { min, max: min + half }))
                    }
                    _ => self.descend(child, min, half / 2.0),
                }
            }
        }
    }
}

impl Octree {
    /// Returns the nearest solid cube within `reach`, among those that `counts` allows. `counts` must allow any cube
    /// that holds an allowed one.
    #[inline]
    pub fn nearest_solid(&self, point: Vec3, reach: f32, counts: impl Fn(Aabb) -> bool) -> Option<Aabb> {
        self.find_solid(point, reach, 1.0, counts)
    }

    /// Returns a solid cube within `reach` that is at most about a tenth further than the nearest. A slope has many
    /// cubes that are about equally near, so this is much quicker than finding the nearest.
    pub fn near_solid(&self, point: Vec3, reach: f32) -> Option<Aabb> {
        self.find_solid(point, reach, 0.82, |_| true)
    }

    #[inline]
    fn find_solid(&self, point: Vec3, reach: f32, share: f32, counts: impl Fn(Aabb) -> bool) -> Option<Aabb> {
        let (view, cube) = self.lowest_round(Aabb { min: point - reach, max: point + reach });
        let mut search = NearestSolidSearch { point, least: reach * reach, share, found: None, counts };
        match view {
            NodeView::Free => {}
            NodeView::Solid => {
                search.found = Some(cube.aabb())
                    .filter(|&aabb| aabb.nearest(point).distance(point) < reach && (search.counts)(aabb))
            }
            _ => search.descend(view, cube.aabb().min, cube.side() as f32 / 2.0),
        }
        search.found
    }

    /// Returns the smallest node that holds a box, or else the root.
    #[inline]
    pub(super) fn lowest_round(&self, around: Aabb) -> (NodeView<'_>, Cube) {
        let (mut view, mut level) = (self.root.view(), self.frame.root.level);
        if !(around.min.cmpge(Vec3::ZERO) & around.max.cmplt(self.frame.root.aabb().max)).all() {
            return (view, self.frame.root);
        }
        let (low, high) = (around.min.as_ivec3(), around.max.as_ivec3());
        let least = i32::BITS - (low ^ high).max_element().leading_zeros();
        while !view.is_leaf() && level > least {
            (view, level) = (view.child(Cube::child_at(low, level)), level - 1);
        }
        (view, Cube { min: low >> level << level, level })
    }

    /// Whether all of a box is solid. For a flat box on a plane of the grid, the cells on its upper side count.
    pub fn is_solid(&self, aabb: Aabb) -> bool {
        let aabb = Aabb { max: aabb.max.max(aabb.min + 0.01), ..aabb };
        let ((view, cube), mut is_solid) = (self.lowest_round(Aabb { max: aabb.max - 0.005, ..aabb }), true);
        view.walk(cube, aabb.min, &mut |cube, view| {
            let is_inside = is_solid && cube.aabb().overlaps(aabb);
            is_solid &= !(is_inside && view.is_free());
            is_inside
        });
        is_solid
    }

    /// Whether a ball has its centre in the volume, and overlaps nothing solid.
    pub fn has_room(&self, point: Vec3, radius: f32) -> bool {
        let is_inside = self.frame.bounds.grown(self.frame.margin).holds(point);
        is_inside && self.leaf_at(point).is_some() && self.find_solid(point, radius, 0.0, |_| true).is_none()
    }

    /// Pushes a ball out of what it overlaps, keeping its centre within a box. Returns `None` if a few pushes do not
    /// free it.
    pub fn push_out(&self, mut point: Vec3, radius: f32, within: Aabb) -> Option<Vec3> {
        for _ in 0..=PUSHES {
            point = self.frame.bounds.nearest(within.nearest(point));
            let Some(solid) = self.nearest_solid(point, radius - self.frame.margin / 2.0, |_| true) else {
                return Some(point);
            };
            let solid = solid.nearest(point);
            point = solid + (point - solid).try_normalize()? * radius;
        }
        None
    }

    /// Returns the point nearest to `point` at which a ball is inside a leaf, or as nearly inside as it can be, and
    /// whether the ball is wholly inside there.
    #[inline]
    pub fn fit(&self, point: Vec3, leaf: Cube, radius: f32) -> (Vec3, bool) {
        let half = leaf.side() as f32 / 2.0;
        let fitted = leaf.aabb().grown(-lesser(radius, half)).nearest(point);
        let kept = self.frame.bounds.nearest(fitted);
        (kept, radius <= half && kept == fitted)
    }

    /// Finds about the nearest point within `reach` at which a ball has room, and which `accept` allows. If pushing the
    /// ball out fails, only the leaves that overlap `within` are searched.
    pub fn nearest_room(
        &self,
        point: Vec3,
        radius: f32,
        reach: f32,
        within: Aabb,
        accept: impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        let is_allowed = |at: &Vec3| at.distance(point) <= reach && self.leaf_at(*at).is_some() && accept(*at);
        if let Some(at) = self.push_out(point, radius, self.frame.bounds).filter(is_allowed) {
            return Some(at);
        }
        let (mut least, mut nearest) = (reach, None);
        self.walk(point, |cube, view| {
            let aabb = cube.aabb();
            let is_nearer = aabb.overlaps(self.frame.bounds)
                && aabb.overlaps(within)
                && aabb.nearest(point).distance(point) < least;
            if is_nearer && view.is_free() {
                let (fitted, is_inside) = self.fit(point, cube, radius);
                let found = if is_inside || !accept(fitted) {
                    Some(fitted).filter(|_| is_inside)
                } else {
                    self.push_out(fitted, radius, aabb.grown(-self.frame.margin))
                };
                if let Some(at) = found.filter(|&at| at.distance(point) < least && accept(at)) {
                    (least, nearest) = (at.distance(point), Some(at));
                }
            }
            is_nearer
        });
        let found = nearest?;
        Some(
            Some(self.slide_towards(found, self.frame.bounds.nearest(point), radius))
                .filter(is_allowed)
                .unwrap_or(found),
        )
    }

    /// Moves a ball towards a point, sliding along what stops it.
    fn slide_towards(&self, mut at: Vec3, goal: Vec3, radius: f32) -> Vec3 {
        let mut way = goal - at;
        for _ in 0..PUSHES {
            let to = self.frame.bounds.nearest(at + way);
            let Some(hit) = self.sweep(at, to, radius) else { return to };
            at += (to - at) * hit.share;
            // The ball bears a little away from the surface, or rounding would stop it again.
            way = (goal - at).reject_from_normalized(hit.normal) + hit.normal * (self.frame.margin / 4.0);
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::volume::fixture::RandomVolume;
    use crate::math::random::Random;

    #[test]
    fn the_nearest_solid_is_that_of_brute_force() {
        let mut random = Random(1);
        let scene = RandomVolume::new(&mut random, 0.02);
        let tree = &scene.volume.0;
        for _ in 0..300 {
            let (point, reach) = (tree.any_point(&mut random), 4.0 * random.unit() as f32);
            let expected = Some(scene.clearance(point)).filter(|&distance| distance < reach);
            let distance = |solid: Aabb| solid.nearest(point).distance(point);
            assert_eq!(tree.nearest_solid(point, reach, |_| true).map(distance), expected);
            let near = tree.near_solid(point, reach).map(distance);
            assert_eq!(near.is_some(), expected.is_some());
            assert!(near <= expected.map(|distance| 1.11 * distance));
        }
    }
}
