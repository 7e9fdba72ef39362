//! Where a level's side files may be. A level may come from anyone, and any file's bytes can pass for vertices.

use std::io;
use std::path::{Path, PathBuf};

/// The level's folder, and the wider one that the user may have named. Neither has a symbolic link in it.
pub(super) struct Folders {
    own: PathBuf,
    wider: Option<PathBuf>,
}

impl Folders {
    pub(super) fn new(level: &Path, wider: Option<&Path>) -> Result<Self, String> {
        let refuse = |folder: &Path, error| format!("cannot open the folder {}: {error}", folder.display());
        Ok(Self {
            own: folder_of(level).map_err(|error| refuse(level, error))?,
            wider: wider.map(|folder| folder.canonicalize().map_err(|error| refuse(folder, error))).transpose()?,
        })
    }

    /// The file that a name in the level leads to, if it exists and lies in one of the folders.
    pub(super) fn resolve(&self, name: &str) -> Option<PathBuf> {
        self.own.join(name).canonicalize().ok().filter(|path| self.allows(path) && path.is_file())
    }

    /// Why a name does not [resolve](Self::resolve). A missing file outside is refused like one that is there, so that
    /// the message does not tell which files exist.
    pub(super) fn refusal(&self, name: &str) -> String {
        let path = self.own.join(name);
        if path.ancestors().find_map(|part| part.canonicalize().ok()).is_some_and(|real| self.allows(&real)) {
            return format!("the buffer's file {name} is missing");
        }
        format!(
            "the buffer's file {name} is outside the level's folder; if you trust the level, name a folder that holds \
             the file with --buffer-folder or the option buffer_folder"
        )
    }

    fn allows(&self, real: &Path) -> bool {
        [&self.own].into_iter().chain(&self.wider).any(|folder| real.starts_with(folder))
    }
}

/// The folder that holds a file, with symbolic links resolved.
pub(crate) fn folder_of(file: &Path) -> io::Result<PathBuf> {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).canonicalize()
}
