//! Recast's tiled bake, as far as a mesh that Detour can query.

use std::fmt;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;

use super::grid::Grid;
use super::input::{CELL_HEIGHT, Input, OUTLINE_ERROR};
use super::mesh::Mesh;
use super::owned::{Owned, TileData};
use super::store;

/// Regions of fewer cells are merged with a neighbour: the value in Recast's demo.
const MERGE_CELLS: i32 = 20 * 20;
/// No limit to an outline's edges, which gives the fewest polygons.
const MAX_EDGE: i32 = 0;
/// The spacing of height samples, in cells: the value in Recast's demo.
const DETAIL_SAMPLE: f32 = 6.0;
/// The greatest error of the heights between samples, in metres.
const DETAIL_ERROR: f32 = 0.1;
/// The sides of the tiles that are tried, in cells.
const TILE_CELLS: [u8; 2] = [64, 128];

/// The settings that trade one kind of speed for another, so that each case must try them all.
#[derive(Clone, Copy, Hash)]
pub struct Layout {
    pub grid: Grid,
    pub watershed: bool,
}

impl Layout {
    /// The layout that follows a level most closely.
    pub const FINEST: Self = Self { grid: Grid { cells_per_radius: 3, tile_cells: 128 }, watershed: true };

    pub fn all() -> Vec<Self> {
        Grid::each(&TILE_CELLS).flat_map(|grid| [true, false].map(|watershed| Self { grid, watershed })).collect()
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.grid, if self.watershed { "watershed" } else { "monotone" })
    }
}

pub fn bake(input: &Input, layout: Layout) -> Result<Mesh> {
    assemble(input, layout, bake_tiles(input, layout)?)
}

/// As [`bake`], but keeps the tiles on disk for the next run.
pub fn bake_or_load(input: &Input, layout: Layout) -> Result<Mesh> {
    let key = (input, layout, include_str!("grid.rs"), include_str!("input.rs"), include_str!("recast.rs"));
    assemble(input, layout, store::load_or_make(key, || bake_tiles(input, layout))?)
}

fn assemble(input: &Input, layout: Layout, tiles: Vec<TileData>) -> Result<Mesh> {
    let mut mesh = Mesh::new(layout.to_string(), input.min, input.tile_side(layout.grid), tiles.len())?;
    tiles.into_iter().try_for_each(|tile| mesh.add(tile))?;
    Ok(mesh)
}

fn bake_tiles(input: &Input, layout: Layout) -> Result<Vec<TileData>> {
    let mut tiles = Vec::new();
    for tile in input.tiles(layout.grid) {
        let voxels = input.voxels(&tile)?;
        let polygons = polygons(input, &voxels, layout)?;
        if polygons.npolys > 0 {
            tiles.push(tile_data(input, &voxels, &polygons, [tile.column, tile.row])?);
        }
    }
    Ok(tiles)
}

fn polygons(input: &Input, voxels: &Owned<rcCompactHeightfield>, layout: Layout) -> Result<Owned<rcPolyMesh>> {
    let (context, voxels, border) = (input.context.ptr(), voxels.ptr(), layout.grid.border());
    let least_cells = (input.agent.min_island_area / input.cell(layout.grid).powi(2)).round() as i32;
    // SAFETY: `voxels` is built. Each new object is paired with its own free function, and each stage runs only after
    // the one whose output it reads has succeeded.
    unsafe {
        if layout.watershed {
            ensure!(rcBuildDistanceField(context, voxels));
            ensure!(rcBuildRegions(context, voxels, border, least_cells, MERGE_CELLS));
        } else {
            ensure!(rcBuildRegionsMonotone(context, voxels, border, least_cells, MERGE_CELLS));
        }
        let outlines = Owned::new(rcAllocContourSet(), rcFreeContourSet);
        ensure!(rcBuildContours(context, voxels, OUTLINE_ERROR, MAX_EDGE, outlines.ptr(), 0));
        let polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
        if outlines.nconts > 0 {
            ensure!(rcBuildPolyMesh(context, outlines.ptr(), DT_VERTS_PER_POLYGON, polygons.ptr()));
        }
        Ok(polygons)
    }
}

/// Adds height detail to a tile's polygons and packs them for Detour.
fn tile_data(
    input: &Input,
    voxels: &rcCompactHeightfield,
    polygons: &rcPolyMesh,
    [column, row]: [i32; 2],
) -> Result<TileData> {
    let flags = vec![1; polygons.npolys as usize];
    let (mut data, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: `polygons` was built from `voxels`. The parameters are numbers and pointers, for which zero means
    // "none"; every array comes with its own count and outlives the call, which copies them into a new block.
    unsafe {
        let detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        let (context, spacing) = (input.context.ptr(), DETAIL_SAMPLE * polygons.cs);
        ensure!(rcBuildPolyMeshDetail(context, polygons, voxels, spacing, DETAIL_ERROR, detail.ptr()));
        let mut parameters = dtNavMeshCreateParams {
            verts: polygons.verts,
            vertCount: polygons.nverts,
            polys: polygons.polys,
            polyFlags: flags.as_ptr(),
            polyAreas: polygons.areas,
            polyCount: polygons.npolys,
            nvp: polygons.nvp,
            detailMeshes: detail.meshes,
            detailVerts: detail.verts,
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            tileX: column,
            tileY: row,
            bmin: polygons.bmin,
            bmax: polygons.bmax,
            walkableHeight: input.agent.height,
            walkableRadius: input.agent.radius,
            walkableClimb: input.agent.climb,
            cs: polygons.cs,
            ch: CELL_HEIGHT,
            buildBvTree: true,
            ..std::mem::zeroed()
        };
        ensure!(dtCreateNavMeshData(&mut parameters, &mut data, &mut size));
        Ok(TileData::new(data, size))
    }
}
