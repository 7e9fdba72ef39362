//! The lengths that a bake works with, all in metres, derived from its settings.

use glam::{IVec2, Vec2, Vec3};
use wide::f32x4;

use crate::math::geometry::{Rect, ceil};
use crate::mesh::bake_settings::BakeSettings;

/// Forgives rounding in levels that are built to exactly the agent's climb, height or gap, in metres.
pub const SLACK: f32 = 0.001;

/// The widest spacing of columns, in radii. At this spacing, a passage that is a fifth wider than an agent of half the
/// radius holds linked nodes at any angle. A tile so keeps enough to be baked again for that agent.
const CELL: f32 = 0.848;

/// The most columns along a tile's side. The limit bounds the memory of a tile's bake.
const MAX_CELLS: i32 = 2048;

/// How far each column lies from the middle of its square, in cells. It keeps columns off the round numbers at which
/// levels have their walls.
const SKEW: Vec2 = Vec2::new(0.0041, 0.0023);

#[derive(Clone, Copy, Debug)]
pub struct BakeMetrics {
    pub radius: f32,
    /// The headroom that the agent needs, less the slack.
    pub height: f32,
    /// The highest step, plus the slack.
    pub climb: f32,
    /// The least upward part of a floor's unit normal.
    pub min_normal_y: f32,
    /// The most that a floor rises in a metre.
    pub gradient: f32,
    /// Floors reach this far beyond their edges, which closes the slots between them.
    pub padding: f32,
    /// A hole that is no wider than this in any direction is spanned by a foot, and is closed.
    pub pit_width: f32,
    /// The shortest stretch of floor that is a foothold. The steps on both sides of a shorter one count as one step.
    pub foothold: f32,
    pub tile_size: f32,
    /// The spacing of columns.
    pub cell: f32,
    /// Cells in a metre.
    pub cells_per_metre: f32,
    /// Columns along a tile's side.
    pub cells: i32,
    /// Columns beyond each side, so that a tile sees every barrier within a radius of it.
    pub margin: i32,
    /// Mesh on two sides of a line is one storey if its heights differ by no more than this.
    pub storey_gap: f32,
    /// The box that the mesh is cut to.
    pub bounds: Option<(Vec3, Vec3)>,
    /// Whether tiles leave out what a bake for another radius would need.
    pub is_radius_fixed: bool,
}

impl BakeMetrics {
    pub fn new(settings: &BakeSettings) -> Self {
        let BakeSettings { radius, height, climb, tile_size, .. } = *settings;
        let (sin, cos) = libm::sincosf(settings.slope.to_radians());
        let storey_gap = height.midpoint(climb);
        // On steep ground, columns must be close enough to tell a slope from the storey above.
        let longest = (storey_gap - climb) / (1.5 * sin / cos);
        let cells = ceil(tile_size / (CELL * radius).min(longest) - 0.01).min(MAX_CELLS);
        let metrics = Self {
            radius,
            height: height - SLACK,
            climb: climb + SLACK,
            min_normal_y: cos - 1e-5,
            gradient: sin / cos + 0.005,
            padding: (settings.gap + SLACK) / 2.0,
            pit_width: (4.0 * settings.gap).min(radius / 2.0),
            foothold: (radius / 2.0).min(0.1),
            tile_size,
            cell: tile_size / cells as f32,
            cells_per_metre: cells as f32 / tile_size,
            cells,
            margin: 0,
            storey_gap,
            bounds: settings.bounds,
            is_radius_fixed: settings.fixed_radius,
        };
        metrics.for_radius(radius)
    }

    /// The same metrics with columns about `cell` apart.
    pub fn with_cell(self, cell: f32) -> Self {
        let cells = ((self.tile_size / cell + 0.5) as i32).clamp(1, MAX_CELLS);
        let (cell, cells_per_metre) = (self.tile_size / cells as f32, cells as f32 / self.tile_size);
        Self { cell, cells_per_metre, cells, ..self }.for_radius(self.radius)
    }

    /// The same columns, for an agent of another radius.
    pub fn for_radius(self, radius: f32) -> Self {
        Self { radius, margin: ceil(radius * self.cells_per_metre + 0.49).max(2), ..self }
    }

    /// The number of columns along a side of the window.
    #[inline]
    pub fn width(&self) -> i32 {
        self.cells + 2 * self.margin
    }

    /// The *window*, which is the tile with its margins, in the tile's own coordinates.
    pub fn window(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: Vec2::splat(self.tile_size) }.grown(self.margin as f32 * self.cell)
    }

    /// How far beyond a tile its triangles are gathered.
    pub fn reach(&self) -> f32 {
        (self.margin as f32 + 0.6) * self.cell + 2.0 * self.padding
    }

    /// The most that ground can rise from one column to the next, by a slope and a step.
    pub fn max_rise(&self) -> f32 {
        (self.climb + (1.5 * self.cell * self.gradient).max(self.climb)).min(self.storey_gap)
    }

    /// Where a column stands, in the tile's coordinates.
    #[inline]
    pub fn column(&self, x: i32, z: i32) -> Vec2 {
        (Vec2::new((x - self.margin) as f32, (z - self.margin) as f32) + (SKEW + 0.5)) * self.cell
    }

    /// Converts a point to units of cells. Cell `x`, `z` is the square between column `x`, `z` and column `x + 1`, `z +
    /// 1`.
    #[inline]
    pub fn in_cells(&self, at: Vec2) -> Vec2 {
        at * self.cells_per_metre + (self.margin as f32 - 0.5 - SKEW)
    }

    /// The first and the last cell that a rectangle touches. Those beyond the window are given as the first beyond it.
    #[inline]
    pub fn cells_in(&self, rect: Rect) -> [IVec2; 2] {
        let (min, max) = (self.in_cells(rect.min), self.in_cells(rect.max));
        // The conversion rounds towards zero, so the numbers are kept positive for it.
        let sides = (f32x4::from_array([min.x, min.y, max.x, max.y]) + 1.0).fast_max(f32x4::ZERO);
        let [left, top, right, bottom] =
            sides.fast_min(f32x4::splat(self.width() as f32 + 1.0)).fast_trunc_int().to_array();
        [IVec2::new(left, top) - 1, IVec2::new(right, bottom) - 1]
    }
}
