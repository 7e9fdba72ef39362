//! The barriers and triangles near one sheet, so that a tile of many sheets does not go through all for each.

use glam::Vec2;

use super::grid::{Grid, Place, Seen};
use super::metrics::Metrics;
use super::sheets::Sheet;
use super::soup::Triangle;
use crate::geometry::{Rect, plan};
use crate::mesh::Barrier;

/// For this many sheets, going through all costs less than sorting it into grids.
const FEW: usize = 64;

#[derive(Default)]
pub struct Vicinity {
    sheets: usize,
    /// Of the barriers, and of the triangles.
    grids: [(Grid, Seen); 2],
    found: Vec<u32>,
    barriers: Vec<Barrier>,
}

impl Vicinity {
    pub fn start_tile(&mut self, triangles: usize) {
        self.sheets = 0;
        self.found.clear();
        self.found.extend(0..triangles as u32);
    }

    /// At least the barriers, and the numbers of the triangles, that reach a sheet; each in their order.
    pub fn of<'a>(
        &'a mut self,
        sheet: &Sheet,
        (barriers, triangles): (&'a [Barrier], &[Triangle]),
        metrics: &Metrics,
    ) -> (&'a [Barrier], &'a [u32]) {
        self.sheets += 1;
        if self.sheets <= FEW {
            return (barriers, &self.found);
        }
        if self.sheets == FEW + 1 {
            self.index(0, barriers.iter().map(|barrier| Rect::around(barrier.ends.map(plan))), metrics);
            self.index(1, triangles.iter().map(|triangle| triangle.rect), metrics);
        }
        let block = sheet.bounds.grown(2);
        let corners = [block.min, block.max].map(|corner| Vec2::from(corner.map(|index| metrics.line(index))));
        let rect = Rect::around(corners);
        self.find(0, rect);
        self.barriers.clear();
        self.barriers.extend(self.found.iter().map(|&index| barriers[index as usize]));
        self.find(1, rect);
        (&self.barriers, &self.found)
    }

    fn index(&mut self, grid: usize, rects: impl ExactSizeIterator<Item = Rect>, metrics: &Metrics) {
        let bins = (rects.len() / 8).isqrt();
        let places = (0..).zip(rects.map(|rect| Place::flat(rect.corners())));
        self.grids[grid].0.fill((metrics.window(), [0.0; 2]), bins, places);
    }

    fn find(&mut self, grid: usize, rect: Rect) {
        let (grid, seen) = &mut self.grids[grid];
        grid.gather(Place::flat(rect.corners()), 0.0, seen).clone_into(&mut self.found);
        self.found.sort_unstable();
    }
}
