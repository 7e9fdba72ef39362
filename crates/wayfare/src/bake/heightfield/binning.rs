//! Sorts the faces into the cells where a walker may meet them, and flags the nodes whose links need a walk.
//!
//! Each cell has a 64-bit set of the heights of its nodes, so one test skips a face that is far above or below them
//! all.

use std::ops::Range;

use glam::Vec2;
use wide::{f32x4, u8x16};

use super::binned_face::{BinnedFace, FloorEnds, HeightBounds, SIGNS};
use super::bins::{CellFace, FaceBins, FaceTags, HeightScale};
use super::face::{FaceKind, LevelFace};
use super::scan::{GridLines, cells_under};
use super::steep::fall_line;
use super::{GroundNode, Heightfield, NodeFlags};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::Rect;

/// How many bits of a height set span the agent's height. The set wraps round after 64 bits, which only lets extra
/// faces in.
const BITS_PER_HEIGHT: f32 = 8.0;

/// The flag that a node gets for its side along X, by the lanes of a face's reach that it is within.
const FLAG_BY_LANES: [u16; 16] = {
    let (mut flags, mut lanes) = ([0; 16], 0);
    while lanes < 16 {
        flags[lanes] =
            (lanes & 3 == 3) as u16 * NodeFlags::OBSTRUCTED + (lanes >> 2 == 3) as u16 * NodeFlags::OBSTRUCTED_ON_SLOPE;
        lanes += 1;
    }
    flags
};

/// A run of cells in one row that a floor touches without ending in any of them.
struct InteriorRun {
    face: u32,
    z: u32,
    columns: Range<u32>,
}

#[derive(Default)]
pub struct FaceBinner {
    /// For each cell: the set of the heights of the nodes at its corners.
    heights: Vec<u64>,
    /// For each column: the set of the heights of its nodes.
    column_heights: Vec<u64>,
    /// For each cell, after a row and a cell of padding: 1 if anything but unbroken floor is in it.
    is_walked: Vec<u8>,
    spare: Vec<u8>,
    interior_runs: Vec<InteriorRun>,
}

/// The number of a height's bit, before it is wrapped. It never falls as the height rises.
#[inline]
fn height_bit(y: f32, scale: f32) -> u32 {
    // Past 2 to the 23rd, the low bits of a float count whole numbers, which spares a conversion.
    (y * scale + 12_582_912.0).to_bits()
}

/// The set of the heights of the nodes that may meet a face.
#[inline(always)]
fn heights_meeting(face: &LevelFace, scale: f32, metrics: &BakeMetrics) -> u64 {
    // Between its nodes, the ground of a cell may be a step lower than they are. The steps are listed by kind of face.
    let above = metrics.climb * [2.0, 2.0, 0.0, -0.5][face.kind as usize];
    let first = height_bit(face.heights[0] - metrics.height - metrics.climb, scale);
    let last = height_bit(face.heights[1] + above, scale);
    (u64::MAX >> (63 - last.wrapping_sub(first).min(63))).rotate_left(first)
}

impl Heightfield {
    /// Fills the bins from the soup, and sets the nodes' `OBSTRUCTED` flags.
    #[inline(never)]
    pub(super) fn bin(&mut self, metrics: &BakeMetrics) {
        let scale = BITS_PER_HEIGHT / metrics.height;
        self.fill_height_sets(scale, metrics);
        let Self { soup, bins, binner, lines, starts, nodes, flags, .. } = self;
        let FaceBinner { heights, is_walked, interior_runs, .. } = binner;
        let (starts, is_walked) = (&starts[..=heights.len()], &mut is_walked[lines.width() + 1..][..heights.len()]);
        let mut grid = CellGrid { bins, lines, heights, is_walked, starts, flags: &mut flags[..nodes.len()], nodes };
        interior_runs.clear();
        for (face, index) in soup.faces.iter().zip(0..) {
            let near = heights_meeting(face, scale, metrics);
            match face.is_floor() {
                true => grid.add_floor(face, index, near, interior_runs, metrics),
                false => grid.add_obstacle(face, index, near, metrics),
            }
        }
        binner.add_interior_runs(&soup.faces, lines, bins, metrics);
        bins.sort();
    }

    /// Adds the faces from `first` on to bins that are filled. They must be floors that end in each of their cells, and
    /// lie beside faces that are in the bins.
    pub(super) fn bin_thin_floors(&mut self, first: usize, metrics: &BakeMetrics) {
        let Self { soup, bins, binner, lines, starts, nodes, flags, .. } = self;
        let FaceBinner { heights, is_walked, interior_runs, .. } = binner;
        let mut grid = CellGrid { bins, lines, heights, is_walked, starts, flags, nodes };
        for (floor, index) in soup.faces.iter().zip(0..).skip(first) {
            let near = heights_meeting(floor, BITS_PER_HEIGHT / metrics.height, metrics);
            grid.add_floor(floor, index, near, interior_runs, metrics);
        }
        bins.sort();
    }

