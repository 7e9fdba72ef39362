//! The versions of meshes and volumes that a snapshot refers to. Each is stored once, with what its history has left in it.

use std::sync::Arc;

use crate::error::Error;
use crate::file::{FileWriter, MESH, Reader, TILE, Tag, Writer, damaged, meshes, read_mesh_into, require, sections};
use crate::limits::MAX_TILES;
use crate::mesh::{NavMesh, Table, TileCoord};
use crate::volume::{VOLUME, Volume, read_volume, write_volume};

pub const VERSION: Tag = *b"VERS";

#[derive(Default)]
pub struct Shelf {
    meshes: Vec<NavMesh>,
    volumes: Vec<Volume>,
}

/// An item's number, which it is given if it has none.
fn number<T: Clone>(items: &mut Vec<T>, item: &T, is_same: impl Fn(&T) -> bool) -> u32 {
    let number = items.iter().position(is_same).unwrap_or(items.len());
    items.extend((number == items.len()).then(|| item.clone()));
    number as u32
}

impl Shelf {
    pub fn put(&mut self, out: &mut Writer, mesh: &NavMesh) {
        out.u32(number(&mut self.meshes, mesh, |other| Arc::ptr_eq(&other.0, &mesh.0)));
    }

    pub fn get(&self, input: &mut Reader) -> Result<NavMesh, Error> {
        self.meshes.get(input.u32()? as usize).cloned().ok_or_else(|| damaged("a mesh is missing"))
    }

    pub fn put_volume(&mut self, out: &mut Writer, volume: Option<&Volume>) {
        out.put(&volume.map(|volume| number(&mut self.volumes, volume, |other| Arc::ptr_eq(&other.0, &volume.0))));
    }

    pub fn get_volume(&self, input: &mut Reader) -> Result<Option<Volume>, Error> {
        input.option(|input| {
            self.volumes.get(input.u32()? as usize).cloned().ok_or_else(|| damaged("a volume is missing"))
        })
    }

    pub fn write(&self, file: &mut FileWriter) {
        self.volumes.iter().for_each(|volume| file.section(VOLUME, |out| write_volume(out, volume)));
        for mesh in &self.meshes {
            file.section(VERSION, |out| {
                out.put(&(mesh.0.sectors.page_order(), mesh.0.unloaded.page_order()));
                out.put(&(mesh.0.areas_in_use, mesh.0.surveyed));
                out.blob(&mesh.to_bytes());
            });
        }
    }

    pub fn read(sections: &[(Tag, Reader)]) -> Result<Self, Error> {
        let versions = sections.iter().filter(|section| section.0 == VERSION);
        let meshes: Vec<_> = versions.map(|section| read_version(section.1)).collect::<Result<_, _>>()?;
        let are_alike = meshes.iter().all(|mesh| mesh.tile_size() == meshes[0].tile_size());
        require(are_alike, "its meshes have different tile sizes")?;
        let volumes =
            sections.iter().filter(|section| section.0 == VOLUME).map(|section| read_volume(&mut section.1.clone()));
        Ok(Self { meshes, volumes: volumes.collect::<Result<_, _>>()? })
    }
}

fn read_version(mut input: Reader) -> Result<NavMesh, Error> {
    let (sectors, unloaded): (Vec<TileCoord>, Vec<TileCoord>) = input.get()?;
    let (areas_in_use, surveyed): (u32, [usize; 2]) = input.get()?;
    let counts = [sectors.len(), unloaded.len(), surveyed[0], surveyed[1]];
    require(counts.iter().all(|&count| count <= MAX_TILES), "it has too many tiles")?;
    let sections = sections(input.blob()?, &[MESH, TILE])?;
    let first = meshes(&sections).next().ok_or_else(|| damaged("a mesh is missing"))?;
    let mut mesh = read_mesh_into(first, Table::with_pages(&sectors), Table::with_pages(&unloaded))?;
    (mesh.areas_in_use, mesh.surveyed) = (mesh.areas_in_use | areas_in_use, surveyed);
    mesh.refresh_rules();
    Ok(NavMesh(Arc::new(mesh)))
}
