//! Finds a world's items by tile: each item is listed under every tile that its rectangle reaches.

use rustc_hash::FxHashMap;

use crate::math::geometry::Rect;
use crate::mesh::TileCoord;

/// An item that covers more tiles than this is kept in one shared list, which bounds the cost of indexing it.
const MAX_TILES_PER_ITEM: f32 = 1024.0;

/// Whether a rectangle covers too many tiles to visit them one by one.
pub fn is_oversized(rect: Rect, tile_size: f32) -> bool {
    ((rect.max - rect.min) / tile_size + 1.0).element_product() > MAX_TILES_PER_ITEM
}

#[derive(Clone, Debug)]
pub struct TileIndex {
    tile_size: f32,
    margin: f32,
    by_tile: FxHashMap<TileCoord, Vec<u64>>,
    oversized: Vec<(u64, Rect)>,
}

impl TileIndex {
    pub fn new(tile_size: f32, margin: f32) -> Self {
        Self { tile_size, margin, by_tile: FxHashMap::default(), oversized: Vec::new() }
    }

    /// Makes an empty index with the same tile size.
    pub fn empty_with_margin(&self, margin: f32) -> Self {
        Self::new(self.tile_size, margin)
    }

    /// How far an item reaches beyond its rectangle, in metres.
    pub fn margin(&self) -> f32 {
        self.margin
    }

    pub fn is_oversized(&self, rect: Rect) -> bool {
        is_oversized(rect, self.tile_size)
    }

    /// The tiles that an item with this rectangle reaches.
    pub fn tiles(&self, rect: Rect) -> impl Iterator<Item = TileCoord> + use<> {
        TileCoord::within(rect.grown(self.margin), self.tile_size)
    }

    pub fn insert(&mut self, id: u64, rect: Rect) {
        if self.is_oversized(rect) {
            return self.oversized.push((id, rect));
        }
        self.tiles(rect).for_each(|coord| self.by_tile.entry(coord).or_default().push(id));
    }

    /// Removes an item from every tile that `rect` reaches, even if it was inserted there with another rectangle too.
    pub fn remove(&mut self, id: u64, rect: Rect) {
        if self.is_oversized(rect) {
            return self.oversized.retain(|entry| entry.0 != id);
        }
        for coord in self.tiles(rect) {
            let Some(ids) = self.by_tile.get_mut(&coord) else { continue };
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                self.by_tile.remove(&coord);
            }
        }
    }

    /// The items that reach a tile, in no order. An item that was inserted with two rectangles may come twice.
    pub fn at(&self, coord: TileCoord) -> impl Iterator<Item = u64> + '_ {
        let tile = coord.rect(self.tile_size).grown(self.margin);
        let oversized = self.oversized.iter().filter(move |entry| entry.1.overlaps(tile)).map(|entry| entry.0);
        self.by_tile.get(&coord).into_iter().flatten().copied().chain(oversized)
    }

    /// Whether the index holds these items and nothing else.
    pub fn holds_exactly(&self, items: impl Iterator<Item = (u64, Rect)>) -> bool {
        let mut expected = self.empty_with_margin(self.margin);
        items.for_each(|(id, rect)| expected.insert(id, rect));
        let mut actual = self.clone();
        for index in [&mut expected, &mut actual] {
            index.by_tile.values_mut().for_each(|ids| ids.sort_unstable());
            index.oversized.sort_by_key(|entry| entry.0);
        }
        expected.by_tile == actual.by_tile && expected.oversized == actual.oversized
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use glam::Vec2;

    use super::*;
    use crate::math::random::Random;

    #[test]
    fn finds_the_items_that_a_scan_finds() {
        let (mut random, mut index, mut items) = (Random(1), TileIndex::new(4.0, 0.7), Vec::new());
        for id in 0..60 {
            let [min, size] = [0; 2].map(|_| Vec2::new(random.unit() as f32, random.unit() as f32));
            let (min, size) = (min * 60.0 - 30.0, if id % 10 == 0 { size + 200.0 } else { size * 9.0 });
            items.push((id, Rect { min, max: min + size }));
        }
        items.iter().for_each(|&(id, rect)| index.insert(id, rect));
        items.drain(..25).for_each(|(id, rect)| index.remove(id, rect));
        assert!(!index.oversized.is_empty());
        assert!(index.holds_exactly(items.iter().copied()) && !index.holds_exactly(items[1..].iter().copied()));
        for coord in (0..400).map(|k| TileCoord { x: k % 20 - 10, z: k / 20 - 10 }) {
            let near = items.iter().filter(|item| item.1.overlaps(coord.rect(4.0).grown(0.7)));
            assert_eq!(BTreeSet::from_iter(index.at(coord)), near.map(|item| item.0).collect());
        }
    }
}
