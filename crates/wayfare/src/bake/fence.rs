//! Picks out the barriers that belong to one sheet, and makes sure that they enclose it.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::columns::{NONE, Spot};
use super::metrics::{CRACK, Metrics};
use super::sheets::Sheet;
use super::soup::Triangle;
use crate::clip::{Point, to_lattice};
use crate::geometry::{Rect, ceil, greater, height_range, lesser, plan};
use crate::mesh::Barrier;

/// A barrier in plan, on the lattice.
#[derive(Clone, Copy, Debug)]
pub struct Rail {
    pub ends: [Point; 2],
    pub solid: bool,
}

#[derive(Default)]
pub struct Fence {
    pub rails: Vec<Rail>,
    /// For each column: the last sheet that had a barrier there.
    fenced: Vec<u32>,
    sheet: u32,
    /// The sheet's height in each column, or not a number, with a border so that nine can be read anywhere.
    heights: Vec<f32>,
    /// The sheet's spots that lack a neighbour.
    rim: Vec<u32>,
}

/// How many more heights there are in a row, and how many more rows, than columns.
const BORDER: usize = 3;

impl Fence {
    /// Fails if a sheet that may be refused has a barrier under one of its own higher floors, as at the side of a
    /// stair. In the plane, that barrier would eat into both.
    pub fn fill(&mut self, sheet: &Sheet, barriers: &[Barrier], triangles: &[Triangle], metrics: &Metrics) -> bool {
        self.rails.clear();
        self.sheet += 1;
        let [low, high] = self.survey(sheet, metrics.width() as usize);
        let block = sheet.bounds.grown(1).shared_with(sheet.window);
        let [min, max] = [block.min, block.max].map(|[x, z]| Vec2::new(metrics.line(x), metrics.line(z)));
        let rect = Rect { min, max };
        for barrier in barriers {
            let [a, b] = barrier.ends;
            let is_level = (lesser(a.y, b.y) <= high + metrics.stride) & (greater(a.y, b.y) >= low - metrics.stride);
            if !(is_level & Rect::around([plan(a), plan(b)]).overlaps(rect)) {
                continue;
            }
            let Some([from, to]) = rect.clip_segment(plan(a), plan(b)) else { continue };
            let walk = Walk::new(barrier, [from, to], metrics);
            if high - lesser(a.y, b.y) <= metrics.stride && greater(a.y, b.y) - low <= metrics.stride {
                // It is level with all of the sheet, so none of it belongs to another storey.
                let (fenced, width) = (&mut self.fenced[..], metrics.width() as usize);
                walk.places().for_each(|([x, z], _)| fenced[z * width + x] = self.sheet);
                self.rails.push(walk.rail(0, walk.steps));
            } else if !self.follow(&walk, sheet, triangles, metrics) {
                return false;
            }
        }
        self.close_gaps(sheet, metrics);
        true
    }

    /// Notes the sheet's heights and its rim, and returns its lowest and highest.
    fn survey(&mut self, sheet: &Sheet, width: usize) -> [f32; 2] {
        let pitch = width + BORDER;
        self.fenced.resize(width * width, 0);
        self.heights.resize(pitch * pitch, f32::NAN);
        // Barriers are followed up to two columns past the sheet, and look one further.
        let stale = sheet.bounds.grown(3);
        let [columns, rows] = [0, 1].map(|k| (stale.min[k] + 1).max(0) as usize..pitch.min(stale.max[k] as usize + 1));
        rows.for_each(|row| self.heights[row * pitch..][columns.clone()].fill(f32::NAN));
        self.rim.clear();
        let (heights, [mut low, mut high]) = (&mut self.heights[..], height_range([]));
        for &member in sheet.members {
            let Spot { x, y, z, links, .. } = sheet.spots[member as usize];
            heights[(usize::from(z) + 1) * pitch + usize::from(x) + 1] = y;
            (low, high) = (lesser(low, y), greater(high, y));
            if links.into_iter().fold(false, |any, link| any | (link == NONE)) {
                self.rim.push(member);
            }
        }
        [low, high]
    }

