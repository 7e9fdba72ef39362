//! A tile as bytes. Reading checks every index and coordinate.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::bytes::{Reader, Writer, f32_at, in_range, require, u16_at, u32_at, vec3_at};
use crate::area::Area;
use crate::error::Error;
use crate::geometry::Plane;
use crate::limits::MAX_AREAS;
use crate::mesh::{
    Barrier, Corner, Facet, Footing, Ground, Marking, Near, OPEN, Poly, Polygons, Run, Samples, Surface, Tile,
    TileCoord, WALL,
};

pub fn write_coord(out: &mut Writer, coord: TileCoord) {
    out.u32(coord.x as u32);
    out.u32(coord.z as u32);
}

pub fn read_coord(input: &mut Reader, tile_size: f32) -> Result<TileCoord, Error> {
    let coord = TileCoord { x: input.u32()? as i32, z: input.u32()? as i32 };
    require([coord.x, coord.z].into_iter().all(|k| in_range(k as f32 * tile_size)), "a tile is out of range")
        .map(|()| coord)
}

pub fn read_area(input: &mut Reader) -> Result<Area, Error> {
    let area = input.u8()?;
    require(usize::from(area) < MAX_AREAS, "an area is out of range").map(|()| Area(area))
}

pub fn write_tile(out: &mut Writer, tile: &Tile) {
    write_coord(out, tile.coord);
    out.list(&tile.footing.surfaces, write_surface);
    out.list(&tile.footing.barriers, |out, barrier| {
        out.points(&barrier.ends);
        out.u8(barrier.solid.into());
    });
    out.list(&tile.footing.markings, |out, marking| write_triangle(out, &marking.corners, marking.area));
    write_polygons(out, &tile.polygons);
}

pub fn read_tile(input: &mut Reader, tile_size: f32) -> Result<Tile, Error> {
    let coord = read_coord(input, tile_size)?;
    let surfaces = input.list(read_surface)?;
    let barriers: Vec<Barrier> = input
        .records::<25>()?
        .iter()
        .map(|b| Barrier { ends: [vec3_at(b, 0), vec3_at(b, 12)], solid: b[24] != 0 })
        .collect();
    require(all_in_range(barriers.iter().flat_map(|barrier| &barrier.ends)), "a barrier is out of range")?;
    let markings =
        read_triangles(input)?.into_iter().map(|Facet { corners, area }| Marking { corners, area }).collect();
    read_polygons(input, coord, tile_size, Arc::new(Footing { surfaces, barriers, markings }))
}

pub fn write_polygons(out: &mut Writer, polygons: &Polygons) {
    out.list(&polygons.polys, |out, poly| {
        out.u32(poly.count);
        out.u32(poly.ground.surface);
        out.floats(&poly.heights);
        out.u16(poly.ground.door);
        out.u8(poly.ground.area.0);
    });
    out.list(&polygons.corners, |out, corner| {
        out.floats(&corner.at.to_array());
        // `WALL` and `OPEN` are the two highest values at either width.
        out.u16(corner.across as u16);
    });
}

pub fn read_polygons(
    input: &mut Reader,
    coord: TileCoord,
    tile_size: f32,
    footing: Arc<Footing>,
) -> Result<Tile, Error> {
    let (mut total, mut is_sound) = (0u64, true);
    let polys = input.records::<19>()?.iter().map(|bytes| {
        let ground = Ground { surface: u32_at(bytes, 4), door: u16_at(bytes, 16), area: Area(bytes[18]) };
        let poly = Poly {
            first: total as u32,
            count: u32_at(bytes, 0),
            ground,
            heights: [f32_at(bytes, 8), f32_at(bytes, 12)],
        };
        total += u64::from(poly.count);
        is_sound &= (poly.count >= 3)
            & ((ground.surface as usize) < footing.surfaces.len())
            & (usize::from(bytes[18]) < MAX_AREAS);
        is_sound &= (poly.heights[0] <= poly.heights[1]) & in_range(poly.heights[0]) & in_range(poly.heights[1]);
        poly
    });
    let polys: Vec<Poly> = polys.collect();
    let rect = coord.rect(tile_size);
    let corners = input.records::<10>()?.iter().map(|bytes| {
        let (at, across) = (Vec2::new(f32_at(bytes, 0), f32_at(bytes, 4)), u16_at(bytes, 8));
        let across = if across >= OPEN as u16 { WALL << 16 | u32::from(across) } else { across.into() };
        is_sound &= rect.contains(at) & ((across >= OPEN) | ((across as usize) < polys.len()));
        Corner { at, across }
    });
    let corners: Vec<Corner> = corners.collect();
    require(is_sound && total == corners.len() as u64, "a polygon is out of range")?;
    Tile::new(coord, tile_size, Polygons { polys, corners }, footing)
}

