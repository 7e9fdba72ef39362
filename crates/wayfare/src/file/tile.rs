//! A tile as bytes. Reading checks every index and coordinate.

use std::sync::Arc;

use glam::Vec2;

use super::bytes::{Reader, Writer, f32_at, in_range, require, u16_at, u32_at};
use super::tile_geometry::{read_tile_geometry, write_tile_geometry};
use crate::error::Error;
use crate::level::area::Area;
use crate::limits::MAX_AREAS;
use crate::mesh::{OPEN, Poly, PolyAttributes, PolyVertex, Polygons, Tile, TileCoord, TileGeometry, WALL};

/// A polygon is refused if it is further than this from convex, in metres, since a search could go round in it for
/// ever. Rounding does far less, even at the limit of the coordinates.
const MAX_DENT: f32 = 0.25;

pub fn write_coord(out: &mut Writer, coord: TileCoord) {
    out.u32(coord.x as u32);
    out.u32(coord.z as u32);
}

/// Reads a tile's coordinates, and checks that a tile of this size lies within the range of a mesh.
pub fn read_coord(input: &mut Reader, tile_size: f32) -> Result<TileCoord, Error> {
    let coord = TileCoord { x: input.u32()? as i32, z: input.u32()? as i32 };
    require([coord.x, coord.z].into_iter().all(|k| in_range(k as f32 * tile_size)), "a tile is out of range")
        .map(|()| coord)
}

pub fn write_tile(out: &mut Writer, tile: &Tile) {
    write_coord(out, tile.coord);
    write_tile_geometry(out, &tile.geometry);
    write_polygons(out, &tile.polygons);
}

pub fn read_tile(input: &mut Reader, tile_size: f32) -> Result<Tile, Error> {
    let coord = read_coord(input, tile_size)?;
    let geometry = Arc::new(read_tile_geometry(input)?);
    read_polygons(input, coord, tile_size, geometry)
}

pub fn write_polygons(out: &mut Writer, polygons: &Polygons) {
    out.list(&polygons.polys, |out, poly| {
        out.u32(poly.count);
        out.u32(poly.attributes.surface);
        out.floats(&poly.heights);
        out.u16(poly.attributes.door);
        out.u8(poly.attributes.area.0);
    });
    out.list(&polygons.corners, |out, corner| {
        out.floats(&corner.at.to_array());
        // `WALL` and `OPEN` are the two highest values at either width.
        out.u16(corner.across as u16);
    });
}

/// Reads the polygons of the tile at `coord`, and makes the tile from them and `geometry`.
pub fn read_polygons(
    input: &mut Reader,
    coord: TileCoord,
    tile_size: f32,
    geometry: Arc<TileGeometry>,
) -> Result<Tile, Error> {
    // The checks use `&` and are tested once at the end, so that the loops do not branch on them.
    let (mut corner_count, mut is_valid) = (0u64, true);
    let polys = input.records::<19>()?.iter().map(|bytes| {
        let ground = PolyAttributes { surface: u32_at(bytes, 4), door: u16_at(bytes, 16), area: Area(bytes[18]) };
        let poly = Poly {
            first: corner_count as u32,
            count: u32_at(bytes, 0),
            attributes: ground,
            heights: [f32_at(bytes, 8), f32_at(bytes, 12)],
        };
        corner_count += u64::from(poly.count);
        is_valid &= (poly.count >= 3)
            & ((ground.surface as usize) < geometry.surfaces.len())
            & (usize::from(bytes[18]) < MAX_AREAS);
        is_valid &= (poly.heights[0] <= poly.heights[1]) & in_range(poly.heights[0]) & in_range(poly.heights[1]);
        poly
    });
    let polys: Vec<Poly> = polys.collect();
    let rect = coord.rect(tile_size);
    let corners = input.records::<10>()?.iter().map(|bytes| {
        let (at, across) = (Vec2::new(f32_at(bytes, 0), f32_at(bytes, 4)), u16_at(bytes, 8));
        let across = if across >= OPEN as u16 { WALL << 16 | u32::from(across) } else { across.into() };
        is_valid &= rect.contains(at) & ((across >= OPEN) | ((across as usize) < polys.len()));
        PolyVertex { at, across }
    });
    let corners: Vec<PolyVertex> = corners.collect();
    require(is_valid && corner_count == corners.len() as u64, "a polygon is out of range")?;
    let polygons = Polygons { polys, corners };
    require(!polygons.has_dent(MAX_DENT), "a polygon is not convex")?;
    Tile::new(coord, tile_size, polygons, geometry)
}
