//! Sorts the faces into the cells where a walker may meet them, and flags the nodes whose links need a walk.
//!
//! Each cell has a 64-bit set of the heights of its nodes, so one test skips a face that is far above or below them
//! all.

use glam::Vec2;
use wide::f32x4;

use super::cell_face::CellFace;
use super::face::{EDGE_EPSILON, FaceKind, LevelFace};
use super::scan::cells_under;
use super::steep::fall_line;
use super::{Heightfield, NodeFlags};
use crate::bake::metrics::BakeMetrics;
use crate::math::buckets::BucketLists;
use crate::math::geometry::Rect;

/// How many bits of a height set span the agent's height. The set wraps round after 64 bits, which only lets extra
/// faces in.
const BITS_PER_HEIGHT: f32 = 8.0;

/// A run of cells in one row that a floor touches without ending in any of them.
struct InteriorRun {
    face: u32,
    z: i32,
    first: i32,
    last: i32,
    /// The set of the heights of nodes that may meet the floor.
    near: u64,
}

#[derive(Default)]
pub struct FaceBins {
    /// For each cell, row by row: the faces that touch it near the height of one of its nodes.
    cells: BucketLists<CellFace>,
    /// For each cell: the set of the heights of the nodes at its corners.
    heights: Vec<u64>,
    /// For each cell, after a row and a cell of padding: whether anything but unbroken floor is in it.
    is_walked: Vec<bool>,
    spare: Vec<bool>,
    interior_runs: Vec<InteriorRun>,
    entries: Vec<(u32, CellFace)>,
    width: i32,
}

impl FaceBins {
    /// Adds unbroken floors to the cells that hold anything else, and to the cells round those, which probes reach
    /// into.
    fn add_interior_runs(&mut self, faces: &[LevelFace], metrics: &BakeMetrics) {
        let width = self.width as usize;
        for step in [1, width] {
            self.spare.clone_from(&self.is_walked);
            let around = self.spare.iter().zip(&self.spare[step..]).zip(&self.spare[2 * step..]);
            self.is_walked.iter_mut().zip(around).for_each(|(is_near, ((a, b), c))| *is_near = a | b | c);
        }
        for &InteriorRun { face, z, first, last, near } in &self.interior_runs {
            let (floor, row) = (&faces[face as usize], z as usize * width);
            for cell in (row + first as usize..row + last as usize + 1).filter(|&cell| self.is_walked[cell]) {
                if self.heights[cell] & near != 0 {
                    let heights =
                        floor.heights_near(metrics.column((cell - row) as i32, z) + metrics.cell / 2.0, metrics.cell);
                    self.entries
                        .push((cell as u32, CellFace { face, heights, sides: 0b11, edges: 0, kind: FaceKind::Floor }));
                }
            }
        }
    }

    /// The faces of a cell; none beyond the window.
    #[inline]
    pub fn in_cell(&self, x: i32, z: i32) -> &[CellFace] {
        let is_inside = (x as u32) < self.width as u32 && (z as u32) < self.width as u32;
        if is_inside { self.cells.get((z * self.width + x) as usize) } else { &[] }
    }
}

/// The number of a height's bit, before it is wrapped. It never falls as the height rises.
#[inline]
fn height_bit(y: f32, scale: f32) -> u32 {
    // Past 2 to the 23rd, the low bits of a float count whole numbers, which spares a conversion.
    (y * scale + 12_582_912.0).to_bits()
}

/// The set of heights from `low` to `high`.
#[inline]
fn height_set(low: f32, high: f32, scale: f32) -> u64 {
    let (first, last) = (height_bit(low, scale), height_bit(high, scale));
    (u64::MAX >> (63 - last.wrapping_sub(first).min(63))).rotate_left(first)
}

/// A face that is being sorted into cells.
struct BinnedFace<'a> {
    face: &'a LevelFace,
    index: u32,
    /// The set of the heights of nodes that may meet the face.
    near: u64,
}

impl Heightfield {
    /// Fills the bins from the soup, and sets the nodes' `OBSTRUCTED` flags.
    pub(super) fn bin(&mut self, metrics: &BakeMetrics) {
        let scale = BITS_PER_HEIGHT / metrics.height;
        self.fill_height_sets(scale, metrics);
        self.bins.entries.clear();
        self.bins.interior_runs.clear();
        let faces = std::mem::take(&mut self.soup.faces);
        for (face, index) in faces.iter().zip(0..) {
            // Between its nodes, the ground of a cell may be a step lower than they are.
            let above = match face.kind {
                FaceKind::Floor | FaceKind::Steep => 2.0 * metrics.climb,
                FaceKind::Vertical => 0.0,
                FaceKind::Down => -metrics.climb / 2.0,
            };
            let near = height_set(face.heights[0] - metrics.height - metrics.climb, face.heights[1] + above, scale);
            self.add_face(&BinnedFace { face, index, near }, metrics);
        }
        self.soup.faces = faces;
        self.bins.add_interior_runs(&self.soup.faces, metrics);
        self.bins.cells.fill((self.width * self.width) as usize, &self.bins.entries);
    }

