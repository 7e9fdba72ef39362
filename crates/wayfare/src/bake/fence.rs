//! Picks out the barriers that belong to one sheet, and makes sure that they enclose it.

use glam::{Vec2, Vec3};

use super::columns::NONE;
use super::metrics::Metrics;
use super::sheets::Sheet;
use crate::clip::{Point, to_lattice};
use crate::geometry::{Rect, ceil, floor, greater, height_range, lesser, plan};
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
}

impl Fence {
    pub fn fill(&mut self, sheet: &Sheet, barriers: &[Barrier], metrics: &Metrics) {
        self.rails.clear();
        self.fenced.resize((metrics.width() * metrics.width()) as usize, 0);
        self.sheet += 1;
        let [low, high] = height_range(sheet.members.iter().map(|&member| sheet.spots[member as usize].y));
        let block = sheet.bounds.grown(1).shared_with(sheet.window);
        let [min, max] = [block.min, block.max].map(|corner| Vec2::from(corner.map(|index| metrics.line(index))));
        for barrier in barriers {
            let [a, b] = barrier.ends;
            if lesser(a.y, b.y) <= high + metrics.stride
                && greater(a.y, b.y) >= low - metrics.stride
                && Rect::around([plan(a), plan(b)]).overlaps(Rect { min, max })
                && let Some(span) = (Rect { min, max }).clip_segment(plan(a), plan(b))
            {
                self.follow(barrier, span, sheet, metrics);
            }
        }
        self.close_gaps(sheet, metrics);
    }

    /// Keeps the stretches of a barrier that have the sheet beside them, at their own height.
    fn follow(&mut self, barrier: &Barrier, [from, to]: [f32; 2], sheet: &Sheet, metrics: &Metrics) {
        const AROUND: [(i32, i32); 9] = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
        let [a, b] = barrier.ends;
        let steps = ceil(plan(b - a).length() * (to - from) * 2.0 / metrics.cell).max(1);
        let share = (to - from) / steps as f32;
        let point = |step: i32| -> Vec3 {
            if step >= steps && to == 1.0 { b } else { a + (b - a) * (from + share * step.clamp(0, steps) as f32) }
        };
        let (mut start, mut last, width) = (None, (i32::MIN, i32::MIN, false), metrics.width());
        for step in 0..=steps + 1 {
            let at = point(step);
            let (x, z) = (floor(metrics.in_cells(at.x)), floor(metrics.in_cells(at.z)));
            if (x, z, true) != last {
                let is_level = |&(i, j): &(i32, i32)| {
                    sheet.spot_at(x + i, z + j).is_some_and(|spot| (spot.y - at.y).abs() <= metrics.stride)
                };
                last = (x, z, AROUND.iter().any(is_level));
                if last.2 && (0..width).contains(&x) && (0..width).contains(&z) {
                    self.fenced[(z * width + x) as usize] = self.sheet;
                }
            }
            match start {
                None if last.2 && step <= steps => start = Some(step - 1),
                Some(first) if !last.2 || step > steps => {
                    self.rails
                        .push(Rail { ends: [point(first), at].map(|p| to_lattice(plan(p))), solid: barrier.solid });
                    start = None;
                }
                _ => {}
            }
        }
    }

    /// Where samples end with no barrier between them, as in geometry too tangled for the probes, the samples win.
    fn close_gaps(&mut self, sheet: &Sheet, metrics: &Metrics) {
        let width = metrics.width();
        let inner = sheet.window.grown(-1);
        for spot in sheet.members.iter().map(|&member| &sheet.spots[member as usize]) {
            if !spot.links.contains(&NONE) || !inner.holds(spot) {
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
