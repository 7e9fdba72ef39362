//! Converts the shards of a bake, and the jobs that bake them.

use super::header::OldHeader;
use super::layout::*;
use super::tile::convert_tile;
use crate::error::Error;
use crate::file::{Reader, Writer};

pub fn convert_shard(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    for _ in 0..convert_shard_header(input, out)? {
        convert_list(input, out, |input, out| convert_tile(input, out).map(drop))?;
    }
    List(&Record(&[TEXT, Blob])).copy(input, out)
}

/// Version 1 had three bytes for each triangle and agent. The third says whether the triangle belongs to a solid, and
/// is the same for all agents.
pub fn convert_job(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    convert_shard_header(input, out)?;
    Record(&[List(&COORD), List(&VEC3)]).copy(input, out)?;
    let triangles = input.clone().u32()? as usize;
    List(&Bytes(12)).copy(input, out)?;
    Bytes(triangles).copy(input, out)?;
    (0..triangles).try_for_each(|_| input.take(3).map(|traits| out.u8(traits[2])))
}

/// Converts the shard's number, the count of shards, the level's hash and a header for each agent. Returns the count of
/// agents.
fn convert_shard_header(input: &mut Reader, out: &mut Writer) -> Result<usize, Error> {
    Record(&[U64, U64, U64]).copy(input, out)?;
    let headers = input.list(OldHeader::read)?;
    out.list(&headers, |out, header| header.write(out, None));
    Ok(headers.len())
}
