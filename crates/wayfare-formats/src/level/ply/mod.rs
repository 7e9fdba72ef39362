//! Reads PLY, as text or binary. Vertices come from the element `vertex`, and triangles from `face` or `tristrips`;
//! every other element and property is skipped.
//!
//! `ply-rs-bw` parses the header and binary records. Text records are parsed here, because that crate refuses decimal
//! commas, `.5`, and `nan` in properties that are never used.

mod header;
mod record;

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{ElementDef, Encoding, Header};

use super::names::TriangleNames;
use super::soup::{TriangleSoup, check_counts};
use super::triangulate::Triangulator;
use crate::error::ParseError;
use crate::limits::MAX_FACE_CORNERS;
use crate::text::{self, NumberParser, quote};
use record::PlyRecord;

/// The index that ends one triangle strip and starts the next.
const STRIP_RESTART: i64 = -1;

pub(super) fn read(bytes: &[u8]) -> Result<TriangleSoup, ParseError> {
    if let Some(length) = header::length_in_bytes(bytes) {
        let header = header::parse(&mut text::lines(&text::decode(&bytes[..length])))?;
        if header.encoding != Encoding::Ascii {
            return read_binary(&header, bytes, length);
        }
    }
    let text = text::decode(bytes);
    let mut lines = text::lines(&text);
    let header = header::parse(&mut lines)?;
    if header.encoding != Encoding::Ascii {
        return Err("its header says that it is binary, but it has been saved as text".into());
    }
    read_text(&header, lines)
}

fn read_binary(header: &Header, bytes: &[u8], header_length: usize) -> Result<TriangleSoup, ParseError> {
    let (parser, mut mesh, mut rest) = (Parser::<PlyRecord>::new(), PlyMesh::new(header), &bytes[header_length..]);
    for (element, number) in records(header) {
        let at = bytes.len() - rest.len();
        let record = match header.encoding {
            Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut rest, element),
            _ => parser.read_little_endian_element(&mut rest, element),
        };
        let record = record.map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => "the file is cut short".to_owned(),
            _ => error.to_string(),
        });
        let added = record.and_then(|record| mesh.add(element, &record));
        added.map_err(|cause| format!("{} {number} of {}, at byte {at}: {cause}", element.name, element.count))?;
    }
    if !rest.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
        return Err(format!("it goes on past what its header counts, from byte {}", bytes.len() - rest.len()).into());
    }
    Ok(mesh.triangulate())
}

fn read_text<'a>(header: &Header, lines: impl Iterator<Item = (usize, &'a str)>) -> Result<TriangleSoup, ParseError> {
    let mut lines =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("comment") && !line.starts_with('#'));
    let (mut mesh, mut numbers) = (PlyMesh::new(header), NumberParser::default());
    for (element, number) in records(header) {
        let cut_short = || format!("it is cut short: it ends before {} {number} of {}", element.name, element.count);
        let (line_number, line) = lines.next().ok_or_else(cut_short)?;
        let added = PlyRecord::parse(line, element, &mut numbers).and_then(|record| mesh.add(element, &record));
        added.map_err(|cause| ParseError::at(line_number, format!("{} {number}: {cause}", element.name)))?;
    }
    match lines.next() {
        Some((number, line)) => Err(ParseError::at(number, format!("{} is past what the header counts", quote(line)))),
        None => Ok(mesh.triangulate()),
    }
}

/// Yields the element of each record that the header promises, and its index from 0. An element without properties
/// takes no room in the file, and is left out so that its count cannot keep the reader busy.
fn records(header: &Header) -> impl Iterator<Item = (&ElementDef, usize)> {
    let elements = header.elements.values().filter(|element| !element.properties.is_empty());
    elements.flat_map(|element| (0..element.count).map(move |number| (element, number)))
}

/// Collects vertices and faces. The faces are triangulated last, since they may come before the vertices.
#[derive(Default)]
struct PlyMesh {
    soup: TriangleSoup,
    /// The number of vertices that the header promises.
    vertex_count: usize,
    /// The corners of all faces, one face after another.
    corners: Vec<u32>,
    face_sizes: Vec<u32>,
}

impl PlyMesh {
    fn new(header: &Header) -> Self {
        Self { vertex_count: header.elements.get("vertex").map_or(0, |element| element.count), ..Self::default() }
    }

    fn add(&mut self, element: &ElementDef, record: &PlyRecord) -> Result<(), String> {
        match element.name.as_str() {
            "vertex" if record.position.is_finite() => self.soup.add_vertex(record.position),
            "vertex" => Err(format!("it is not finite: {}", record.position)),
            "face" => self.add_face(&record.indices),
            "tristrips" => record.indices.split(|&index| index == STRIP_RESTART).try_for_each(|strip| {
                let triangle = |k: usize| [strip[k], strip[k + 1 + k % 2], strip[k + 2 - k % 2]];
                (0..strip.len().saturating_sub(2)).try_for_each(|k| self.add_face(&triangle(k)))
            }),
            _ => Ok(()),
        }
    }

    fn add_face(&mut self, indices: &[i64]) -> Result<(), String> {
        if let Some(index) = indices.iter().find(|&&index| !(0..self.vertex_count as i64).contains(&index)) {
            return Err(format!("there is no vertex {index}; the file has {}, counted from 0", self.vertex_count));
        }
        if indices.len() > MAX_FACE_CORNERS {
            return Err(format!("it has {} corners; the limit is {MAX_FACE_CORNERS}", indices.len()));
        }
        // Points and lines are ignored.
        if indices.len() >= 3 {
            self.corners.extend(indices.iter().map(|&index| index as u32));
            self.face_sizes.push(indices.len() as u32);
        }
        // Each face has two triangles fewer than it has corners.
        check_counts(0, self.corners.len() - 2 * self.face_sizes.len())
    }

    fn triangulate(mut self) -> TriangleSoup {
        debug_assert_eq!(self.soup.vertices.len(), self.vertex_count);
        let (mut triangulator, mut start) = (Triangulator::default(), 0);
        for size in self.face_sizes {
            let face = &self.corners[start..start + size as usize];
            let triangles = triangulator.triangulate(face, &self.soup.vertices);
            self.soup.add_triangles(triangles, TriangleNames::default());
            start += face.len();
        }
        self.soup
    }
}
