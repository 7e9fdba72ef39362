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
    /// The first number whose comma might separate thousands.
    ambiguous: Option<String>,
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
        self.has_decimal_point |= word.contains('.');
        if self.ambiguous.is_none() && may_group_thousands(word) {
            self.ambiguous = Some(quote(word));
        }
        match &self.ambiguous {
            Some(word) if self.has_decimal_point => Err(format!(
                "the file has decimal points, so the comma in {word} is unclear; write numbers without grouping"
            )),
            _ => Ok(value),
        }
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

/// Whether a number is spelled like `1,234`.
fn may_group_thousands(word: &str) -> bool {
    let digits = word.trim_start_matches(['-', '+']);
    digits.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
}
