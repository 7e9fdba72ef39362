//! Supplies the bytes of buffer views. A buffer is loaded, and a view decompressed, only when geometry needs it.

use std::cell::OnceCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::folders::BufferFolders;
use super::meshopt;
use super::schema::{Document, Unsigned, entry};
use crate::file;
use crate::text::quote;

pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document,
    folders: &'a BufferFolders,
    binary_chunk: Option<&'a [u8]>,
    fetched: Vec<OnceCell<Vec<u8>>>,
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, folders: &'a BufferFolders, binary_chunk: Option<&'a [u8]>) -> Self {
        let cells = |count| vec![OnceCell::new(); count];
        let (fetched, unpacked) = (cells(document.buffers.len()), cells(document.buffer_views.len()));
        Self { document, folders, binary_chunk, fetched, unpacked }
    }

    /// Returns a view's bytes and its stride, which is zero if the view states none.
    pub(super) fn view(&self, index: Unsigned) -> Result<(&[u8], usize), String> {
        let view = entry(&self.document.buffer_views, "buffer view", index)?;
        let bytes = match view.extensions.as_ref().and_then(|extensions| extensions.meshopt.as_ref()) {
            Some(packed) => cached(&self.unpacked[index.0], || {
                meshopt::unpack(packed, self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?)
            }),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        };
        Ok((bytes.map_err(|cause| format!("buffer view {}: {cause}", index.0))?, view.byte_stride.0))
    }

    fn slice(&self, index: Unsigned, Unsigned(offset): Unsigned, Unsigned(length): Unsigned) -> Result<&[u8], String> {
        let uri = entry(&self.document.buffers, "buffer", index)?.uri.as_deref();
        let bytes = match uri {
            Some(uri) => cached(&self.fetched[index.0], || fetch(uri, self.folders))?,
            None => {
                self.binary_chunk.filter(|_| index.0 == 0).ok_or_else(|| format!("buffer {} has no data", index.0))?
            }
        };
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let name = uri.map_or_else(|| index.0.to_string(), quote);
            format!("it needs {length} bytes from byte {offset} of buffer {name}, which has only {}", bytes.len())
        })
    }
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>, String>) -> Result<&[u8], String> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| cell.get_or_init(|| bytes).as_slice()),
    }
}

/// Loads a buffer that is embedded in its URI or lies in a file.
fn fetch(uri: &str, folders: &BufferFolders) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let Some((_, encoded)) = data.split_once(";base64,") else {
            return Err("an embedded buffer is not base64".into());
        };
        let encoded: Vec<u8> = encoded.bytes().filter(|&byte| byte != b'=' && !byte.is_ascii_whitespace()).collect();
        return STANDARD_NO_PAD.decode(encoded).map_err(|error| format!("an embedded buffer is damaged: {error}"));
    }
    // On Windows a name that begins with two slashes is another machine's file.
    let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if name.contains("://") || name.starts_with("//") || name.to_lowercase().starts_with("file:") {
        return Err(format!(
            "the buffer {uri:?} is not a local file; save it beside the level and refer to it by name"
        ));
    }
    // Not every exporter escapes its names.
    let path = folders.resolve(&name).or_else(|| folders.resolve(uri)).ok_or_else(|| folders.refusal(&name))?;
    file::read_content(&path).map_err(|error| error.to_string())
}
