//! A bounding volume hierarchy over boxes, with four children to a node.
//!
//! It is split at medians and is complete, so it stores no pointers: the children of node `k` are nodes `4k` to
//! `4k + 3` of the next level. Each leaf has four items.

use glam::Vec3;
use wide::f32x4;

use super::geometry::Bounds;

#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The levels of nodes, from the leaves up. The last level has one node.
    levels: Vec<Vec<FourBoxes>>,
    items: Vec<u32>,
}

/// The boxes of a node's children, axis by axis. A missing child has the box `EMPTY`.
#[derive(Clone, Copy, Debug)]
struct FourBoxes {
    min: [f32x4; 3],
    max: [f32x4; 3],
}

/// A box that is inside out, so that nothing touches it. Its coordinates are small enough to be squared.
const EMPTY: Bounds = (Vec3::splat(1e18), Vec3::splat(-1e18));

impl Bvh {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut centres: Vec<(Vec3, u32)> = boxes.iter().map(|(min, max)| min + max).zip(0..).collect();
        let whole = enclose(centres.iter().map(|centre| (centre.0, centre.0)));
        partition(&mut centres, whole);
        let items: Vec<u32> = centres.into_iter().map(|centre| centre.1).collect();
        let mut below: Vec<Bounds> =
            items.chunks(4).map(|leaf| enclose(leaf.iter().map(|&item| boxes[item as usize]))).collect();
        let mut levels = Vec::new();
        while below.len() > 1 || (levels.is_empty() && !below.is_empty()) {
            levels.push(below.chunks(4).map(FourBoxes::new).collect());
            below = below.chunks(4).map(|node| enclose(node.iter().copied())).collect();
        }
        Self { levels, items }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.items) + self.levels.iter().map(|level| size_of_val(&**level)).sum::<usize>()
    }

    /// Visits at least the items whose boxes touch this one.
    #[inline]
    pub fn in_box(&self, (min, max): Bounds, mut visit: impl FnMut(usize)) {
        let touched = |node: &FourBoxes| {
            let along =
                |k: usize| node.min[k].simd_le(f32x4::splat(max[k])) & node.max[k].simd_ge(f32x4::splat(min[k]));
            (along(0) & along(1) & along(2)).to_bitmask()
        };
        self.levels.len().checked_sub(1).into_iter().for_each(|top| self.descend(top, 0, &touched, &mut visit));
    }

    /// Visits at least the items whose boxes are within `slack` of a segment.
    #[inline]
    pub fn along_segment(&self, [from, to]: [Vec3; 2], slack: f32, mut visit: impl FnMut(usize)) {
        let way = to - from;
        let inverse = Vec3::select(way.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e12), way.recip());
        let touched = |node: &FourBoxes| {
            let (enters, leaves) = (0..3).fold((f32x4::ZERO, f32x4::ONE), |(enters, leaves), k| {
                let [low, high] = [node.min[k] - from[k] - slack, node.max[k] - from[k] + slack];
                let [near, far] = if inverse[k] < 0.0 { [high, low] } else { [low, high] };
                (enters.fast_max(near * inverse[k]), leaves.fast_min(far * inverse[k]))
            });
            enters.simd_le(leaves).to_bitmask()
        };
        self.levels.len().checked_sub(1).into_iter().for_each(|top| self.descend(top, 0, &touched, &mut visit));
    }

    /// Visits the items under a node, entering the children for which `touched` sets a bit.
    fn descend(&self, level: usize, node: usize, touched: &impl Fn(&FourBoxes) -> u32, visit: &mut impl FnMut(usize)) {
        let mut lanes = touched(&self.levels[level][node]);
        while lanes != 0 {
            let child = 4 * node + lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            match level {
                0 => self.leaf(child).for_each(&mut *visit),
                _ => self.descend(level - 1, child, touched, visit),
            }
        }
    }

    /// Visits at least the items whose boxes are within a squared distance of a point, about the nearest first. `visit`
    /// may lower that distance.
    #[inline]
    pub fn near_point(&self, point: Vec3, squared: &mut f32, mut visit: impl FnMut(usize, &mut f32)) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.descend_nearest(top, 0, point, squared, &mut visit);
        }
    }

    /// Visits the items under a node, entering the nearer children first.
    fn descend_nearest(
        &self,
        level: usize,
        node: usize,
        point: Vec3,
        most: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        let boxes = &self.levels[level][node];
        let gap = |k: usize| (boxes.min[k] - point[k]).fast_max(-boxes.max[k] + point[k]).fast_max(f32x4::ZERO);
        let squares = gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2);
        if !squares.simd_le(f32x4::splat(*most)).any() {
            return;
        }
        // Each distance carries its lane in its lowest bits.
        let mut order: [u32; 4] = std::array::from_fn(|lane| squares.as_array()[lane].to_bits() & !3 | lane as u32);
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (order[a], order[b]) = (order[a].min(order[b]), order[a].max(order[b]));
        }
        for key in order {
            let child = 4 * node + (key & 3) as usize;
            match level {
                _ if f32::from_bits(key & !3) > *most => return,
                0 => self.leaf(child).for_each(|item| visit(item, most)),
                _ => self.descend_nearest(level - 1, child, point, most, visit),
            }
        }
    }

    #[inline]
    fn leaf(&self, number: usize) -> impl Iterator<Item = usize> {
        self.items[4 * number..].iter().take(4).map(|&item| item as usize)
    }
}

