//! Replaces a file in one step, by writing a temporary file in the same folder and renaming it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::temporary::TemporaryFile;
use crate::error::WriteError;
use crate::stamp::Stamp;

/// Replaces a file in one step: after a failure or a crash it holds either all of the old bytes or all of the new.
///
/// The file keeps its permissions, and a symbolic link is followed. A device or a pipe is simply written to.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), WriteError> {
    PendingFile::new(path.as_ref(), None)?.write_and_commit(bytes)
}

/// Saves a scene that a program made, as [`write_file`] does. A comment at its end keeps it
/// [replaceable](crate::is_replaceable) until somebody edits it.
pub fn write_scene(path: impl AsRef<Path>, text: &str) -> Result<(), WriteError> {
    PendingFile::new(path.as_ref(), Some(Stamp::Comment))?.write_and_commit(format!("{}\n", text.trim_end()).as_bytes())
}

/// An output that is being written. It replaces the file at its path when it is committed, and leaves no trace if it
/// is dropped before that.
#[derive(Debug)]
pub(crate) struct PendingFile {
    /// The path as the caller gave it, for messages.
    path: PathBuf,
    /// This field precedes `temporary`, so that the file is closed before it is removed.
    out: BufWriter<File>,
    /// This is `None` for a device or a pipe, which is written to directly.
    temporary: Option<TemporaryFile>,
    stamp: Option<Stamp>,
}

impl PendingFile {
    pub(crate) fn new(path: &Path, stamp: Option<Stamp>) -> Result<Self, WriteError> {
        let (file, temporary) = open(path).map_err(|error| WriteError { path: path.to_owned(), error })?;
        Ok(Self { path: path.to_owned(), out: BufWriter::new(file), temporary, stamp })
    }

    /// Lets `fill` write, and adds the file's name to its error.
    pub(crate) fn write<T>(
        &mut self,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<T, WriteError> {
        fill(&mut self.out).map_err(|error| WriteError { path: self.path.clone(), error })
    }

    /// Writes the whole content, and puts the file in its place.
    pub(crate) fn write_and_commit(mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(|out| out.write_all(bytes))?;
        self.sync()?;
        self.commit()
    }

    /// Stamps the content and waits until it is on the disk. A device or a pipe cannot be read back, so it gets no
    /// stamp.
    pub(crate) fn sync(&mut self) -> Result<(), WriteError> {
        self.write(Write::flush)?;
        if self.temporary.is_none() {
            return Ok(());
        }
        let stamp = self.stamp.take();
        self.write(|out| {
            stamp.map_or(Ok(()), |stamp| stamp.apply(out.get_ref()))?;
            out.get_ref().sync_all()
        })
    }

    /// Puts the file in its place. [`sync`](Self::sync) comes first.
    pub(crate) fn commit(self) -> Result<(), WriteError> {
        debug_assert!(self.out.buffer().is_empty(), "an output is committed before it is synced");
        drop(self.out);
        let Some(temporary) = self.temporary else { return Ok(()) };
        temporary.rename_to_target().map_err(|error| WriteError { path: self.path, error })
    }
}

/// Opens the file that the content for `path` goes to.
fn open(path: &Path) -> io::Result<(File, Option<TemporaryFile>)> {
    let (target, permissions) = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok((File::create(path)?, None)),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(_) => (path.to_owned(), None),
    };
    let (file, temporary) = TemporaryFile::create(target)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file, Some(temporary)))
}
