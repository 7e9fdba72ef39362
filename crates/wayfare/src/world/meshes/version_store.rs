//! The meshes and volumes that a snapshot refers to. Each is stored once, and is named by its place in the file.

use std::sync::Arc;

use crate::error::Error;
use crate::file::{FileWriter, MESH, Reader, Section, Writer, damaged, require, section_groups};
use crate::file::{read_mesh, read_mesh_into, write_mesh};
use crate::flight::volume::{VOLUME, Volume, read_volume, write_volume};
use crate::limits::MAX_TILES;
use crate::mesh::{NavMesh, TileCoord, TileTable};

#[derive(Default)]
pub struct VersionStore {
    meshes: Vec<NavMesh>,
    volumes: Vec<Volume>,
}

/// Returns an item's index in a list, to which it is added if it is new.
fn find_or_add<T: Clone>(items: &mut Vec<T>, item: &T, is_same: impl Fn(&T) -> bool) -> u32 {
    let number = items.iter().position(is_same).unwrap_or(items.len());
    items.extend((number == items.len()).then(|| item.clone()));
    number as u32
}

impl VersionStore {
    /// Adds a mesh to the store, and writes its index.
    pub fn put_mesh(&mut self, out: &mut Writer, mesh: &NavMesh) {
        out.u32(find_or_add(&mut self.meshes, mesh, |other| Arc::ptr_eq(&other.0, &mesh.0)));
    }

    /// Reads an index, and returns that mesh.
    pub fn get_mesh(&self, input: &mut Reader) -> Result<NavMesh, Error> {
        self.meshes.get(input.u32()? as usize).cloned().ok_or_else(|| damaged("a mesh is missing"))
    }

    pub fn put_volume(&mut self, out: &mut Writer, volume: Option<&Volume>) {
        out.put(&volume.map(|volume| find_or_add(&mut self.volumes, volume, |other| Arc::ptr_eq(&other.0, &volume.0))));
    }

    pub fn get_volume(&self, input: &mut Reader) -> Result<Option<Volume>, Error> {
        input.option(|input| {
            self.volumes.get(input.u32()? as usize).cloned().ok_or_else(|| damaged("a volume is missing"))
        })
    }

    pub fn write(&self, file: &mut FileWriter) {
        self.meshes.iter().for_each(|mesh| write_mesh(file, &mesh.0));
        self.volumes.iter().for_each(|volume| write_volume(file, volume));
    }

    /// Writes what each mesh's history of edits has left in it, such as the order of its tiles in memory. Searches need
    /// that to continue with the same bits.
    pub fn write_exact(&self, out: &mut Writer) {
        for mesh in &self.meshes {
            out.put(&(mesh.0.linked_tiles.page_order(), mesh.0.unloaded.page_order()));
            out.put(&(mesh.0.areas_in_use, mesh.0.tiles_since_landmarks));
        }
    }

    /// Reads every mesh and volume. `exact` is what [`write_exact`](Self::write_exact) wrote, if that can be used.
    pub fn read(sections: &[Section], mut exact: Option<&mut Reader>) -> Result<Self, Error> {
        let read = |group| exact.as_mut().map_or_else(|| read_mesh(group), |exact| read_exact_mesh(group, exact));
        let meshes: Vec<_> = section_groups(sections, MESH).map(read).collect::<Result<_, _>>()?;
        let are_alike = meshes.iter().all(|mesh| mesh.tile_size() == meshes[0].tile_size());
        require(are_alike, "its meshes have different tile sizes")?;
        Ok(Self { meshes, volumes: section_groups(sections, VOLUME).map(read_volume).collect::<Result<_, _>>()? })
    }
}

fn read_exact_mesh(sections: &[Section], exact: &mut Reader) -> Result<NavMesh, Error> {
    let (linked_tiles, unloaded): (Vec<TileCoord>, Vec<TileCoord>) = exact.get()?;
    let (areas_in_use, surveyed): (u32, [usize; 2]) = exact.get()?;
    let counts = [linked_tiles.len(), unloaded.len(), surveyed[0], surveyed[1]];
    require(counts.iter().all(|&count| count <= MAX_TILES), "it has too many tiles")?;
    let mut mesh = read_mesh_into(sections, TileTable::with_pages(&linked_tiles), TileTable::with_pages(&unloaded))?;
    (mesh.areas_in_use, mesh.tiles_since_landmarks) = (mesh.areas_in_use | areas_in_use, surveyed);
    mesh.refresh_rules();
    Ok(NavMesh(Arc::new(mesh)))
}
