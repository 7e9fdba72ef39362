//! DetourTileCache: a mesh that rebuilds the tiles under an obstacle from stored voxel layers.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::slice;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;
use wayfare::Vec3;

use super::grid::Grid;
use super::input::{CELL_HEIGHT, Input, OUTLINE_ERROR, Tile};
use super::mesh::Mesh;
use super::owned::{Owned, TileData, check};
use super::store;

pub struct TileCache {
    pub mesh: Mesh,
    /// It points to the three objects below, so it comes first and is dropped before them.
    raw: Owned<dtTileCache>,
    _allocator: Owned<dtTileCacheAlloc>,
    _compressor: Owned<dtTileCacheCompressor>,
    _finisher: Owned<dtTileCacheMeshProcess>,
    agent_radius: f32,
}

impl TileCache {
    /// With room for `obstacles`. The layers are kept on disk for the next run.
    pub fn new(input: &Input, grid: Grid, obstacles: usize) -> Result<Self> {
        let key = (input, grid, include_str!("grid.rs"), include_str!("input.rs"), include_str!("tile_cache.rs"));
        let layers = store::load_or_make(key, || bake_layers(input, grid))?;
        let parameters = dtTileCacheParams {
            orig: input.min.to_array(),
            cs: input.cell(grid),
            ch: CELL_HEIGHT,
            width: grid.tile_cells.into(),
            height: grid.tile_cells.into(),
            walkableHeight: input.agent.height,
            walkableRadius: input.agent.radius,
            walkableClimb: input.agent.climb,
            maxSimplificationError: OUTLINE_ERROR,
            maxTiles: layers.len() as i32,
            maxObstacles: obstacles as i32,
        };
        let mesh = Mesh::new(format!("tile cache, {grid}"), input.min, input.tile_side(grid), layers.len())?;
        let cache = Self::empty(mesh, &parameters)?;
        for layer in layers {
            let (raw, flags, mut id) = (cache.raw.ptr(), dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8, 0);
            // SAFETY: the data is a whole layer, and with this flag the cache frees it.
            layer.give(|data, size| unsafe { dtTileCache_addTile(raw, data, size, flags, &mut id) })?;
            // SAFETY: `id` is the layer just added, and nothing borrows the mesh.
            check(unsafe { dtTileCache_buildNavMeshTile(raw, id, cache.mesh.raw.ptr()) }, "buildNavMeshTile")?;
        }
        Ok(cache)
    }

    fn empty(mesh: Mesh, parameters: &dtTileCacheParams) -> Result<Self> {
        // SAFETY: each new object is paired with its own free function, and those that the cache points to outlive it.
        unsafe {
            let allocator = Owned::new(CreateDefaultTileCacheAlloc(), DeleteTileCacheAlloc);
            let finisher = CreateForwardedTileCacheMeshProcess(null_mut(), Some(enable_polygons));
            let (finisher, compressor) = (Owned::new(finisher, DeleteTileCacheMeshProcess), compressor());
            let raw = Owned::new(dtAllocTileCache(), dtFreeTileCache);
            check(dtTileCache_init(raw.ptr(), parameters, allocator.ptr(), compressor.ptr(), finisher.ptr()), "init")?;
            let agent_radius = parameters.walkableRadius;
            Ok(Self { mesh, raw, _allocator: allocator, _compressor: compressor, _finisher: finisher, agent_radius })
        }
    }

    /// Carves an upright cylinder that stands on `foot`, and returns its id once the mesh shows it.
    pub fn add(&mut self, foot: Vec3, radius: f32, height: f32) -> Result<dtObstacleRef> {
        // The cache does not grow an obstacle by the agent's radius, and spares any ground below its foot, as on a slope.
        let radius = radius + self.agent_radius;
        let (foot, height, mut id) = ((foot - Vec3::Y * radius).to_array(), height + radius, 0);
        // SAFETY: the position has three floats.
        check(unsafe { dtTileCache_addObstacle(self.raw.ptr(), foot.as_ptr(), radius, height, &mut id) }, "add")?;
        self.update()?;
        Ok(id)
    }

