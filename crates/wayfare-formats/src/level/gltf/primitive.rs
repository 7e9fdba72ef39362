//! Reads a primitive's triangles from a list, a strip, a fan or Draco data.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use wayfare::DVec3;
use wayfare::limits::MAX_TRIANGLES;

use super::accessor::{AccessorReader, ComponentType};
use super::buffers::Buffers;
use super::schema::{Accessor, Draco, Primitive, entry};
use crate::limits::MAX_VERTICES;

// These are the values of a primitive's `mode`. The lower ones stand for points and lines.
const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// The triangles of one primitive. Every vertex is finite and in use.
#[derive(Default)]
pub(super) struct PrimitiveGeometry {
    pub(super) vertices: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
}

/// Reads a primitive. The result is empty for points and lines.
pub(super) fn read(buffers: &Buffers<'_>, primitive: &Primitive) -> Result<PrimitiveGeometry, String> {
    let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
    let Some(position) = primitive.attributes.position.filter(|_| mode >= TRIANGLES) else {
        return Ok(PrimitiveGeometry::default());
    };
    if let Some(draco) = primitive.extensions.as_ref().and_then(|extensions| extensions.draco.as_ref()) {
        return read_draco(buffers, draco, entry(&buffers.document.accessors, "accessor", position)?);
    }
    let positions = AccessorReader::<3>::new(buffers, position)?;
    let indices = primitive.indices.map(|indices| AccessorReader::<1>::new(buffers, indices)).transpose()?;
    let count = indices.as_ref().map_or(positions.count, |indices| indices.count);
    // A negative index is out of range like any other.
    let index = |k: usize| indices.as_ref().map_or(k as u32, |indices| indices.get(k)[0] as i64 as u32);
    let triangles = corners(mode, count)?.map(|corners| corners.map(index)).collect();
    gather(triangles, positions.count, |k| positions.get(k).into())
}

/// Yields, for each triangle, where its corners are in a list of `count` indices.
fn corners(mode: usize, count: usize) -> Result<impl Iterator<Item = [usize; 3]>, String> {
    let (triangles, corners): (usize, fn(usize) -> [usize; 3]) = match mode {
        TRIANGLES => (count / 3, |k| [3 * k, 3 * k + 1, 3 * k + 2]),
        STRIP => (count.saturating_sub(2), |k| [k, k + 1 + k % 2, k + 2 - k % 2]),
        FAN => (count.saturating_sub(2), |k| [k + 1, k + 2, 0]),
        _ => return Err(format!("{mode} is not a primitive mode")),
    };
    if triangles > MAX_TRIANGLES {
        return Err(format!("it has {triangles} triangles; the limit is {MAX_TRIANGLES}"));
    }
    Ok((0..triangles).map(corners))
}

/// Fetches just the vertices that the triangles use.
fn gather(
    mut triangles: Vec<[u32; 3]>,
    count: usize,
    position: impl Fn(usize) -> DVec3,
) -> Result<PrimitiveGeometry, String> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    if let Some(last) = used.last().filter(|&&last| last as usize >= count) {
        return Err(format!("it uses vertex {last}, of only {count}"));
    }
    if used.len() < count {
        for index in triangles.as_flattened_mut() {
            *index = used.partition_point(|other| other < index) as u32;
        }
    }
    let vertices: Vec<DVec3> = used.iter().map(|&index| position(index as usize)).collect();
    match vertices.iter().position(|vertex| !vertex.is_finite()) {
        Some(at) => Err(format!("vertex {} is not finite: {}", used[at], vertices[at])),
        None => Ok(PrimitiveGeometry { vertices, triangles }),
    }
}

fn read_draco(buffers: &Buffers<'_>, draco: &Draco, accessor: &Accessor) -> Result<PrimitiveGeometry, String> {
    let limits = DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_points(MAX_VERTICES as u64);
    let mut packed = DecoderBuffer::new(buffers.view(draco.buffer_view)?.0).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut packed, &mut mesh).map_err(|error| format!("its Draco data is damaged: {error}"))?;
    let attribute = draco.attributes.position.and_then(|id| mesh.attribute_by_unique_id(id.0 as u32));
    let numbers = attribute.ok_or("its Draco data has no positions")?.read_f32s(mesh.num_points(), 3);
    let component = if accessor.normalized { ComponentType::new(accessor.component_type)? } else { ComponentType::F32 };
    let positions = numbers.as_chunks::<3>().0;
    let triangles = mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
    gather(triangles, positions.len(), |k| positions[k].map(|number| component.normalize(number.into())).into())
}
