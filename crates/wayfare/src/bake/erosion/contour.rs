//! Traces the contours of free ground through the squares of the erosion raster, in the manner of marching squares.

use glam::{IVec2, Vec2};

use super::raster::{BlockedSpan, ErosionRaster, FreeSpan};
use crate::bake::heightfield::GroundNode;
use crate::bake::layers::{ColumnBounds, GroundLayer, column_of};

/// The direction of each side of a square, counter-clockwise. `CORNERS` has the corner at which each side starts.
const HEADINGS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// A point of a contour, which has the free ground on its left.
#[derive(Clone, Copy, Debug)]
pub struct ContourSample {
    pub at: Vec2,
    /// The barrier that the point is one radius from. A corner of the layer's border has none.
    pub barrier: Option<usize>,
    /// Whether the contour goes on from here along the layer's border.
    pub starts_border: bool,
}

/// One side of a square of the raster. `index` selects from `HEADINGS`.
#[derive(Clone, Copy, PartialEq)]
struct SquareSide {
    square: IVec2,
    index: usize,
}

impl SquareSide {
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
    fn free_span(self, raster: &ErosionRaster) -> Option<FreeSpan> {
        let [from, to] = self.ends();
        raster.free_span(from, to, self.index)
    }
}

#[derive(Default)]
pub struct ContourTracer {
    /// For each square, and for a ring of padding round them: a bit for each side that has been traced, and `OWNED`.
    squares: Vec<u8>,
    width: i32,
    /// The sides at which a contour may start: first those inside the layer, then those on its border.
    starts: Vec<SquareSide>,
    samples: Vec<ContourSample>,
}

/// Marks a square that belongs to one of the layer's own columns.
const OWNED: u8 = 1 << 4;

impl ContourTracer {
    /// Emits each contour, and whether it was found on the layer's border, where other ground continues it. Outer
    /// contours run counter-clockwise and holes clockwise.
    pub fn trace(
        &mut self,
        raster: &ErosionRaster,
        layer: &GroundLayer,
        nodes: &[GroundNode],
        mut emit: impl FnMut(&[ContourSample], bool),
    ) {
        self.starts.extend(raster.ends.iter().map(|&end| SquareSide { square: end - IVec2::Y, index: 2 }));
        let inner_starts = self.starts.len();
        self.mark_squares(raster, layer, nodes);
        while let Some(start) = self.starts.pop() {
            let state = self.squares[self.position(start.square)];
            if state & (OWNED | 1 << start.index) == OWNED
                && let Some(free_span) = start.free_span(raster)
                && (free_span.end.is_some() || !self.is_owned(start.opposite().square))
            {
                self.follow(raster, start, free_span);
                emit(&self.samples, self.starts.len() >= inner_starts);
            }
        }
    }

    /// Marks the layer's own squares, and notes the sides at which its ground goes on beyond them.
    fn mark_squares(&mut self, raster: &ErosionRaster, layer: &GroundLayer, nodes: &[GroundNode]) {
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
        let owned = ColumnBounds { min: raster.first_column, max: raster.first_column + columns - 1 };
        for node in layer.borrowed.iter().map(|&node| &nodes[node as usize]).filter(|node| !layer.owns(column_of(node)))
        {
            for (direction, heading) in HEADINGS.into_iter().enumerate() {
                let (column, index) = (column_of(node) + heading, (direction + 3) % 4);
                if owned.contains(column) && layer.owns(column) && node.links[direction].node().is_some() {
                    let corner =
                        (column - raster.first_column) * raster.division + CORNERS[index] * (raster.division - 1);
                    self.starts.extend(
                        (0..raster.division).map(|k| SquareSide { square: corner + HEADINGS[index] * k, index }),
                    );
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
    fn follow(&mut self, raster: &ErosionRaster, mut side: SquareSide, mut free_span: FreeSpan) {
        self.samples.clear();
        let mut end = free_span.end;
        loop {
            let position = self.position(side.square);
            if self.squares[position] >> side.index & 1 != 0 {
                return;
            }
            self.squares[position] |= 1 << side.index;
            let Some(blocked) = end else {
                side = self.along_border(raster, side);
                end = side.free_span(raster).and_then(|free_span| free_span.end);
                continue;
            };
            self.add(raster, side.opposite(), blocked, false);
            // The free ground in a square is taken to be convex, so the contour runs to the square's next free span.
            let next = (1..4).find_map(|turns| Some((side.turned(turns), side.turned(turns).free_span(raster)?)));
            (side, free_span) = next.unwrap_or_else(|| (side, side.free_span(raster).unwrap_or(free_span)));
            debug_assert!(free_span.start.is_some(), "the vertices between two openings are blocked");
            if self.is_owned(side.opposite().square) {
                (side, end) = (side.opposite(), free_span.start);
            } else {
                self.add(raster, side, free_span.start.unwrap_or(blocked), true);
                end = free_span.end;
            }
        }
    }

    /// Adds a sample where the blocked span at the start of a side ends.
    #[inline]
    fn add(&mut self, raster: &ErosionRaster, side: SquareSide, blocked: BlockedSpan, starts_border: bool) {
        let at = raster.position(side.ends()[0], HEADINGS[side.index].as_vec2() * blocked.fraction());
        self.samples.push(ContourSample { at, barrier: Some(blocked.barrier()), starts_border });
    }

    /// Steps to the next side of the layer's border, and adds a sample if the border turns there.
    #[inline]
    fn along_border(&mut self, raster: &ErosionRaster, side: SquareSide) -> SquareSide {
        let ahead = SquareSide { square: side.square + HEADINGS[side.index], ..side };
        let next = match ahead.opposite() {
            _ if !self.is_owned(ahead.square) => side.turned(1),
            beyond if self.is_owned(beyond.square) => beyond.turned(1),
            _ => return ahead,
        };
        self.samples.push(ContourSample {
            at: raster.position(side.ends()[1], Vec2::ZERO),
            barrier: None,
            starts_border: true,
        });
        next
    }
}
