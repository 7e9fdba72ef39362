//! Parses a row that is only numbers, as people type it in a query file or a flag.

use wayfare::DVec3;
use wayfare::limits::MAX_ORIGIN;

use crate::text::{NumberParser, quote};

/// The largest coordinate, in metres. No mesh lies that far out, and a position this large still fits an `f32`.
const MAX_QUERY_COORDINATE: f64 = 2.0 * MAX_ORIGIN;

/// Removes a comment. A spreadsheet's error, such as `#N/A` or `#REF!`, is not one, since its row is a query.
pub(super) fn without_comment(line: &str) -> &str {
    let Some((before, comment)) = line.split_once('#') else { return line };
    let word = comment.split([',', ';', '|', '"', ' ', '\t']).next().unwrap_or_default();
    let is_error =
        ["N/A", "NV", "N/D", "N/B"].contains(&word) || word.ends_with(['!', '?']) && word == word.to_uppercase();
    if is_error { line } else { before }
}

/// Splits a line at `separator`, and at the characters that are never part of a number.
pub(super) fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let separates = move |c: char| c == separator || c.is_whitespace() || ";|\"[]".contains(c);
    line.split(separates).filter(|field| !field.is_empty())
}

pub(super) fn is_blank(line: &str) -> bool {
    fields(line, ',').next().is_none()
}

/// Counts the numbers in a line, those with a label or in parentheses included, to tell a query from a title.
pub(super) fn count(line: &str) -> usize {
    let words = fields(line, ',').flat_map(|field| field.split(['=', '(', ')']));
    words.filter(|word| word.trim_start_matches('\u{2212}').parse::<f64>().is_ok()).count()
}

/// Splits a row into words, of which there should be `count`.
pub(super) fn split(line: &str, count: usize) -> Result<Vec<&str>, String> {
    // Dropping an empty cell would shift the numbers after it to other axes.
    let cells = line.trim_matches(|c: char| c == ',' || c == ';' || c.is_whitespace());
    if cells.split([',', ';']).any(|cell| cell.trim().is_empty()) {
        return Err("a number is missing".into());
    }
    // A comma is a decimal comma beside semicolons, and wherever else that gives the right count.
    let (at_commas, at_spaces): (Vec<_>, Vec<_>) = (fields(line, ',').collect(), fields(line, ' ').collect());
    let is_tabbed = cells.split('\t').count() > 2 && !cells.contains(",\t");
    let has_decimal_commas = line.contains(';') || is_tabbed || at_commas.len() != count && at_spaces.len() == count;
    Ok(if has_decimal_commas { at_spaces } else { at_commas })
}

/// Parses the coordinates of `N` points.
pub(super) fn points<const N: usize>(words: &[&str], parser: &mut NumberParser) -> Result<[DVec3; N], String> {
    let values = words.iter().map(|word| coordinate(word, parser)).collect::<Result<Vec<f64>, _>>()?;
    if values.len() != 3 * N {
        return Err(format!("{} numbers are needed, not {}", 3 * N, values.len()));
    }
    Ok(std::array::from_fn(|k| DVec3::from_slice(&values[3 * k..])))
}

fn coordinate(word: &str, parser: &mut NumberParser) -> Result<f64, String> {
    if word.is_empty() {
        return Err("a number is missing".into());
    }
    let value = parser.parse(word)?;
    if value.abs() > MAX_QUERY_COORDINATE {
        return Err(format!("{} is past the limit of {MAX_QUERY_COORDINATE:e} m", quote(word)));
    }
    Ok(value)
}
