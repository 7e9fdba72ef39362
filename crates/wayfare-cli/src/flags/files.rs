//! Checks on the names of files, made before any long work.

use std::path::{Path, PathBuf};

use crate::output::Result;

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// Refuses an output that would replace an input, or that has no folder to go in.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result {
    let real = output.canonicalize().ok();
    if real.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == real) {
        return Err(format!("{}: this is an input too; choose another name for the output", output.display()).into());
    }
    match output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("{}: there is no folder {}", output.display(), folder.display()).into()),
        None => Ok(()),
    }
}
