//! A level and an agent in Recast's terms, and the voxels of one tile.

use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfare::{BakeSettings, Level, Vec3};

use super::owned::Owned;

/// The side of a cell, in metres: a third of the default agent's radius, as Recast advises.
pub const CELL: f32 = 1.0 / 6.0;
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
    cells: i32,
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

    /// The agent's radius, height and climb in cells.
    pub(super) fn agent_cells(&self) -> [i32; 3] {
        let BakeSettings { radius, height, climb, .. } = self.agent;
        [radius / CELL, height / CELL_HEIGHT, climb / CELL_HEIGHT].map(|cells| cells.round() as i32)
    }

    /// The cells that Recast needs round a tile.
    pub(super) fn border(&self) -> i32 {
        self.agent_cells()[0] + 3
    }

    /// Sorts the triangles into tiles with `cells` along a side, leaving out the empty tiles.
    pub(super) fn tiles(&self, cells: i32) -> Vec<Tile> {
        let (side, border) = (cells as f32 * CELL, self.border() as f32 * CELL);
        let counts = ((self.max - self.min) / side).ceil().as_ivec3();
        let mut tiles: Vec<Tile> = (0..counts.x * counts.z)
            .map(|k| Tile { column: k % counts.x, row: k / counts.x, cells, triangles: vec![], areas: vec![] })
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
        let ([radius, height, climb], border, context) = (self.agent_cells(), self.border(), self.context.ptr());
        let cells = tile.cells + 2 * border;
        let start = |index: i32| (index * tile.cells - border) as f32 * CELL;
        let low = self.min + Vec3::new(start(tile.column), 0.0, start(tile.row));
        let (low, high) = (low.to_array(), (low + cells as f32 * CELL).with_y(self.max.y).to_array());
        let (corners, areas, count) = (tile.triangles.as_ptr().cast(), tile.areas.as_ptr(), tile.areas.len() as i32);
        // SAFETY: each object is paired with its own free function, and is read only after the call that fills it has
        // succeeded. `corners` has nine floats for each of the `count` areas, since `Vec3` is `repr(C)`.
        unsafe {
            let solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let open = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            let (field, low, high) = (solid.ptr(), low.as_ptr(), high.as_ptr());
            ensure!(rcCreateHeightfield(context, field, cells, cells, low, high, CELL, CELL_HEIGHT));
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
