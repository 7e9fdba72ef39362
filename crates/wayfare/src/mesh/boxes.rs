//! The bounding boxes of a tile's polygons, occluders or barriers: a tree of two levels, laid out so that SIMD tests
//! eight boxes at once.

use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use wide::f32x8;

use crate::math::geometry::Rect;

/// The number of boxes in a block, which is the width of an `f32x8`.
const LANES: usize = 8;

#[derive(Debug)]
pub struct Boxes {
    /// The box of each item.
    items: Vec<BoxBlock>,
    /// The box round each block of `items`.
    groups: Vec<BoxBlock>,
    /// The box round all items.
    pub bounds: (Vec3, Vec3),
}

#[derive(Clone, Copy, Debug)]
struct BoxBlock {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
}

impl BoxBlock {
    /// Unused lanes are infinitely far from everything.
    const EMPTY: Self = Self { min: [[f32::INFINITY; LANES]; 3], max: [[f32::NEG_INFINITY; LANES]; 3] };

    fn pack(boxes: impl ExactSizeIterator<Item = (Vec3, Vec3)>) -> Vec<Self> {
        let mut blocks = vec![Self::EMPTY; boxes.len().div_ceil(LANES)];
        for (k, (min, max)) in boxes.enumerate() {
            for axis in 0..3 {
                blocks[k / LANES].min[axis][k % LANES] = min[axis];
                blocks[k / LANES].max[axis][k % LANES] = max[axis];
            }
        }
        blocks
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        let lane = |of: &[[f32; LANES]; 3], k: usize| Vec3::new(of[0][k], of[1][k], of[2][k]);
        union((0..LANES).map(|k| (lane(&self.min, k), lane(&self.max, k))))
    }

    /// The squared distance from each box to the box from `min` to `max`.
    #[inline(always)]
    fn distances(&self, min: Vec3, max: Vec3) -> f32x8 {
        let gap = |axis: usize| {
            let (below, above) =
                (f32x8::from_array(self.min[axis]) - max[axis], min[axis] - f32x8::from_array(self.max[axis]));
            let gap = below.fast_max(above).fast_max(f32x8::ZERO);
            gap * gap
        };
        gap(0) + gap(1) + gap(2)
    }
}

pub fn union(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> (Vec3, Vec3) {
    boxes.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn lanes_within(distances: f32x8, limit: f32) -> impl Iterator<Item = usize> {
    let mut mask = distances.simd_le(f32x8::splat(limit)).to_bitmask();
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Boxes {
    /// A tree of boxes, each given by its lowest and highest corner.
    pub fn of(boxes: impl ExactSizeIterator<Item = (Vec3, Vec3)>) -> Self {
        let items = BoxBlock::pack(boxes);
        let groups = BoxBlock::pack(items.iter().map(BoxBlock::bounds));
        Self { bounds: union(groups.iter().map(BoxBlock::bounds)), items, groups }
    }

    /// A polygon's box, seen from above.
    pub fn rect(&self, poly: usize) -> Rect {
        let (block, lane) = (&self.items[poly / LANES], poly % LANES);
        let corner = |of: &[[f32; LANES]; 3]| Vec2::new(of[0][lane], of[2][lane]);
        Rect { min: corner(&block.min), max: corner(&block.max) }
    }

    /// Visits in order the items whose box is within `limit`, a squared distance, of the box from `min` to `max`.
    /// `visit` gets each with that distance, and returns the limit from then on.
    #[inline]
    pub fn visit(&self, min: Vec3, max: Vec3, limit: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        let mut limit = limit.min(f32::MAX);
        for (group, block) in self.groups.iter().enumerate() {
            for index in lanes_within(block.distances(min, max), limit).map(|lane| group * LANES + lane) {
                let distances = self.items[index].distances(min, max);
                for lane in lanes_within(distances, limit) {
                    let distance = distances.as_array()[lane];
                    if distance <= limit {
                        limit = visit(index * LANES + lane, distance).min(limit);
                    }
                }
            }
        }
    }
}

/// The boxes of a list that few queries need. They are made when one first does, and are then kept for all threads.
#[derive(Debug, Default)]
pub struct LazyBoxes(OnceLock<Box<Boxes>>);

impl LazyBoxes {
    /// Visits in order the items that may touch a box. Each call must pass the same `items` and `bounds`.
    pub fn visit<T>(
        &self,
        items: &[T],
        bounds: impl Fn(&T) -> (Vec3, Vec3),
        (min, max): (Vec3, Vec3),
        mut visit: impl FnMut(&T),
    ) {
        /// A list of up to this many items is not worth the memory.
        const FEW: usize = 64;
        if items.len() <= FEW {
            return items.iter().for_each(visit);
        }
        self.0.get_or_init(|| Box::new(Boxes::of(items.iter().map(bounds)))).visit(min, max, 0.0, |index, _| {
            visit(&items[index]);
            0.0
        });
    }
}
