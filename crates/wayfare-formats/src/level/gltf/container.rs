//! Parses a file's JSON, and finds the binary chunk of a GLB file.

use serde::de::DeserializeOwned;

use super::requirements::Requirements;
use super::schema::Document;
use crate::error::ParseError;
use crate::text;

/// A GLB header has the magic number, the version and the length of the file.
const HEADER_BYTES: usize = 12;

/// The content decides between glTF and GLB, since people rename one to the other.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), ParseError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let json = text::decode(json);
    let json = json.trim_end_matches(['\0', '\x1a']);
    if !json.trim_start().starts_with('{') {
        return Err("this is neither glTF, which begins with `{`, nor GLB, which begins with `glTF`".into());
    }
    // The requirements come first, since another version or an extension may be why the rest does not parse.
    parse::<Requirements>(json)?.check()?;
    Ok((parse(json)?, binary))
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| format!("its JSON is not glTF: {error}"))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// Returns the JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let (version, length) = u32_at(bytes, 4).zip(u32_at(bytes, 8)).ok_or("it is cut short within its header")?;
    if version != 2 {
        return Err(format!("this is GLB version {version}; export it as glTF 2"));
    }
    let cut_short = || format!("it is cut short: it has {} of its {length} bytes", bytes.len());
    let bytes = bytes.get(..length).ok_or_else(cut_short)?;
    let (mut json, mut binary, mut at) = (None, None, HEADER_BYTES);
    while let (Some(size), Some((head, rest))) =
        (u32_at(bytes, at), bytes.get(at..).and_then(|rest| rest.split_at_checked(8)))
    {
        let chunk = rest.get(..size).ok_or_else(|| format!("the chunk at byte {at} runs past the end of the file"))?;
        match &head[4..] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += head.len() + size;
    }
    Ok((json.ok_or("it has no JSON chunk")?, binary))
}
