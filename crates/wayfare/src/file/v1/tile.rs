//! Converts a tile, which gains an empty list of occluders.

use super::header::OldHeader;
use super::layout::*;
use crate::error::Error;
use crate::file::{Reader, Writer};

/// Each with its corners and its area.
const TRIANGLES: Layout = List(&Bytes(37));
const BARRIERS: Layout = List(&Bytes(25));
/// The polygons, then their corners.
pub const POLYGONS: Layout = Record(&[List(&Bytes(19)), List(&Bytes(10))]);
/// What an uncut tile has beside its polygons: those with the small islands too, and the locks of its doors.
pub const REST_OF_BASE: Layout = Record(&[Optional(&POLYGONS), List(&U8)]);

/// Returns the spacing of the tile's samples, if it has any.
pub fn convert_tile(input: &mut Reader, out: &mut Writer) -> Result<Option<f32>, Error> {
    let mut spacing = None;
    COORD.copy(input, out)?;
    convert_list(input, out, |input, out| {
        Record(&[Optional(&Record(&[VEC3, VEC2])), TRIANGLES]).copy(input, out)?;
        spacing = spacing.or(convert_option(input, out, convert_samples)?);
        Ok(())
    })?;
    Record(&[BARRIERS, TRIANGLES]).copy(input, out)?;
    // Version 1 kept no occluders.
    out.u32(0);
    POLYGONS.copy(input, out).map(|()| spacing)
}

/// Copies a surface's height samples, and returns their spacing.
fn convert_samples(input: &mut Reader, out: &mut Writer) -> Result<f32, Error> {
    VEC2.copy(input, out)?;
    let spacing = input.f32()?;
    out.floats(&[spacing]);
    Record(&[List(&U32), List(&Bytes(8)), List(&Bytes(8))]).copy(input, out).map(|()| spacing)
}

/// Converts a tile for streaming, which has a header and perhaps a tile for each agent type.
pub fn convert_single_tile(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    COORD.copy(input, out)?;
    convert_list(input, out, |input, out| {
        let (header, mut base) = (OldHeader::read(input)?, Writer::default());
        let spacing = convert_option(input, &mut base, |input, out| {
            let spacing = convert_tile(input, out)?;
            REST_OF_BASE.copy(input, out).map(|()| spacing)
        })?;
        header.write(out, spacing.flatten());
        out.bytes(&base.0);
        Ok(())
    })
}
