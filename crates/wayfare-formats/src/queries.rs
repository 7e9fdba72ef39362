//! Query files: a row of points on each line.

use std::path::Path;

use wayfare::DVec3;
use wayfare::limits::MAX_ORIGIN;

use crate::error::{Fault, ReadError};
use crate::file;
use crate::text::{self, NumberParser, quote};

/// Reads `N` points of the game's world from each line of a text file.
///
/// Spaces, commas or semicolons separate the numbers. Empty lines and comments after `#` are skipped, and so is a first
/// row of column names such as `x,y,z` or `from_x,from_y,from_z,to_x,to_y,to_z`.
pub fn read_queries<const N: usize>(path: impl AsRef<Path>) -> Result<Vec<[DVec3; N]>, ReadError> {
    let path = path.as_ref();
    let bytes = file::read_bytes(path)?;
    let (mut numbers, mut queries) = (NumberParser::default(), Vec::new());
    for (number, line) in text::lines(&text::decode(&bytes)) {
        let line = without_comment(line);
        if fields(line, ',').is_empty() || queries.is_empty() && is_header(line, 3 * N) {
            continue;
        }
        if queries.is_empty() && fields(line, ',').iter().all(|field| field.starts_with(char::is_alphabetic)) {
            let cause =
                format!("{} is neither numbers nor a header of {} columns in the order x, y, z", quote(line), 3 * N);
            return Err(Fault::at(number, cause).in_file(path));
        }
        queries.push(row(line, &mut numbers).map_err(|cause| Fault::at(number, cause).in_file(path))?);
    }
    Ok(queries)
}

/// Reads one point of the game's world, written as in a query file: `-3,0,7.5`. The error gives the cause.
pub fn parse_point(text: &str) -> Result<DVec3, String> {
    row(text, &mut NumberParser::default()).map(|[point]| point)
}

/// A spreadsheet's error, such as `#N/A` or `#REF!`, is not a comment: skipping its row would shift every later answer.
fn without_comment(line: &str) -> &str {
    let Some((before, comment)) = line.split_once('#') else { return line };
    let word = comment.split([',', ';', '"', ' ', '\t']).next().unwrap_or_default();
    if word == "N/A" || word.ends_with(['!', '?']) && word == word.to_uppercase() { line } else { before }
}

fn fields(line: &str, separator: char) -> Vec<&str> {
    let separates = |c: char| c == separator || c.is_whitespace() || ";\"[]".contains(c);
    line.split(separates).filter(|field| !field.is_empty()).collect()
}

/// Names in another order are not a header, so that the row is refused and not misread.
fn is_header(line: &str, count: usize) -> bool {
    let line = line.to_lowercase();
    let names: Vec<&str> =
        if line.contains([',', ';', '\t']) { line.split([',', ';', '\t']).collect() } else { fields(&line, ' ') };
    let names =
        names.iter().map(|name| name.trim_matches(|c: char| !c.is_alphabetic())).filter(|name| !name.is_empty());
    let axes = ['x', 'y', 'z'].into_iter().cycle();
    names.clone().count() == count && names.zip(axes).all(|(name, axis)| name.starts_with(axis) || name.ends_with(axis))
}

fn row<const N: usize>(line: &str, numbers: &mut NumberParser) -> Result<[DVec3; N], String> {
    // Dropping an empty cell would shift the numbers after it to other axes.
    let cells = line.trim_matches(|c: char| c == ',' || c == ';' || c.is_whitespace());
    if cells.split([',', ';']).any(|cell| cell.trim().is_empty()) {
        return Err("a number is missing".into());
    }
    // A comma is a decimal comma beside semicolons, and where only that gives the right count.
    let (split, spaced) = (fields(line, ','), fields(line, ' '));
    let words = if line.contains(';') || split.len() != 3 * N && spaced.len() == 3 * N { spaced } else { split };
    let values = words.iter().map(|word| coordinate(word, numbers)).collect::<Result<Vec<f64>, _>>()?;
    if values.len() != 3 * N {
        return Err(format!("{} numbers are needed, not {}", 3 * N, values.len()));
    }
    Ok(std::array::from_fn(|k| DVec3::from_slice(&values[3 * k..])))
}

fn coordinate(word: &str, numbers: &mut NumberParser) -> Result<f64, String> {
    let (value, limit) = (numbers.parse(word)?, 2.0 * MAX_ORIGIN);
    if value.abs() > limit {
        return Err(format!("{} is past the limit of {limit:e} m", quote(word)));
    }
    Ok(value)
}
