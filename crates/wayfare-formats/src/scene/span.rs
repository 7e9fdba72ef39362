//! The lines that a scene's tables and keys stand on, and the error messages that point at them.

use std::collections::BTreeSet;

use wayfare::Error;

use crate::error::ParseError;
use crate::text::quote;

/// The most known names that a message lists. A longer list would bury the message.
const MAX_LISTED: usize = 8;

/// Below this likeness, from 0 to 2, the nearest name is a poor guess, so a message lists the others too.
const GOOD_LIKENESS: f64 = 1.3;

/// A value and its line.
#[derive(Clone, Debug)]
pub(crate) struct WithLine<T> {
    pub(crate) line: usize,
    pub(crate) value: T,
}

/// The line of a table and of each of its keys. The default has no lines, and stands for a table that is absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableSpan {
    pub(crate) line: Option<usize>,
    pub(crate) keys: Vec<(&'static str, usize)>,
}

impl TableSpan {
    fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|(name, _)| *name == key)
    }

    /// The line of the key, or of the table if it lacks the key.
    pub(super) fn line_of(&self, key: &str) -> Option<usize> {
        self.keys.iter().find(|(name, _)| *name == key).map(|&(_, line)| line).or(self.line)
    }

    /// Makes an error at the line of the key, or of the table if it lacks the key.
    pub(crate) fn fault(&self, key: &str, cause: impl Into<String>) -> ParseError {
        match self.line_of(key) {
            Some(line) => ParseError::at(line, cause),
            None => cause.into().into(),
        }
    }

    /// Turns an error of the library's into one at the key that caused it. The library names its own fields, so those
    /// that a scene spells differently are translated.
    pub(crate) fn locate(&self, error: Error) -> ParseError {
        let Error::InvalidValue { name, cause, .. } = &error else { return self.fault("", error.to_string()) };
        let key = match *name {
            "position" => ["at", "to", "warp"].into_iter().find(|key| self.has(key)).unwrap_or("center"),
            "point" => "warp",
            "facing" => "look_at",
            "priority" if self.has("move_priority") && !self.has("priority") => "move_priority",
            "stuck.seconds" => "stuck_seconds",
            "stuck.progress" => "stuck_progress",
            "stuck.retries" => "retries",
            "stuck.backoff" => "backoff",
            "waypoint" => "patrol",
            "safe_distance" => "flee",
            "within" => "flee_within",
            "projection" => "goal_snap",
            "hull" => "points",
            "spacing" => "link_spacing",
            name => name,
        };
        self.fault(key, format!("{key} {cause}"))
    }
}

/// Returns a message that a word is unknown, which suggests the nearest known one. `what` is a noun such as "key".
pub(crate) fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let short = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let (a, b) = (short(word), short(name));
        strsim::normalized_damerau_levenshtein(&a, &b) + strsim::jaro_winkler(&a, &b)
    };
    let scored = known.iter().rev().map(|&name| (likeness(name), name));
    let Some((score, nearest)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return format!("unknown {what} {}; the scene has none", quote(word));
    };
    let mut message = format!("unknown {what} {}; did you mean {}?", quote(word), quote(nearest));
    if score < GOOD_LIKENESS && (2..=MAX_LISTED).contains(&known.len()) {
        message += &format!(" There are {}", known.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", "));
    }
    message
}

/// Refuses a name that comes twice or is `taken`. Any number of things may have no name.
pub(super) fn check_unique<'a>(
    what: &str,
    taken: impl IntoIterator<Item = &'a str>,
    names: impl IntoIterator<Item = (&'a str, &'a TableSpan)>,
) -> Result<(), ParseError> {
    let mut seen = BTreeSet::from_iter(taken);
    match names.into_iter().find(|(name, _)| !name.is_empty() && !seen.insert(name)) {
        Some((name, span)) => Err(span.fault("name", format!("another {what} already has the name {}", quote(name)))),
        None => Ok(()),
    }
}
