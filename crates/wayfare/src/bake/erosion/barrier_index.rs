//! Finds the barrier nearest to a point, using a bounding box round each run of consecutive barriers.

use glam::Vec2;
use wide::f32x4;

use crate::math::geometry::{Rect, closest_on_segment};

/// The number of barriers in one box. Barriers follow each other along their outlines, so such a box is small.
const RUN_LENGTH: usize = 8;

#[derive(Default)]
pub struct BarrierIndex {
    /// Each run's box as least X, least Z, and the negated greatest X and Z. The first query builds them.
    boxes: Vec<f32x4>,
}

impl BarrierIndex {
    pub fn reset(&mut self) {
        self.boxes.clear();
    }

    /// The nearest point of any barrier, if that is within `reach`.
    pub fn nearest(&mut self, barriers: &[[Vec2; 2]], at: Vec2, reach: f32) -> Option<Vec2> {
        if self.boxes.is_empty() {
            let rects = barriers.chunks(RUN_LENGTH).map(|run| Rect::around(run.as_flattened().iter().copied()));
            self.boxes.extend(rects.map(|Rect { min, max }| f32x4::from_array([min.x, min.y, -max.x, -max.y])));
        }
        let limits = f32x4::from_array([at.x, at.y, -at.x, -at.y]) + f32x4::splat(reach);
        let (mut nearest, mut least) = (None, reach * reach);
        for (_, run) in
            self.boxes.iter().zip(barriers.chunks(RUN_LENGTH)).filter(|(sides, _)| sides.simd_lt(limits).all())
        {
            for point in run.iter().map(|&[a, b]| closest_on_segment(at, a, b)) {
                if point.distance_squared(at) < least {
                    (nearest, least) = (Some(point), point.distance_squared(at));
                }
            }
        }
        nearest
    }
}
