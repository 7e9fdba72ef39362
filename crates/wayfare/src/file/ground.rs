//! What a tile keeps of the level, as bytes: its surfaces, its barriers and its markings.
//!
//! `v1/tile.rs` writes this layout too, so a change here needs one there.

use glam::Vec3;

use super::bytes::{Reader, Writer, in_range, require, vec3_at};
use crate::area::Area;
use crate::error::Error;
use crate::geometry::Plane;
use crate::limits::MAX_AREAS;
use crate::mesh::{Barrier, Facet, Footing, Marking, Surface};

pub fn write_ground(out: &mut Writer, footing: &Footing) {
    out.list(&footing.surfaces, write_surface);
    out.list(&footing.barriers, |out, barrier| {
        out.points(&barrier.ends);
        out.u8(barrier.solid.into());
    });
    out.list(&footing.markings, |out, marking| write_triangle(out, &marking.corners, marking.area));
}

pub fn read_ground(input: &mut Reader) -> Result<Footing, Error> {
    let (surfaces, barriers) = (input.list(read_surface)?, read_barriers(input)?);
    let markings = read_triangles(input)?.into_iter().map(|Facet { corners, area }| Marking { corners, area });
    Ok(Footing { surfaces, barriers, markings: markings.collect() })
}

fn write_surface(out: &mut Writer, surface: &Surface) {
    out.option(surface.plane.as_ref(), |out, plane| {
        out.points(&[plane.point]);
        out.floats(&plane.slope.to_array());
    });
    out.list(&surface.facets, |out, facet| write_triangle(out, &facet.corners, facet.area));
}

fn read_surface(input: &mut Reader) -> Result<Surface, Error> {
    let plane = input.option(|input| Ok(Plane { point: input.point()?, slope: input.vec2()? }))?;
    Ok(Surface { plane, facets: read_triangles(input)?, samples: None })
}

fn read_barriers(input: &mut Reader) -> Result<Vec<Barrier>, Error> {
    let barrier = |bytes: &[u8; 25]| Barrier { ends: [vec3_at(bytes, 0), vec3_at(bytes, 12)], solid: bytes[24] != 0 };
    let barriers: Vec<Barrier> = input.records()?.iter().map(barrier).collect();
    require(all_in_range(barriers.iter().flat_map(|barrier| &barrier.ends)), "a barrier is out of range")?;
    Ok(barriers)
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
