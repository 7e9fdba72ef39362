//! Works out from a header which columns hold the coordinates of a query.
//!
//! A column's name is an axis and a label, as in `from_x`, `Start X (m)`, `goalX` or `x2`. Three columns that share a
//! label are a point, and the labels put the points in order.

use std::collections::BTreeMap;

use super::numbers;
use super::rows::Row;
use crate::text::quote;

const AXES: [&str; 3] = ["x", "y", "z"];

/// The words that mark the first point of a query.
const START_WORDS: [&str; 10] = ["from", "start", "source", "src", "origin", "begin", "first", "s", "a", "f"];

/// The words that mark the last point of a query.
const GOAL_WORDS: [&str; 13] =
    ["to", "goal", "end", "target", "destination", "dest", "dst", "finish", "second", "g", "b", "e", "t"];

/// The words that say nothing about which point a column belongs to.
const NEUTRAL_WORDS: [&str; 9] = ["m", "metres", "meters", "at", "p", "pos", "position", "point", "location"];

/// The units that a header may state, but that a query cannot have.
const OTHER_UNITS: [&str; 5] = ["mm", "cm", "km", "ft", "feet"];

/// The labels that spreadsheets give to a row that sums up the others.
const TOTAL_LABELS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];

/// Where the coordinates are in each row of a table.
pub(super) struct Columns {
    /// The column of each coordinate, in the order of the query.
    indices: Vec<usize>,
    /// How many cells the header has.
    width: usize,
}

impl Columns {
    /// Reads a row as the header of queries of `wanted` points. The result is `None` if the row names no point.
    pub(super) fn from_header(row: &Row<'_>, wanted: usize) -> Result<Option<Self>, String> {
        // NumPy and gnuplot write a header as a comment.
        let names: Vec<&str> =
            row.cells().skip(usize::from(row.is_space_separated && row.text.starts_with("# "))).collect();
        let mut points = named_points(&names);
        // A comment may mention the axes in passing, so it is a header only if it can be nothing else.
        let is_prose = row.is_comment() && (row.is_space_separated || names.first() != Some(&"#"));
        if points.is_empty() || is_prose && (points.len() != wanted || names.len() != 3 * wanted) {
            return Ok(None);
        }
        let found = points.len();
        if found > wanted {
            points.retain(|point| if wanted == 1 { point.label.is_empty() } else { point.role() != Role::Unknown });
        }
        if points.len() != wanted {
            return Err(format!("the header names {found} points, but a query has {wanted}: {}", example(wanted)));
        }
        if let Some(unit) =
            points.iter().flat_map(|point| &point.label).find(|word| OTHER_UNITS.contains(&word.as_str()))
        {
            return Err(format!("the header gives the unit {unit}, but queries are in metres"));
        }
        let keys: Vec<_> = names.iter().filter_map(|name| label_and_axis(name)).collect();
        let is_repeated = |point: &NamedPoint| {
            let sharing = points.iter().filter(|other| other.label == point.label).count();
            keys.iter().filter(|(label, _)| *label == point.label).count() > 3 * sharing
        };
        if points.iter().any(is_repeated) {
            return Err("the header has two columns for one coordinate; rename or remove one".into());
        }
        points.sort_by_key(|point| (point.role(), point.number(), point.columns.iter().min().copied()));
        Ok(Some(Self { indices: points.iter().flat_map(|point| point.columns).collect(), width: names.len() }))
    }

    /// Whether the header has columns besides the coordinates.
    pub(super) fn has_others(&self) -> bool {
        self.width > self.indices.len()
    }

    /// Picks the coordinates from the cells of a row, in the order of the query. A missing cell comes out empty.
    pub(super) fn reorder<'a>(&self, cells: &[&'a str]) -> Vec<&'a str> {
        self.indices.iter().map(|&index| cells.get(index).copied().unwrap_or_default()).collect()
    }

    /// Returns the coordinates of a row, or `None` for an empty row or a comment.
    pub(super) fn coordinates<'a>(&self, row: &'a Row<'_>) -> Result<Option<Vec<&'a str>>, String> {
        let cells: Vec<&str> = row.cells().collect();
        let words = self.reorder(&cells);
        // A remark such as `#3` in the first column does not make a comment of a row that has coordinates.
        let has_numbers = words.iter().any(|word| word.replace(',', ".").parse::<f64>().is_ok());
        let is_remark = !self.indices.contains(&0) && has_numbers && cells.first() != Some(&"#");
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if filled == 0 || row.is_comment() && !is_remark {
            return Ok(None);
        }
        if let Some(label) = cells.iter().find(|cell| TOTAL_LABELS.iter().any(|label| cell.eq_ignore_ascii_case(label)))
        {
            return Err(format!("{} marks a row of totals, which is not a query; remove or rename it", quote(label)));
        }
        // An unquoted delimiter within a cell, or an empty cell between spaces, shifts the cells after it.
        if filled > self.width || row.is_space_separated && filled < self.width {
            return Err(format!("the row has {filled} cells, but the header has {}", self.width));
        }
        Ok(Some(words))
    }
}

