//! Prints answers to standard output, for people or as JSON, and diagnostics to standard error.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use wayfare::{DVec3, Vec3};
use wayfare_formats::escape_controls;

/// Every error is a sentence for the user.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The answer for people to a query whose start cannot be snapped.
pub const OFF_MESH: &str = "invalid: the start is too far from the mesh";

/// Standard output.
pub struct Output {
    json: bool,
    stream: BufWriter<StdoutLock<'static>>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, stream: BufWriter::new(io::stdout().lock()) }
    }

    /// Every control character but the answer's own line ends is escaped. An answer [escapes](escape_controls) the
    /// names in it itself, since a line end in one cannot be told apart here.
    pub fn print(&mut self, answer: &(impl Serialize + Display)) -> Result {
        let text = if self.json { serde_json::to_string(answer)? } else { answer.to_string() };
        Ok(text.split('\n').try_for_each(|line| writeln!(self.stream, "{}", escape_controls(line)))?)
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result {
        Ok(self.stream.write_all(bytes)?)
    }

    pub fn flush(&mut self) -> Result {
        Ok(self.stream.flush()?)
    }
}

/// Writes one line to standard error. Unlike `eprintln`, it does not panic if that is closed.
pub fn print_diagnostic(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {}", escape_controls(&message.to_string()));
}

/// Writes pairs as a JSON object, in their order.
pub fn as_map<S: Serializer>(pairs: &[(&str, impl Serialize)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// Joins the names of files, for a message.
pub fn join_paths(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

/// A point in the world's coordinates, printed so that it can be given to a flag.
#[derive(Clone, Copy, Serialize)]
pub struct WorldPoint([f64; 3]);

impl WorldPoint {
    pub fn new(origin: DVec3, position: Vec3) -> Self {
        Self(wayfare_formats::to_world(origin, position).to_array())
    }
}

impl From<DVec3> for WorldPoint {
    fn from(point: DVec3) -> Self {
        Self(point.to_array())
    }
}

impl Display for WorldPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "{x},{y},{z}")
    }
}
