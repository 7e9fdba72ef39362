//! A level's meshes and areas as bytes.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use super::bytes::{Reader, Writer, damaged};
use super::container::{FileWriter, Tag};
use super::header::{read_area, read_areas, write_areas};
use super::open::FileReader;
use crate::error::Error;
use crate::level::{Level, TriMesh, check_point};

const LEVEL: Tag = *b"LEVL";

/// The bits that a triangle's byte has besides its area. `NAMED` starts a part, and is followed by the part's name.
const UNWALKABLE: u8 = 0x80;
const NAMED: u8 = 0x40;

impl Level {
    /// The level as a file, to be given to a loaded world by [`World::set_level`](crate::World::set_level).
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(LEVEL, |out| {
            self.origin().to_array().iter().for_each(|value| out.put(value));
            write_areas(out, self.areas());
            out.list(&self.instances, |out, mesh| write_tri_mesh(out, mesh));
        });
        file.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let mut input = file.only_section(LEVEL, "a level")?;
        let mut level = Self::with_origin(DVec3::from(input.get::<[f64; 3]>()?)).map_err(damaged)?;
        *level.areas_mut() = read_areas(&mut input)?;
        input.list(|input| level.add(&read_tri_mesh(input)?, Affine3A::IDENTITY).map_err(damaged))?;
        Ok(level)
    }
}

/// Writes a triangle mesh, with its names.
pub fn write_tri_mesh(out: &mut Writer, mesh: &TriMesh) {
    write_with_names(out, mesh, mesh.names());
}

/// Writes all of a mesh that a bake depends on. Shards and worlds recognise their level by a hash of these bytes, so a
/// change here makes saved ones refuse their level.
pub(super) fn write_unnamed_tri_mesh(out: &mut Writer, mesh: &TriMesh) {
    write_with_names(out, mesh, &[]);
}

fn write_with_names(out: &mut Writer, mesh: &TriMesh, names: &[(u32, Arc<str>)]) {
    // Only a vertex that no triangle uses can be out of range. Adding zero turns -0 into 0, as reading does.
    out.list(mesh.vertices(), |out, &vertex| out.put(&(check_point(vertex).unwrap_or_default() + 0.0)));
    out.list(mesh.triangles(), |out, triangle| out.put(triangle));
    let mut names = names.iter().peekable();
    for triangle in 0..mesh.triangles().len() {
        let name = names.next_if(|part| part.0 as usize == triangle);
        let marks = (u8::from(mesh.is_unwalkable(triangle)) * UNWALKABLE) | (u8::from(name.is_some()) * NAMED);
        out.u8(mesh.area(triangle).0 | marks);
        name.into_iter().for_each(|part| out.text(&part.1));
    }
}

pub fn read_tri_mesh(input: &mut Reader) -> Result<TriMesh, Error> {
    let vertices = input.list(|input| check_point(input.get::<Vec3>()?).map_err(damaged))?;
    let mesh = TriMesh::new(vertices, input.get::<Vec<[u32; 3]>>()?).map_err(damaged)?;
    let (mut areas, mut unwalkable, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for triangle in 0..mesh.triangles().len() {
        let byte = input.u8()?;
        areas.push(read_area(&mut Reader(&[byte & !(UNWALKABLE | NAMED)]))?);
        unwalkable.push(byte & UNWALKABLE != 0);
        if byte & NAMED != 0 {
            names.push((triangle, input.text()?));
        }
    }
    let mesh = mesh.with_triangle_areas(areas).and_then(|mesh| mesh.with_unwalkable_triangles(&unwalkable));
    mesh.and_then(|mesh| mesh.with_names(names)).map_err(damaged)
}
