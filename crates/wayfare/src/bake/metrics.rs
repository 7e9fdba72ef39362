//! The lengths that a bake works with, all in metres, derived from its settings.

use crate::geometry::{LATTICE, Rect, ceil};
use crate::settings::BakeSettings;
use glam::Vec2;

/// The widest crack in a floor that is bridged. Surfaces this close in height also count as one.
pub const CRACK: f32 = 0.02;

/// Forgives rounding in levels that are built to exactly the agent's climb or height.
pub const SLACK: f32 = 0.001;

/// The most samples along a tile's side.
const MAX_CELLS: i32 = 2048;

#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    pub radius: f32,
    pub height: f32,
    pub climb: f32,
    /// The least upward part of a walkable triangle's unit normal.
    pub upright: f32,
    pub tile_size: f32,
    /// The spacing of samples. At two thirds of the radius or less, every point of the mesh has samples of its own
    /// ground on all sides, and the staircase outline of those samples lies within a radius of the true edge.
    pub cell: f32,
    /// Samples along a tile's side.
    pub cells: i32,
    /// Samples beyond each side, so that a tile sees every barrier within a radius of it.
    pub margin: i32,
    /// Neighbouring samples this close in height may be one stretch of ground; barriers decide whether they are.
    pub stride: f32,
    /// Mesh on two sides of a line is one storey if its heights differ by no more than this.
    pub storey_gap: f32,
}

impl Metrics {
    pub fn new(settings: &BakeSettings) -> Self {
        let BakeSettings { radius, height, climb, tile_size, .. } = *settings;
        let (sin, cos) = libm::sincosf(settings.slope.to_radians());
        let storey_gap = height.midpoint(climb);
        // On steep ground, samples must be close enough to tell a slope from the storey above.
        let longest = (storey_gap - climb) / (1.5 * sin / cos);
        let cells = ceil(tile_size / (radius / 1.5).min(longest) - 0.01).min(MAX_CELLS);
        let cell = tile_size / cells as f32;
        let stride = (climb + (1.5 * cell * sin / cos).max(climb) + CRACK).min(storey_gap);
        Self { radius, height, climb, upright: cos - 1e-5, tile_size, cell, cells, margin: 0, stride, storey_gap }
            .for_radius(radius)
    }

    /// The same samples, for an agent of another radius.
    pub fn for_radius(self, radius: f32) -> Self {
        Self { radius, margin: ceil(1.1 * radius / self.cell) + 1, ..self }
    }

    /// Samples along the side of a tile with its margins.
    pub fn width(&self) -> i32 {
        self.cells + 2 * self.margin
    }

    /// The tile with its margins, in the tile's own coordinates.
    pub fn window(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: Vec2::splat(self.tile_size) }.grown(self.margin as f32 * self.cell)
    }

    /// How far beyond a tile its triangles are gathered: the margin, and room to look past a steep step.
    pub fn reach(&self) -> f32 {
        self.margin as f32 * self.cell + 1.5 * self.climb + 2.0 * CRACK
    }

    /// Where the sample of a column or row lies.
    pub fn sample(&self, index: i32) -> f32 {
        ((index - self.margin) as f32 + 0.5) * self.cell
    }

    /// The lattice line on the low side of a column or row.
    pub fn line(&self, index: i32) -> f32 {
        // Whole numbers, which divide far faster as `f64`, and as exactly.
        let units =
            f64::from(index - self.margin) * f64::from((self.tile_size * LATTICE) as i32) / f64::from(self.cells);
        units as i32 as f32 / LATTICE
    }

    /// A coordinate in cells: column `k` reaches from `k` to `k + 1`.
    pub fn in_cells(&self, coordinate: f32) -> f32 {
        coordinate * (1.0 / self.cell) + self.margin as f32
    }
}
