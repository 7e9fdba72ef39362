//! Sorts into cells the triangles that a walker there may meet, and marks the nodes that need one.

use glam::Vec2;
use wide::f32x4;

use super::scan::cells_under;
use super::triangle::{Facing, THIN, Triangle};
use super::{Heightfield, Marks};
use crate::bake::metrics::Metrics;
use crate::geometry::{Rect, floor};
use crate::sets::Buckets;

/// A set of heights has this many bits for each height of the agent. Its 64 bits then repeat.
const BITS_PER_HEIGHT: f32 = 8.0;

/// A triangle in a cell, with what a reader needs to pass it by.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub triangle: u32,
    /// Bounds on its height in the cell.
    pub heights: [f32; 2],
    /// A bit for each of the cell's low sides, along X and along Z, that it may cross.
    pub sides: u8,
    /// A bit for each edge at which it may end in the cell. Floor does not end where more floor is joined to it.
    pub edges: u8,
    pub facing: Facing,
}

impl Entry {
    #[inline]
    pub fn reaches(&self, [low, high]: [f32; 2]) -> bool {
        (self.heights[1] >= low) & (self.heights[0] <= high)
    }
}

/// The entries that are wanted. Which those are is hard to predict, so they are tested without a branch.
#[inline(always)]
pub fn select(entries: &[Entry], is_wanted: impl Fn(&Entry) -> bool) -> impl Iterator<Item = &Entry> {
    let (mut rest, mut batch, mut bits) = (entries, &entries[..0], 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            if rest.is_empty() {
                return None;
            }
            (batch, rest) = rest.split_at(rest.len().min(64));
            bits = batch.iter().rev().fold(0, |bits, entry| bits << 1 | u64::from(is_wanted(entry)));
        }
        let entry = &batch[bits.trailing_zeros() as usize];
        bits &= bits - 1;
        Some(entry)
    })
}

#[derive(Default)]
pub struct Bins {
    /// For each cell, row by row: the triangles that touch it near the height of one of its nodes.
    cells: Buckets<Entry>,
    /// For each cell: the heights of the nodes at its corners.
    heights: Vec<u64>,
    entries: Vec<(u32, Entry)>,
    width: i32,
}

impl Bins {
    /// The triangles of a cell; none beyond the window.
    #[inline]
    pub fn in_cell(&self, x: i32, z: i32) -> &[Entry] {
        let is_inside = (x as u32) < self.width as u32 && (z as u32) < self.width as u32;
        if is_inside { self.cells.get((z * self.width + x) as usize) } else { &[] }
    }
}

/// The set of heights from `low` to `high`.
#[inline]
fn height_set(low: f32, high: f32, scale: f32) -> u64 {
    let (first, last) = (floor(low * scale), floor(high * scale));
    (u64::MAX >> (63 - (last.wrapping_sub(first) as u32).min(63))).rotate_left(first as u32)
}

impl Heightfield {
    pub(super) fn bin(&mut self, metrics: &Metrics) {
        let scale = BITS_PER_HEIGHT / metrics.height;
        self.note_heights(scale, metrics);
        let Self { soup, bins, nodes, marks, starts, .. } = self;
        let (width, dip) = (metrics.width(), 1.42 * metrics.cell * metrics.gradient);
        bins.entries.clear();
        for (triangle, index) in soup.triangles.iter().zip(0..) {
            let [low, high] = triangle.heights;
            let above = if triangle.facing.is_up() { 2.0 * metrics.climb } else { -metrics.climb };
            let near = height_set(low - metrics.height - metrics.climb, high + above, scale);
            // Floor that ends under other floor disturbs nobody, and nor does anything else that is within a step.
            let below = if triangle.is_floor() { 0.01 } else { -metrics.climb };
            cells_under(triangle, metrics, |z, first, last| {
                let row = (z * width) as usize;
                for (x, &heights) in (first..).zip(&bins.heights[row + first as usize..=row + last as usize]) {
                    if heights & near == 0 {
                        continue;
                    }
                    let (cell, (entry, busy)) =
                        (row + x as usize, enter(triangle, index, metrics.column(x, z), metrics.cell));
                    bins.entries.push((cell as u32, entry));
                    if busy == 0 {
                        continue;
                    }
                    let (low, high) = (entry.heights[0] - metrics.height, entry.heights[1] + below);
                    for node in starts[cell] as usize..starts[cell + 1] as usize {
                        let is_within = |by: f32| u16::from((low - by <= nodes[node].y) & (nodes[node].y <= high + by));
                        marks[node].0 |= busy * (is_within(0.0) * Marks::BUSY + is_within(dip) * Marks::NEARLY_BUSY);
                    }
                }
            });
        }
        bins.cells.fill((width * width) as usize, &bins.entries);
    }

    fn note_heights(&mut self, scale: f32, metrics: &Metrics) {
        let (width, heights) = (metrics.width() as usize, &mut self.bins.heights);
        self.bins.width = metrics.width();
        heights.clear();
        heights.resize(width * (width + 1) + 1, 0);
        for (node, marks) in self.nodes.iter().zip(&self.marks) {
            let bit = 1u64.rotate_left(floor(node.y * scale) as u32);
            heights[usize::from(node.z) * width + usize::from(node.x)] |= bit;
            if marks.has(Marks::STEEP) {
                // The way down from a steep node may pass cells that have no node.
                let line = super::steep::fall_line(&self.soup.triangles[node.triangle as usize], node, metrics);
                let bounds = Rect::around([line.start, line.point(line.length)].map(|end| metrics.in_cells(end)));
                for z in bounds.min.y as usize..=(bounds.max.y as usize).min(width - 1) {
                    let row = &mut heights[z * width..][..width];
                    row.iter_mut()
                        .take(bounds.max.x as usize + 1)
                        .skip(bounds.min.x as usize)
                        .for_each(|set| *set |= bit);
                }
            }
        }
        for step in [1, width] {
            (0..width * width).for_each(|cell| heights[cell] |= heights[cell + step]);
        }
    }
}

/// A triangle's entry in the cell that starts at a column, and a bit for each side and the cell that it makes busy.
#[inline(always)]
fn enter(triangle: &Triangle, index: u32, at: Vec2, cell: f32) -> (Entry, u16) {
    let Triangle { facing, padding, rect, open_edges, .. } = *triangle;
    let heights = triangle.heights_near(at + cell / 2.0, cell / 2.0 + padding);
    let (first, limit) = (triangle.distances(at), f32x4::splat(padding));
    let ends = triangle.normals.map(|normal| first + normal * f32x4::splat(cell));
    let crosses = |axis: usize| {
        let straddles = (rect.min[1 - axis] - padding <= at[1 - axis]) & (at[1 - axis] <= rect.max[1 - axis] + padding);
        u8::from(straddles & !first.fast_min(ends[axis]).simd_gt(limit).any())
    };
    let sides = crosses(0) | crosses(1) << 1;
    if facing != Facing::Floor {
        return (Entry { triangle: index, heights, sides, edges: 0b111, facing }, u16::from(sides) | 1 << Marks::CELL);
    }
    let open = |most: f32x4| most.simd_gt(f32x4::splat(-THIN)).to_bitmask() as u8 & open_edges;
    let along = ends.map(|end| first.fast_max(end));
    let edges = open(along[0] + along[1] - first + limit);
    let busy = (u8::from(open(along[0]) != 0) | u8::from(open(along[1]) != 0) << 1) & sides;
    (Entry { triangle: index, heights, sides, edges, facing }, u16::from(busy) | u16::from(edges != 0) << Marks::CELL)
}
