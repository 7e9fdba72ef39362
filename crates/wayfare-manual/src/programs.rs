//! The manual's Rust blocks, which the build script has turned into modules, and a way to run the whole programs.

use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use crate::Result;
use crate::recording::{self, Recording};

/// Replaces the standard macro in the blocks below, so that what they print is recorded.
macro_rules! println {
    ($($arguments:tt)*) => {
        crate::recording::record_line(format_args!($($arguments)*))
    };
}

mod blocks {
    use super::Program;

    include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
}

#[cfg(test)]
pub use blocks::BLOCK_COUNTS;

/// A whole program of the manual.
pub struct Program {
    /// The page's path from the root of the repository.
    pub page: &'static str,
    pub line: usize,
    /// Whether it is the program before it with more lines at the end.
    is_continuation: bool,
    /// The bytes of the page that show what it prints.
    pub output: Option<Range<usize>>,
    /// The page's link to its picture.
    pub picture: Option<&'static str>,
    main: fn() -> Result<()>,
}

/// What a program did.
pub struct Run {
    pub program: &'static Program,
    /// What it printed. For a continuation, these are only the lines that it added.
    pub printed: String,
    /// The PNG file that it saved under the name of its picture, if it did.
    pub saved_picture: Option<Vec<u8>>,
    pub recording: Recording,
}

/// Runs every program in the manual's order, each in an empty folder. It changes the process's current directory.
pub fn run_all() -> Result<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    for program in blocks::PROGRAMS {
        let folder = tempfile::tempdir()?;
        env::set_current_dir(&folder)?;
        (program.main)().map_err(|error| format!("{}:{}: {error}", program.page, program.line))?;
        let saved_picture = program.picture.and_then(|link| fs::read(Path::new(link).file_name()?).ok());
        env::set_current_dir(crate::root())?;

        let recording = recording::take();
        let earlier = runs.last().filter(|_| program.is_continuation).map_or(0, |run| run.recording.printed.len());
        runs.push(Run { program, printed: recording.printed[earlier..].to_owned(), saved_picture, recording });
    }
    Ok(runs)
}