/// Whether a line above the first query of a file without a header can be skipped. A title has no number that could be
/// part of a query, and could not be a header whose names are not understood.
pub(super) fn is_title(line: &str, count: usize) -> bool {
    let cells = line.split([',', ';', '\t', '|']).filter(|cell| !numbers::is_blank(cell)).count();
    let words: Vec<&str> = numbers::fields(line, ',').collect();
    let names_an_axis = words.iter().any(|word| split_words(word).iter().any(|part| AXES.contains(&part.as_str())));
    let starts_with_a_word = words.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
    starts_with_a_word && cells == 1 && words.len() != count && !names_an_axis && numbers::count(line) < 2
}

/// Explains why a line is refused that is neither a title, a header nor a query.
pub(super) fn not_a_header(line: &str, points: usize) -> String {
    format!("{} is neither numbers nor a header such as {}; a comment begins with #", quote(line), example(points))
}

fn example(points: usize) -> &'static str {
    if points == 1 { "x,y,z" } else { "from_x,from_y,from_z,to_x,to_y,to_z" }
}

/// What a label says about a point's place in the query. The variants are in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Start,
    Unknown,
    Goal,
}

/// Three columns that share a label.
struct NamedPoint {
    label: Vec<String>,
    /// The columns of x, y and z.
    columns: [usize; 3],
}

impl NamedPoint {
    fn role(&self) -> Role {
        let has = |words: &[&str]| self.label.iter().any(|word| words.contains(&word.as_str()));
        match (has(&START_WORDS), has(&GOAL_WORDS)) {
            (true, false) => Role::Start,
            (false, true) => Role::Goal,
            _ => Role::Unknown,
        }
    }

    /// Returns the number in a label such as that of `x2`.
    fn number(&self) -> Option<u32> {
        self.label.iter().find_map(|word| word.parse().ok())
    }
}

/// Groups columns into points. Where a header repeats a label, as in `x,y,z,x,y,z`, each repeat is a further point.
fn named_points(names: &[&str]) -> Vec<NamedPoint> {
    let mut by_label: BTreeMap<Vec<String>, [Vec<usize>; 3]> = BTreeMap::new();
    for (column, name) in names.iter().enumerate() {
        if let Some((label, axis)) = label_and_axis(name) {
            by_label.entry(label).or_default()[axis].push(column);
        }
    }
    let mut points = Vec::new();
    for (label, [x, y, z]) in by_label {
        let triples = x.into_iter().zip(y).zip(z);
        points.extend(triples.map(|((x, y), z)| NamedPoint { label: label.clone(), columns: [x, y, z] }));
    }
    points
}

/// Splits a column's name into its label and the index of its axis. A name such as `index` passes too, but makes no
/// point without its two companions.
fn label_and_axis(name: &str) -> Option<(Vec<String>, usize)> {
    // `X=1.0` is a value, as Unreal prints it.
    if name.contains('=') {
        return None;
    }
    let mut words = split_words(name);
    words.retain(|word| !NEUTRAL_WORDS.contains(&word.as_str()));
    let axis_of = |word: &str| AXES.iter().position(|&axis| axis == word);
    if let Some((at, axis)) = words.iter().enumerate().find_map(|(at, word)| Some((at, axis_of(word)?))) {
        words.remove(at);
        return Some((words, axis));
    }
    // The axis may be joined to the label, as in `startx` or `xto`.
    let word = words.first()?;
    let suffix = (0..3).find_map(|axis| Some((word.strip_suffix(AXES[axis])?, axis)));
    let (rest, axis) = suffix.or_else(|| (0..3).find_map(|axis| Some((word.strip_prefix(AXES[axis])?, axis))))?;
    words[0] = rest.to_owned();
    Some((words, axis))
}

/// Splits a name into words in lower case: at punctuation, before a capital that follows a small letter, and where
/// letters and digits meet.
fn split_words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if previous.is_lowercase() && c.is_uppercase() || previous.is_numeric() != c.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
