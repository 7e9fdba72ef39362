//! How far a convex polygon reaches along X, between any two lines of Z.

use glam::Vec2;
use wide::f32x4;

use crate::geometry::{Rect, greater, lesser};

/// This many groups of four edges are heeded. To leave an edge out only makes an extent wider.
const GROUPS: usize = 4;

/// Every extent is this much wider on each side, which covers rounding.
const MARGIN: f32 = 0.01;

pub struct Extents {
    pub bounds: Rect,
    /// For each edge: the X and Z of its start, and how far it runs along each.
    edges: [[[f32; 4]; 4]; GROUPS],
    groups: usize,
}

impl Extents {
    /// The corners run counter-clockwise.
    pub fn new(corners: impl Iterator<Item = Vec2> + Clone) -> Self {
        let mut extents = Self { bounds: Rect::around(corners.clone()), edges: [[[0.0; 4]; 4]; GROUPS], groups: 0 };
        let ends = corners.clone().skip(1).chain(corners.clone().take(1));
        for (k, (a, b)) in corners.zip(ends).take(4 * GROUPS).enumerate() {
            let [x, z, run, rise] = &mut extents.edges[k / 4];
            (x[k % 4], z[k % 4], run[k % 4], rise[k % 4]) = (a.x, a.y, b.x - a.x, b.y - a.y);
            extents.groups = k / 4 + 1;
        }
        extents
    }

    /// A rectangle round the part of the polygon between two lines, or round its nearest point if there is none.
    #[inline]
    pub fn between(&self, low: f32, high: f32) -> Rect {
        let Rect { min, max } = self.bounds;
        let [low, high] = [low, high].map(|line| lesser(greater(line, min.y), max.y));
        let (mut lefts, mut rights) = (f32x4::splat(min.x), f32x4::splat(max.x));
        for group in &self.edges[..self.groups] {
            let lanes = |k: usize| f32x4::from_array(group[k]);
            let (x, z, run, rise) = (lanes(0), lanes(1), lanes(2), lanes(3));
            let (is_left, is_right) = (rise.simd_lt(f32x4::splat(-MARGIN)), rise.simd_gt(f32x4::splat(MARGIN)));
            let slope = run / (is_left | is_right).select(rise, f32x4::ONE);
            let (first, second) = (x + (low - z) * slope, x + (high - z) * slope);
            lefts = is_left.select(lefts.fast_max(first.fast_min(second)), lefts);
            rights = is_right.select(rights.fast_min(first.fast_max(second)), rights);
        }
        let (left, right) =
            (lefts.to_array().into_iter().fold(min.x, greater), rights.to_array().into_iter().fold(max.x, lesser));
        Rect { min: Vec2::new(left - MARGIN, low), max: Vec2::new(right + MARGIN, high) }
    }
}
