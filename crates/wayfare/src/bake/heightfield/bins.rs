//! Sorts into cells the triangles that a walker there may meet, and marks the nodes that need one.

use super::scan::cells_under;
use super::triangle::{Facing, Triangle};
use super::{Heightfield, Marks};
use crate::bake::metrics::Metrics;
use crate::geometry::{Rect, floor};
use crate::sets::Buckets;

/// A set of heights has this many bits for each height of the agent. Its 64 bits then repeat.
const BITS_PER_HEIGHT: f32 = 8.0;

#[derive(Default)]
pub struct Bins {
    /// For each cell, row by row: the triangles that touch it near the height of one of its nodes.
    cells: Buckets<u32>,
    /// For each cell: the heights of the nodes at its corners.
    heights: Vec<u64>,
    entries: Vec<(u32, u32)>,
    width: i32,
}

impl Bins {
    /// The triangles of a cell; none beyond the window.
    #[inline]
    pub fn in_cell(&self, x: i32, z: i32) -> &[u32] {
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
            let is_plain = triangle.is_floor() && triangle.open_edges == 0;
            cells_under(triangle, metrics, |z, first, last| {
                let row = (z * width) as usize;
                for (x, &heights) in (first..).zip(&bins.heights[row + first as usize..=row + last as usize]) {
                    if heights & near == 0 {
                        continue;
                    }
                    let cell = row + x as usize;
                    bins.entries.push((cell as u32, index));
                    if !is_plain && let Some([low, high]) = disturbed(triangle, x, z, metrics) {
                        let column = starts[cell] as usize..starts[cell + 1] as usize;
                        for (node, marks) in nodes[column.clone()].iter().zip(&mut marks[column]) {
                            let is_within = |by: f32| (low - by <= node.y) & (node.y <= high + by);
                            marks.0 |= (u8::from(is_within(0.0)) * Marks::BUSY) | (u8::from(is_within(dip)) * Marks::NEARLY_BUSY);
                        }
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
                    row.iter_mut().take(bounds.max.x as usize + 1).skip(bounds.min.x as usize).for_each(|set| *set |= bit);
                }
            }
        }
        for step in [1, width] {
            (0..width * width).for_each(|cell| heights[cell] |= heights[cell + step]);
        }
    }
}

/// The heights at which level ground in a cell may meet a triangle, unless that is floor with no open edge there.
#[inline(always)]
fn disturbed(triangle: &Triangle, x: i32, z: i32, metrics: &Metrics) -> Option<[f32; 2]> {
    let [low, high] = triangle.heights;
    if triangle.facing == Facing::Vertical {
        return Some([low - metrics.height, high - metrics.climb]);
    }
    let half = metrics.cell / 2.0;
    let middle = metrics.column(x, z) + half;
    if triangle.is_floor() && triangle.open_edges_in_square(middle, half + triangle.padding) == 0 {
        return None;
    }
    let [low, high] = triangle.heights_near(middle, half + triangle.padding);
    // Floor that ends under other floor disturbs nothing, but floor that ends beside it may be what one stands on.
    Some([low - metrics.height, high + if triangle.is_floor() { 0.01 } else { -metrics.climb }])
}
