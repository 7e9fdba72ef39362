//! Finds a world's items by tile.

use rustc_hash::FxHashMap;

use crate::math::geometry::Rect;
use crate::mesh::TileCoord;

/// An item over more tiles than this is kept in one list instead of in each tile's.
const MAX_TILES: f32 = 1024.0;

#[derive(Clone, Debug)]
pub struct TileIndex {
    tile_size: f32,
    /// How far beyond its rectangle an item reaches.
    pub margin: f32,
    by_tile: FxHashMap<TileCoord, Vec<u64>>,
    vast: Vec<(u64, Rect)>,
}

impl TileIndex {
    pub fn new(tile_size: f32, margin: f32) -> Self {
        Self { tile_size, margin, by_tile: FxHashMap::default(), vast: Vec::new() }
    }

    pub fn is_vast(&self, rect: Rect) -> bool {
        ((rect.max - rect.min) / self.tile_size + 1.0).element_product() > MAX_TILES
    }

    pub fn tiles(&self, rect: Rect) -> impl Iterator<Item = TileCoord> + use<> {
        TileCoord::within(rect.grown(self.margin), self.tile_size)
    }

    pub fn insert(&mut self, id: u64, rect: Rect) {
        if self.is_vast(rect) {
            return self.vast.push((id, rect));
        }
        self.tiles(rect).for_each(|coord| self.by_tile.entry(coord).or_default().push(id));
    }

    pub fn remove(&mut self, id: u64, rect: Rect) {
        if self.is_vast(rect) {
            return self.vast.retain(|item| item.0 != id);
        }
        for coord in self.tiles(rect) {
            if self.by_tile.get_mut(&coord).is_some_and(|ids| {
                ids.retain(|&other| other != id);
                ids.is_empty()
            }) {
                self.by_tile.remove(&coord);
            }
        }
    }

    /// In no order, and perhaps some twice.
    pub fn at(&self, coord: TileCoord) -> impl Iterator<Item = u64> + '_ {
        let tile = coord.rect(self.tile_size).grown(self.margin);
        let vast = self.vast.iter().filter(move |item| item.1.overlaps(tile)).map(|item| item.0);
        self.by_tile.get(&coord).into_iter().flatten().copied().chain(vast)
    }
}
