//! Reads a primitive's triangles from a list, a strip, a fan or Draco data.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use wayfare::DVec3;
use wayfare::limits::MAX_TRIANGLES;

use super::accessor::{AccessorReader, ComponentType};
use super::buffers::Buffers;
use super::schema::{Accessor, Draco, Primitive, Unsigned, entry};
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
    /// The index that each vertex has in the primitive's attributes, in ascending order.
    pub(super) source_indices: Vec<u32>,
    /// The decoded Draco data, which is kept only if it holds the joints of a skin.
    draco: Option<draco_core::Mesh>,
}

impl PrimitiveGeometry {
    /// Reads an accessor's element for each vertex.
    pub(super) fn per_vertex<const N: usize>(
        &self,
        buffers: &Buffers<'_>,
        accessor: Unsigned,
    ) -> Result<Vec<[f64; N]>, String> {
        let reader = AccessorReader::<N>::new(buffers, accessor)?;
        if let Some(last) = self.source_indices.last().filter(|&&last| last as usize >= reader.count) {
            return Err(format!("accessor {} has {} elements, and none for vertex {last}", accessor.0, reader.count));
        }
        Ok(self.source_indices.iter().map(|&index| reader.get(index as usize)).collect())
    }

    /// Reads the joints or the weights of each vertex, from the Draco data if that holds them.
    pub(super) fn skin_attribute(
        &self,
        buffers: &Buffers<'_>,
        primitive: &Primitive,
        name: &str,
    ) -> Result<Vec<[f64; 4]>, String> {
        let &accessor = primitive.attributes.get(name).ok_or_else(|| format!("it has no attribute {name}"))?;
        match self.draco.as_ref().zip(draco_of(primitive)).filter(|(_, draco)| draco.attributes.contains_key(name)) {
            Some((mesh, draco)) => {
                let all =
                    draco_attribute(mesh, draco, name, entry(&buffers.document.accessors, "accessor", accessor)?)?;
                Ok(self.source_indices.iter().map(|&index| all[index as usize]).collect())
            }
            None => self.per_vertex(buffers, accessor),
        }
    }
}

fn draco_of(primitive: &Primitive) -> Option<&Draco> {
    primitive.extensions.as_ref()?.draco.as_ref()
}

/// Reads a primitive. The result is empty for points and lines.
pub(super) fn read(buffers: &Buffers<'_>, primitive: &Primitive) -> Result<PrimitiveGeometry, String> {
    let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
    let Some(&position) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else {
        return Ok(PrimitiveGeometry::default());
    };
    if let Some(draco) = draco_of(primitive) {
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
        None => Ok(PrimitiveGeometry { vertices, triangles, source_indices: used, draco: None }),
    }
}

fn read_draco(buffers: &Buffers<'_>, draco: &Draco, accessor: &Accessor) -> Result<PrimitiveGeometry, String> {
    let limits = DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_points(MAX_VERTICES as u64);
    let mut packed = DecoderBuffer::new(buffers.view(draco.buffer_view)?.0).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut packed, &mut mesh).map_err(|error| format!("its Draco data is damaged: {error}"))?;
    let positions = draco_attribute::<3>(&mesh, draco, "POSITION", accessor)?;
    let triangles = mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
    let geometry = gather(triangles, positions.len(), |k| positions[k].into())?;
    Ok(PrimitiveGeometry { draco: draco.attributes.contains_key("JOINTS_0").then_some(mesh), ..geometry })
}

/// Reads an attribute for every point of decoded Draco data. The accessor says whether its numbers are normalized.
fn draco_attribute<const N: usize>(
    mesh: &draco_core::Mesh,
    draco: &Draco,
    name: &str,
    accessor: &Accessor,
) -> Result<Vec<[f64; N]>, String> {
    let attribute = draco.attributes.get(name).and_then(|id| mesh.attribute_by_unique_id(id.0 as u32));
    let numbers = attribute.ok_or_else(|| format!("its Draco data has no {name}"))?.read_f32s(mesh.num_points(), N);
    let component = if accessor.normalized { ComponentType::new(accessor.component_type)? } else { ComponentType::F32 };
    Ok(numbers
        .as_chunks::<N>()
        .0
        .iter()
        .map(|element| element.map(|value| component.normalize(value.into())))
        .collect())
}
