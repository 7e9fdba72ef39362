//! The erosion raster: a grid of lines, each with the exact spans that are within a radius of a barrier.

use glam::{IVec2, Vec2};
use wide::f32x4;

use crate::bake::layers::ColumnBounds;
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{ceil, floor, greater, lesser};

/// Barriers block this much less than the radius, in metres, so that an edge at a round number misses the grid's lines.
const SHORTFALL: f32 = 0.0003;

/// How far a barrier blocks an edge of the grid from one of its vertices, and which barrier that is.
///
/// The length is in the high bits, so the longer span compares greater. Zero means that the vertex is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockedSpan(u32);

impl BlockedSpan {
    /// The low bits, which hold the barrier's number.
    const BARRIER_BITS: u32 = 22;
    /// The length code of a span that covers its whole edge.
    const WHOLE: u32 = u32::MAX >> Self::BARRIER_BITS;

    #[inline]
    fn new(fraction: f32, barrier: u32) -> Self {
        Self(
            (((fraction * (Self::WHOLE - 1) as f32) as i32).clamp(0, Self::WHOLE as i32 - 1) as u32 + 1)
                << Self::BARRIER_BITS
                | barrier,
        )
    }

    /// The blocked fraction of the edge.
    #[inline]
    pub fn fraction(self) -> f32 {
        ((self.0 >> Self::BARRIER_BITS).max(1) - 1) as f32 * (1.0 / (Self::WHOLE - 1) as f32)
    }

    #[inline]
    pub fn barrier(self) -> usize {
        (self.0 & !(Self::WHOLE << Self::BARRIER_BITS)) as usize
    }
}

/// The free part of one edge of the grid. Each end has the blocked span that keeps it from its vertex, if there is one.
#[derive(Clone, Copy, Debug)]
pub struct FreeSpan {
    pub start: Option<BlockedSpan>,
    pub end: Option<BlockedSpan>,
}

#[derive(Default)]
pub struct ErosionRaster {
    /// For the lines along X and those along Z, and for each vertex: the blocked spans forwards and backwards.
    blocked_spans: [Vec<[BlockedSpan; 2]>; 2],
    /// Vertices along X and along Z.
    pub size: IVec2,
    /// The first vertex, in steps from the tile's corner.
    first: IVec2,
    /// The column whose square starts at that vertex.
    pub first_column: IVec2,
    /// How many steps make the side of a column's square.
    pub division: i32,
    /// The spacing of the lines, in metres.
    pub step: f32,
    /// The last vertex of each blocked stretch along X, as of when it was blocked. Contours are looked for there.
    pub ends: Vec<IVec2>,
}

impl ErosionRaster {
    pub fn reset(&mut self, bounds: ColumnBounds, metrics: &BakeMetrics) {
        // Within a square of half a radius, free ground is convex to within a few percent of the radius.
        self.division = ceil(2.0 * metrics.cell / metrics.radius - 0.01).max(1);
        self.step = metrics.cell / self.division as f32;
        (self.first_column, self.first) = (bounds.min, (bounds.min - metrics.margin) * self.division);
        self.size = (bounds.max - bounds.min + 1) * self.division + 1;
        for blocked_spans in &mut self.blocked_spans {
            blocked_spans.clear();
            blocked_spans.resize((self.size.x * self.size.y) as usize, [BlockedSpan::default(); 2]);
        }
        self.ends.clear();
    }

    /// A point of the grid, in the tile's coordinates.
    #[inline]
    pub fn position(&self, vertex: IVec2, offset: Vec2) -> Vec2 {
        ((vertex + self.first).as_vec2() + offset) * self.step
    }

    /// Whether the vertex nearest to a point is blocked.
    #[inline]
    pub fn is_blocked_near(&self, at: Vec2) -> bool {
        let vertex = (at / self.step + 0.5).as_ivec2() - self.first;
        self.is_blocked(vertex.clamp(IVec2::ZERO, self.size - 1))
    }

    /// Whether a vertex is blocked. Only the lines along X are asked, so that the four edges at a vertex agree.
    #[inline]
    pub fn is_blocked(&self, vertex: IVec2) -> bool {
        self.blocked_spans[0][(vertex.y * self.size.x + vertex.x) as usize][0].0 != 0
    }

