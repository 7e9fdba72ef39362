//! Converts the world of a snapshot. A publish that was under way becomes a batch of unpublished edits.

use super::layout::*;
use super::tile::{POLYGONS, REST_OF_BASE};
use crate::error::Error;
use crate::file::{Reader, Writer, damaged};

const POSE: Layout = Bytes(28);
const OBSTACLE: Layout = Record(&[U64, POSE, TEXT, SHAPE, Bytes(4), F32, F32, POSE, F32, F32]);
const AREA_VOLUME: Layout = Record(&[U64, POSE, SHAPE, U8]);
const DOOR: Layout = Record(&[U64, POSE, TEXT, SHAPE, U8, Optional(&U8)]);
const LINK: Layout = Record(&[
    U64,
    TEXT,
    U8,
    VEC3,
    VEC3,
    Bytes(3),
    F32,
    F32,
    Optional(&F32),
    Optional(&F32),
    Optional(&U32),
    U8,
    U32,
    U64,
]);
/// The next id, the items, and the tiles whose geometry has changed.
const ITEMS: Layout = Record(&[U64, List(&OBSTACLE), List(&AREA_VOLUME), List(&DOOR), List(&LINK), List(&COORD)]);

const BASES: Layout = List(&Record(&[COORD, POLYGONS, REST_OF_BASE]));
/// Each with the number of its mesh, its parent and its uncut tiles.
const AGENT_TYPES: Layout = List(&Record(&[U32, Optional(&U8), BASES]));
const VOLUME_NUMBER: Layout = Optional(&U32);

const RECTS: Layout = List(&Bytes(16));
pub const CHANGES: Layout = Record(&[U64, List(&COORD), List(&BOX), List(&BOX), List(&U64), List(&U64), U8, U8, RECTS]);

/// `radii` has the agent's radius for each of the snapshot's meshes.
pub fn convert(input: &mut Reader, out: &mut Writer, radii: &[Option<f32>]) -> Result<(), Error> {
    Record(&[AGENT_TYPES, VOLUME_NUMBER, U64, AREAS, ITEMS]).copy(input, out)?;
    // The highest area in use, and what the crowd had yet to react to.
    Record(&[U8, Optional(&CHANGES)]).skip(input)?;
    let pending = convert_batch(input, radii)?;
    let running = input.option(|input| {
        let batch = convert_batch(input, radii)?;
        // The age of the publish, and its result.
        Record(&[U32, Optional(&Record(&[AGENT_TYPES, VOLUME_NUMBER, CHANGES]))]).skip(input).map(|()| batch)
    })?;
    let level = bytes_read_by(input, |input| input.option(|input| input.list(skip_instance)).map(drop))?;
    out.bytes(level);
    out.list(&Vec::from_iter(running.into_iter().chain([pending])), |out, batch| out.bytes(&batch.0));
    Ok(())
}

fn skip_instance(input: &mut Reader) -> Result<(), Error> {
    let skip_mesh = |input: &mut Reader| {
        List(&VEC3).skip(input)?;
        let triangles = input.records::<12>()?.len();
        Bytes(triangles).skip(input)
    };
    input.option(skip_mesh).map(drop)
}

/// A streamed tile is a whole file within the snapshot. It stays of version 1, and is converted when it is opened.
fn convert_batch(input: &mut Reader, radii: &[Option<f32>]) -> Result<Writer, Error> {
    let mut out = Writer::default();
    let (cut, locked) = (input.records::<8>()?, input.records::<8>()?);
    out.list(&[cut, locked].concat(), |out, coord| out.bytes(coord));
    // The tiles to bake, the tiles to load or unload, and the edited links.
    Record(&[List(&COORD), List(&Record(&[COORD, Optional(&Blob)])), List(&U64)]).copy(input, &mut out)?;
    RECTS.skip(input)?;
    convert_list(input, &mut out, |input, out| convert_new_type(input, out, radii))?;
    Record(&[List(&BOX), U8]).skip(input)?;
    // Where the volume's obstacles and its geometry have changed.
    Record(&[List(&BOX), List(&BOX)]).copy(input, &mut out).map(|()| out)
}

/// An agent type that is yet to be published is stored as its parent and its radius.
fn convert_new_type(input: &mut Reader, out: &mut Writer, radii: &[Option<f32>]) -> Result<(), Error> {
    let (radius, parent) = (radii.get(input.u32()? as usize).copied().flatten(), input.option(Reader::u8)?);
    out.put(&parent.zip(radius).ok_or_else(|| damaged("an agent type has no parent"))?);
    BASES.skip(input)
}
