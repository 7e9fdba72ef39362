//! Lists every floor near a step. Samples alone miss a narrow tread, a box's corner or a triangle's tip, and the
//! height there would be that of the ground below.

use glam::Vec2;

use super::metrics::Metrics;
use super::sheets::{Block, Sheet};
use super::soup::Triangle;
use crate::geometry::{Plane, Rect, after, ceil, floor, height_range, plan};
use crate::mesh::PATCH;

/// A lower ledge than this, in metres, is not a step.
const LEAST_RISE: f32 = 0.03;

/// A patch with more floors than this is rubble, and its samples must do.
const MAX_FLOORS: usize = 96;

#[derive(Default)]
pub struct Steps {
    /// Each patch near a step, by row and column within the block, with each triangle in it; in order.
    pub floors: Vec<([u16; 2], u32)>,
    near: Vec<u32>,
    is_stepped: Vec<bool>,
}

/// The part of a sheet that a surface covers, in patches.
struct Patches<'a> {
    sheet: &'a Sheet<'a>,
    block: Block,
    size: [i32; 2],
    metrics: &'a Metrics,
}

impl Patches<'_> {
    /// The patches that a rectangle touches, by row and column.
    fn within(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + use<> {
        let range = |axis: usize| {
            let patch = |at: f32| (floor(self.metrics.in_cells(at)) - self.block.min[axis]).div_euclid(PATCH);
            patch(rect.min[axis]).max(0)..(patch(rect.max[axis]) + 1).min(self.size[axis])
        };
        let columns = range(0);
        range(1).flat_map(move |row| columns.clone().map(move |column| [row, column]))
    }

    fn index(&self, [row, column]: [i32; 2]) -> usize {
        (row * self.size[0] + column) as usize
    }

    /// Whether a triangle reaches into a patch, at about the height of the sheet.
    fn holds(&self, [row, column]: [i32; 2], triangle: &Triangle) -> bool {
        let (x, z) = (self.block.min[0] + PATCH * column, self.block.min[1] + PATCH * row);
        let corner = |step: i32| Vec2::new(self.metrics.line(x + step), self.metrics.line(z + step));
        let depths = Rect { min: corner(0), max: corner(PATCH) }.corners().map(|at| triangle.depths(at));
        let is_level = |k: i32| {
            let (x, z) = (x + k % PATCH, z + k / PATCH);
            let y = triangle.height(Vec2::new(self.metrics.sample(x), self.metrics.sample(z)));
            self.sheet.spot_at(x, z).is_some_and(|spot| (spot.y - y).abs() <= self.metrics.stride)
        };
        (0..3).all(|edge| depths.iter().any(|depths| depths[edge] >= 0.0)) && (0..PATCH * PATCH).any(is_level)
    }
}

impl Steps {
    /// `plane` is the one that all of the block's samples lie in, if there is one.
    pub fn fill(
        &mut self,
        sheet: &Sheet,
        block: Block,
        plane: Option<Plane>,
        (triangles, candidates): (&[Triangle], &[u32]),
        metrics: &Metrics,
    ) {
        let size = [0, 1].map(|axis| (block.max[axis] - block.min[axis] + PATCH - 1) / PATCH);
        let patches = Patches { sheet, block, size, metrics };
        let [min, max] = [block.min, block.max].map(|corner| Vec2::from(corner.map(|index| metrics.line(index))));
        let [low, high] = match plane {
            Some(plane) => height_range(Rect { min, max }.corners().map(|at| plane.height(at))),
            None => height_range(sheet.members.iter().map(|&member| sheet.spots[member as usize].y)),
        };
        let is_near = |t: &Triangle| {
            t.is_floor()
                && t.heights[0] <= high + metrics.stride
                && t.heights[1] >= low - metrics.stride
                && t.rect.overlaps(Rect { min, max })
        };
        self.near.clear();
        self.near.extend(candidates.iter().filter(|&&index| is_near(&triangles[index as usize])));
        self.floors.clear();
        self.is_stepped.clear();
        for triangle in self.near.iter().map(|&index| &triangles[index as usize]) {
            let stands_out =
                |plane: Plane| triangle.corners.iter().any(|&c| (plane.height(plan(c)) - c.y).abs() > LEAST_RISE);
            if triangle.traits.continued != 0b111 && plane.is_none_or(stands_out) {
                self.is_stepped.resize((size[0] * size[1]) as usize, false);
                mark_steps(triangle, Rect { min, max }, &patches, triangles, &mut self.is_stepped);
            }
        }
        if self.is_stepped.contains(&true) {
            self.list_floors(&patches, triangles);
        }
    }

    fn list_floors(&mut self, patches: &Patches, triangles: &[Triangle]) {
        for &index in &self.near {
            let triangle = &triangles[index as usize];
            let stepped = patches.within(triangle.rect).filter(|&patch| self.is_stepped[patches.index(patch)]);
            self.floors.extend(
                stepped.filter(|&patch| patches.holds(patch, triangle)).map(|patch| (patch.map(|k| k as u16), index)),
            );
        }
        self.floors.sort_unstable();
        if self.floors.chunk_by(|a, b| a.0 == b.0).any(|patch| patch.len() > MAX_FLOORS) {
            self.floors = self
                .floors
                .chunk_by(|a, b| a.0 == b.0)
                .filter(|patch| patch.len() <= MAX_FLOORS)
                .flatten()
                .copied()
                .collect();
        }
    }
}

/// Marks the patches within a cell of where a triangle's open edges are a step above or below the samples.
fn mark_steps(triangle: &Triangle, bounds: Rect, patches: &Patches, triangles: &[Triangle], is_stepped: &mut [bool]) {
    let Patches { sheet, metrics, .. } = *patches;
    for k in (0..3).filter(|k| triangle.traits.continued >> k & 1 == 0) {
        let (a, b) = (triangle.corners[k], triangle.corners[after(k, 3)]);
        let Some([from, to]) = bounds.clip_segment(plan(a), plan(b)) else { continue };
        let count = ceil(plan(b - a).length() * (to - from) / metrics.cell).max(1);
        for point in (0..=count).map(|step| a.lerp(b, from + (to - from) * step as f32 / count as f32)) {
            let at = plan(point);
            let [x, z] = [at.x, at.y].map(|coordinate| floor(metrics.in_cells(coordinate) - 0.5));
            let mut spots = (0..4).filter_map(|k| sheet.spot_at(x + k % 2, z + k / 2));
            let is_step = |y: f32| (LEAST_RISE..=metrics.stride).contains(&(y - point.y).abs());
            if spots.any(|spot| is_step(triangles[spot.triangle as usize].height(at))) {
                patches
                    .within(Rect { min: at, max: at }.grown(1.5 * metrics.cell))
                    .for_each(|patch| is_stepped[patches.index(patch)] = true);
            }
        }
    }
}