    /// Fills each cell's set of heights from the nodes at its corners, and empties the bins.
    #[inline(never)]
    fn fill_height_sets(&mut self, scale: f32, metrics: &BakeMetrics) {
        let (width, FaceBinner { heights, column_heights, is_walked, .. }) = (self.lines.width(), &mut self.binner);
        is_walked.clear();
        is_walked.resize(width * (width + 2) + 2, 0);
        column_heights.clear();
        column_heights.resize(width * (width + 1) + 1, 0);
        let (sets, bit) = (&mut column_heights[..], |node: &GroundNode| 1u64.rotate_left(height_bit(node.y, scale)));
        self.nodes.iter().for_each(|node| sets[usize::from(node.z) * width + usize::from(node.x)] |= bit(node));
        for node in self.steep_nodes.iter().map(|&node| &self.nodes[node as usize]) {
            // The way down from a steep node may pass cells that have no node.
            let line = fall_line(&self.soup.faces[node.face as usize], node, metrics);
            let bounds = Rect::around([line.start, line.point(line.length)].map(|end| metrics.in_cells(end)));
            let (first, last) = (bounds.min.as_usizevec2(), bounds.max.as_usizevec2().min([width - 1; 2].into()));
            for cell in (first.y..last.y + 1).flat_map(|z| z * width + first.x..z * width + last.x + 1) {
                sets[cell] |= bit(node);
                is_walked[cell + width + 1] = 1;
            }
        }
        let corners = sets[..width * width].iter().zip(&sets[1..]).zip(sets[width..].iter().zip(&sets[width + 1..]));
        heights.clear();
        heights.extend(corners.map(|((a, b), (c, d))| a | b | c | d));
        let ([low, high], margin) = (self.soup.ground_heights, 4.0 * metrics.height + metrics.cell);
        let scale = if low <= high { HeightScale::new(low - margin, high + margin) } else { HeightScale::default() };
        self.bins.reset(self.width, scale);
    }
}

impl FaceBinner {
    /// Adds unbroken floors to the cells that hold anything else, and to the cells round those, which probes reach
    /// into.
    #[inline(never)]
    fn add_interior_runs(
        &mut self,
        faces: &[LevelFace],
        lines: &GridLines,
        bins: &mut FaceBins,
        metrics: &BakeMetrics,
    ) {
        let (width, scale) = (lines.width(), BITS_PER_HEIGHT / metrics.height);
        for step in [1, width] {
            let around = self.is_walked.iter().zip(&self.is_walked[step..]).zip(&self.is_walked[2 * step..]);
            self.spare.clear();
            self.spare.extend(around.map(|((a, b), c)| a | b | c));
            std::mem::swap(&mut self.is_walked, &mut self.spare);
        }
        self.is_walked.extend([0; 16]);
        for runs in self.interior_runs.chunk_by(|a, b| a.face == b.face) {
            let (face, floor) = (runs[0].face, &faces[runs[0].face as usize]);
            let (near, bounds) =
                (heights_meeting(floor, scale, metrics), HeightBounds::new(floor, metrics.cell, metrics));
            let entry = CellFace { face, tags: FaceTags::FLOOR | FaceTags::crossing(FaceKind::Floor, 0b11) };
            for InteriorRun { z, columns, .. } in runs {
                let (row, along) = (*z as usize * width, lines.z[*z as usize]);
                visit_marked(&self.is_walked[row..], columns.start as usize..columns.end as usize, |x| {
                    if self.heights[row + x] & near != 0 {
                        bins.add(row + x, entry, bins.scale.keys(bounds.in_cell(Vec2::new(lines.x[x], along))));
                    }
                });
            }
        }
    }
}