    pub fn remove(&mut self, id: dtObstacleRef) -> Result<()> {
        // SAFETY: the cache checks the reference.
        check(unsafe { dtTileCache_removeObstacle(self.raw.ptr(), id) }, "remove")?;
        self.update()
    }

    fn update(&mut self) -> Result<()> {
        let mut done = false;
        while !done {
            // SAFETY: the mesh is this cache's own, and `&mut self` keeps queries off it.
            check(unsafe { dtTileCache_update(self.raw.ptr(), 0.0, self.mesh.raw.ptr(), &mut done) }, "update")?;
        }
        Ok(())
    }
}

fn bake_layers(input: &Input, grid: Grid) -> Result<Vec<TileData>> {
    let (compressor, context, [height, _]) = (compressor(), input.context.ptr(), input.agent_cells());
    let mut packed = Vec::new();
    for tile in input.tiles(grid) {
        let voxels = input.voxels(&tile)?;
        // SAFETY: a new set with its own free function, filled from built voxels. It has `nlayers` layers.
        unsafe {
            let set = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
            ensure!(rcBuildHeightfieldLayers(context, voxels.ptr(), grid.border(), height, set.ptr()));
            for index in 0..set.nlayers {
                packed.push(pack(&compressor, &tile, index, &*set.layers.add(index as usize))?);
            }
        }
    }
    Ok(packed)
}

fn pack(
    compressor: &Owned<dtTileCacheCompressor>,
    tile: &Tile,
    index: i32,
    layer: &rcHeightfieldLayer,
) -> Result<TileData> {
    let mut header = dtTileCacheLayerHeader {
        magic: DT_TILECACHE_MAGIC,
        version: DT_TILECACHE_VERSION,
        tx: tile.column,
        ty: tile.row,
        tlayer: index,
        bmin: layer.bmin,
        bmax: layer.bmax,
        hmin: layer.hmin as u16,
        hmax: layer.hmax as u16,
        width: layer.width as u8,
        height: layer.height as u8,
        minx: layer.minx as u8,
        maxx: layer.maxx as u8,
        miny: layer.miny as u8,
        maxy: layer.maxy as u8,
    };
    let (mut data, mut size) = (null_mut(), 0);
    // SAFETY: each of the layer's grids has the size that the header gives; the call copies them into a new block.
    unsafe {
        let (heights, areas, links) = (layer.heights, layer.areas, layer.cons);
        let status = dtBuildTileCacheLayer(compressor.ptr(), &mut header, heights, areas, links, &mut data, &mut size);
        check(status, "dtBuildTileCacheLayer")?;
        Ok(TileData::new(data, size))
    }
}

/// One that only copies, which gives the fastest rebuilds.
fn compressor() -> Owned<dtTileCacheCompressor> {
    // SAFETY: a new object with its own free function. The callbacks do not use the null pointer.
    unsafe {
        let object = CreateForwardedTileCacheCompressor(null_mut(), Some(same_size), Some(copy), Some(copy));
        Owned::new(object, DeleteTileCacheCompressor)
    }
}

extern "C" fn same_size(_: *mut c_void, size: i32) -> i32 {
    size
}

unsafe extern "C" fn copy(_: *mut c_void, from: *const u8, size: i32, to: *mut u8, room: i32, done: *mut i32) -> u32 {
    if size > room {
        return DT_FAILURE | DT_BUFFER_TOO_SMALL;
    }
    // SAFETY: the cache passes two separate buffers with their sizes, and a place for the count.
    unsafe {
        to.copy_from_nonoverlapping(from, size as usize);
        *done = size;
    }
    DT_SUCCESS
}

/// Queries pass over a polygon that has no flags.
unsafe extern "C" fn enable_polygons(_: *mut c_void, tile: *mut dtNavMeshCreateParams, _: *mut u8, flags: *mut u16) {
    // SAFETY: the cache passes one flag for each of the tile's polygons.
    unsafe { slice::from_raw_parts_mut(flags, (*tile).polyCount as usize).fill(1) }
}