    /// The free part of the edge from a vertex to its neighbour in a direction, counted counter-clockwise from +X.
    #[inline]
    pub fn free_span(&self, from: IVec2, to: IVec2, direction: usize) -> Option<FreeSpan> {
        let row = |at: IVec2| self.blocked_spans[0][(at.y * self.size.x + at.x) as usize];
        let blocked = |at: IVec2, sense: usize| {
            let own = row(at)[sense];
            if direction & 1 == 0 || own.0 == 0 {
                return (own.0 != 0).then_some(own);
            }
            // If rounding has left the vertex out of the line along Z, the barrier only touches it.
            Some(
                self.blocked_spans[1][(at.x * self.size.y + at.y) as usize][sense]
                    .max(BlockedSpan::new(0.0, own.barrier() as u32)),
            )
        };
        let (start, end) = (blocked(from, direction >> 1), blocked(to, 1 - (direction >> 1)));
        if let (Some(start), Some(end)) = (start, end) {
            // What one barrier blocks is convex, so nothing is free between two vertices that it blocks.
            let [first, second] = [start, end].map(|blocked| blocked.0 >> BlockedSpan::BARRIER_BITS);
            if first + second > BlockedSpan::WHOLE - 16 || start.barrier() == end.barrier() {
                return None;
            }
        }
        Some(FreeSpan { start, end })
    }

    /// Blocks all that is within a radius of a segment.
    pub fn block(&mut self, ends: [Vec2; 2], number: u32, radius: f32) {
        debug_assert!(number >> BlockedSpan::BARRIER_BITS == 0, "a tile's cells bound its barriers");
        let [a, b] = ends.map(|end| end / self.step - self.first.as_vec2());
        let radius = (radius - SHORTFALL) / self.step;
        let direction = (b - a).try_normalize().unwrap_or(Vec2::ONE.normalize());
        self.block_lines::<0>([a, b], direction, radius, number);
        let swap = |at: Vec2| Vec2::new(at.y, at.x);
        self.block_lines::<1>([swap(a), swap(b)], swap(direction), radius, number);
    }

    /// Blocks the lines along one axis. Points are given as how far along a line they are, and on which line.
    #[inline]
    fn block_lines<const AXIS: usize>(&mut self, [a, b]: [Vec2; 2], direction: Vec2, radius: f32, number: u32) {
        let (a, b, direction) = if a.y <= b.y { (a, b, direction) } else { (b, a, -direction) };
        let (first, last) = (ceil(a.y - radius).max(0), floor(b.y + radius).min(self.size[1 - AXIS] - 1));
        let (along, splat) = (b - a, f32x4::splat);
        let (scale, shift) = (splat(1.0 / greater(along.y, 1e-9)), splat(radius * direction.x));
        for start in (first..last + 1).step_by(4) {
            let lines = splat(start as f32 - a.y) + f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
            // Each end of a stretch is a radius from one point of the segment.
            let contact = |lines_of_side: f32x4| {
                let fraction = (lines_of_side * scale).fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
                let across = lines - fraction * splat(along.y);
                (
                    splat(a.x) + fraction * splat(along.x),
                    (splat(radius * radius) - across * across).fast_max(f32x4::ZERO).sqrt(),
                )
            };
            let (low, high) = (contact(lines - shift), contact(lines + shift));
            let (low, high) = ((low.0 - low.1).to_array(), (high.0 + high.1).to_array());
            for lane in 0..(last + 1 - start).min(4) {
                self.block_stretch::<AXIS>(start + lane, [low[lane as usize], high[lane as usize]], number);
            }
        }
    }

    /// Blocks one line from `low` to `high`. A stretch that holds no vertex only grazes the line, and is left out.
    #[inline(always)]
    fn block_stretch<const AXIS: usize>(&mut self, line: i32, [low, high]: [f32; 2], number: u32) {
        let length = self.size[AXIS];
        let (low, high) = (greater(low, -0.999), lesser(high, length as f32 - 0.001));
        let (first, last) = ((low + 1.0) as i32, (high + 1.0) as i32 - 1);
        if first > last {
            return;
        }
        let blocked_spans =
            &mut self.blocked_spans[AXIS][(line * length + first) as usize..=(line * length + last) as usize];
        let (before, after) = (blocked_spans[0][1], blocked_spans[blocked_spans.len() - 1][0]);
        blocked_spans.fill([BlockedSpan(BlockedSpan::WHOLE << BlockedSpan::BARRIER_BITS | number); 2]);
        blocked_spans[0][1] = before.max(BlockedSpan::new(first as f32 - low, number));
        blocked_spans[blocked_spans.len() - 1][0] = after.max(BlockedSpan::new(high - last as f32, number));
        if AXIS == 0 && after.0 == 0 && last + 1 < length {
            self.ends.push(IVec2::new(last, line));
        }
    }
}
