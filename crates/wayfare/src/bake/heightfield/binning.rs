//! Sorts into cells the faces that a walker there may meet, and marks the nodes that need one.

use std::ops::Range;

use glam::Vec2;
use wide::f32x4;

use super::bins::{Bins, Entry, Kinds};
use super::face::{Face, Facing, THIN};
use super::scan::cells_under;
use super::{Heightfield, Marks, Node};
use crate::bake::metrics::Metrics;
use crate::geometry::Rect;

/// A set of heights has this many bits for each height of the agent. Its 64 bits then repeat.
const BITS_PER_HEIGHT: f32 = 8.0;

/// Turns a height into the lanes of bounds, which are a least height negated and a greatest, twice.
const SIGNS: f32x4 = f32x4::from_array([-1.0, 1.0, -1.0, 1.0]);

/// The marks of a node, by the lanes of a face's reach that it is within.
const MARKS: [u16; 16] = {
    let (mut marks, mut lanes) = ([0; 16], 0);
    while lanes < 16 {
        marks[lanes] = (lanes & 3 == 3) as u16 * Marks::BUSY + (lanes >> 2 == 3) as u16 * Marks::NEARLY_BUSY;
        lanes += 1;
    }
    marks
};

/// Cells of a row that a floor touches, but with no open edge.
struct InnerRun {
    face: u32,
    row: u32,
    cells: Range<u32>,
    near: u64,
}

#[derive(Default)]
pub struct Binning {
    /// For each cell: the heights of the nodes at its corners.
    heights: Vec<u64>,
    /// For each cell, after a row and a cell of padding: the heights from which anything but unbroken floor is met.
    walked: Vec<u64>,
    spare: Vec<u64>,
    inner_runs: Vec<InnerRun>,
    /// The X of each column in a row.
    across: Vec<f32>,
}

/// The number of a height's bit, before it is wrapped. It never falls as the height rises.
#[inline]
fn height_bit(y: f32, metrics: &Metrics) -> u32 {
    // Past 2 to the 23rd, the low bits of a float count whole numbers, which spares a conversion.
    (y * (BITS_PER_HEIGHT / metrics.height) + 12_582_912.0).to_bits()
}

/// The heights of the nodes that may meet a face.
#[inline]
fn heights_meeting(face: &Face, metrics: &Metrics) -> u64 {
    // Between its nodes, the ground of a cell may be a step lower than they are.
    let above = metrics.climb * [2.0, 2.0, 0.0, -0.5][face.facing as usize];
    let first = height_bit(face.heights[0] - metrics.height - metrics.climb, metrics);
    let last = height_bit(face.heights[1] + above, metrics);
    (u64::MAX >> (63 - last.wrapping_sub(first).min(63))).rotate_left(first)
}

impl Heightfield {
    #[inline(never)]
    pub(super) fn bin(&mut self, metrics: &Metrics) {
        self.note_heights(metrics);
        let ([low, high], margin) = (self.soup.floor_heights(), 4.0 * metrics.height + metrics.cell);
        self.bins.reset(self.width, [low - margin, high + margin]);
        let Self { soup, bins, binning: Binning { heights, walked, inner_runs, across, .. }, starts, .. } = self;
        let (nodes, marks) = (&self.nodes[..], &mut self.marks[..self.nodes.len()]);
        let walked = &mut walked[across.len() + 1..][..heights.len()];
        let mut grid = Grid { bins, heights, walked, across, starts: &starts[..=heights.len()], nodes, marks };
        for (face, index) in soup.faces.iter().zip(0..) {
            match face.facing {
                Facing::Floor => grid.add_floor(face, index, inner_runs, metrics),
                _ => grid.add_obstacle(face, index, metrics),
            }
        }
        self.binning.add_inner_runs(&self.soup.faces, &mut self.bins, metrics);
        self.bins.sort();
    }

    #[inline(never)]
    fn note_heights(&mut self, metrics: &Metrics) {
        let (width, Binning { heights, walked, spare, inner_runs, across }) = (self.width as usize, &mut self.binning);
        inner_runs.clear();
        across.clear();
        across.extend((0..self.width).map(|x| metrics.column(x, 0).x));
        for sets in [&mut *walked, &mut *spare] {
            sets.clear();
            sets.resize(width * (width + 2) + 2, 0);
        }
        let bit = |node: &Node| 1u64.rotate_left(height_bit(node.y, metrics));
        self.nodes.iter().for_each(|node| spare[usize::from(node.z) * width + usize::from(node.x)] |= bit(node));
        for node in self.steep_nodes.iter().map(|&node| &self.nodes[node as usize]) {
            // The way down from a steep node may pass cells that have no node.
            let line = super::steep::fall_line(&self.soup.faces[node.face as usize], node, metrics);
            let bounds = Rect::around([line.start, line.point(line.length)].map(|end| metrics.in_cells(end)));
            let (first, last) = (bounds.min.as_usizevec2(), bounds.max.as_usizevec2().min([width - 1; 2].into()));
            for cell in (first.y..=last.y).flat_map(|z| z * width + first.x..=z * width + last.x) {
                spare[cell] |= bit(node);
                walked[cell + width + 1] |= bit(node);
            }
        }
        let corners =
            spare[..width * width].iter().zip(&spare[1..]).zip(spare[width..].iter().zip(&spare[width + 1..]));
        heights.clear();
        heights.extend(corners.map(|((a, b), (c, d))| a | b | c | d));
    }
}

