//! Cuts joined polygons along the borders of tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::limits::MAX_TILES;
use crate::math::geometry::{Rect, cyclic_pairs, floor, signed_area};
use crate::mesh::{HeightSurface, OPEN, PolyAttributes, PolyVertex, Polygons, Tile, TileCoord, TileGeometry, WALL};

/// Cuts polygons into sorted tiles. Until `build_tile` renumbers them, the pieces' `across` names polygons of the
/// source.
pub fn cut_into_tiles(source: &Polygons, surfaces: &[HeightSurface], size: f32) -> Result<Vec<Tile>, Error> {
    let mut pieces: BTreeMap<TileCoord, (Polygons, Vec<u32>)> = BTreeMap::new();
    for (index, poly) in source.polys.iter().enumerate() {
        let outline = source
            .corners_of(index)
            .iter()
            .map(|c| PolyVertex { across: if c.across == OPEN { WALL } else { c.across }, ..*c });
        for (x, strip) in strips(outline.collect(), 0, size) {
            for (z, piece) in strips(strip, 1, size) {
                let (polygons, origins) = pieces.entry(TileCoord { x, z }).or_default();
                polygons.push(piece, poly.attributes, poly.heights);
                origins.push(index as u32);
            }
            if pieces.len() > MAX_TILES {
                return Err(Error::TooLarge(format!("the polygons cover more than {MAX_TILES} tiles of {size} m")));
            }
        }
    }
    let tiles =
        pieces.into_iter().map(|(coord, (polygons, origins))| build_tile(coord, size, polygons, &origins, surfaces));
    tiles.collect()
}

/// The parts of a convex outline between the tile borders across one axis, each with its column or row.
fn strips(mut rest: Vec<PolyVertex>, axis: usize, size: f32) -> Vec<(i32, Vec<PolyVertex>)> {
    let bounds = Rect::around(rest.iter().map(|corner| corner.at));
    let mut parts = Vec::new();
    for strip in floor(bounds.min[axis] / size).. {
        let line = (strip + 1) as f32 * size;
        if line >= bounds.max[axis] {
            parts.push((strip, rest));
            break;
        }
        parts.push((strip, clip_to_side(&rest, axis, line, -1.0)));
        rest = clip_to_side(&rest, axis, line, 1.0);
    }
    parts.retain(|(_, part)| signed_area(part.iter().map(|corner| corner.at)) > 0.0);
    parts
}

/// The part of a convex outline on one side of a line, with an open edge along that line.
fn clip_to_side(outline: &[PolyVertex], axis: usize, line: f32, sign: f32) -> Vec<PolyVertex> {
    let mut part = Vec::with_capacity(outline.len() + 1);
    for (a, b) in cyclic_pairs(outline) {
        let (from, to) = ((a.at[axis] - line) * sign, (b.at[axis] - line) * sign);
        if from > 0.0 || (from == 0.0 && to >= 0.0) {
            part.push(a);
        }
        if from >= 0.0 && to < 0.0 {
            part.push(PolyVertex {
                at: if from == 0.0 { a.at } else { crossing(a.at, b.at, axis, line) },
                across: OPEN,
            });
        } else if from < 0.0 && to > 0.0 {
            part.push(PolyVertex { at: crossing(a.at, b.at, axis, line), across: a.across });
        }
    }
    cyclic_pairs(&part).filter(|(a, b)| a.at != b.at).map(|(a, _)| a).collect()
}

/// Where an edge crosses a line. Both polygons of the edge get the same point, whichever way they run along it.
fn crossing(a: Vec2, b: Vec2, axis: usize, line: f32) -> Vec2 {
    let (low, high) = if a[axis] < b[axis] { (a.as_dvec2(), b.as_dvec2()) } else { (b.as_dvec2(), a.as_dvec2()) };
    let mut point = (low + (high - low) * ((f64::from(line) - low[axis]) / (high[axis] - low[axis]))).as_vec2();
    point[axis] = line;
    point
}

/// Renumbers neighbours and surfaces for one tile. `origins` has each piece's polygon in the source, in order.
fn build_tile(
    coord: TileCoord,
    size: f32,
    mut polygons: Polygons,
    origins: &[u32],
    all: &[HeightSurface],
) -> Result<Tile, Error> {
    debug_assert!(origins.is_sorted(), "pieces are found by binary search");
    for corner in polygons.corners.iter_mut().filter(|corner| corner.across < OPEN) {
        corner.across = origins.binary_search(&corner.across).map_or(OPEN, |piece| piece as u32);
    }
    let (mut surfaces, mut renamed) = (Vec::<HeightSurface>::new(), FxHashMap::default());
    for PolyAttributes { surface, .. } in polygons.polys.iter_mut().map(|poly| &mut poly.attributes) {
        let source = *surface as usize;
        *surface = *renamed.entry(source).or_insert_with(|| {
            surfaces.push(all[source].clone());
            surfaces.len() as u32 - 1
        });
    }
    Tile::new(coord, size, polygons, Arc::new(TileGeometry { surfaces, ..TileGeometry::default() }))
}
