//! A mesh as sections: one header, then one section for each tile.

use std::sync::Arc;

use glam::DVec3;

use super::bytes::{Reader, Writer, damaged, f32_at, require};
use super::container::{FileWriter, Tag, sections};
use super::tile::{read_area, read_coord, read_tile, write_coord, write_tile};
use crate::area::{Area, Areas};
use crate::error::Error;
use crate::filter::{BOLTED, Filter};
use crate::level::check_origin;
use crate::limits::{MAX_AREAS, MAX_FILTERS, MAX_TILES};
use crate::mesh::{
    Bearings, Content, Graph, Header, LANDMARKS, Layer, LinkEnd, LinkId, NavMesh, Sector, Table, TileCoord, UNREACHED,
    Version,
};
use crate::settings::BakeSettings;
use crate::work::Workers;

pub const MESH: Tag = *b"MESH";
pub const TILE: Tag = *b"TILE";

impl NavMesh {
    /// The mesh as a `.nav` file. The same mesh always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        write_mesh(&mut file, &self.0);
        file.finish()
    }

    /// Reads a `.nav` file. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let sections = sections(bytes, &[MESH, TILE])?;
        read_mesh(meshes(&sections).next().ok_or_else(|| damaged("it holds no mesh"))?)
    }
}

/// The sections of each mesh in a file.
pub fn meshes<'a, 'b>(sections: &'b [(Tag, Reader<'a>)]) -> impl Iterator<Item = &'b [(Tag, Reader<'a>)]> {
    sections.chunk_by(|_, next| next.0 != MESH).filter(|sections| sections[0].0 == MESH)
}

pub fn write_mesh(file: &mut FileWriter, mesh: &Version) {
    file.section(MESH, |out| {
        write_header(out, &mesh.header);
        out.list(&mesh.filters, |out, (filter, _)| write_filter(out, filter));
        let mut unloaded: Vec<_> = mesh.unloaded.iter().map(|(_, &coord)| coord).collect();
        unloaded.sort_unstable();
        out.list(&unloaded, |out, &coord| write_coord(out, coord));
    });
    let mut sectors: Vec<&Sector> = mesh.sectors.iter().map(|(_, sector)| sector).collect();
    sectors.sort_unstable_by_key(|sector| sector.tile().coord);
    sectors.into_iter().for_each(|sector| file.section(TILE, |out| write_sector(out, sector)));
}

pub fn read_mesh(sections: &[(Tag, Reader)]) -> Result<NavMesh, Error> {
    read_mesh_into(sections, Table::default(), Table::default()).map(|mesh| NavMesh(Arc::new(mesh)))
}

/// The tables are empty. Tiles that have a slot in them keep it.
pub fn read_mesh_into(
    sections: &[(Tag, Reader)],
    slots: Table<Sector>,
    unloaded_slots: Table<TileCoord>,
) -> Result<Version, Error> {
    let mut input = sections[0].1;
    let (header, filters) = (read_header(&mut input)?, input.list(read_filter)?);
    require(filters.first() == Some(&Filter::default()) && filters.len() <= MAX_FILTERS + 1, "its filters are wrong")?;
    let unloaded = input.list(|input| read_coord(input, header.tile_size))?;
    let (mut contents, mut layers) = (Vec::with_capacity(sections.len()), Vec::with_capacity(sections.len()));
    for (_, mut input) in sections.iter().copied().filter(|section| section.0 == TILE) {
        contents.push(read_content(&mut input, header.tile_size)?);
        layers.push((0..filters.len()).map(|_| read_layer(&mut input)).collect::<Result<Vec<_>, _>>()?);
    }
    let coords: Vec<_> = contents.iter().map(|content| content.tile.coord).collect();
    require(coords.len() <= MAX_TILES && coords.is_sorted_by(|a, b| a < b), "its tiles are out of order")?;
    let mut mesh = Version::assemble_in(slots, header, contents, Workers::One);
    mesh.unloaded = unloaded_slots;
    mesh.unloaded.reserve(unloaded.iter().copied());
    unloaded.into_iter().for_each(|coord| mesh.unloaded.put(coord, Some(coord)));
    mesh.filters = Arc::new(filters.into_iter().map(|filter| (filter.clone(), mesh.rules(&filter))).collect());
    for (coord, layers) in coords.into_iter().zip(layers) {
        let (slot, sector) = mesh.sectors.at(coord).ok_or_else(|| damaged("a tile is missing"))?;
        require(layers.iter().all(|layer| fits(layer, sector)), "a tile's coarse graph does not fit it")?;
        mesh.update(slot, |sector| sector.layers = layers);
    }
    Ok(mesh)
}

