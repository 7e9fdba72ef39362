//! Which tiles a triangle touches.

use glam::{Vec2, Vec3};

use super::metrics::Metrics;
use crate::geometry::{Rect, floor, height_range, plan, ring};
use crate::mesh::TileCoord;

/// The tiles whose bake a triangle can affect.
#[inline]
pub fn tiles_under([a, b, c]: [Vec3; 3], metrics: &Metrics) -> impl Iterator<Item = TileCoord> {
    let (size, reach, corners) = (metrics.tile_size, metrics.reach(), [plan(a), plan(b), plan(c)]);
    let bounds = Rect::around(corners).grown(reach);
    let (low, high) = (TileCoord::containing(bounds.min, size), TileCoord::containing(bounds.max, size));
    (low.z..=high.z).flat_map(move |z| {
        let (mut first, mut last) = (low.x, high.x);
        if low.z < high.z && last - first > 1 {
            let [left, right] = extent_in_band(&corners, z as f32 * size - reach, (z + 1) as f32 * size + reach);
            (first, last) = (floor((left - reach) / size).max(first), floor((right + reach) / size).min(last));
        }
        (first..=last).map(move |x| TileCoord { x, z })
    })
}

/// How far along X an outline reaches between two lines of Z.
pub fn extent_in_band(outline: &[Vec2], low: f32, high: f32) -> [f32; 2] {
    let band = Rect { min: Vec2::new(f32::MIN, low), max: Vec2::new(f32::MAX, high) };
    let inside = ring(outline).filter_map(|(a, b)| Some(band.clip_segment(a, b)?.map(|t| a.x + (b.x - a.x) * t)));
    height_range(inside.flatten())
}
