//! Moves a ball along a segment until it touches a solid cube. The tree is descended front to back, eight children at a
//! time.

use glam::Vec3;
use wide::f32x4;

use super::aabb::Aabb;
use super::node::NodeView;
use super::octree::Octree;
use crate::math::geometry::{greater, lesser};

/// Newton's method has found a touch or a miss long before this many steps.
const STEPS: usize = 24;

/// Where a swept ball is stopped.
#[derive(Clone, Copy, Debug)]
pub struct SweepHit {
    /// The share of the way that is clear.
    pub share: f32,
    /// The unit vector away from what is touched.
    pub normal: Vec3,
}

/// One sweep in progress.
struct Sweep {
    from: Vec3,
    /// The vector from the start to the end.
    way: Vec3,
    /// The reciprocal of `way` along each axis.
    inverse: Vec3,
    /// The number of the child of any cube that the ball gets to first.
    first: usize,
    /// The reciprocal of the squared length of `way`.
    per_square: f32,
    radius: f32,
    tolerance: f32,
    /// Nothing past this share of the way matters. It is negative once the answer is known.
    limit: f32,
    /// Whether the first hit is wanted. Otherwise any hit ends the sweep.
    wants_first: bool,
    hit: Option<SweepHit>,
}

impl Octree {
    /// Returns what a ball hits first. A ball that starts in touch with a cube may leave it or slide along it.
    pub fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<SweepHit> {
        self.run_sweep(from, to, radius, true)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.run_sweep(from, to, radius, false).is_none()
    }

    #[inline]
    fn run_sweep(&self, from: Vec3, to: Vec3, radius: f32, wants_first: bool) -> Option<SweepHit> {
        let (way, tolerance) = (to - from, self.frame.margin / 4.0);
        let inverse = Vec3::select(way.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e12), way.recip());
        let first = inverse.cmplt(Vec3::ZERO).bitmask() as usize;
        let per_square = 1.0 / (way.length_squared() + 1e-20);
        let mut sweep =
            Sweep { from, way, inverse, first, per_square, radius, tolerance, limit: 1.0, wants_first, hit: None };
        let (view, cube) = self.lowest_round(Aabb::around([from, to]).grown(radius + tolerance));
        match view {
            NodeView::Free => {}
            NodeView::Solid => sweep.meet(cube.aabb(), 0.0),
            _ => sweep.descend(view, cube.aabb().min, cube.side() as f32 / 2.0),
        }
        sweep.hit
    }
}

impl Sweep {
    /// Visits the children that the ball's box passes through, the nearer first.
    fn descend(&mut self, view: NodeView, min: Vec3, half: f32) {
        let (middle, reach) = ((min + half - self.from) * self.inverse, self.inverse.abs());
        let (inner, outer) = (reach * (self.radius + self.tolerance), reach * (self.radius + self.tolerance + half));
        let lanes = |near: Vec3, far: Vec3| {
            [
                f32x4::from([near.x, far.x, near.x, far.x]),
                f32x4::from([near.y, near.y, far.y, far.y]),
                f32x4::splat(near.z),
                f32x4::splat(far.z),
            ]
        };
        let (enter, leave) = (lanes(middle - outer, middle - inner), lanes(middle + inner, middle + outer));
        let (enter_both, leave_both) = (enter[0].fast_max(enter[1]).fast_max(f32x4::ZERO), leave[0].fast_min(leave[1]));
        let enters = [enter_both.fast_max(enter[2]), enter_both.fast_max(enter[3])];
        let leave_both = leave_both.fast_min(f32x4::splat(self.limit));
        let layer = |z: usize| enters[z].simd_le(leave_both.fast_min(leave[2 + z])).to_bitmask();
        let mut passed = (layer(0) | layer(1) << 4) & view.occupied(self.first);
        while passed != 0 {
            let lane = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            let (k, enters) = (lane ^ self.first, enters[lane / 4 % 2].as_array()[lane % 4]);
            let min = min + Vec3::new((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) * half;
            match view.child(k) {
                _ if enters > self.limit || (half < self.radius && self.passes_by(min + half / 2.0, half)) => {}
                NodeView::Solid => self.meet(Aabb { min, max: min + half }, enters),
                child => self.descend(child, min, half / 2.0),
            }
        }
    }

    /// Whether the ball misses a cube's bounding sphere. This rejects many small cubes that the ball's box meets.
    #[inline]
    fn passes_by(&self, middle: Vec3, side: f32) -> bool {
        let (offset, reach) = (middle - self.from, self.radius + self.tolerance + 0.87 * side);
        let share = lesser(greater(offset.dot(self.way) * self.per_square, 0.0), self.limit);
        (offset - self.way * share).length_squared() > reach * reach
    }

    /// Looks for a hit on a solid cube from `share` of the way on. The distance to a cube is convex along the way, so
    /// Newton's method never steps past the hit.
    fn meet(&mut self, cube: Aabb, share: f32) {
        let mut share = share + 0.0;
        for step in 1..=STEPS {
            let at = self.from + self.way * share;
            let away = at - cube.nearest(at);
            let distance = away.length();
            let closing = if distance > 0.0 { -away.dot(self.way) / distance } else { f32::MAX };
            if closing <= 0.0 || share > self.limit {
                return;
            }
            if distance <= self.radius + self.tolerance || step == STEPS {
                let normal = away.try_normalize().unwrap_or_else(|| self.face_entered(cube));
                self.limit = if self.wants_first { share } else { -1.0 };
                self.hit = Some(SweepHit { share, normal });
                return;
            }
            share += greater(distance - self.radius - self.tolerance / 2.0, 0.0) / closing;
        }
    }

    /// Returns the normal of the face through which the ball's centre enters a cube.
    fn face_entered(&self, cube: Aabb) -> Vec3 {
        let [a, b] = [cube.min, cube.max].map(|corner| (corner - self.from) * self.inverse);
        let axis = a.min(b).max_position();
        Vec3::AXES[axis] * -self.inverse[axis].signum()
    }
}

#[cfg(test)]
mod tests {
    use crate::flight::volume::fixture::RandomVolume;
    use crate::math::random::Random;

    #[test]
    fn a_ball_is_clear_until_its_hit_and_touches_there() {
        let (mut random, mut counts) = (Random(1), [0; 2]);
        let scene = RandomVolume::new(&mut random, 0.02);
        let tree = &scene.volume.0;
        for _ in 0..200 {
            let (from, to, radius) = (tree.any_point(&mut random), tree.any_point(&mut random), random.unit() as f32);
            if scene.clearance(from) < radius + 0.01 {
                continue;
            }
            let hit = tree.sweep(from, to, radius);
            let end = from.lerp(to, hit.map_or(1.0, |hit| hit.share));
            assert!((0..=50).all(|k| scene.clearance(from.lerp(end, k as f32 / 50.0)) > radius - 1e-3));
            assert!(hit.is_none() || scene.clearance(end) < radius + 0.01);
            assert_eq!(tree.is_clear(from, to, radius), hit.is_none());
            counts[usize::from(hit.is_some())] += 1;
        }
        assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
    }
}