impl Binning {
    /// Enters unbroken floors in the cells that have anything else, and in those round them, which probes reach into.
    #[inline(never)]
    fn add_inner_runs(&mut self, faces: &[Face], bins: &mut Bins, metrics: &Metrics) {
        let width = self.across.len();
        for step in [1, width] {
            let around = self.walked.iter().zip(&self.walked[step..]).zip(&self.walked[2 * step..]);
            self.spare.clear();
            self.spare.extend(around.map(|((a, b), c)| a | b | c));
            std::mem::swap(&mut self.walked, &mut self.spare);
        }
        for &InnerRun { face, row, ref cells, near } in &self.inner_runs {
            let (floor, first) = (&faces[face as usize], row as usize * width);
            let (cells, along) = (cells.start as usize..cells.end as usize, metrics.column(0, row as i32).y);
            let (bounds, entry) = (
                Bounds::new(floor, metrics.cell, metrics),
                Entry { face, kinds: Kinds::FLOOR | Kinds::crossing(0b11, true) },
            );
            for (&walked, x) in self.walked[first + cells.start..first + cells.end].iter().zip(cells.start..) {
                if walked & near != 0 {
                    bins.add(first + x, entry, bounds.in_cell(Vec2::new(self.across[x], along)));
                }
            }
        }
    }
}

/// Gives bounds on a face's height in any cell.
struct Bounds {
    /// The face's first corner, less half a cell.
    origin: Vec2,
    slope: Vec2,
    at_origin: f32x4,
    overall: f32x4,
}

impl Bounds {
    /// The bounds hold as far as `reach` from the middle of a cell.
    #[inline(always)]
    fn new(face: &Face, reach: f32, metrics: &Metrics) -> Self {
        let ([low, high], corner) = (face.heights, face.corner(0));
        Self {
            origin: Vec2::new(corner.x, corner.z) - metrics.cell / 2.0,
            slope: face.slope,
            at_origin: SIGNS * corner.y + face.steepness * reach,
            overall: SIGNS * f32x4::from_array([low, high, low, high]),
        }
    }

    /// `at` is the column at which the cell starts.
    #[inline(always)]
    fn in_cell(&self, at: Vec2) -> f32x4 {
        (SIGNS * (at - self.origin).dot(self.slope) + self.at_origin).fast_min(self.overall)
    }
}

/// What entering one face in its cells needs to know of it.
struct Binned<'a> {
    face: &'a Face,
    index: u32,
    near: u64,
    bounds: Bounds,
    /// How much further outside each edge the next column is, along X and along Z.
    steps: [f32x4; 2],
    /// How far from those bounds a node is disturbed: on level ground, and then on sloping ground.
    reach: f32x4,
    rect: Rect,
}

impl<'a> Binned<'a> {
    #[inline(always)]
    fn new(face: &'a Face, index: u32, metrics: &Metrics) -> Self {
        // Floor that ends under other floor disturbs nobody, and nor does anything else that is within a step.
        let (below, height) = (if face.is_floor() { 0.01 } else { -metrics.climb }, metrics.height);
        let dip = 1.42 * metrics.cell * metrics.gradient;
        Self {
            face,
            index,
            near: heights_meeting(face, metrics),
            bounds: Bounds::new(face, metrics.cell / 2.0 + face.padding, metrics),
            steps: [face.normals[0] * metrics.cell, face.normals[1] * metrics.cell],
            reach: f32x4::from_array([height, below, height + dip, below + dip]),
            rect: face.rect.grown(face.padding),
        }
    }

    /// A bit for each side from a column that the face may cross, given how far outside its edges the column is.
    #[inline(always)]
    fn sides(&self, at: Vec2, distances: f32x4) -> u32 {
        let crosses = |axis: usize| {
            let straddles = (self.rect.min[1 - axis] <= at[1 - axis]) & (at[1 - axis] <= self.rect.max[1 - axis]);
            let limits = f32x4::splat(self.face.padding) - self.steps[axis].fast_min(f32x4::ZERO);
            u32::from(straddles & !distances.simd_gt(limits).any())
        };
        crosses(0) | crosses(1) << 1
    }

