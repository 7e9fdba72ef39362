//! Whole files in and out.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Fault, ReadError, WriteError};
use crate::limits::MAX_FILE_BYTES;
use crate::stamp::Stamp;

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

/// A text file as every reader here takes it: UTF-8, UTF-16 or Latin-1, with or without a byte order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, ReadError> {
    Ok(crate::text::decode(&read_content(path.as_ref())?).into_owned())
}

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Replaces a file in one step: after a failure or a crash it holds either all of the old bytes or all of the new.
///
/// The file keeps its permissions, and a symbolic link is followed. A device or a pipe is simply written to.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), WriteError> {
    Draft::new(path.as_ref(), None)?.complete(bytes)
}

/// Saves a scene that a program made, as [`write_file`] does. A comment at its end keeps it
/// [replaceable](crate::is_replaceable) until somebody edits it.
pub fn write_scene(path: impl AsRef<Path>, text: &str) -> Result<(), WriteError> {
    Draft::new(path.as_ref(), Some(Stamp::Comment))?.complete(format!("{}\n", text.trim_end()).as_bytes())
}

/// A file that is written beside its place, and is removed unless it is committed.
#[derive(Debug)]
pub(crate) struct Draft {
    path: PathBuf,
    /// Before `beside`, so that it is closed first: Windows neither renames nor removes a file that is open.
    out: BufWriter<File>,
    /// `None` for a device or a pipe.
    beside: Option<Beside>,
    stamp: Option<Stamp>,
}

#[derive(Debug)]
struct Beside {
    draft: PathBuf,
    target: PathBuf,
    is_renamed: bool,
}

impl Drop for Beside {
    fn drop(&mut self) {
        if !self.is_renamed {
            drop(fs::remove_file(&self.draft));
        }
    }
}

impl Draft {
    pub(crate) fn new(path: &Path, stamp: Option<Stamp>) -> Result<Self, WriteError> {
        Self::open(path, stamp).map_err(|error| WriteError { path: path.to_owned(), error })
    }

    fn open(path: &Path, stamp: Option<Stamp>) -> io::Result<Self> {
        let draft = |file, beside| Self { path: path.to_owned(), out: BufWriter::new(file), beside, stamp };
        let (target, permissions) = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(draft(File::create(path)?, None)),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
            Err(_) => (path.to_owned(), None),
        };
        let (name, file) = create_beside(&target)?;
        let draft = draft(file, Some(Beside { draft: name, target, is_renamed: false }));
        permissions.map_or(Ok(()), |permissions| draft.out.get_ref().set_permissions(permissions)).map(|()| draft)
    }

    /// Gives an error of `fill` the file's name.
    pub(crate) fn write<T>(
        &mut self,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<T, WriteError> {
        fill(&mut self.out).map_err(|error| WriteError { path: self.path.clone(), error })
    }

    /// Writes the whole content, and puts the file in its place.
    pub(crate) fn complete(mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(|out| out.write_all(bytes))?;
        self.sync()?;
        self.commit()
    }

    /// Ends the content. A device or a pipe cannot be read back, so it gets no stamp.
    pub(crate) fn sync(&mut self) -> Result<(), WriteError> {
        self.write(Write::flush)?;
        if self.beside.is_none() {
            return Ok(());
        }
        let stamp = self.stamp.take();
        self.write(|out| {
            stamp.map_or(Ok(()), |stamp| stamp.apply(out.get_ref()))?;
            out.get_ref().sync_all()
        })
    }

    /// After [`sync`](Self::sync).
    pub(crate) fn commit(self) -> Result<(), WriteError> {
        drop(self.out);
        let Some(mut beside) = self.beside else { return Ok(()) };
        fs::rename(&beside.draft, &beside.target).map_err(|error| WriteError { path: self.path, error })?;
        beside.is_renamed = true;
        Ok(())
    }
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