impl FourBoxes {
    fn new(children: &[Bounds]) -> Self {
        let lanes = |value: &dyn Fn(Bounds) -> f32| {
            f32x4::from(std::array::from_fn(|lane| value(children.get(lane).copied().unwrap_or(EMPTY))))
        };
        Self { min: [0, 1, 2].map(|k| lanes(&|child| child.0[k])), max: [0, 1, 2].map(|k| lanes(&|child| child.1[k])) }
    }
}

fn enclose(boxes: impl Iterator<Item = Bounds>) -> Bounds {
    boxes.fold(EMPTY, |all, one| (all.0.min(one.0), all.1.max(one.1)))
}

/// Orders centres so that each aligned run of a power of two lies together. The order is total, so it does not depend
/// on how the standard library selects.
fn partition(centres: &mut [(Vec3, u32)], (min, max): Bounds) {
    if centres.len() <= 4 {
        return centres.sort_unstable_by_key(|centre| centre.1);
    }
    let (axis, count) = ((max - min).max_position(), centres.len().next_power_of_two() / 2);
    centres.select_nth_unstable_by(count, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (mut low, mut high) = ((min, max), (min, max));
    (low.1[axis], high.0[axis]) = (centres[count].0[axis], centres[count].0[axis]);
    let (first, second) = centres.split_at_mut(count);
    partition(first, low);
    partition(second, high);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn no_box_that_counts_is_missed() {
        let mut random = Random(1);
        let mut point = |scale: f32| Vec3::from([0; 3].map(|_| random.unit() as f32)) * scale;
        for count in [0, 1, 4, 5, 17, 64, 333] {
            let boxes: Vec<Bounds> = (0..count).map(|_| (point(10.0), point(2.0))).map(|b| (b.0, b.0 + b.1)).collect();
            let (bvh, from, to) = (Bvh::new(&boxes), point(10.0), point(10.0));
            let gap = |item: usize, at: Vec3| at.clamp(boxes[item].0, boxes[item].1).distance_squared(at);
            let (mut crossed, mut inside, mut least) = (Vec::new(), Vec::new(), 1e9);
            bvh.along_segment([from, to], 0.0, |item| crossed.push(item));
            bvh.in_box((from.min(to), from.max(to)), |item| inside.push(item));
            bvh.near_point(from, &mut least, |item, least| *least = gap(item, from).min(*least));
            assert_eq!(least, (0..count).map(|item| gap(item, from)).fold(1e9, f32::min));
            for item in (0..count).filter(|&item| (0..100).any(|k| gap(item, from.lerp(to, k as f32 / 99.0)) == 0.0)) {
                assert!(crossed.contains(&item) && inside.contains(&item));
            }
        }
    }
}
