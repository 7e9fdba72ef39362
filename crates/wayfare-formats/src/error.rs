//! The errors of reading and writing files. Each message names the file, and is safe to print on a terminal.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::escape::escape_controls;

/// Why a file could not be read. The message names the file, the place and the cause, with control characters
/// [escaped](escape_controls).
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not supply the file.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// The file's content is damaged, of another kind, or past a limit.
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line of a text file, counted from 1.
        line: Option<usize>,
        /// What is wrong, and where if no line says so.
        cause: String,
    },
    /// An option is out of range; the text names it.
    Options(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Io { path, error } => format!("{}: cannot read it: {error}", path.display()),
            Self::Invalid { path, line: Some(line), cause } => format!("{}: line {line}: {cause}", path.display()),
            Self::Invalid { path, line: None, cause } => format!("{}: {cause}", path.display()),
            Self::Options(text) => text.clone(),
        };
        f.write_str(&escape_controls(&text))
    }
}

impl std::error::Error for ReadError {}

/// Why a file could not be written. A file that was there before is as it was.
#[derive(Debug)]
#[non_exhaustive]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub error: io::Error,
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&format!("{}: cannot write it: {}", self.path.display(), self.error)))
    }
}

impl std::error::Error for WriteError {}

/// What a parser found wrong, before the file's name is added.
#[derive(Debug)]
pub(crate) struct ParseError {
    line: Option<usize>,
    cause: String,
}

impl ParseError {
    /// Makes an error for a line of a text file, counted from 1.
    pub(crate) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> ReadError {
        ReadError::Invalid { path: path.to_owned(), line: self.line, cause: self.cause }
    }
}

impl From<String> for ParseError {
    fn from(cause: String) -> Self {
        Self { line: None, cause }
    }
}

impl From<&str> for ParseError {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

impl From<wayfare::Error> for ParseError {
    fn from(error: wayfare::Error) -> Self {
        error.to_string().into()
    }
}
