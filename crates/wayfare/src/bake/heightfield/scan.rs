//! The columns and cells that a face covers, row by row.

use std::ops::Range;

use glam::IVec2;
use wide::{f32x4, i32x4};

use super::face::Face;
use crate::bake::metrics::Metrics;

/// Keeps coordinates positive, so that a conversion to an integer rounds down.
const BIAS: f32 = 2.0;

/// Each row of columns in a padded face, with those columns. There may be a few too many.
#[inline(always)]
pub fn columns_under(face: &Face, metrics: &Metrics) -> Option<Scan> {
    Scan::new::<false>(face, metrics)
}

/// Each row of cells that a padded face touches, with those cells. There may be a few too many.
#[inline(always)]
pub fn cells_under(face: &Face, metrics: &Metrics) -> Option<Scan> {
    Scan::new::<true>(face, metrics)
}

pub struct Scan {
    first: IVec2,
    last: IVec2,
    /// A small or thin face goes without, and takes its whole box.
    rows: Option<Rows>,
}

impl Scan {
    #[inline(always)]
    fn new<const CELLS: bool>(face: &Face, metrics: &Metrics) -> Option<Self> {
        let (rect, width) = (face.rect.grown(face.padding), metrics.width());
        let (low, high) = (metrics.in_cells(rect.min), metrics.in_cells(rect.max));
        let sides = f32x4::from_array([low.x, low.y, high.x, high.y]) + f32x4::splat(BIAS);
        let sides = sides.fast_max(f32x4::ZERO).fast_min(f32x4::splat(width as f32 + BIAS)).fast_trunc_int();
        let [left, top, right, bottom] = (sides - i32x4::splat(BIAS as i32)).to_array();
        // The first column lies after the low side, and the first cell holds it.
        let first = (IVec2::new(left, top) + i32::from(!CELLS)).max(IVec2::ZERO);
        let last = IVec2::new(right, bottom).min(IVec2::splat(width - 1));
        let size = last - first;
        if size.min_element() < 0 {
            return None;
        }
        let is_small = size.min_element() == 0 || size.max_element() <= 2 - i32::from(CELLS);
        Some(Self {
            first,
            last,
            rows: if is_small { None } else { Some(Rows::new::<CELLS>(face, [first.x, last.x], metrics)) },
        })
    }
}

impl Iterator for Scan {
    /// The range is empty where the face passes between two columns.
    type Item = (usize, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let row = self.first.y;
        if row > self.last.y {
            return None;
        }
        self.first.y += 1;
        let [from, to] = match &self.rows {
            Some(rows) => rows.extent(row),
            None => [self.first.x, self.last.x],
        };
        Some((row as usize, from.min(to + 1).max(0) as usize..(to + 1).max(0) as usize))
    }
}

/// Where each edge of a face bounds it along X, as a linear function of the row.
struct Rows {
    step: f32x4,
    lower: f32x4,
    upper: f32x4,
    /// The first column of the face's box, and its last negated.
    limits: f32x4,
}

impl Rows {
    #[inline(always)]
    fn new<const CELLS: bool>(face: &Face, [first, last]: [i32; 2], metrics: &Metrics) -> Self {
        let ([x, z], splat) = (face.normals, f32x4::splat);
        let room = (splat(face.padding) - face.distances(metrics.column(0, 0))) * splat(metrics.per_metre);
        let (is_upper, is_lower) = (x.simd_gt(splat(1e-4)), x.simd_lt(splat(-1e-4)));
        let scale = f32x4::ONE / (is_upper | is_lower).select(x, f32x4::ONE);
        // In a row of cells, each edge is furthest out on one of the row's two sides.
        let start = if CELLS { room - (z.simd_lt(f32x4::ZERO) & z) } else { room } * scale + splat(BIAS);
        let lower = is_lower.select(start + splat(if CELLS { 0.0 } else { 1.0 }), splat(-1e9));
        let limits = f32x4::from_array([first as f32 + BIAS, -(last as f32 + BIAS), 0.0, 0.0]);
        Self { step: -z * scale, lower, upper: is_upper.select(start, splat(1e9)), limits }
    }

    #[inline(always)]
    fn extent(&self, row: i32) -> [i32; 2] {
        let shift = self.step * f32x4::splat(row as f32);
        let ([a, b, c, d], [e, f, g, h]) = ((self.lower + shift).to_array(), (-(self.upper + shift)).to_array());
        // The upper bounds are negated, so that both ends are found by the same steps.
        let [a, e, b, f] = f32x4::from_array([a, e, b, f]).fast_max(f32x4::from_array([c, g, d, h])).to_array();
        let ends = f32x4::from_array([a, e, a, e]).fast_max(f32x4::from_array([b, f, b, f])).fast_max(self.limits);
        let [from, to, ..] = ends.fast_min(f32x4::from_array([1e6, 0.0, 0.0, 0.0])).fast_trunc_int().to_array();
        [from - BIAS as i32, -to - BIAS as i32]
    }
}