pub fn write_header(out: &mut Writer, header: &Header) {
    header.origin.to_array().into_iter().for_each(|value| out.u64(value.to_bits()));
    out.floats(&[header.tile_size, header.storey_gap]);
    out.option(header.settings.as_ref(), |out, s| {
        out.floats(&[s.radius, s.height, s.climb, s.slope, s.min_island_area])
    });
    write_areas(out, &header.areas);
}

pub fn write_areas(out: &mut Writer, areas: &Areas) {
    out.list(&areas.iter().collect::<Vec<_>>(), |out, &area| {
        out.text(areas.name(area).unwrap_or_default());
        out.floats(&[areas.cost(area)]);
        out.u8(areas.is_included(area).into());
    });
}

pub fn read_header(input: &mut Reader) -> Result<Header, Error> {
    let origin = DVec3::from([input.u64()?, input.u64()?, input.u64()?].map(f64::from_bits));
    let (origin, tile_size, storey_gap) = (check_origin(origin).map_err(damaged)?, input.f32()?, input.f32()?);
    require((1.0..=1024.0).contains(&tile_size) && storey_gap >= 0.0, "its tile size is out of range")?;
    let settings = input.option(|input| {
        let [radius, height, climb, slope, min_island_area] =
            [input.f32()?, input.f32()?, input.f32()?, input.f32()?, input.f32()?];
        let settings = BakeSettings { radius, height, climb, slope, gap: 0.02, min_island_area, tile_size, threads: 0 };
        settings.validate().map_err(damaged).map(|()| settings)
    })?;
    Ok(Header { origin, tile_size, storey_gap, settings, areas: read_areas(input)? })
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
    out.floats(&filter.costs);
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

fn write_sector(out: &mut Writer, sector: &Sector) {
    write_tile(out, sector.tile());
    out.list(&sector.content.locks, |out, &lock| out.u8(lock));
    out.list(&sector.content.ends, |out, end| {
        out.u64(end.link.0);
        out.u16(end.end);
        out.u32(end.poly);
        out.points(&[end.at]);
        write_coord(out, end.far);
        out.floats(&[end.cost]);
        out.u8(end.area.0);
        out.u8(end.departs.into());
        out.u64(end.tag);
    });
    for layer in &sector.layers {
        out.list(&layer.graph.costs, |out, &cost| out.floats(&[cost]));
        out.list(&layer.graph.ways, |out, &way| out.u16(way));
        out.list(&layer.bearings, |out, bearings| out.floats(bearings));
    }
}

fn read_content(input: &mut Reader, tile_size: f32) -> Result<Content, Error> {
    let tile = Arc::new(read_tile(input, tile_size)?);
    let locks = input.records::<1>()?.as_flattened().to_vec();
    let ends = input.list(|input| {
        Ok(LinkEnd {
            link: LinkId(input.u64()?),
            end: input.u16()?,
            poly: input.u32()?,
            at: input.point()?,
            far: read_coord(input, tile_size)?,
            cost: input.f32()?,
            area: read_area(input)?,
            departs: input.bool()?,
            tag: input.u64()?,
        })
    })?;
    let ends_fit = ends.is_sorted_by_key(|end| end.poly)
        && ends.iter().all(|end| (end.poly as usize) < tile.len() && end.cost >= 0.0);
    require(ends_fit && locks.iter().all(|&lock| lock <= BOLTED), "a link or a door is out of range")?;
    Ok(Content { tile, ends, locks })
}

fn read_layer(input: &mut Reader) -> Result<Layer, Error> {
    let costs = input.records()?.iter().map(|&cost| f32::from_le_bytes(cost)).collect();
    let ways = input.records()?.iter().map(|&way| u16::from_le_bytes(way)).collect();
    let bearings = |bytes: &[u8; 4 * LANDMARKS]| -> Bearings { std::array::from_fn(|k| f32_at(bytes, 4 * k)) };
    Ok(Layer { graph: Arc::new(Graph { costs, ways }), bearings: input.records()?.iter().map(bearings).collect() })
}

fn fits(layer: &Layer, sector: &Sector) -> bool {
    let (nodes, polys, Graph { costs, ways }) = (sector.nodes.len(), sector.tile().len(), &*layer.graph);
    let none_negative = |costs: &[f32]| costs.iter().fold(true, |all, &cost| all & (cost >= 0.0));
    (costs.len(), ways.len(), layer.bearings.len()) == (nodes * nodes, nodes * polys, nodes)
        && none_negative(costs)
        && none_negative(layer.bearings.as_flattened())
        && ways.iter().fold(true, |all, &way| all & ((way < polys as u16) | (way == UNREACHED)))
}
