//! Converts a file of version 1 to version 2, from bytes to bytes.
//!
//! Nothing here names a type of the mesh, the bake, the search or the crowd, so all of those can change. It checks
//! only what it needs to find its way; the reader of version 2 then checks every value.

mod agents;
mod crowd;
mod header;
mod layout;
mod mesh;
mod shard;
mod snapshot;
mod tile;
mod volume;
mod world;

use super::bytes::{Reader, Writer};
use super::container::{Section, split_sections};
use crate::error::Error;

/// Takes the bytes of a file's sections, and gives those of the new file's.
pub fn convert(body: Reader) -> Result<Vec<u8>, Error> {
    let (sections, mut out) = (split_sections(body)?, Writer(Vec::with_capacity(body.0.len())));
    if let Some(&(_, input)) = sections.iter().find(|section| &section.0 == b"SNAP") {
        snapshot::convert(input, &sections, &mut out)?;
    } else {
        mesh::convert_all(&sections, &mut out)?;
    }
    sections.into_iter().try_for_each(|section| convert_other(section, &mut out))?;
    Ok(out.0)
}

/// Converts a section that does not depend on any other.
fn convert_other((tag, mut input): Section, out: &mut Writer) -> Result<(), Error> {
    match &tag {
        b"SNAP" | b"VERS" | b"MESH" | b"TILE" => Ok(()),
        b"volm" => volume::convert(input, out),
        b"PART" => out.section(tag, |out| tile::convert_single_tile(&mut input, out)),
        b"SHRD" => out.section(tag, |out| shard::convert_shard(&mut input, out)),
        b"SJOB" => out.section(tag, |out| shard::convert_job(&mut input, out)),
        // `wrld` and `LEVL` have not changed. Any other required section is kept so that the reader refuses it.
        _ if &tag == b"wrld" || tag[0].is_ascii_uppercase() => {
            out.section(tag, |out| out.bytes(input.0));
            Ok(())
        }
        _ => Ok(()),
    }
}
