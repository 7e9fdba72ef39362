//! A mesh as sections: one header, one section for each tile, and one for the coarse graphs.

use std::sync::Arc;

use super::bytes::{Reader, Writer, damaged, require};
use super::container::{FileWriter, Section, Tag, find_section, section_groups};
use super::graphs::{GRAPHS, read_graphs, write_graphs};
use super::header::{read_area, read_filter, read_header, write_filter, write_header};
use super::open::FileReader;
use super::tile::{read_coord, read_tile, write_coord, write_tile};
use crate::error::Error;
use crate::limits::{MAX_FILTERS, MAX_TILES};
use crate::mesh::filter::{BOLTED, Filter};
use crate::mesh::{
    DoorId, DoorPart, LinkEnd, LinkId, LinkedTile, LockSet, MeshData, NavMesh, Prism, TileContent, TileCoord, TileTable,
};
use crate::tasks::Workers;

pub const MESH: Tag = *b"MESH";
pub const TILE: Tag = *b"TILE";

/// This bit of a stored lock says that another lock of the same set follows.
const MORE_LOCKS: u8 = 0x80;
const BAKED_TILES: Tag = *b"bakd";

/// The ids of links are below this, which leaves a world that adopts them room to count on.
const MAX_LINK_ID: u64 = 1 << 61;

impl NavMesh {
    /// The mesh as a `.nav` file. The same mesh always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        write_mesh(&mut file, &self.0);
        file.finish()
    }

    /// Reads a `.nav` file. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let sections = file.sections(&[MESH, TILE])?;
        read_mesh(section_groups(&sections, MESH).next().ok_or_else(|| damaged("it holds no mesh"))?)
    }
}

pub fn write_mesh(file: &mut FileWriter, mesh: &MeshData) {
    file.section(MESH, |out| {
        write_header(out, &mesh.header);
        out.list(&mesh.filters, |out, (filter, _)| write_filter(out, filter));
        let mut unloaded: Vec<_> = mesh.unloaded.iter().map(|(_, &coord)| coord).collect();
        unloaded.sort_unstable();
        out.list(&unloaded, |out, &coord| write_coord(out, coord));
    });
    if let Some(baked) = &mesh.baked {
        file.section(BAKED_TILES, |out| out.put(baked));
    }
    let mut linked_tiles: Vec<&LinkedTile> = mesh.linked_tiles.iter().map(|(_, linked)| linked).collect();
    linked_tiles.sort_unstable_by_key(|linked| linked.tile().coord);
    linked_tiles.iter().for_each(|linked| file.section(TILE, |out| write_content(out, &linked.content)));
    file.cache(GRAPHS, |out| write_graphs(out, mesh, &linked_tiles));
}

/// Reads a mesh from a `MESH` section and the sections that follow it.
pub fn read_mesh(sections: &[Section]) -> Result<NavMesh, Error> {
    read_mesh_into(sections, TileTable::default(), TileTable::default()).map(|mesh| NavMesh(Arc::new(mesh)))
}

/// Reads a mesh into two empty tables. A tile for which a table has reserved a slot gets that slot.
pub fn read_mesh_into(
    sections: &[Section],
    slots: TileTable<LinkedTile>,
    unloaded_slots: TileTable<TileCoord>,
) -> Result<MeshData, Error> {
    let mut input = sections[0].1;
    let (header, filters) = (read_header(&mut input)?, input.list(read_filter)?);
    require(filters.first() == Some(&Filter::default()) && filters.len() <= MAX_FILTERS + 1, "its filters are wrong")?;
    let unloaded = input.list(|input| read_coord(input, header.tile_size))?;
    let tiles = sections.iter().copied().filter(|section| section.0 == TILE);
    let contents = tiles.map(|(_, mut input)| read_content(&mut input, header.tile_size));
    let contents = contents.collect::<Result<Vec<_>, _>>()?;
    let coords: Vec<_> = contents.iter().map(|content| content.tile.coord).collect();
    require(coords.len() <= MAX_TILES && coords.is_sorted_by(|a, b| a < b), "its tiles are out of order")?;
    let mut mesh = MeshData::assemble_in(slots, header, contents, Workers::ONE);
    mesh.unloaded = unloaded_slots;
    mesh.unloaded.reserve(unloaded.iter().copied());
    unloaded.into_iter().for_each(|coord| mesh.unloaded.put(coord, Some(coord)));
    let read_baked = |mut input: Reader| input.list(|input| read_coord(input, mesh.header.tile_size));
    let baked = find_section(sections, BAKED_TILES).map(read_baked).transpose()?;
    mesh.baked = baked.map(|coords| Arc::new(coords.into_iter().collect()));
    match GRAPHS.find(sections)? {
        Some(mut input) => {
            mesh.filters = Arc::new(filters.into_iter().map(|filter| (filter.clone(), mesh.rules(&filter))).collect());
            read_graphs(&mut input, &mut mesh, &coords)?;
        }
        None => filters.into_iter().for_each(|filter| mesh.add_landmarks(filter, Workers::ONE)),
    }
    Ok(mesh)
}

fn write_content(out: &mut Writer, content: &TileContent) {
    write_tile(out, &content.tile);
    out.list(&content.locks, write_locks);
    out.list(&content.ends, |out, end| {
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
    out.list(&content.prisms, write_prism);
    out.list(&content.doors, |out, door| {
        out.u64(door.id.0);
        write_prism(out, &door.prism);
    });
}

/// Writes a byte for each lock of a set.
pub fn write_locks(out: &mut Writer, set: &LockSet) {
    let last = set.locks().last();
    set.locks().for_each(|lock| out.u8(if Some(lock) == last { lock } else { lock | MORE_LOCKS }));
}

pub fn read_locks(input: &mut Reader) -> Result<LockSet, Error> {
    let mut set = LockSet::default();
    loop {
        let byte = input.u8()?;
        require(byte & !MORE_LOCKS <= BOLTED, "a door is out of range")?;
        set = set.with(byte & !MORE_LOCKS);
        if byte & MORE_LOCKS == 0 {
            return Ok(set);
        }
    }
}

fn write_prism(out: &mut Writer, prism: &Prism) {
    out.list(&prism.outline, |out, corner| out.floats(&corner.to_array()));
    out.floats(&prism.heights);
    out.u8(prism.lock);
}

fn read_prism(input: &mut Reader) -> Result<Prism, Error> {
    let prism = Prism { outline: input.list(Reader::vec2)?, heights: [input.f32()?, input.f32()?], lock: input.u8()? };
    require(prism.lock <= BOLTED, "a door is out of range").map(|()| prism)
}

fn read_content(input: &mut Reader, tile_size: f32) -> Result<TileContent, Error> {
    let tile = Arc::new(read_tile(input, tile_size)?);
    let locks = input.list(read_locks)?;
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
        && ends.iter().all(|end| (end.poly as usize) < tile.len() && end.cost >= 0.0 && end.link.0 < MAX_LINK_ID);
    let prisms = input.list(read_prism)?.into();
    let doors = input.list(|input| Ok(DoorPart { id: DoorId(input.u64()?), prism: read_prism(input)? }))?.into();
    require(ends_fit, "a link is out of range")?;
    Ok(TileContent { tile, ends, locks, prisms, doors })
}
