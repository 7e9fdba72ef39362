//! Parses a row that is only numbers, as people type it in a query file or a flag.

use wayfare::DVec3;
use wayfare::limits::MAX_ORIGIN;

use crate::text::{NumberParser, quote};

/// The largest coordinate, in metres. No mesh lies that far out, and a position this large still fits an `f32`.
const MAX_QUERY_COORDINATE: f64 = 2.0 * MAX_ORIGIN;

/// The marks that spreadsheets put between thousands. The last two are no-break spaces.
const GROUPING_MARKS: &str = ",.'\u{2019}\u{a0}\u{202f}";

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

/// Removes the marks between thousands where they can be nothing else, as in `1,200.5`, `1.200,5` or `1'200`.
fn without_grouping(word: &str) -> Option<String> {
    let digits = word.trim_start_matches(['-', '+', '\u{2212}']);
    let mark = digits.chars().find(|c| !c.is_ascii_digit()).filter(|&mark| GROUPING_MARKS.contains(mark))?;
    let decimal_at = digits.find(|c| c != mark && matches!(c, '.' | ','));
    if decimal_at.is_none() && matches!(mark, '.' | ',') {
        return None;
    }
    let (whole, fraction) = digits.split_at(decimal_at.unwrap_or(digits.len()));
    let mut groups = whole.split(mark);
    let is_grouped = (1..=3).contains(&groups.next()?.len()) && groups.all(|group| group.len() == 3);
    (is_grouped && !fraction.contains(mark)).then(|| word.replace(mark, ""))
}

fn coordinate(word: &str, parser: &mut NumberParser) -> Result<f64, String> {
    if word.is_empty() {
        return Err("a number is missing".into());
    }
    let value = parser.parse(without_grouping(word).as_deref().unwrap_or(word))?;
    if value.abs() > MAX_QUERY_COORDINATE {
        return Err(format!("{} is past the limit of {MAX_QUERY_COORDINATE:e} m", quote(word)));
    }
    Ok(value)
}
