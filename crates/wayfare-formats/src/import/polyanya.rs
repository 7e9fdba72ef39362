//! Reads Polyanya's `.mesh` files, versions 2 and 3.

use std::ops::RangeInclusive;

use wayfare::{Area, DVec3, NavMesh, PolygonMesh};

use super::build::build_mesh;
use crate::error::ParseError;
use crate::origin::{WorldBounds, to_local};
use crate::text::{self, NumberParser, quote};

/// The counts that a file may state. Indices below them fit in 32 bits.
const COUNT_RANGE: RangeInclusive<i64> = 0..=i32::MAX as i64;

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh, ParseError> {
    let text = text::decode(bytes);
    let lines = text::lines(&text).map(|(number, line)| (number, line.split('#').next().unwrap_or_default()));
    let words = lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
    let mut words = Tokens { words, line: 1, numbers: NumberParser::default() };
    if !words.next("`mesh`")?.eq_ignore_ascii_case("mesh") {
        return Err(ParseError::at(words.line, "a Polyanya mesh begins with `mesh`"));
    }
    let header = MeshHeader {
        version: words.integer("the version", 2..=3)?,
        vertices: words.integer("the count of vertices", COUNT_RANGE)?,
        faces: words.integer("the count of faces", COUNT_RANGE)?,
    };
    let vertices = (0..header.vertices).map(|_| words.vertex(&header)).collect::<Result<Vec<_>, _>>()?;
    let origin = vertices.iter().copied().fold(WorldBounds::EMPTY, WorldBounds::with).origin()?;
    let mut polygons = PolygonMesh::new(vertices.into_iter().map(|vertex| to_local(origin, vertex)));
    polygons.set_origin(origin)?;
    for _ in 0..header.faces {
        words.face(&header, &mut polygons)?;
    }
    if let Some((line, word)) = words.words.next() {
        return Err(ParseError::at(line, format!("{} follows the last of the {} faces", quote(word), header.faces)));
    }
    build_mesh(&polygons)
}

struct MeshHeader {
    version: i64,
    vertices: i64,
    faces: i64,
}

/// The words of the file, which may be spread over its lines in any way.
struct Tokens<I> {
    words: I,
    /// The line of the last word that was read.
    line: usize,
    numbers: NumberParser,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Tokens<I> {
    fn next(&mut self, what: &str) -> Result<&'a str, ParseError> {
        let (line, word) =
            self.words.next().ok_or_else(|| ParseError::at(self.line, format!("the file ends before {what}")))?;
        self.line = line;
        Ok(word)
    }

    fn integer(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64, ParseError> {
        let word = self.next(what)?;
        word.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
            ParseError::at(
                self.line,
                format!("{what} must be from {} to {}, not {}", range.start(), range.end(), quote(word)),
            )
        })
    }

    fn coordinate(&mut self) -> Result<f64, ParseError> {
        let word = self.next("a coordinate")?;
        self.numbers.parse(word).map_err(|cause| ParseError::at(self.line, cause))
    }

    fn vertex(&mut self, header: &MeshHeader) -> Result<DVec3, ParseError> {
        let vertex = DVec3::new(self.coordinate()?, 0.0, self.coordinate()?);
        if header.version == 2 {
            for _ in 0..self.integer("the count of faces at a vertex", COUNT_RANGE)? {
                self.integer("a face at a vertex", -1..=header.faces - 1)?;
            }
        }
        Ok(vertex)
    }

    fn face(&mut self, header: &MeshHeader, polygons: &mut PolygonMesh) -> Result<(), ParseError> {
        // Version 2 counts from 0, and version 3 from 1. In both, a neighbour below that is a wall.
        let first = header.version - 2;
        let walkable = header.version == 2 || self.integer("a face's walkable flag", 0..=1)? == 1;
        let count = self.integer("the count of a face's corners", 3..=header.vertices)? as usize;
        let corner = |_| Ok((self.integer("a face's corner", first..=header.vertices - 1 + first)? - first) as u32);
        let corners = (0..count).map(corner).collect::<Result<Vec<_>, ParseError>>()?;
        let polygon = walkable.then(|| polygons.add_polygon(&corners, Area::GROUND));
        for k in 0..count {
            let neighbour = self.integer("a face's neighbour", -header.faces..=header.faces - 1 + first)?;
            if let Some(polygon) = polygon.filter(|_| neighbour < first) {
                // Neighbour k lies across the edge that ends at corner k.
                polygons.set_wall(polygon, (k + count - 1) % count);
            }
        }
        Ok(())
    }
}
