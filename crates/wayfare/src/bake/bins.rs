//! Sorts a level's triangles into the tiles that they touch.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::metrics::Metrics;
use super::topology::{Facing, Traits};
use crate::error::Error;
use crate::geometry::{Rect, floor, height_range, plan, ring};
use crate::level::TriMesh;
use crate::limits::MAX_TILES;
use crate::mesh::TileCoord;

/// A triangle: its mesh, and its index there.
pub type Source = (u32, u32);

/// The tiles that hold any floor, in order, each with its triangles in the level's order.
pub fn bin(
    meshes: &[&TriMesh],
    traits: &[Vec<Traits>],
    metrics: &Metrics,
) -> Result<Vec<(TileCoord, Vec<Source>)>, Error> {
    let mut bins: FxHashMap<TileCoord, (bool, Vec<Source>)> = FxHashMap::default();
    for (m, mesh) in meshes.iter().enumerate() {
        for (t, traits) in traits[m].iter().enumerate() {
            for coord in tiles_under(mesh.corners(t), metrics) {
                let (has_floor, sources) = bins.entry(coord).or_default();
                *has_floor |= traits.facing == Facing::Floor;
                sources.push((m as u32, t as u32));
                if bins.len() > MAX_TILES {
                    let size = metrics.tile_size;
                    let hint = "is the level in centimetres?";
                    return Err(Error::TooLarge(format!(
                        "the level covers more than {MAX_TILES} tiles of {size} m; {hint}"
                    )));
                }
            }
        }
    }
    let mut bins: Vec<_> = bins.into_iter().filter(|(_, bin)| bin.0).map(|(coord, bin)| (coord, bin.1)).collect();
    bins.sort_unstable_by_key(|&(coord, _)| coord);
    Ok(bins)
}

/// The tiles whose bake a triangle can affect.
pub fn tiles_under(corners: [Vec3; 3], metrics: &Metrics) -> impl Iterator<Item = TileCoord> {
    let (size, reach, corners) = (metrics.tile_size, metrics.reach(), corners.map(plan));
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
