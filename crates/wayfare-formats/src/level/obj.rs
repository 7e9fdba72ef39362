//! Reads Wavefront OBJ. The parser is ours because the usual crates refuse decimal commas and give no line numbers.

use std::ops::Range;

use super::names::{NameId, NameListId, TriangleNames};
use super::soup::{TriangleSoup, check_counts};
use super::triangulate::Triangulator;
use crate::error::ParseError;
use crate::limits::MAX_FACE_CORNERS;
use crate::text::{self, NumberParser, quote};

pub(super) fn read(bytes: &[u8]) -> Result<TriangleSoup, ParseError> {
    let text = text::decode(bytes);
    let mut parser = ObjParser::default();
    let (mut continued, mut first_line) = (String::new(), 0);
    // The empty line at the end completes a last statement that says it continues.
    for (number, line) in text::lines(&text).chain([(0, "")]) {
        let line = without_comment(line);
        if continued.is_empty() {
            first_line = number;
        }
        if let Some(part) = line.strip_suffix('\\') {
            continued.extend([part, " "]);
        } else if continued.is_empty() {
            parser.statement(line, number)?;
        } else {
            continued.push_str(line);
            parser.statement(std::mem::take(&mut continued).trim(), first_line)?;
        }
    }
    parser.finish()
}

/// Removes a comment. A `#` starts none within a name, or in `1.#INF`, which is how some exporters spell infinity.
fn without_comment(line: &str) -> &str {
    let is_name = line.starts_with(['u', 'o', 'g']);
    let begins_comment = |before: &str| {
        if is_name { before.ends_with(char::is_whitespace) } else { !before.ends_with("1.") }
    };
    line.match_indices('#').map(|(at, _)| &line[..at]).find(|before| begins_comment(before)).map_or(line, str::trim_end)
}

/// A face that is triangulated when the file ends, since it may come before its vertices.
struct PendingFace {
    /// The face's range in [`ObjParser::corners`].
    corners: Range<usize>,
    line: usize,
    names: TriangleNames,
}

#[derive(Default)]
struct ObjParser {
    numbers: NumberParser,
    soup: TriangleSoup,
    corners: Vec<u32>,
    faces: Vec<PendingFace>,
    object: NameId,
    groups: NameListId,
    /// The names that the next face gets.
    names: TriangleNames,
}

impl ObjParser {
    fn statement(&mut self, text: &str, line: usize) -> Result<(), ParseError> {
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (rest, at_line) = (rest.trim_start(), |cause| ParseError::at(line, cause));
        match keyword {
            "v" | "V" => self.vertex(rest).map_err(at_line)?,
            "f" | "F" | "fo" => self.face(rest, line).map_err(at_line)?,
            "usemtl" => self.names.material = self.soup.names.add(rest),
            "o" => {
                self.object = self.soup.names.add(rest);
                self.names.owners = self.soup.names.prepend(self.object, self.groups);
            }
            "g" => self.set_groups(rest),
            "surf" => return Err(at_line("curved surfaces are not read; export the level as polygons".into())),
            _ if is_other_statement(keyword) => {}
            _ => return Err(at_line(format!("{} is not an OBJ statement", quote(text)))),
        }
        Ok(())
    }

    /// The text counts as a list of names and as one name, since exporters write names that have spaces.
    fn set_groups(&mut self, text: &str) {
        let table = &mut self.soup.names;
        let words = text.split_whitespace().filter(|&word| word != text);
        self.groups = words.chain([text]).fold(NameListId::default(), |rest, name| table.add_before(name, rest));
        self.names.owners = table.prepend(self.object, self.groups);
    }

    fn vertex(&mut self, text: &str) -> Result<(), String> {
        let mut words = text.split_whitespace();
        let position = self.numbers.triple(&mut words)?;
        // A weight or a colour may follow, but not a second statement that lost its line end.
        if let Some(word) = words.find(|word| word.starts_with(['v', 'f'])) {
            return Err(format!("{} is not a number", quote(word)));
        }
        self.soup.add_vertex(position.into())
    }

    fn face(&mut self, text: &str, line: usize) -> Result<(), String> {
        let start = self.corners.len();
        for word in text.split_whitespace() {
            self.corners.push(vertex_index(word, self.soup.vertices.len())?);
        }
        let corners = start..self.corners.len();
        // Exporters write a loose edge as a face. It is skipped like any other line.
        if corners.len() == 2 {
            self.corners.truncate(start);
            return Ok(());
        }
        if !(3..=MAX_FACE_CORNERS).contains(&corners.len()) {
            return Err(format!("a face needs 3 to {MAX_FACE_CORNERS} corners, not {}", corners.len()));
        }
        // Each face has two triangles fewer than it has corners.
        check_counts(0, corners.end - 2 * (self.faces.len() + 1))?;
        self.faces.push(PendingFace { corners, line, names: self.names });
        Ok(())
    }

    fn finish(mut self) -> Result<TriangleSoup, ParseError> {
        let (mut triangulator, count) = (Triangulator::default(), self.soup.vertices.len());
        for face in self.faces {
            let corners = &self.corners[face.corners];
            if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
                return Err(ParseError::at(
                    face.line,
                    format!("there is no vertex {}; the file has {count}", index + 1),
                ));
            }
            let triangles = triangulator.triangulate(corners, &self.soup.vertices);
            self.soup.add_triangles(triangles, face.names);
        }
        Ok(self.soup)
    }
}

/// Whether a statement can be skipped. Exporters add their own, so any keyword passes except one that looks like a
/// damaged vertex or face, such as `v1`.
fn is_other_statement(keyword: &str) -> bool {
    let lead = keyword.bytes().take(2).all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    lead && keyword.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Returns the index of a corner's vertex, from 0. The file counts from 1, or backwards from the last of the `count`
/// vertices so far.
fn vertex_index(corner: &str, count: usize) -> Result<u32, String> {
    let word = corner.split_once('/').map_or(corner, |(vertex, _)| vertex);
    let number: i32 = word.parse().map_err(|_| format!("{} is not the number of a vertex", quote(corner)))?;
    match number {
        0 => Err("there is no vertex 0; OBJ counts from 1".into()),
        1.. => Ok(number as u32 - 1),
        _ => (count as u32)
            .checked_add_signed(number)
            .ok_or_else(|| format!("there is no vertex {number}; only {count} come before this line")),
    }
}
