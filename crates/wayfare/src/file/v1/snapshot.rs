//! Converts a snapshot. It keeps its world, its agents and their moves, and loses what only a bit-exact replay needs.

use super::layout::*;
use super::{crowd, mesh, world};
use crate::error::Error;
use crate::file::container::{check_frame, split_sections};
use crate::file::{Reader, Section, Writer, damaged, require, section_groups};

/// Takes the content of `SNAP`, and all of the file's sections.
pub fn convert(mut input: Reader, sections: &[Section], out: &mut Writer) -> Result<(), Error> {
    let (versions, mut meshes) = (sections.iter().filter(|section| &section.0 == b"VERS"), Writer::default());
    let radii = versions.map(|section| convert_version(section.1, &mut meshes)).collect::<Result<Vec<_>, _>>()?;
    out.section(*b"SNAP", |out| world::convert(&mut input, out, &radii))?;
    out.section(*b"CRWD", |out| crowd::convert(&mut input, out))?;
    out.bytes(&meshes.0);
    Ok(())
}

/// A `VERS` has the order of a mesh's tiles in memory and three counters, then the mesh as a file of its own.
/// Returns the radius of its agent.
fn convert_version(mut input: Reader, out: &mut Writer) -> Result<Option<f32>, Error> {
    Record(&[List(&COORD), List(&COORD), U32, U64, U64]).skip(&mut input)?;
    let (version, body) = check_frame(input.blob()?)?;
    require(version == 1, "a mesh is of another version than its snapshot")?;
    let sections = split_sections(body)?;
    mesh::convert(section_groups(&sections, *b"MESH").next().ok_or_else(|| damaged("a mesh is missing"))?, out)
}
