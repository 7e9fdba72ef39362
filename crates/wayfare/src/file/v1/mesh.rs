//! A mesh, whose coarse graphs move from its tiles to a section of their own.

use super::header::Header;
use super::layout::*;
use super::tile::convert_tile;
use crate::error::Error;
use crate::file::{Section, Writer, groups};

/// The version of the `grph` section that the graphs of version 1 have the layout and the meaning of.
const GRAPHS_VERSION: u32 = 1;

const LOCKS_AND_LINK_ENDS: Layout = Record(&[List(&U8), List(&Bytes(48))]);

pub fn convert_all(sections: &[Section], out: &mut Writer) -> Result<(), Error> {
    groups(sections, *b"MESH").try_for_each(|group| convert(group, out).map(drop))
}

/// Takes a `MESH` and the sections after it. Returns the radius of its agent, if it has one.
pub fn convert(group: &[Section], out: &mut Writer) -> Result<Option<f32>, Error> {
    let (mut tiles, mut graphs, mut spacing) = (Writer::default(), Vec::new(), None);
    for &(tag, mut input) in group.iter().filter(|section| &section.0 == b"TILE") {
        tiles.section(tag, |out| {
            spacing = spacing.or(convert_tile(&mut input, out)?);
            // Version 1 kept the outlines of no obstacle and no door.
            LOCKS_AND_LINK_ENDS.copy(&mut input, out).map(|()| out.put(&[0u32; 2]))
        })?;
        graphs.push(input.0);
    }
    let mut input = group[0].1;
    let header = Header::read(&mut input)?;
    out.section(*b"MESH", |out| {
        header.write(out, spacing);
        out.bytes(input.0);
    });
    out.bytes(&tiles.0);
    out.section(*b"grph", |out| {
        out.u32(GRAPHS_VERSION);
        graphs.into_iter().for_each(|bytes| out.bytes(bytes));
    });
    Ok(header.radius())
}
