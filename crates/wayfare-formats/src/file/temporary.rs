//! Temporary files. All of them are listed, so that a process that ends without unwinding can still remove them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The path of every temporary file that this process has at the moment.
static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    // No change of the list can panic halfway, so a poisoned list is still right.
    UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of every output that is being written, and then calls `exit`, which should end the
/// process. The files that those outputs would have replaced stay as they were.
///
/// Call this when the process is interrupted, from an ordinary thread and not from within a signal handler. Threads
/// that start or finish an output wait until `exit` returns, so `exit` itself must do neither.
pub fn discard_unfinished_files(exit: impl FnOnce()) {
    let paths = unfinished_files();
    for path in paths.iter() {
        // The file may have been renamed to its target just now.
        drop(fs::remove_file(path));
    }
    exit();
}

/// A file that will be renamed to `target`, and is removed if it is dropped first.
#[derive(Debug)]
pub(super) struct TemporaryFile {
    path: TempPath,
    target: PathBuf,
    /// This field follows `path`, so that the file stays listed until it is gone.
    _entry: ListEntry,
}

impl TemporaryFile {
    pub(super) fn create(target: PathBuf) -> io::Result<(File, Self)> {
        let folder = target.parent().unwrap_or(Path::new(""));
        // The lock is taken first, so that nobody sees the list while the file exists but is not in it.
        let mut paths = unfinished_files();
        // `create_new` gives the permissions of any new file, whereas `tempfile_in` would make it private.
        let created = tempfile::Builder::new().prefix(".wayfare-").make_in(folder, |path| File::create_new(path))?;
        let (file, path) = created.into_parts();
        paths.push(path.to_path_buf());
        Ok((file, Self { _entry: ListEntry(path.to_path_buf()), path, target }))
    }

    pub(super) fn rename_to_target(self) -> io::Result<()> {
        self.path.persist(&self.target).map_err(|failed| failed.error)
    }
}

/// Takes a path off the list when it is dropped.
#[derive(Debug)]
struct ListEntry(PathBuf);

impl Drop for ListEntry {
    fn drop(&mut self) {
        unfinished_files().retain(|path| *path != self.0);
    }
}
