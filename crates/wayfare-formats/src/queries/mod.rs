//! Reads query files, which hold the points of one query on each row.
//!
//! A file with a header is a table whose column names say where each coordinate is. In a file without one, each row
//! is just its numbers. Nothing that could be a query is skipped, since that would shift every later answer.

mod columns;
mod numbers;
mod rows;

use std::path::Path;

use wayfare::DVec3;

use crate::error::{ParseError, ReadError};
use crate::file;
use crate::limits::MAX_QUERY_FILE_BYTES;
use crate::text::{self, NumberParser, quote};
use columns::Columns;
use rows::{DELIMITERS, Row, Rows};

/// How many rows are searched for a header. Titles take a few.
const MAX_TITLE_ROWS: usize = 100;

/// Reads `N` points of the game's world from each row of a text or CSV file. A row is returned or is an error; it is
/// never dropped.
///
/// Spaces, tabs, commas or semicolons separate the numbers. Empty rows, a title, and comments after `#` are skipped.
/// A header such as `x,y,z` or `from_x,from_y,from_z,to_x,to_y,to_z` may name the columns in any order, and its other
/// columns are skipped. A point named like a start (`from`, `start`) is returned before one named like a goal (`to`,
/// `goal`, `end`).
pub fn read_queries<const N: usize>(path: impl AsRef<Path>) -> Result<Vec<[DVec3; N]>, ReadError> {
    let path = path.as_ref();
    let bytes = file::read_at_most(path, MAX_QUERY_FILE_BYTES)?;
    parse_queries(&bytes).map_err(|fault| fault.in_file(path))
}

/// Reads one point of the game's world, written as in a query file: `-3,0,7.5`. The error gives the cause.
pub fn parse_point(text: &str) -> Result<DVec3, String> {
    let words = numbers::split(text, 3)?;
    numbers::points(&words, &mut NumberParser::default()).map(|[point]| point)
}

fn parse_queries<const N: usize>(bytes: &[u8]) -> Result<Vec<[DVec3; N]>, ParseError> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("this is a workbook or a zip archive; save the sheet as CSV".into());
    }
    file::check_signature(bytes)?;
    let text: String = text::untrimmed_lines(&text::decode(bytes)).flat_map(|line| [line, "\n"]).collect();
    let layout = Layout::find(&text, N)?;
    let (mut parser, mut queries) = (NumberParser::default(), Vec::new());
    for row in Rows::new(&text, layout.delimiter, 3 * N) {
        let row = row?;
        if row.line < layout.first_line {
            continue;
        }
        let at_line = |cause| ParseError::at(row.line, cause);
        if let Some(words) = layout.coordinates(&row, 3 * N).map_err(at_line)? {
            queries.push(numbers::points(&words, &mut parser).map_err(at_line)?);
        }
    }
    Ok(queries)
}

/// How the rows of one file are to be read.
struct Layout {
    delimiter: u8,
    /// This is `None` if the file has no header.
    columns: Option<Columns>,
    /// The first line after the title and the header.
    first_line: usize,
}

impl Layout {
    /// Looks for a header above the first row of numbers, with each delimiter in turn.
    fn find(text: &str, points: usize) -> Result<Self, ParseError> {
        rows::check_widths(text)?;
        for delimiter in DELIMITERS {
            let rows = Rows::new(text, delimiter, 3 * points).map_while(Result::ok).take(MAX_TITLE_ROWS);
            for row in rows.take_while(|row| row.is_comment() || numbers::count(row.text) < 3 * points) {
                if let Some(columns) =
                    Columns::from_header(&row, points).map_err(|cause| ParseError::at(row.line, cause))?
                {
                    return Ok(Self { delimiter, columns: Some(columns), first_line: row.line + 1 });
                }
            }
        }
        let mut lines = text::lines(text).map(|(number, line)| (number, numbers::without_comment(line)));
        let first = lines.find(|(_, line)| !numbers::is_blank(line) && !columns::is_title(line, 3 * points));
        let Some((first_line, line)) = first else {
            return match text::lines(text).find(|(_, line)| !numbers::is_blank(numbers::without_comment(line))) {
                Some((number, line)) => Err(ParseError::at(number, columns::not_a_header(line, points))),
                None => Ok(Self { delimiter: b',', columns: None, first_line: usize::MAX }),
            };
        };
        if numbers::count(line) == 0 {
            return Err(ParseError::at(first_line, columns::not_a_header(line, points)));
        }
        let delimiter = [b';', b'\t'].into_iter().find(|&delimiter| line.contains(char::from(delimiter)));
        Ok(Self { delimiter: delimiter.unwrap_or(b','), columns: None, first_line })
    }

    /// Returns the `count` coordinates of a row in the order of the query, or `None` for an empty row or a comment.
    fn coordinates<'a>(&self, row: &'a Row<'_>, count: usize) -> Result<Option<Vec<&'a str>>, String> {
        if let Some(columns) = self.columns.as_ref().filter(|columns| columns.has_others()) {
            return columns.coordinates(row);
        }
        // A row that is only numbers may be typed in any way, whatever delimiter the other rows have.
        let line = numbers::without_comment(row.text);
        if numbers::is_blank(line) {
            return Ok(None);
        }
        // The cells of a spreadsheet are kept whole, since commas and no-break spaces may be part of their numbers.
        let filled = || row.cells().filter(|cell| !cell.is_empty());
        let has_quoted_comma = line.contains('"') && filled().count() > 1 && filled().any(|cell| cell.contains(','));
        let is_table_row = line.contains(';') && filled().count() == count && !row.text.contains(['#', '[', ']']);
        let words = if has_quoted_comma || is_table_row {
            row.cells().skip_while(|cell| cell.is_empty()).take(count.max(filled().count())).collect()
        } else {
            numbers::split(line, count)?
        };
        if words.len() != count {
            let advice = if words.len() > count { "; to skip other columns, name them in a header" } else { "" };
            return Err(format!("{count} numbers are needed, not {}, in {}{advice}", words.len(), quote(line)));
        }
        Ok(Some(match &self.columns {
            Some(columns) => columns.reorder(&words),
            None => words,
        }))
    }
}
