//! A level and an agent in Recast's terms, and the voxels of one tile.

use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfare::{BakeSettings, Level, Vec3};

use super::grid::Grid;
use super::owned::Owned;

/// The height of a cell, in metres.
pub const CELL_HEIGHT: f32 = 0.1;
/// How far a simplified outline may stray from the voxels, in cells: the value in Recast's demo.
pub const OUTLINE_ERROR: f32 = 1.3;

/// What Recast is given. Making it is not timed, as making our `Level` is not.
pub struct Input {
    triangles: Vec<[Vec3; 3]>,
    /// For each triangle, our area's index plus one; zero if it is too steep.
    areas: Vec<u8>,
    pub(super) min: Vec3,
    max: Vec3,
    pub(super) agent: BakeSettings,
    pub(super) context: Owned<rcContext>,
}

/// One tile's place and the triangles that touch it or its border.
pub(super) struct Tile {
    pub column: i32,
    pub row: i32,
    grid: Grid,
    triangles: Vec<[Vec3; 3]>,
    areas: Vec<u8>,
}

impl Input {
    pub fn new(level: &Level, agent: &BakeSettings) -> Result<Self> {
        let (min, max) = level.bounds().context("the level is empty")?;
        let least_up = agent.slope.to_radians().cos();
        let is_walkable = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize().y > least_up;
        let (triangles, areas) = level
            .triangles()
            .map(|(corners, area)| (corners, if is_walkable(corners) { area.index() as u8 + 1 } else { 0 }))
            .unzip();
        // SAFETY: a new context, with logs and timers off, and the function that frees it.
        let context = unsafe { Owned::new(CreateContext(false), DeleteContext) };
        Ok(Self { triangles, areas, min, max: max + Vec3::Y * CELL_HEIGHT, agent: agent.clone(), context })
    }

    /// The side of a cell, in metres.
    pub(super) fn cell(&self, grid: Grid) -> f32 {
        self.agent.radius / f32::from(grid.cells_per_radius)
    }

    /// The side of a tile, in metres.
    pub(super) fn tile_side(&self, grid: Grid) -> f32 {
        f32::from(grid.tile_cells) * self.cell(grid)
    }

    /// The agent's height and climb in cells.
    pub(super) fn agent_cells(&self) -> [i32; 2] {
        [self.agent.height, self.agent.climb].map(|metres| (metres / CELL_HEIGHT).round() as i32)
    }

    /// Sorts the triangles into tiles, leaving out the empty tiles.
    pub(super) fn tiles(&self, grid: Grid) -> Vec<Tile> {
        let (side, border) = (self.tile_side(grid), grid.border() as f32 * self.cell(grid));
        let counts = ((self.max - self.min) / side).ceil().as_ivec3();
        let mut tiles: Vec<Tile> = (0..counts.x * counts.z)
            .map(|k| Tile { column: k % counts.x, row: k / counts.x, grid, triangles: vec![], areas: vec![] })
            .collect();
        let place = |point: Vec3| ((point - self.min) / side).max(Vec3::ZERO).as_ivec3().min(counts - 1);
        for (&[a, b, c], &area) in self.triangles.iter().zip(&self.areas) {
            let (low, high) = (place(a.min(b).min(c) - border), place(a.max(b).max(c) + border));
            for k in (low.z..=high.z).flat_map(|row| (low.x..=high.x).map(move |column| row * counts.x + column)) {
                tiles[k as usize].triangles.push([a, b, c]);
                tiles[k as usize].areas.push(area);
            }
        }
        tiles.retain(|tile| !tile.triangles.is_empty());
        tiles
    }

    /// Rasterises, filters and erodes one tile.
    pub(super) fn voxels(&self, tile: &Tile) -> Result<Owned<rcCompactHeightfield>> {
        let ([height, climb], context) = (self.agent_cells(), self.context.ptr());
        let (cell, border, inner) = (self.cell(tile.grid), tile.grid.border(), i32::from(tile.grid.tile_cells));
        let (cells, radius) = (inner + 2 * border, tile.grid.cells_per_radius.into());
        let start = |index: i32| (index * inner - border) as f32 * cell;
        let low = self.min + Vec3::new(start(tile.column), 0.0, start(tile.row));
        let (low, high) = (low.to_array(), (low + cells as f32 * cell).with_y(self.max.y).to_array());
        let (corners, areas, count) = (tile.triangles.as_ptr().cast(), tile.areas.as_ptr(), tile.areas.len() as i32);
        // SAFETY: each object is paired with its own free function, and is read only after the call that fills it has
        // succeeded. `corners` has nine floats for each of the `count` areas, since `Vec3` is `repr(C)`.
        unsafe {
            let solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let open = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            let (field, low, high) = (solid.ptr(), low.as_ptr(), high.as_ptr());
            ensure!(rcCreateHeightfield(context, field, cells, cells, low, high, cell, CELL_HEIGHT));
            ensure!(rcRasterizeTriangles2(context, corners, areas, count, field, climb));
            rcFilterLowHangingWalkableObstacles(context, climb, field);
            rcFilterLedgeSpans(context, height, climb, field);
            rcFilterWalkableLowHeightSpans(context, height, field);
            ensure!(rcBuildCompactHeightfield(context, height, climb, field, open.ptr()));
            ensure!(rcErodeWalkableArea(context, radius, open.ptr()));
            Ok(open)
        }
    }
}

impl Hash for Input {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.triangles.as_flattened().iter().for_each(|corner| corner.to_array().map(f32::to_bits).hash(state));
        let BakeSettings { radius, height, climb, min_island_area, .. } = self.agent;
        (&self.areas, [radius, height, climb, min_island_area].map(f32::to_bits)).hash(state);
    }
}