    /// Adds a face to the cells where it may stop a walker. Cells in which a floor does not end are left to
    /// `add_interior_runs`.
    #[inline(always)]
    fn add_face(&mut self, binned: &BinnedFace, metrics: &BakeMetrics) {
        let BinnedFace { face, index, near } = *binned;
        cells_under(face, metrics, |z, mut first, mut last| {
            if !face.is_floor() {
                return (first..last + 1).for_each(|x| _ = self.add_to_cell(binned, x, z, metrics));
            }
            // A face is convex, so an edge that misses two cells of a row is in none between them.
            while face.open_edges != 0 && first <= last && self.add_to_cell(binned, first, z, metrics) {
                first += 1;
            }
            while face.open_edges != 0 && first < last && self.add_to_cell(binned, last, z, metrics) {
                last -= 1;
            }
            if first <= last {
                self.bins.interior_runs.push(InteriorRun { face: index, z, first, last, near });
            }
        });
    }

    /// Adds a face to a cell, and flags the nodes that it may obstruct. Returns false, and adds nothing, for a floor
    /// that does not end in the cell.
    #[inline(always)]
    fn add_to_cell(
        &mut self,
        &BinnedFace { face, index, near }: &BinnedFace,
        x: i32,
        z: i32,
        metrics: &BakeMetrics,
    ) -> bool {
        let cell = (z * self.width + x) as usize;
        if self.bins.heights[cell] & near == 0 {
            return true;
        }
        let (entry, obstructed) = cell_entry(face, index, metrics.column(x, z), metrics.cell);
        if obstructed == 0 {
            return false;
        }
        self.bins.entries.push((cell as u32, entry));
        self.bins.is_walked[cell + self.width as usize + 1] = true;
        // A floor that ends below a node does not obstruct it, and neither does another face that is at most a step
        // above it.
        let below = if face.is_floor() { 0.01 } else { -metrics.climb };
        let (low, high) = (entry.heights[0] - metrics.height, entry.heights[1] + below);
        let dip = 1.42 * metrics.cell * metrics.gradient;
        for node in self.starts[cell] as usize..self.starts[cell + 1] as usize {
            let is_within = |by: f32| u16::from((low - by <= self.nodes[node].y) & (self.nodes[node].y <= high + by));
            self.flags[node].0 |=
                obstructed * (is_within(0.0) * NodeFlags::OBSTRUCTED + is_within(dip) * NodeFlags::OBSTRUCTED_ON_SLOPE);
        }
        true
    }

    /// Fills each cell's set of heights from the nodes at its corners.
    fn fill_height_sets(&mut self, scale: f32, metrics: &BakeMetrics) {
        let (width, heights) = (metrics.width() as usize, &mut self.bins.heights);
        self.bins.width = metrics.width();
        self.bins.is_walked.clear();
        self.bins.is_walked.resize(width * (width + 2) + 2, false);
        heights.clear();
        heights.resize(width * (width + 1) + 1, 0);
        for (node, flags) in self.nodes.iter().zip(&self.flags) {
            let bit = 1u64.rotate_left(height_bit(node.y, scale));
            heights[usize::from(node.z) * width + usize::from(node.x)] |= bit;
            if flags.has(NodeFlags::STEEP) {
                // The way down from a steep node may pass cells that have no node.
                let line = fall_line(&self.soup.faces[node.face as usize], node, metrics);
                let bounds = Rect::around([line.start, line.point(line.length)].map(|end| metrics.in_cells(end)));
                let (first, last) = (bounds.min.as_usizevec2(), bounds.max.as_usizevec2().min([width - 1; 2].into()));
                for cell in (first.y..=last.y).flat_map(|z| z * width + first.x..=z * width + last.x) {
                    heights[cell] |= bit;
                    self.bins.is_walked[cell + width + 1] = true;
                }
            }
        }
        for step in [1, width] {
            (0..width * width).for_each(|cell| heights[cell] |= heights[cell + step]);
        }
    }
}

/// A face's entry for the cell whose low corner is `at`, and what the face may obstruct: bit 0 for the side along X,
/// bit 1 for the side along Z, and bit 2 for the cell's inside.
#[inline(always)]
fn cell_entry(face: &LevelFace, index: u32, at: Vec2, cell: f32) -> (CellFace, u16) {
    let LevelFace { kind, padding, rect, open_edges, .. } = *face;
    let heights = face.heights_near(at + cell / 2.0, cell / 2.0 + padding);
    let (first, limit) = (face.distances(at), f32x4::splat(padding));
    let ends = face.normals.map(|normal| first + normal * f32x4::splat(cell));
    let crosses = |axis: usize| {
        let straddles = (rect.min[1 - axis] - padding <= at[1 - axis]) & (at[1 - axis] <= rect.max[1 - axis] + padding);
        u8::from(straddles & !first.fast_min(ends[axis]).simd_gt(limit).any())
    };
    let sides = crosses(0) | crosses(1) << 1;
    if kind != FaceKind::Floor {
        return (
            CellFace { face: index, heights, sides, edges: open_edges, kind },
            u16::from(sides) | 1 << NodeFlags::CELL,
        );
    }
    let open = |most: f32x4| most.simd_gt(f32x4::splat(-EDGE_EPSILON)).to_bitmask() as u8 & open_edges;
    let along = ends.map(|end| first.fast_max(end));
    let edges = open(along[0] + along[1] - first + limit);
    let obstructed = (u8::from(open(along[0]) != 0) | u8::from(open(along[1]) != 0) << 1) & sides;
    (
        CellFace { face: index, heights, sides, edges, kind },
        u16::from(obstructed) | u16::from(edges != 0) << NodeFlags::CELL,
    )
}
