//! Text as editors and exporters save it: encodings, line ends and spellings of numbers.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The most characters of a file that a message repeats.
const QUOTED: usize = 40;

/// UTF-8 or UTF-16, with or without a byte order mark; anything else is taken as Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = match (Encoding::for_bom(bytes), bytes) {
        (Some(marked), _) => marked,
        (None, [1..=255, 0, 1..=255, 0, ..]) => (UTF_16LE, 0),
        (None, [0, 1..=255, 0, 1..=255, ..]) => (UTF_16BE, 0),
        (None, _) => match str::from_utf8(bytes) {
            Ok(text) => return Cow::Borrowed(text),
            Err(_) => (WINDOWS_1252, 0),
        },
    };
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

/// Each line, trimmed, with its number from 1. A line ends in LF, CR, or CRs and then LF.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Some tools pad a file with zeros, or end it with DOS's end mark. Joined files have byte order marks inside.
    let text = text.trim_end_matches(['\0', '\x1a']);
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')))
}

/// A piece of a file, made short and printable for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Reads the numbers of one file, which may use the decimal point or the decimal comma.
#[derive(Default)]
pub(crate) struct Numbers {
    point: bool,
    /// The first number whose comma might separate thousands.
    doubtful: Option<String>,
}

impl Numbers {
    /// A finite number.
    pub(crate) fn parse(&mut self, word: &str) -> Result<f64, String> {
        let word = word.strip_suffix(',').unwrap_or(word);
        let value = word.parse::<f64>().or_else(|_| word.replace(',', ".").replace('\u{2212}', "-").parse());
        let value = value.map_err(|_| format!("{} is not a number", quote(word)))?;
        if !value.is_finite() {
            return Err(format!("{} is not a finite number", quote(word)));
        }
        self.point |= word.contains('.');
        if self.doubtful.is_none() && may_group_thousands(word) {
            self.doubtful = Some(quote(word));
        }
        match &self.doubtful {
            Some(word) if self.point => Err(format!(
                "the file has decimal points, so the comma in {word} is unclear; write numbers without grouping"
            )),
            _ => Ok(value),
        }
    }

    /// The next three words.
    pub(crate) fn triple<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Result<[f64; 3], String> {
        let mut triple = [0.0; 3];
        for (found, value) in triple.iter_mut().enumerate() {
            *value = self.parse(words.next().ok_or_else(|| format!("a vertex needs 3 coordinates, not {found}"))?)?;
        }
        Ok(triple)
    }
}

fn may_group_thousands(word: &str) -> bool {
    let digits = word.trim_start_matches(['-', '+']);
    digits.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
}
