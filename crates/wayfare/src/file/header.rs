//! What holds for a whole mesh, as bytes: its origin, its agent, its areas and its filters.

use glam::DVec3;

use super::bytes::{Reader, Writer, damaged, require};
use crate::error::Error;
use crate::level::area::{Area, Areas};
use crate::level::check_origin;
use crate::limits::MAX_AREAS;
use crate::mesh::MeshHeader;
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::filter::Filter;

/// This bit of the byte that counts the parts of the settings says that the radius is fixed.
const FIXED_RADIUS: u8 = 0x80;

pub fn write_header(out: &mut Writer, header: &MeshHeader) {
    header.origin.to_array().into_iter().for_each(|value| out.u64(value.to_bits()));
    out.floats(&[header.tile_size, header.storey_gap]);
    // The byte counts the parts that follow: none, the agent, or the agent and the bounds.
    let parts = |s: &BakeSettings| (1 + u8::from(s.bounds.is_some())) | if s.fixed_radius { FIXED_RADIUS } else { 0 };
    out.u8(header.settings.as_ref().map_or(0, parts));
    if let Some(s) = &header.settings {
        out.floats(&[s.radius, s.height, s.climb, s.slope, s.min_island_area, s.gap, header.baked_radius]);
        s.bounds.iter().for_each(|bounds| out.put(bounds));
    }
    write_areas(out, &header.areas);
}

pub fn read_header(input: &mut Reader) -> Result<MeshHeader, Error> {
    let origin = DVec3::from([input.u64()?, input.u64()?, input.u64()?].map(f64::from_bits));
    let (origin, tile_size, storey_gap) = (check_origin(origin).map_err(damaged)?, input.f32()?, input.f32()?);
    require((1.0..=1024.0).contains(&tile_size) && storey_gap >= 0.0, "its tile size is out of range")?;
    let parts = input.u8()?;
    require(parts == 0 || matches!(parts & !FIXED_RADIUS, 1 | 2), "its settings are of an unknown kind")?;
    let (settings, baked_radius) = (parts > 0).then(|| read_agent(input, tile_size, parts)).transpose()?.unzip();
    let baked_radius = baked_radius.unwrap_or(0.0);
    Ok(MeshHeader { origin, tile_size, storey_gap, settings, baked_radius, areas: read_areas(input)? })
}

/// The settings, and the radius that the ground was baked for, which is 0 for a mesh made from polygons.
fn read_agent(input: &mut Reader, tile_size: f32, parts: u8) -> Result<(BakeSettings, f32), Error> {
    let [radius, height, climb, slope, min_island_area, gap, baked_radius] = input.get()?;
    let bounds = (parts & !FIXED_RADIUS == 2).then(|| input.get()).transpose()?;
    let fixed_radius = parts & FIXED_RADIUS != 0;
    let settings = BakeSettings {
        radius,
        height,
        climb,
        slope,
        gap,
        min_island_area,
        tile_size,
        bounds,
        fixed_radius,
        threads: 0,
    };
    settings.validate().map_err(damaged)?;
    require(baked_radius == 0.0 || (0.05..=50.0).contains(&baked_radius), "its baked radius is out of range")?;
    Ok((settings, baked_radius))
}

pub fn read_area(input: &mut Reader) -> Result<Area, Error> {
    let area = input.u8()?;
    require(usize::from(area) < MAX_AREAS, "an area is out of range").map(|()| Area(area))
}

pub fn write_areas(out: &mut Writer, areas: &Areas) {
    out.list(&areas.iter().collect::<Vec<_>>(), |out, &area| {
        out.text(areas.name(area).unwrap_or_default());
        out.floats(&[areas.cost(area)]);
        out.u8(areas.is_included(area).into());
    });
}

pub fn read_areas(input: &mut Reader) -> Result<Areas, Error> {
    let mut areas = Areas::default();
    input.list(|input| {
        let area = areas.define(input.text()?).map_err(damaged)?;
        areas.set_cost(area, input.f32()?).map_err(damaged)?;
        input.bool().map(|included| areas.set_included(area, included))
    })?;
    Ok(areas)
}

pub fn write_filter(out: &mut Writer, filter: &Filter) {
    out.floats(filter.costs());
    [filter.included, filter.excluded, filter.keys].into_iter().for_each(|bits| out.u32(bits));
}

pub fn read_filter(input: &mut Reader) -> Result<Filter, Error> {
    let mut filter = Filter::default();
    for area in (0..MAX_AREAS as u8).map(Area) {
        let cost = input.f32()?;
        if cost != 0.0 {
            filter.set_cost(area, cost).map_err(damaged)?;
        }
    }
    Ok(Filter { included: input.u32()?, excluded: input.u32()?, keys: input.u32()?, ..filter })
}
