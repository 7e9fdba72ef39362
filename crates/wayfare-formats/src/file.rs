//! Whole files in and out.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Fault, ReadError, WriteError};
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

/// Replaces a file in one step: after a failure or a crash it holds either all of the old bytes or all of the new.
///
/// The file keeps its permissions, and a symbolic link is followed. A device or a pipe is simply written to.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), WriteError> {
    let path = path.as_ref();
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(old) => fs::canonicalize(path).and_then(|target| replace(&target, bytes, Some(old.permissions()))),
        Err(_) => replace(path, bytes, None),
    };
    written.map_err(|error| WriteError { path: path.to_owned(), error })
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let (draft, mut file) = create_beside(path)?;
    let filled = permissions
        .map_or(Ok(()), |permissions| file.set_permissions(permissions))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    // Windows does not rename a file that is open.
    drop(file);
    filled.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u32;
    loop {
        let draft = path.with_file_name(format!(".wayfare-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (draft, file)),
        }
    }
}
