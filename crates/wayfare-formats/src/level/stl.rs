//! Reads STL, as text or binary. The winding of a facet decides which way it faces; its stated normal is ignored.

use wayfare::Vec3;

use super::names::{NameListId, TriangleNames};
use super::soup::{TriangleSoup, check_counts};
use crate::error::ParseError;
use crate::text::{self, NumberParser, quote};

/// A binary file's header has 80 bytes of free text and then the count of facets.
const HEADER_BYTES: usize = 84;

/// A binary facet has a normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8]) -> Result<TriangleSoup, ParseError> {
    let Some((header, body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return read_text(&text::decode(bytes));
    };
    let [.., a, b, c, d] = *header;
    let count = u32::from_le_bytes([a, b, c, d]) as usize;
    // Many binary files begin with "solid" too, so the size decides first.
    if count.checked_mul(FACET_BYTES) != Some(body.len()) {
        let text = text::decode(bytes);
        if !text.trim_end_matches('\0').contains('\0') {
            return read_text(&text);
        }
    }
    read_binary(stored_facets(body, count)?)
}

/// Exporters write counts that are too low, or zero if they stream, so facets past the count are read too.
/// A count that is too high cannot be told from a file that is cut short, and is refused.
fn stored_facets(body: &[u8], count: usize) -> Result<&[[u8; FACET_BYTES]], String> {
    let (records, rest) = body.as_chunks::<FACET_BYTES>();
    let Some(surplus) = records.get(count..) else {
        return Err(format!("it is cut short or is not STL: it promises {count} facets and holds {}", records.len()));
    };
    let extra = surplus.iter().rposition(|record| !is_padding(record)).map_or(0, |last| last + 1);
    if extra > 0 && !is_padding(rest) {
        let held = count + extra;
        return Err(format!(
            "it is cut short or is not STL: it promises {count} facets, and ends within facet {}",
            held + 1
        ));
    }
    Ok(&records[..count + extra])
}

/// Whether bytes are text such as `endsolid`, one repeated byte, or the first and then the second.
fn is_padding(bytes: &[u8]) -> bool {
    let text = bytes.iter().take_while(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()).count();
    bytes[text..].windows(2).all(|pair| pair[0] == pair[1])
}

fn read_binary(facets: &[[u8; FACET_BYTES]]) -> Result<TriangleSoup, ParseError> {
    let count = facets.len();
    let mut soup = TriangleSoup::default();
    check_counts(3 * count, count)?;
    for (number, facet) in (1..).zip(facets) {
        for corner in facet[12..48].as_chunks::<4>().0.as_chunks::<3>().0 {
            let corner = Vec3::from(corner.map(f32::from_le_bytes));
            if !corner.is_finite() {
                return Err(format!("facet {number} has a corner that is not finite: {corner}").into());
            }
            soup.vertices.push(corner.as_dvec3());
        }
    }
    soup.add_triangles((0..count as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]), TriangleNames::default());
    Ok(soup)
}

fn read_text(text: &str) -> Result<TriangleSoup, ParseError> {
    let mut parser = StlParser::default();
    let (mut last, mut open) = (0, false);
    for (number, line) in text::lines(text).filter(|(_, line)| !line.is_empty()) {
        open = parser.line(line).map_err(|cause| ParseError::at(number, cause))?.unwrap_or(open);
        last = number;
    }
    if open {
        return Err(ParseError::at(last, "the file is cut short: it ends without `endsolid`"));
    }
    Ok(parser.soup)
}

#[derive(Default)]
struct StlParser {
    numbers: NumberParser,
    soup: TriangleSoup,
    names: TriangleNames,
}

impl StlParser {
    /// Parses a line, and returns whether a solid is open after it. A comment returns `None`.
    fn line(&mut self, line: &str) -> Result<Option<bool>, String> {
        if line.starts_with('#') {
            return Ok(None);
        }
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                self.soup.add_vertex(self.numbers.triple(&mut words)?.into())?;
            } else if is("normal") {
                words.nth(2);
            } else if is("endfacet") {
                self.end_facet()?;
            } else if is("solid") {
                let name = words.collect::<Vec<_>>().join(" ");
                self.names.owners = self.soup.names.add_before(&name, NameListId::default());
                break;
            } else if is("endsolid") {
                return if self.loose_corners() == 0 { Ok(Some(false)) } else { Err("`endfacet` is missing".into()) };
            } else if is("color") {
                break;
            } else if !["facet", "outer", "loop", "endloop"].into_iter().any(is) {
                return Err(format!("{} is not a word of STL", quote(word)));
            }
        }
        Ok(Some(true))
    }

    /// Counts the vertices since the last whole facet.
    fn loose_corners(&self) -> usize {
        self.soup.vertices.len() - 3 * self.soup.triangles.len()
    }

    fn end_facet(&mut self) -> Result<(), String> {
        if self.loose_corners() != 3 {
            return Err(format!("a facet needs 3 vertices, not {}", self.loose_corners()));
        }
        let first = self.soup.vertices.len() as u32 - 3;
        self.soup.add_triangles([[first, first + 1, first + 2]], self.names);
        Ok(())
    }
}
