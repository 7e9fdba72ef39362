//! Traces the contours of free ground through the squares of the erosion raster, in the manner of marching squares.

use glam::{IVec2, Vec2};

use super::raster::{Cover, Opening, Raster};
use crate::bake::heightfield::Node;
use crate::bake::layers::{Bounds, Layer, column_of};

/// The direction of each side of a square, counter-clockwise. `CORNERS` has the corner at which each side starts.
const HEADINGS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// A point of a contour, which has the free ground on its left.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub at: Vec2,
    /// The barrier that the point is one radius from. A corner of the layer's border has none.
    pub barrier: Option<usize>,
    /// Whether the contour goes on from here along the layer's border.
    pub starts_border: bool,
}

/// One side of a square of the raster. `index` selects from `HEADINGS`.
#[derive(Clone, Copy, PartialEq)]
struct Side {
    square: IVec2,
    index: usize,
}

impl Side {
    #[inline]
    fn turned(self, turns: usize) -> Self {
        Self { index: (self.index + turns) % 4, ..self }
    }

    /// The same edge, as a side of the square across it.
    #[inline]
    fn opposite(self) -> Self {
        Self { square: self.square + HEADINGS[(self.index + 3) % 4], index: (self.index + 2) % 4 }
    }

    #[inline]
    fn ends(self) -> [IVec2; 2] {
        [self.square + CORNERS[self.index], self.square + CORNERS[(self.index + 1) % 4]]
    }

    #[inline]
    fn opening(self, raster: &Raster) -> Option<Opening> {
        let [from, to] = self.ends();
        raster.opening(from, to, self.index)
    }
}

#[derive(Default)]
pub struct Tracer {
    /// For each square, and for a ring of padding round them: a bit for each side that has been traced, and `OWNED`.
    squares: Vec<u8>,
    width: i32,
    /// The sides at which a contour may start: first those inside the layer, then those on its border.
    starts: Vec<Side>,
    samples: Vec<Sample>,
}

/// Marks a square that belongs to one of the layer's own columns.
const OWNED: u8 = 1 << 4;

impl Tracer {
    /// Emits each contour, and whether it was found on the layer's border, where other ground continues it. Outer
    /// contours run counter-clockwise and holes clockwise.
    pub fn trace(&mut self, raster: &Raster, layer: &Layer, nodes: &[Node], mut emit: impl FnMut(&[Sample], bool)) {
        self.starts.extend(raster.ends.iter().map(|&end| Side { square: end - IVec2::Y, index: 2 }));
        let inner_starts = self.starts.len();
        self.mark_squares(raster, layer, nodes);
        while let Some(start) = self.starts.pop() {
            let state = self.squares[self.position(start.square)];
            if state & (OWNED | 1 << start.index) == OWNED
                && let Some(opening) = start.opening(raster)
                && (opening.end.is_some() || !self.is_owned(start.opposite().square))
            {
                self.follow(raster, start, opening);
                emit(&self.samples, self.starts.len() >= inner_starts);
            }
        }
    }

    /// Marks the layer's own squares, and notes the sides at which its ground goes on beyond them.
    fn mark_squares(&mut self, raster: &Raster, layer: &Layer, nodes: &[Node]) {
        self.width = raster.size.x + 1;
        self.squares.clear();
        self.squares.resize((self.width * (raster.size.y + 1)) as usize, 0);
        let (division, columns) = (raster.division as usize, (raster.size - 1) / raster.division);
        for z in 0..columns.y {
            let (start, length) = (self.position(IVec2::Y * z * raster.division), raster.size.x as usize - 1);
            let owned =
                layer.owned_in_row(raster.first_column + IVec2::Y * z).map(|is_owned| u8::from(is_owned) * OWNED);
            // The usual division has a loop of its own, which the compiler can unroll.
            match &mut self.squares[start..start + length] {
                row if division == 2 => {
                    row.as_chunks_mut().0.iter_mut().zip(owned).for_each(|(pair, mark)| *pair = [mark; 2])
                }
                row => row.chunks_exact_mut(division).zip(owned).for_each(|(squares, mark)| squares.fill(mark)),
            }
            (1..division)
                .for_each(|row| self.squares.copy_within(start..start + length, start + row * self.width as usize));
        }
        let owned = Bounds { min: raster.first_column, max: raster.first_column + columns - 1 };
        for node in layer.borrowed.iter().map(|&node| &nodes[node as usize]).filter(|node| !layer.owns(column_of(node)))
        {
            for (direction, heading) in HEADINGS.into_iter().enumerate() {
                let (column, index) = (column_of(node) + heading, (direction + 3) % 4);
                if owned.contains(column) && layer.owns(column) && node.links[direction].node().is_some() {
                    let corner =
                        (column - raster.first_column) * raster.division + CORNERS[index] * (raster.division - 1);
                    self.starts
                        .extend((0..raster.division).map(|k| Side { square: corner + HEADINGS[index] * k, index }));
                }
            }
        }
    }

    #[inline]
    fn position(&self, square: IVec2) -> usize {
        ((square.y + 1) * self.width + square.x + 1) as usize
    }

    #[inline]
    fn is_owned(&self, square: IVec2) -> bool {
        self.squares[self.position(square)] & OWNED != 0
    }

    /// Follows a contour from the end of a side's free span until it returns there.
    fn follow(&mut self, raster: &Raster, mut side: Side, mut opening: Opening) {
        self.samples.clear();
        let mut end = opening.end;
        loop {
            let position = self.position(side.square);
            if self.squares[position] >> side.index & 1 != 0 {
                return;
            }
            self.squares[position] |= 1 << side.index;
            let Some(cover) = end else {
                side = self.along_border(raster, side);
                end = side.opening(raster).and_then(|opening| opening.end);
                continue;
            };
            self.add(raster, side.opposite(), cover, false);
            // The free ground in a square is taken to be convex, so the contour runs to the square's next free span.
            let next = (1..4).find_map(|turns| Some((side.turned(turns), side.turned(turns).opening(raster)?)));
            (side, opening) = next.unwrap_or_else(|| (side, side.opening(raster).unwrap_or(opening)));
            debug_assert!(opening.start.is_some(), "the vertices between two openings are blocked");
            if self.is_owned(side.opposite().square) {
                (side, end) = (side.opposite(), opening.start);
            } else {
                self.add(raster, side, opening.start.unwrap_or(cover), true);
                end = opening.end;
            }
        }
    }

    /// Adds a sample where the blocked span at the start of a side ends.
    #[inline]
    fn add(&mut self, raster: &Raster, side: Side, cover: Cover, starts_border: bool) {
        let at = raster.position(side.ends()[0], HEADINGS[side.index].as_vec2() * cover.share());
        self.samples.push(Sample { at, barrier: Some(cover.barrier()), starts_border });
    }

    /// Steps to the next side of the layer's border, and adds a sample if the border turns there.
    #[inline]
    fn along_border(&mut self, raster: &Raster, side: Side) -> Side {
        let ahead = Side { square: side.square + HEADINGS[side.index], ..side };
        let next = match ahead.opposite() {
            _ if !self.is_owned(ahead.square) => side.turned(1),
            beyond if self.is_owned(beyond.square) => beyond.turned(1),
            _ => return ahead,
        };
        self.samples.push(Sample {
            at: raster.position(side.ends()[1], Vec2::ZERO),
            barrier: None,
            starts_border: true,
        });
        next
    }
}