fn write_triangle(out: &mut Writer, corners: &[Vec3; 3], area: Area) {
    out.points(corners);
    out.u8(area.0);
}

fn all_in_range<'a>(points: impl Iterator<Item = &'a Vec3>) -> bool {
    points.fold(true, |all, point| all & in_range(point.x) & in_range(point.y) & in_range(point.z))
}

fn read_triangles(input: &mut Reader) -> Result<Vec<Facet>, Error> {
    let facet = |bytes: &[u8; 37]| Facet {
        corners: [vec3_at(bytes, 0), vec3_at(bytes, 12), vec3_at(bytes, 24)],
        area: Area(bytes[36]),
    };
    let facets: Vec<Facet> = input.records()?.iter().map(facet).collect();
    let is_sound =
        facets.iter().all(|facet| all_in_range(facet.corners.iter()) && usize::from(facet.area.0) < MAX_AREAS);
    require(is_sound, "a triangle is out of range").map(|()| facets)
}

fn write_surface(out: &mut Writer, surface: &Surface) {
    out.option(surface.plane.as_ref(), |out, plane| {
        out.points(&[plane.point]);
        out.floats(&plane.slope.to_array());
    });
    out.list(&surface.facets, |out, facet| write_triangle(out, &facet.corners, facet.area));
    out.option(surface.samples.as_ref(), |out, samples| {
        out.floats(&[samples.origin.x, samples.origin.y, samples.spacing]);
        out.list(&samples.rows, |out, &row| out.u32(row));
        out.list(&samples.runs, |out, run| {
            out.u16(run.first);
            out.u16(run.last);
            out.u32(run.facet);
        });
        out.list(&samples.near_steps, |out, near| {
            near.patch.into_iter().for_each(|k| out.u16(k));
            out.u32(near.facet);
        });
    });
}

fn read_surface(input: &mut Reader) -> Result<Surface, Error> {
    let plane = input.option(|input| Ok(Plane { point: input.point()?, slope: input.vec2()? }))?;
    let facets = read_triangles(input)?;
    let samples = input.option(|input| {
        let (origin, spacing) = (input.vec2()?, input.f32()?);
        let rows: Vec<u32> = input.records()?.iter().map(|&row| u32::from_le_bytes(row)).collect();
        let run = |bytes: &[u8; 8]| Run { first: u16_at(bytes, 0), last: u16_at(bytes, 2), facet: u32_at(bytes, 4) };
        let runs: Vec<Run> = input.records()?.iter().map(run).collect();
        let near = |bytes: &[u8; 8]| Near { patch: [u16_at(bytes, 0), u16_at(bytes, 2)], facet: u32_at(bytes, 4) };
        let near_steps: Vec<Near> = input.records()?.iter().map(near).collect();
        let rows_fit = rows.is_sorted() && rows.last() == Some(&(runs.len() as u32));
        let runs_fit = (runs.iter().map(|run| run.facet).chain(near_steps.iter().map(|near| near.facet)))
            .fold(true, |all, facet| all & ((facet as usize) < facets.len()));
        require(spacing > 0.0 && rows_fit && runs_fit, "a height sample is out of range")?;
        Ok(Samples { origin, spacing, rows, runs, near_steps })
    })?;
    Ok(Surface { plane, facets, samples })
}
