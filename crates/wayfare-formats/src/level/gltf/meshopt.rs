//! Decompresses buffer views that use `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::schema::Meshopt;
use crate::limits::MAX_FILE_BYTES;

/// No stream grows by a larger factor: at best, a block of 256 equal vertices takes one byte for every four bytes of a
/// vertex.
const MAX_COMPRESSION_RATIO: u64 = 1024;

pub(super) fn unpack(layout: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, String> {
    let (count, stride) = (layout.count.0, layout.byte_stride.0);
    if count as u64 * stride as u64 > MAX_FILE_BYTES.min(MAX_COMPRESSION_RATIO * packed.len() as u64) {
        return Err(format!("{} bytes of meshopt data cannot hold {count} elements of {stride} bytes", packed.len()));
    }
    let damaged = |error: &dyn std::fmt::Debug| format!("its meshopt data is damaged ({error:?})");
    match (layout.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut bytes = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed).map_err(|error| damaged(&error))?;
            unfilter(bytes, layout.filter.as_deref().unwrap_or("NONE"), stride)
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            let mut indices = vec![0; count];
            indexcodec::decode_index_buffer(&mut indices, packed).map_err(|error| damaged(&error))?;
            Ok(index_bytes(&indices, stride))
        }
        ("INDICES", 2 | 4) => {
            let mut indices = vec![0; count];
            indexcodec::decode_index_sequence(&mut indices, packed).map_err(|error| damaged(&error))?;
            Ok(index_bytes(&indices, stride))
        }
        (mode, _) => Err(format!("meshopt has no mode {mode:?} for {count} elements of {stride} bytes")),
    }
}

fn index_bytes(indices: &[u32], stride: usize) -> Vec<u8> {
    indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
}

/// Undoes the filters that positions and transforms use. The other filters are for normals and colours.
fn unfilter(bytes: Vec<u8>, filter: &str, stride: usize) -> Result<Vec<u8>, String> {
    match (filter, stride) {
        ("NONE", _) => Ok(bytes),
        ("EXPONENTIAL", _) => {
            let mut words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            vertexfilter::decode_filter_exp(&mut words);
            Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
        }
        ("QUATERNION", 8) => {
            let mut parts: Vec<i16> = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
            vertexfilter::decode_filter_quat(&mut parts);
            Ok(parts.into_iter().flat_map(i16::to_le_bytes).collect())
        }
        _ => Err(format!("the meshopt filter {filter:?} does not apply to positions or transforms of {stride} bytes")),
    }
}
