//! Drops the islands that are too small to be of use, such as the tops of props. An island may span several tiles.

use std::sync::Arc;

use super::metrics::BakeMetrics;
use crate::error::Error;
use crate::mesh::{Tile, TileCoord, match_seams};
use crate::tasks::Workers;

/// Drops the islands with less than the `least` area, in square metres. `tiles` are sorted, and so is the result.
pub fn drop_small_islands(
    tiles: Vec<Arc<Tile>>,
    least: f32,
    metrics: &BakeMetrics,
    workers: Workers,
) -> Result<Vec<Arc<Tile>>, Error> {
    debug_assert!(tiles.is_sorted_by_key(|tile| tile.coord), "tiles are found by binary search");
    let find = |coord: TileCoord| tiles.binary_search_by_key(&coord, |tile| tile.coord).ok().map(|at| &*tiles[at]);
    workers.map(&tiles, |tile| without_small_islands(tile, find, |_| false, least, metrics)).into_iter().collect()
}

/// A tile without the small islands that it holds all or part of. Only the tiles next to it are looked at.
pub fn without_small_islands<'a>(
    tile: &'a Arc<Tile>,
    find: impl Fn(TileCoord) -> Option<&'a Tile> + Copy,
    is_unloaded: impl Fn(TileCoord) -> bool + Copy,
    least: f32,
    metrics: &BakeMetrics,
) -> Result<Arc<Tile>, Error> {
    let regions = 0..tile.region_areas.len() as u32;
    let is_small: Vec<bool> =
        regions.map(|region| is_small_island(tile, region, find, is_unloaded, least, metrics.storey_gap)).collect();
    if !is_small.contains(&true) {
        return Ok(tile.clone());
    }
    let polygons =
        tile.polygons.selected(&Vec::from_iter((0..tile.len()).filter(|&poly| !is_small[tile.regions[poly] as usize])));
    Tile::new(tile.coord, metrics.tile_size, polygons, tile.geometry.clone()).map(Arc::new)
}

/// Whether a region's island has less than the `least` area, lies within two tiles by two, and leads into no unloaded
/// tile.
fn is_small_island<'a>(
    tile: &'a Tile,
    region: u32,
    find: impl Fn(TileCoord) -> Option<&'a Tile>,
    is_unloaded: impl Fn(TileCoord) -> bool,
    least: f32,
    gap: f32,
) -> bool {
    if tile.region_areas[region as usize] >= least {
        return false;
    }
    let (mut parts, mut next, mut area) = (vec![(tile, region)], 0, 0.0);
    while let Some(&(tile, region)) = parts.get(next) {
        next += 1;
        area += f64::from(tile.region_areas[region as usize]);
        let is_far = |(other, _): &(&Tile, u32)| {
            (other.coord.x - tile.coord.x).abs().max((other.coord.z - tile.coord.z).abs()) > 1
        };
        let goes_on = |poly: u32, side| tile.regions[poly as usize] == region && is_unloaded(tile.coord.beside(side));
        if area >= f64::from(least) || parts.iter().any(is_far) || tile.seams.iter().any(|s| goes_on(s.poly, s.side)) {
            return false;
        }
        for (side, beside) in (0..4).filter_map(|side| Some((side, find(tile.coord.beside(side))?))) {
            match_seams(tile.border(side), beside.border((side + 2) % 4), gap, |ours, theirs, _, _| {
                let theirs = beside.regions[theirs.poly as usize];
                let is_new = !parts.iter().any(|part| (part.0.coord, part.1) == (beside.coord, theirs));
                if tile.regions[ours.poly as usize] == region && is_new {
                    parts.push((beside, theirs));
                }
            });
        }
    }
    true
}
