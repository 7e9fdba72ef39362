//! Unpacks the tile ids of a layer or a chunk. Compressed data is never unpacked past the size that the layer states.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::schema::Data;
use crate::text::quote;

/// Returns exactly `count` ids.
pub(super) fn unpack<'a>(data: &'a Data, compression: &str, count: usize) -> Result<Cow<'a, [u32]>, String> {
    let ids: Cow<[u32]> = match data {
        Data::Ids(ids) => ids.into(),
        Data::Base64(text) => {
            let packed = STANDARD.decode(text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|error| format!("its data is not base64: {error}"))?;
            // One id too many is enough to tell that the data is too long.
            let bytes = decompress(&packed, compression, 4 * (count as u64 + 1))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
    };
    match ids.len() {
        found if found < count => Err(format!("its data has only {found} of its {count} tiles")),
        found if found > count => Err(format!("its data has more than its {count} tiles")),
        _ => Ok(ids),
    }
}

fn decompress(packed: &[u8], compression: &str, most: u64) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::error::Error| format!("its {compression} data is damaged: {error}");
    let decoder: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        other => return Err(format!("its compression is {}, which is none of zlib, gzip and zstd", quote(other))),
    };
    let mut bytes = Vec::new();
    decoder.take(most).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
