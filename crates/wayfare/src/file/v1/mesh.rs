//! Converts a mesh. The coarse graphs at the ends of its tiles are dropped, and loading builds them again.

use super::header::OldHeader;
use super::layout::*;
use super::tile::convert_tile;
use crate::error::Error;
use crate::file::{Section, Writer, section_groups};

const LOCKS_AND_LINK_ENDS: Layout = Record(&[List(&U8), List(&Bytes(48))]);

pub fn convert_all(sections: &[Section], out: &mut Writer) -> Result<(), Error> {
    section_groups(sections, *b"MESH").try_for_each(|group| convert(group, out).map(drop))
}

/// Converts a `MESH` and the sections after it. Returns the radius of its agent, if it has one.
pub fn convert(group: &[Section], out: &mut Writer) -> Result<Option<f32>, Error> {
    let (mut tiles, mut spacing) = (Writer::default(), None);
    for &(tag, mut input) in group.iter().filter(|section| &section.0 == b"TILE") {
        tiles.section(tag, |out| {
            spacing = spacing.or(convert_tile(&mut input, out)?);
            // Version 1 kept the outlines of no obstacle and no door.
            LOCKS_AND_LINK_ENDS.copy(&mut input, out).map(|()| out.put(&[0u32; 2]))
        })?;
    }
    let mut input = group[0].1;
    let header = OldHeader::read(&mut input)?;
    out.section(*b"MESH", |out| {
        header.write(out, spacing);
        out.bytes(input.0);
    });
    out.bytes(&tiles.0);
    Ok(header.radius())
}
