//! The versions of meshes that a snapshot refers to. Each is stored once, with what its history has left in it.

use std::sync::Arc;

use super::bytes::{Reader, Writer, damaged, require};
use super::container::{FileWriter, Tag, sections};
use super::mesh::{MESH, TILE, meshes, read_mesh_into};
use crate::error::Error;
use crate::limits::MAX_TILES;
use crate::mesh::{NavMesh, Table, TileCoord};

pub const VERSION: Tag = *b"VERS";

#[derive(Default)]
pub struct Shelf(Vec<NavMesh>);

impl Shelf {
    /// Writes a mesh's number.
    pub fn put(&mut self, out: &mut Writer, mesh: &NavMesh) {
        let known = self.0.iter().position(|other| Arc::ptr_eq(&other.0, &mesh.0));
        out.u32(known.unwrap_or(self.0.len()) as u32);
        self.0.extend(known.is_none().then(|| mesh.clone()));
    }

    pub fn get(&self, input: &mut Reader) -> Result<NavMesh, Error> {
        self.0.get(input.u32()? as usize).cloned().ok_or_else(|| damaged("a mesh is missing"))
    }

    pub fn write(&self, file: &mut FileWriter) {
        for mesh in &self.0 {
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
        require(are_alike, "its meshes have different tile sizes").map(|()| Self(meshes))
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
