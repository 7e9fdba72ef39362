//! Cuts a baked tile off at the bounds of a bake.
//!
//! The tile is baked from all triangles near it, inside the bounds or not, and only its polygons are then cut. So the
//! box's sides erode nothing, and a wall just outside still keeps agents at their radius.

use std::sync::Arc;

use glam::Vec3;

use super::metrics::BakeMetrics;
use crate::carve::{Clearance, Cutter, Effect, PlacedShape, TOUCH, cut};
use crate::error::Error;
use crate::mesh::Tile;

/// Ground this far above or below the box still counts as inside, in metres, so that a floor may lie on its bottom.
pub const HEIGHT_SLACK: f32 = 0.01;

/// An agent of no size, which a cutter meets at one height only: `TOUCH` above the ground.
const POINT: Clearance = Clearance { radius: 0.0, height: TOUCH + 0.001 };

/// Removes the polygons, and the parts of polygons, that lie outside the bounds.
pub fn cut_to_bounds(tile: Tile, metrics: &BakeMetrics) -> Result<Tile, Error> {
    let Some((min, max)) = metrics.bounds.filter(|_| tile.len() > 0) else { return Ok(tile) };
    let (min, max) = (min + Vec3::Y * (TOUCH - HEIGHT_SLACK), max + Vec3::Y * (TOUCH + HEIGHT_SLACK));
    let (low, high) = (tile.boxes.bounds.0 - 1.0, tile.boxes.bounds.1 + 1.0);
    // The sides come first, since their cuts are straight and leave less ground to cut along a contour.
    let outside = [0, 2, 1].into_iter().flat_map(|axis| {
        let (mut before, mut after) = (high, low);
        (before[axis], after[axis]) = (min[axis], max[axis]);
        [(low, before), (after, high)]
    });
    let cutters: Vec<Cutter> = (outside.filter(|(from, to)| from.cmplt(*to).all()))
        .map(|corners| Cutter { body: Arc::new(PlacedShape::aligned_box(corners)), effect: Effect::Remove })
        .collect();
    Ok(cut(&tile, &cutters, POINT, metrics.tile_size, &mut Vec::new())?.unwrap_or(tile))
}
