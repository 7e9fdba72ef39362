//! Runs the stages of the body test, and holds its result.

use glam::Vec3;

use super::body::Body;
use super::columns::Columns;
use super::grid::CELL;
use super::surface::Surface;
use super::{erosion, slopes, slots};

/// Where the centre of one body can be, and which of those places are connected.
pub struct Ground {
    pub(crate) surface: Surface,
    /// The spans of each connected region.
    pub(crate) regions: Vec<Vec<usize>>,
    /// The region of each span at which the body fits.
    pub(crate) region_of: Vec<Option<u32>>,
}

impl Ground {
    pub(super) fn new(columns: &Columns, body: Body) -> Self {
        let mut surface = Surface::new(columns, body);
        slopes::remove_steep(&mut surface, columns);
        columns.grid.cells().for_each(|cell| surface.link(cell));
        slots::bridge(&mut surface, columns);
        slots::bridge_holes(&mut surface, columns);
        let regions = surface.components(erosion::erode(&surface, columns));
        let mut region_of = vec![None; surface.spans.len()];
        for (region, spans) in regions.iter().enumerate() {
            spans.iter().for_each(|&span| region_of[span] = Some(region as u32));
        }
        Self { surface, regions, region_of }
    }

    /// Whether the body can stand within a step of a point.
    pub fn contains(&self, point: impl Into<Vec3>) -> bool {
        self.region_at(point.into()).is_some()
    }

    /// Whether the body can walk from one point to another.
    pub fn connects(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
        self.region_at(from.into()).is_some_and(|region| self.region_at(to.into()) == Some(region))
    }

    /// The places of each connected region, one for each cell.
    pub fn regions(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.regions.iter().map(|spans| spans.iter().map(|&span| self.surface.position(span)).collect())
    }

    /// The square metres on which its centre can be, seen from above.
    pub fn area(&self) -> f32 {
        self.regions.iter().map(Vec::len).sum::<usize>() as f32 * CELL * CELL
    }

    pub(crate) fn is_at_step(&self, span: usize) -> bool {
        slopes::is_at_step(&self.surface, span)
    }

    fn region_at(&self, point: Vec3) -> Option<u32> {
        self.region_of[self.surface.locate(point)?]
    }
}
