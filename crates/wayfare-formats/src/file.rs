//! Whole files in and out.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Fault, ReadError};
use crate::limits::MAX_FILE_BYTES;

/// How a file begins when it stands in for, or wraps, the one that the user meant.
const IMPOSTORS: [(&[u8], &str); 4] = [
    (b"version https://git-lfs", "this is a Git LFS pointer, not the file itself; run `git lfs pull`"),
    (b"PK\x03\x04", "this is a zip archive; unpack it first"),
    (b"\x1f\x8b\x08", "this is compressed with gzip; unpack it first"),
    (b"<!DOCTYPE html", "this is a web page, not the file itself"),
];

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let io = |error| ReadError::Io { path: path.to_owned(), error };
    let file = File::open(path).map_err(io)?;
    let mut bytes = Vec::new();
    let stated = file.metadata().map_err(io)?.len();
    if stated <= MAX_FILE_BYTES {
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(io)?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(Fault::from(format!("it is past the limit of {} GiB", MAX_FILE_BYTES >> 30)).in_file(path));
    }
    Ok(bytes)
}

/// Like [`read_bytes`], but says so if the file is empty or is plainly something else.
pub(crate) fn read_content(path: &Path) -> Result<Vec<u8>, ReadError> {
    let bytes = read_bytes(path)?;
    let content = bytes.trim_ascii_start();
    let begins = |start: &[u8]| content.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
    match IMPOSTORS.iter().find(|(start, _)| begins(start)) {
        Some(&(_, cause)) => Err(Fault::from(cause).in_file(path)),
        None if bytes.is_empty() => Err(Fault::from("the file is empty").in_file(path)),
        None => Ok(bytes),
    }
}

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
