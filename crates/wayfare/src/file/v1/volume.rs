//! Converts a volume, whose pockets move to a section of their own.

use super::layout::*;
use crate::error::Error;
use crate::file::{Reader, Writer, require};

/// The version of the `pckt` section whose layout and meaning match the pockets of format version 1.
const POCKETS_VERSION: u32 = 1;

/// No octree is this deep. The limit keeps a damaged one from overflowing the stack.
const MAX_DEPTH: u32 = 32;

/// Its centre, its size and its cell.
const REGION: Layout = Bytes(28);
/// The origin, the whole region, the largest radius and the finer regions.
const SETTINGS: Layout = Record(&[Bytes(24), REGION, F32, List(&REGION)]);

pub fn convert(mut input: Reader, out: &mut Writer) -> Result<(), Error> {
    let settings = bytes_read_by(&mut input, |input| SETTINGS.skip(input))?;
    let cells = bytes_read_by(&mut input, |input| skip_tree(input).and_then(|()| input.option(skip_tree)).map(drop))?;
    out.section(*b"volm", |out| {
        // It is not refined, for no radii. It has no triangles, no items and no areas.
        [settings, &[0; 1 + 4 + 4], cells, &[0; 4 + 4 + 1]].into_iter().for_each(|bytes| out.bytes(bytes));
    });
    out.section(*b"pckt", |out| {
        out.u32(POCKETS_VERSION);
        out.bytes(input.0);
    });
    Ok(())
}

fn skip_tree(input: &mut Reader) -> Result<(), Error> {
    input.u8().and_then(|kind| skip_node(input, kind.into(), 0))
}

fn skip_node(input: &mut Reader, kind: u16, depth: u32) -> Result<(), Error> {
    require(depth < MAX_DEPTH, "a cell of its volume has the wrong size")?;
    match kind {
        0 | 1 => Ok(()),
        2 => U64.skip(input),
        _ => {
            let kinds = input.u16()?;
            (0..8).try_for_each(|k| skip_node(input, kinds >> (2 * k) & 3, depth + 1))
        }
    }
}