/// Visits the positions in a range whose mark is not zero. Sixteen more marks must follow the range.
#[inline(always)]
fn visit_marked(marks: &[u8], range: Range<usize>, mut visit: impl FnMut(usize)) {
    for first in range.clone().step_by(16) {
        let is_clear = u8x16::from_array(marks[first..].as_chunks().0[0]).simd_eq(u8x16::ZERO);
        let mut bits = !is_clear.to_bitmask() & ((1 << (range.end - first).min(16)) - 1);
        while bits != 0 {
            visit(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// The cells and their nodes, while faces are added.
struct CellGrid<'a> {
    bins: &'a mut FaceBins,
    lines: &'a GridLines,
    heights: &'a [u64],
    is_walked: &'a mut [u8],
    starts: &'a [u32],
    nodes: &'a [GroundNode],
    flags: &'a mut [NodeFlags],
}

impl CellGrid<'_> {
    /// Adds a face that is no floor to the cells where it may stop a walker.
    #[inline(always)]
    fn add_obstacle(&mut self, face: &LevelFace, index: u32, near: u64, metrics: &BakeMetrics) {
        let Some(rows) = cells_under(face, self.lines) else { return };
        if rows.corners_if_small(self.lines).is_some_and(|[a, b, c, d]| {
            (self.heights[a] | self.heights[b] | self.heights[c] | self.heights[d]) & near == 0
        }) {
            return;
        }
        // A face that is at most a step above a node does not obstruct it.
        let binned = BinnedFace::new(face, index, -metrics.climb, metrics);
        let tags = FaceTags::of_kind(face.kind) | FaceTags::ending_at(face.open_edges);
        for (z, columns) in rows.of(face, self.lines) {
            let (row, along) = (z * self.lines.width(), self.lines.z[z]);
            for x in columns {
                if self.heights[row + x] & near != 0 {
                    let at = Vec2::new(self.lines.x[x], along);
                    let sides = binned.crossed_sides(at, face.distances(at));
                    self.add(&binned, row + x, at, tags | FaceTags::crossing(face.kind, sides), sides);
                }
            }
        }
    }

    /// Adds a floor to the cells where it ends. Those in which it goes on are left to `add_interior_runs`.
    #[inline(always)]
    fn add_floor(
        &mut self,
        face: &LevelFace,
        index: u32,
        near: u64,
        runs: &mut Vec<InteriorRun>,
        metrics: &BakeMetrics,
    ) {
        let Some(rows) = cells_under(face, self.lines) else { return };
        let run =
            |z: usize, x: Range<usize>| InteriorRun { face: index, z: z as u32, columns: x.start as u32..x.end as u32 };
        if face.open_edges == 0 {
            return rows.of(face, self.lines).for_each(|(z, columns)| runs.push(run(z, columns)));
        }
        // A floor that ends below a node does not obstruct it.
        let (binned, ends) = (BinnedFace::new(face, index, 0.01, metrics), FloorEnds::new(face, metrics));
        for (z, mut columns) in rows.of(face, self.lines) {
            // A face is convex, so an edge that misses two cells of a row is in none between them.
            while !columns.is_empty() && self.add_floor_end(face, &binned, &ends, near, [columns.start, z]) {
                columns.start += 1;
            }
            while columns.len() > 1 && self.add_floor_end(face, &binned, &ends, near, [columns.end - 1, z]) {
                columns.end -= 1;
            }
            if !columns.is_empty() {
                runs.push(run(z, columns));
            }
        }
    }

    /// Returns whether a floor may end in a cell, and if so adds it there.
    #[inline(always)]
    fn add_floor_end(
        &mut self,
        face: &LevelFace,
        binned: &BinnedFace,
        ends: &FloorEnds,
        near: u64,
        [x, z]: [usize; 2],
    ) -> bool {
        let (cell, at) = (z * self.lines.width() + x, Vec2::new(self.lines.x[x], self.lines.z[z]));
        let distances = face.distances(at);
        let open = |limits: f32x4| distances.simd_gt(limits).to_bitmask() as u8;
        let edges = open(ends.in_cell);
        if edges != 0 && self.heights[cell] & near != 0 {
            let sides = binned.crossed_sides(at, distances);
            let ending = u32::from(open(ends.on_sides[0]) != 0) | u32::from(open(ends.on_sides[1]) != 0) << 1;
            let tags = FaceTags::FLOOR
                | FaceTags::FLOOR_END
                | FaceTags::ending_at(edges)
                | FaceTags::crossing(FaceKind::Floor, sides);
            self.add(binned, cell, at, tags, sides & ending);
        }
        edges != 0
    }

    /// Adds a face to a cell, and flags the nodes that it may obstruct on these sides or inside the cell.
    #[inline(always)]
    fn add(&mut self, binned: &BinnedFace, cell: usize, at: Vec2, tags: FaceTags, sides: u32) {
        let bounds = binned.bounds.in_cell(at);
        self.bins.add(cell, CellFace { face: binned.index, tags }, self.bins.scale.keys(bounds));
        self.is_walked[cell] = 1;
        let (reach, obstructed) = (bounds + binned.reach, sides as u16 | 1 << NodeFlags::CELL);
        for node in self.starts[cell] as usize..self.starts[cell + 1] as usize {
            let lanes = (SIGNS * self.nodes[node].y).simd_le(reach).to_bitmask();
            self.flags[node].0 |= obstructed * FLAG_BY_LANES[lanes as usize % 16];
        }
    }
}
