//! Helpers that all readers of text share: decoding, splitting into lines, quoting, and parsing numbers.

use std::borrow::Cow;

/// The most characters of a file that a message repeats, so that the message fits on a line.
const MAX_QUOTED_CHARS: usize = 40;

/// Decodes UTF-8, or UTF-16 that has a byte order mark. Any other byte becomes U+FFFD, so a Latin-1 file is read but
/// for the accented letters in its names.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Splits text into lines, each of which ends in LF, in CR, or in CRs and then LF.
pub(crate) fn untrimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    // Some tools pad a file with zeros, or end it with DOS's end mark. Joined files have byte order marks inside.
    let text = text.trim_end_matches(['\0', '\x1a']);
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    lines.map(|line| line.trim_matches('\u{feff}'))
}

/// Yields each line, trimmed, with its number from 1.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(untrimmed_lines(text).map(str::trim))
}

/// Makes a piece of a file short and printable, for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Reads the numbers of one file, which may use the decimal point or the decimal comma.
#[derive(Default)]
pub(crate) struct NumberParser {
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// The first number whose comma might separate thousands.
    ambiguous_comma: Option<String>,
    /// The first number whose point might separate thousands.
    ambiguous_point: Option<String>,
}

impl NumberParser {
    /// Parses a finite number. The error gives the cause.
    pub(crate) fn parse(&mut self, word: &str) -> Result<f64, String> {
        let word = word.strip_suffix(',').unwrap_or(word);
        let value = word.parse::<f64>().or_else(|_| word.replace(',', ".").replace('\u{2212}', "-").parse());
        let value = value.map_err(|_| format!("{} is not a number", quote(word)))?;
        if !value.is_finite() {
            return Err(format!("{} is not a finite number", quote(word)));
        }
        if word.contains(',') {
            self.has_decimal_comma = true;
            note_if_ambiguous(&mut self.ambiguous_comma, word, ',');
        } else if word.contains('.') {
            self.has_decimal_point = true;
            note_if_ambiguous(&mut self.ambiguous_point, word, '.');
        }
        let (usual, unclear, word) = match (&self.ambiguous_comma, &self.ambiguous_point) {
            (Some(word), _) if self.has_decimal_point => ("points", "comma", word),
            (_, Some(word)) if self.has_decimal_comma => ("commas", "point", word),
            _ => return Ok(value),
        };
        Err(format!(
            "the file has decimal {usual}, so the {unclear} in {word} is unclear; write numbers without grouping"
        ))
    }

    /// Parses the next three words as the coordinates of a vertex.
    pub(crate) fn triple<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Result<[f64; 3], String> {
        let mut triple = [0.0; 3];
        for (found, value) in triple.iter_mut().enumerate() {
            *value = self.parse(words.next().ok_or_else(|| format!("a vertex needs 3 coordinates, not {found}"))?)?;
        }
        Ok(triple)
    }
}

/// Keeps the first number that is spelled like `1,234` or `1.234`, for a message.
fn note_if_ambiguous(first: &mut Option<String>, word: &str, mark: char) {
    let may_group = |(whole, rest): (&str, &str)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    if first.is_none() && word.trim_start_matches(['-', '+']).split_once(mark).is_some_and(may_group) {
        *first = Some(quote(word));
    }
}
