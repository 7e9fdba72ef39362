//! Splits a query file into rows and cells with the `csv` crate, and keeps each row's line and text.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::numbers;
use crate::error::ParseError;
use crate::limits::MAX_QUERY_COLUMNS;

/// The delimiters that a header is tried with. The space is last, since the others may have spaces beside them.
pub(super) const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];

pub(super) struct Row<'a> {
    /// The line on which the row starts, from 1.
    pub(super) line: usize,
    /// The row as the file has it, trimmed.
    pub(super) text: &'a str,
    /// Whether spaces separate the cells, in which case no cell can be empty.
    pub(super) is_space_separated: bool,
    record: StringRecord,
}

impl Row<'_> {
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(str::trim).filter(|cell| !(self.is_space_separated && cell.is_empty()))
    }

    pub(super) fn is_comment(&self) -> bool {
        self.text.starts_with('#') && numbers::without_comment(self.text).is_empty()
    }
}

/// Refuses a line that has too many cells, before any memory is spent on them.
pub(super) fn check_widths(text: &str) -> Result<(), ParseError> {
    let is_too_wide = |line: &str| {
        let is_wide = |delimiter: char| line.split(delimiter).nth(MAX_QUERY_COLUMNS).is_some();
        if line.contains([',', ';', '\t']) { [',', ';', '\t'].into_iter().any(is_wide) } else { is_wide(' ') }
    };
    let mut long = crate::text::lines(text).filter(|(_, line)| line.len() >= MAX_QUERY_COLUMNS);
    long.find(|(_, line)| is_too_wide(line)).map_or(Ok(()), |(number, _)| Err(too_wide(number)))
}

fn too_wide(line: usize) -> ParseError {
    ParseError::at(line, format!("the row is past the limit of {MAX_QUERY_COLUMNS} columns"))
}

pub(super) struct Rows<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    delimiter: u8,
    /// How many numbers make a query.
    count: usize,
}

impl<'a> Rows<'a> {
    /// Every line of `text` ends in LF.
    pub(super) fn new(text: &'a str, delimiter: u8, count: usize) -> Self {
        let mut builder = ReaderBuilder::new();
        let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, reader, delimiter, count }
    }

    fn read(&mut self) -> Result<Option<Row<'a>>, ParseError> {
        let (start, mut record) = (self.reader.position().clone(), StringRecord::new());
        if !self
            .reader
            .read_record(&mut record)
            .map_err(|error| ParseError::at(start.line() as usize, error.to_string()))?
        {
            return Ok(None);
        }
        // The reader passes over empty lines before a row.
        let consumed = &self.text[start.byte() as usize..self.reader.position().byte() as usize];
        let line = start.line() as usize + consumed.bytes().take_while(|&byte| byte == b'\n').count();
        if record.len() > MAX_QUERY_COLUMNS {
            return Err(too_wide(line));
        }
        // A quoted cell may span lines, so a stray quote would swallow the queries after it.
        if record.iter().any(|cell| cell.lines().skip(1).any(|line| numbers::count(line) >= self.count)) {
            return Err(ParseError::at(line, "a quote opens here and runs on over the rows below; close it"));
        }
        Ok(Some(Row { line, text: consumed.trim(), is_space_separated: self.delimiter == b' ', record }))
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