    /// Keeps the stretches of a barrier that have the sheet beside them, at their own height.
    fn follow(&mut self, walk: &Walk, sheet: &Sheet, triangles: &[Triangle], metrics: &Metrics) -> bool {
        let (width, mut start) = (metrics.width() as usize, None);
        let storey = f32x4::splat(if sheet.may_refuse { metrics.storey_gap } else { f32::MAX });
        for (([x, z], y), step) in walk.places().zip(0..) {
            let (mut is_level, mut is_higher) = (f32x4::ZERO, f32x4::ZERO);
            for row in 0..3 {
                let Some(&heights) = self.heights[(z + row) * (width + BORDER) + x..].first_chunk() else { continue };
                let above = f32x4::from_array(heights) - y;
                is_level |= above.abs().simd_le(f32x4::splat(metrics.stride));
                is_higher |= above.simd_gt(storey);
            }
            if is_level.to_bitmask() & 0b111 == 0 {
                self.rails.extend(start.take().map(|first| walk.rail(first, step)));
                continue;
            }
            if is_higher.to_bitmask() & 0b111 != 0 && is_under(walk.point(step), [x, z], sheet, triangles, metrics) {
                return false;
            }
            self.fenced[z * width + x] = self.sheet;
            start = start.or(Some(step - 1));
        }
        self.rails.extend(start.map(|first| walk.rail(first, walk.steps)));
        true
    }

    /// Where samples end with no barrier between them, as in geometry too tangled for the probes, the samples win.
    fn close_gaps(&mut self, sheet: &Sheet, metrics: &Metrics) {
        let width = metrics.width();
        let inner = sheet.window.grown(-1);
        for spot in self.rim.iter().map(|&member| &sheet.spots[member as usize]) {
            if !inner.holds(spot) {
                continue;
            }
            let (x, z) = (i32::from(spot.x), i32::from(spot.z));
            let is_fenced = |x: i32, z: i32| self.fenced[(z * width + x) as usize] == self.sheet;
            for (link, (i, j)) in spot.links.into_iter().zip([(-1, 0), (1, 0), (0, -1), (0, 1)]) {
                if link == NONE && !is_fenced(x, z) && !is_fenced(x + i, z + j) {
                    let from = [x + i.max(0), z + j.max(0)];
                    let ends = [from, [from[0] + j.abs(), from[1] + i.abs()]];
                    let ends = ends.map(|end| to_lattice(end.map(|index| metrics.line(index)).into()));
                    self.rails.push(Rail { ends, solid: true });
                }
            }
        }
    }
}

/// Part of a barrier, in steps of half a cell or less.
struct Walk<'a> {
    barrier: &'a Barrier,
    metrics: &'a Metrics,
    /// As fractions of the barrier: the part, and one step.
    span: [f32; 2],
    share: f32,
    steps: i32,
}

impl<'a> Walk<'a> {
    fn new(barrier: &'a Barrier, [from, to]: [f32; 2], metrics: &'a Metrics) -> Self {
        let [a, b] = barrier.ends;
        let steps = ceil(plan(b - a).length() * (to - from) * 2.0 / metrics.cell).max(1);
        Self { barrier, metrics, span: [from, to], share: (to - from) / steps as f32, steps }
    }

    fn point(&self, step: i32) -> Vec3 {
        let ([a, b], [from, to]) = (self.barrier.ends, self.span);
        if step >= self.steps && to == 1.0 {
            b
        } else {
            a + (b - a) * (from + self.share * step.clamp(0, self.steps) as f32)
        }
    }

    fn rail(&self, first: i32, last: i32) -> Rail {
        Rail {
            ends: [to_lattice(plan(self.point(first))), to_lattice(plan(self.point(last)))],
            solid: self.barrier.solid,
        }
    }

    /// The column and row, and the height, at each step.
    #[inline]
    fn places(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        let in_cells = |p: Vec3| f32x4::from_array([self.metrics.in_cells(p.x), self.metrics.in_cells(p.z), p.y, 0.0]);
        let ([a, b], last) = (self.barrier.ends, f32x4::splat((self.metrics.width() - 1) as f32));
        let (origin, stride) = (in_cells(self.point(0)), (in_cells(b) - in_cells(a)) * self.share);
        (0..self.steps + 1).map(move |step| {
            let at = origin + stride * step as f32;
            let [x, z, ..] = at.fast_max(f32x4::ZERO).fast_min(last).fast_trunc_int().to_array();
            ([x as usize, z as usize], at.to_array()[2])
        })
    }
}

/// Whether a point in this column is well under the floor of the sheet's spots round it.
fn is_under(at: Vec3, [x, z]: [usize; 2], sheet: &Sheet, triangles: &[Triangle], metrics: &Metrics) -> bool {
    let around = (0..9).filter_map(|k| sheet.spot_at(x as i32 + k % 3 - 1, z as i32 + k / 3 - 1));
    let floors =
        around.filter(|spot| spot.y > at.y + metrics.storey_gap).map(|spot| &triangles[spot.triangle as usize]);
    let is_roofed = |point: Vec2| {
        floors.clone().any(|floor| {
            floor.height(point) > at.y + metrics.height - CRACK && floor.depths(point).iter().all(|&depth| depth >= 0.0)
        })
    };
    Rect { min: plan(at), max: plan(at) }.grown(CRACK).corners().into_iter().all(is_roofed)
}