    /// A bit for each open edge that the side along X may pass, then the side along Z, then the cell.
    #[inline(always)]
    fn open_edges(&self, distances: f32x4) -> [u8; 3] {
        let (x, z) = (self.steps[0].fast_max(f32x4::ZERO), self.steps[1].fast_max(f32x4::ZERO));
        let open =
            |ahead: f32x4| distances.simd_gt(f32x4::splat(-THIN) - ahead).to_bitmask() as u8 & self.face.open_edges;
        [open(x), open(z), open(x + z + self.face.padding)]
    }
}

/// The cells and their nodes, while faces are entered.
struct Grid<'a> {
    bins: &'a mut Bins,
    heights: &'a [u64],
    walked: &'a mut [u64],
    across: &'a [f32],
    starts: &'a [u32],
    nodes: &'a [Node],
    marks: &'a mut [Marks],
}

impl Grid<'_> {
    #[inline(always)]
    fn add_obstacle(&mut self, face: &Face, index: u32, metrics: &Metrics) {
        let Some(rows) = cells_under(face, metrics) else { return };
        let (binned, kinds) =
            (Binned::new(face, index, metrics), Kinds::facing(face.facing) | Kinds::edges(face.open_edges));
        for (z, cells) in rows {
            let (first, along) = (z * self.across.len(), metrics.column(0, z as i32).y);
            for x in cells {
                if self.heights[first + x] & binned.near != 0 {
                    let at = Vec2::new(self.across[x], along);
                    let sides = binned.sides(at, face.distances(at));
                    let kinds = kinds | Kinds::crossing(sides, face.facing.is_up());
                    self.enter(&binned, first + x, at, kinds, sides as u16 | 1 << Marks::CELL);
                }
            }
        }
    }

    /// Enters a floor in the cells where it ends. Those in which it just goes on are put off.
    #[inline(always)]
    fn add_floor(&mut self, face: &Face, index: u32, inner_runs: &mut Vec<InnerRun>, metrics: &Metrics) {
        let Some(rows) = cells_under(face, metrics) else { return };
        let binned = Binned::new(face, index, metrics);
        for (z, mut cells) in rows {
            // A face is convex, so an edge that misses two cells of a row is in none between them.
            while face.open_edges != 0 && !cells.is_empty() && self.add_floor_end(&binned, cells.start, z, metrics) {
                cells.start += 1;
            }
            while face.open_edges != 0 && cells.len() > 1 && self.add_floor_end(&binned, cells.end - 1, z, metrics) {
                cells.end -= 1;
            }
            if !cells.is_empty() {
                let cells = cells.start as u32..cells.end as u32;
                inner_runs.push(InnerRun { face: index, row: z as u32, cells, near: binned.near });
            }
        }
    }

    /// Enters a floor in a cell and says so, unless it does not end there.
    #[inline(always)]
    fn add_floor_end(&mut self, binned: &Binned, x: usize, z: usize, metrics: &Metrics) -> bool {
        let (cell, at) = (z * self.across.len() + x, Vec2::new(self.across[x], metrics.column(0, z as i32).y));
        let distances = binned.face.distances(at);
        let [along_x, along_z, edges] = binned.open_edges(distances);
        if edges != 0 && self.heights[cell] & binned.near != 0 {
            let sides = binned.sides(at, distances);
            let busy = (u16::from(along_x != 0) | u16::from(along_z != 0) << 1) & sides as u16;
            let kinds = Kinds::FLOOR | Kinds::FLOOR_END | Kinds::edges(edges) | Kinds::crossing(sides, true);
            self.enter(binned, cell, at, kinds, busy | 1 << Marks::CELL);
        }
        edges != 0
    }

    /// Enters a face in a cell, and marks the nodes that it disturbs. `busy` has a bit for each side and for the cell.
    #[inline(always)]
    fn enter(&mut self, binned: &Binned, cell: usize, at: Vec2, kinds: Kinds, busy: u16) {
        let bounds = binned.bounds.in_cell(at);
        self.bins.add(cell, Entry { face: binned.index, kinds }, bounds);
        self.walked[cell] |= self.heights[cell] & binned.near;
        let (reach, column) = (bounds + binned.reach, self.starts[cell] as usize..self.starts[cell + 1] as usize);
        for (node, marks) in self.nodes[column.clone()].iter().zip(&mut self.marks[column]) {
            marks.0 |= busy * MARKS[(SIGNS * node.y).simd_le(reach).to_bitmask() as usize % 16];
        }
    }
}
