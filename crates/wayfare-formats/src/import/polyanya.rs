//! Polyanya's `.mesh` files, versions 2 and 3.

use std::ops::RangeInclusive;

use wayfare::{Area, DVec3, NavMesh, PolygonMesh};

use super::finish::finish;
use crate::error::Fault;
use crate::origin::{Extent, to_local};
use crate::text::{self, Numbers, quote};

const COUNTS: RangeInclusive<i64> = 0..=i32::MAX as i64;

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh, Fault> {
    let text = text::decode(bytes);
    let lines = text::lines(&text).map(|(number, line)| (number, line.split('#').next().unwrap_or_default()));
    let words = lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
    let mut words = Words { words, line: 1, numbers: Numbers::default() };
    if !words.next("`mesh`")?.eq_ignore_ascii_case("mesh") {
        return Err(Fault::at(words.line, "a Polyanya mesh begins with `mesh`"));
    }
    let header = Header {
        version: words.whole("the version", 2..=3)?,
        vertices: words.whole("the count of vertices", COUNTS)?,
        faces: words.whole("the count of faces", COUNTS)?,
    };
    let vertices = (0..header.vertices).map(|_| words.vertex(&header)).collect::<Result<Vec<_>, _>>()?;
    let origin = vertices.iter().copied().fold(Extent::EMPTY, Extent::with).origin()?;
    let mut polygons = PolygonMesh::new(vertices.into_iter().map(|vertex| to_local(origin, vertex)));
    polygons.set_origin(origin)?;
    for _ in 0..header.faces {
        words.face(&header, &mut polygons)?;
    }
    if let Some((line, word)) = words.words.next() {
        return Err(Fault::at(line, format!("{} follows the last of the {} faces", quote(word), header.faces)));
    }
    finish(&polygons)
}

struct Header {
    version: i64,
    vertices: i64,
    faces: i64,
}

struct Words<I> {
    words: I,
    /// That of the last word.
    line: usize,
    numbers: Numbers,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next(&mut self, what: &str) -> Result<&'a str, Fault> {
        let (line, word) =
            self.words.next().ok_or_else(|| Fault::at(self.line, format!("the file ends before {what}")))?;
        self.line = line;
        Ok(word)
    }

    fn whole(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let word = self.next(what)?;
        word.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
            Fault::at(
                self.line,
                format!("{what} must be from {} to {}, not {}", range.start(), range.end(), quote(word)),
            )
        })
    }

    fn coordinate(&mut self) -> Result<f64, Fault> {
        let word = self.next("a coordinate")?;
        self.numbers.parse(word).map_err(|cause| Fault::at(self.line, cause))
    }

    fn vertex(&mut self, header: &Header) -> Result<DVec3, Fault> {
        let vertex = DVec3::new(self.coordinate()?, 0.0, self.coordinate()?);
        if header.version == 2 {
            for _ in 0..self.whole("the count of faces at a vertex", COUNTS)? {
                self.whole("a face at a vertex", -1..=header.faces - 1)?;
            }
        }
        Ok(vertex)
    }

    fn face(&mut self, header: &Header, polygons: &mut PolygonMesh) -> Result<(), Fault> {
        // Version 2 counts from 0, and version 3 from 1. In both, a neighbour below that is a wall.
        let first = header.version - 2;
        let walkable = header.version == 2 || self.whole("a face's walkable flag", 0..=1)? == 1;
        let count = self.whole("the count of a face's corners", 3..=header.vertices)? as usize;
        let corner = |_| Ok((self.whole("a face's corner", first..=header.vertices - 1 + first)? - first) as u32);
        let corners = (0..count).map(corner).collect::<Result<Vec<_>, Fault>>()?;
        let polygon = walkable.then(|| polygons.add_polygon(&corners, Area::GROUND));
        for k in 0..count {
            let neighbour = self.whole("a face's neighbour", -header.faces..=header.faces - 1 + first)?;
            if let Some(polygon) = polygon.filter(|_| neighbour < first) {
                // Neighbour k lies across the edge that ends at corner k.
                polygons.set_wall(polygon, (k + count - 1) % count);
            }
        }
        Ok(())
    }
}
