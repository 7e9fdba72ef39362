//! Checks on the files that a command will write, made before any long work.

use std::path::{self, Path, PathBuf};

use wayfare_formats::is_replaceable;

use crate::output::Result;

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// What a command may replace. Every command that writes a file has this flag, and checks all of its outputs with it.
#[derive(clap::Args)]
pub struct OverwriteFlag {
    /// Replace an output even if Wayfare did not write it, or it has been changed since
    #[arg(long)]
    pub force: bool,
}

impl OverwriteFlag {
    /// Refuses outputs that would replace an input, each other or somebody's work, or that have no folder to go in.
    pub fn check<'a>(&self, outputs: impl IntoIterator<Item = &'a PathBuf>, inputs: &[PathBuf]) -> Result {
        let mut taken = Vec::new();
        for output in outputs {
            let refuse = |cause: &str| Err(format!("{}: {cause}", output.display()).into());
            let absolute = output.canonicalize().or_else(|_| path::absolute(output))?;
            if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == absolute)) {
                return refuse("this is an input too; choose another name for the output");
            }
            if let Some(folder) = output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
                return refuse(&format!("there is no folder {}", folder.display()));
            }
            if absolute.is_dir() {
                return refuse("this is a folder; name a file for the output");
            }
            // Several outputs may share a device or a pipe.
            if taken.contains(&absolute) && (absolute.is_file() || !absolute.exists()) {
                return refuse("two outputs have this name");
            }
            if !self.force && !is_replaceable(output)? {
                return refuse("Wayfare did not write this file, or it has been changed; to replace it, add --force");
            }
            taken.push(absolute);
        }
        Ok(())
    }
}
