//! Scan conversion: finds the columns or cells that a face covers, row by row.

use glam::{IVec2, Vec2};
use wide::f32x4;

use super::face::{LevelFace, extent};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{greater, lesser};

/// Keeps coordinates positive, so that a conversion to an integer rounds down.
const BIAS: f32 = 2.0;

/// Visits each row of columns in a padded face, with its first and last column. There may be a few too many.
#[inline(always)]
pub fn columns_under(face: &LevelFace, metrics: &BakeMetrics, visit: impl FnMut(i32, i32, i32)) {
    scan::<false>(face, metrics, visit);
}

/// Visits each row of cells that a padded face touches, with its first and last cell. There may be a few too many.
#[inline(always)]
pub fn cells_under(face: &LevelFace, metrics: &BakeMetrics, visit: impl FnMut(i32, i32, i32)) {
    scan::<true>(face, metrics, visit);
}

#[inline(always)]
fn scan<const CELLS: bool>(face: &LevelFace, metrics: &BakeMetrics, mut visit: impl FnMut(i32, i32, i32)) {
    let (rect, width) = (face.rect.grown(face.padding), metrics.width());
    let (low, high) = (metrics.in_cells(rect.min), metrics.in_cells(rect.max));
    let sides = f32x4::from_array([low.x, low.y, high.x, high.y]) + f32x4::splat(BIAS);
    let sides = sides.fast_max(f32x4::ZERO).fast_min(f32x4::splat(width as f32 + BIAS)).fast_trunc_int();
    let [left, top, right, bottom] = sides.to_array().map(|side| side - BIAS as i32);
    // The first column lies after the low side, and the first cell holds it.
    let first = (IVec2::new(left, top) + i32::from(!CELLS)).max(IVec2::ZERO);
    let last = IVec2::new(right, bottom).min(IVec2::splat(width - 1));
    let size = last - first;
    if size.min_element() < 0 {
        return;
    }
    if size.min_element() == 0 || size.max_element() <= 2 - i32::from(CELLS) {
        return (first.y..last.y + 1).for_each(|z| visit(z, first.x, last.x));
    }
    let rows = ScanEdges::new::<CELLS>(face, metrics);
    let limits = Vec2::new(first.x as f32 + BIAS, last.x as f32 + BIAS);
    for z in first.y..last.y + 1 {
        let [from, to] = rows.extent(z, limits);
        if from <= to {
            visit(z, from, to);
        }
    }
}

/// Where each edge of a face bounds it along X, as a linear function of the row.
struct ScanEdges {
    step: f32x4,
    lower: f32x4,
    upper: f32x4,
}

impl ScanEdges {
    #[inline(always)]
    fn new<const CELLS: bool>(face: &LevelFace, metrics: &BakeMetrics) -> Self {
        let ([x, z], splat) = (face.normals, f32x4::splat);
        let room = (splat(face.padding) - face.distances(metrics.column(0, 0))) * splat(metrics.cells_per_metre);
        let (is_upper, is_lower) = (x.simd_gt(splat(1e-4)), x.simd_lt(splat(-1e-4)));
        let scale = f32x4::ONE / (is_upper | is_lower).select(x, f32x4::ONE);
        // In a row of cells, each edge is furthest out on one of the row's two sides.
        let start = if CELLS { room - (z.simd_lt(f32x4::ZERO) & z) } else { room } * scale + splat(BIAS);
        let lower = is_lower.select(start + splat(if CELLS { 0.0 } else { 1.0 }), splat(-1e9));
        Self { step: -z * scale, lower, upper: is_upper.select(start, splat(1e9)) }
    }

    #[inline(always)]
    fn extent(&self, row: i32, limits: Vec2) -> [i32; 2] {
        let shift = self.step * f32x4::splat(row as f32);
        let (low, high) = (extent(self.lower + shift)[1], extent(self.upper + shift)[0]);
        let (low, high) = (greater(low, limits.x), lesser(high, limits.y));
        let ends = f32x4::from_array([lesser(low, 1e6), greater(high, 0.0), 0.0, 0.0]).fast_trunc_int().to_array();
        [ends[0] - BIAS as i32, ends[1] - BIAS as i32]
    }
}
