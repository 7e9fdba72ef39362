//! Detour's navmesh.

use std::collections::BTreeMap;
use std::slice;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;
use wayfare::Vec3;

use super::owned::{Owned, TileData, check};

/// The bits of a 32-bit reference that tiles and polygons share.
const ID_BITS: u32 = 22;

pub struct Mesh {
    /// The settings that it was baked with.
    pub setting: String,
    pub(super) raw: Owned<dtNavMesh>,
}

/// A copy of one polygon.
pub struct Polygon {
    pub id: dtPolyRef,
    pub vertices: Vec<Vec3>,
    neighbours: Vec<dtPolyRef>,
}

impl Mesh {
    /// An empty mesh with room for `tiles`.
    pub(super) fn new(setting: String, origin: Vec3, tile_side: f32, tiles: usize) -> Result<Self> {
        let tile_bits = tiles.next_power_of_two().ilog2();
        ensure!(tile_bits < ID_BITS, "{tiles} tiles are too many for Detour");
        let parameters = dtNavMeshParams {
            orig: origin.to_array(),
            tileWidth: tile_side,
            tileHeight: tile_side,
            maxTiles: 1 << tile_bits,
            maxPolys: 1 << (ID_BITS - tile_bits),
        };
        // SAFETY: a new mesh with its own free function; `init` copies the parameters.
        unsafe {
            let raw = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            check(dtNavMesh_init(raw.ptr(), &parameters), "init")?;
            Ok(Self { setting, raw })
        }
    }

    pub(super) fn add(&mut self, tile: TileData) -> Result<()> {
        let flags = dtTileFlags_DT_TILE_FREE_DATA as i32;
        // SAFETY: the data is a whole tile, and with this flag the mesh frees it.
        tile.give(|data, size| unsafe { dtNavMesh_addTile(self.raw.ptr(), data, size, flags, 0, std::ptr::null_mut()) })
    }

    /// The polygons, in groups that are joined to each other.
    pub fn islands(&self) -> Vec<Vec<Polygon>> {
        let mut left: BTreeMap<_, _> = self.polygons().into_iter().map(|polygon| (polygon.id, polygon)).collect();
        let mut islands = Vec::new();
        while let Some((_, first)) = left.pop_first() {
            let (mut island, mut open) = (Vec::new(), vec![first]);
            while let Some(polygon) = open.pop() {
                open.extend(polygon.neighbours.iter().filter_map(|id| left.remove(id)));
                island.push(polygon);
            }
            islands.push(island);
        }
        islands
    }

    /// The heap bytes of its tiles and their table.
    pub fn bytes(&self) -> usize {
        self.tiles().iter().map(|tile| size_of::<dtMeshTile>() + tile.dataSize as usize).sum()
    }

    fn tiles(&self) -> &[dtMeshTile] {
        // SAFETY: `init` allocated and zeroed this many tiles.
        unsafe { slice::from_raw_parts(self.raw.m_tiles, self.raw.m_maxTiles as usize) }
    }

    fn polygons(&self) -> Vec<Polygon> {
        self.tiles().iter().filter(|tile| !tile.header.is_null()).flat_map(|tile| self.polygons_of(tile)).collect()
    }

    fn polygons_of(&self, tile: &dtMeshTile) -> Vec<Polygon> {
        // SAFETY: the tile is in use in this mesh, and its header gives the length of each of its arrays.
        let (first_id, polygons, vertices, links) = unsafe {
            let header = &*tile.header;
            (
                self.raw.getPolyRefBase(tile),
                slice::from_raw_parts(tile.polys, header.polyCount as usize),
                slice::from_raw_parts(tile.verts.cast::<Vec3>(), header.vertCount as usize),
                slice::from_raw_parts(tile.links, header.maxLinkCount as usize),
            )
        };
        let link = |index: u32| links.get(index as usize);
        let copy = |(id, polygon): (dtPolyRef, &dtPoly)| Polygon {
            id,
            vertices: polygon.verts[..polygon.vertCount.into()].iter().map(|&k| vertices[usize::from(k)]).collect(),
            neighbours: std::iter::successors(link(polygon.firstLink), |l| link(l.next)).map(|l| l.ref_).collect(),
        };
        (first_id..).zip(polygons).map(copy).collect()
    }
}
