//! A table with a value for each tile, stored in shared pages. A clone is cheap, and changing it copies only one page.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::tile::TileCoord;
use crate::math::geometry::Rect;

/// A page is a square of 8 by 8 tiles. Larger pages would cost more to copy, and smaller ones would make the list of
/// pages longer.
const PAGE_BITS: i32 = 3;
const PAGE_MASK: i32 = (1 << PAGE_BITS) - 1;
const PAGE_SLOTS: usize = 1 << (2 * PAGE_BITS);

type Page<T> = [Option<Arc<T>>; PAGE_SLOTS];

/// Values by tile. Each tile has a numbered slot, which it keeps in later copies of the table unless its whole page is
/// empty and is [reused](Self::reuse_pages).
#[derive(Debug)]
pub struct TileTable<T> {
    /// The list of pages is shared too, since a publish copies every table several times and changes few.
    pages: Arc<[Arc<Page<T>>]>,
    directory: Arc<Directory>,
}

/// Which page covers each square of a rectangle.
#[derive(Debug, Default)]
struct Directory {
    min: [i32; 2],
    size: [i32; 2],
    pages: Vec<u32>,
}

impl<T> Clone for TileTable<T> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone(), directory: self.directory.clone() }
    }
}

impl<T> Default for TileTable<T> {
    fn default() -> Self {
        Self { pages: Arc::default(), directory: Arc::default() }
    }
}

impl Directory {
    fn index(&self, [x, z]: [i32; 2]) -> Option<usize> {
        let (x, z) = (x - self.min[0], z - self.min[1]);
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z)).then(|| (z * self.size[0] + x) as usize)
    }

    fn squares(&self) -> impl Iterator<Item = ([i32; 2], u32)> + '_ {
        let square = move |k: i32| [self.min[0] + k % self.size[0], self.min[1] + k / self.size[0]];
        (0..).zip(&self.pages).filter(|&(_, &page)| page != u32::MAX).map(move |(k, &page)| (square(k), page))
    }
}

fn square(coord: TileCoord) -> [i32; 2] {
    [coord.x >> PAGE_BITS, coord.z >> PAGE_BITS]
}

impl<T> TileTable<T> {
    /// Makes sure that these tiles have slots.
    pub fn reserve(&mut self, coords: impl Iterator<Item = TileCoord>) {
        let mut squares: Vec<_> =
            coords.filter(|&coord| self.slot(coord).is_none()).map(|c| (square(c), u32::MAX)).collect();
        squares.sort_unstable();
        squares.dedup();
        self.add_pages(squares);
    }

    /// Moves empty pages to those of these tiles that have no slots, so that a table whose tiles drift does not grow.
    /// The furthest pages go first, which keeps the directory small. No page that holds one of the tiles is moved.
    pub fn reuse_pages(&mut self, coords: impl Iterator<Item = TileCoord>) {
        let needed = BTreeMap::from_iter(coords.map(|coord| (square(coord), self.slot(coord).is_some())));
        let is_spare = |(at, page): &([i32; 2], u32)| {
            !needed.contains_key(at) && self.pages[*page as usize].iter().all(Option::is_none)
        };
        let (mut spare, mut squares): (Vec<_>, Vec<_>) = self.directory.squares().partition(is_spare);
        let kept = squares.len();
        for (&to, _) in needed.iter().filter(|&(_, &has_page)| !has_page) {
            spare.sort_by_key(|([x, z], _)| (x - to[0]).abs() + (z - to[1]).abs());
            squares.extend(spare.pop().map(|(_, page)| (to, page)));
        }
        if squares.len() > kept {
            squares.append(&mut spare);
            self.set_directory(squares);
        }
    }

    /// A tile of each page, in the order of the slots.
    pub fn page_order(&self) -> Vec<TileCoord> {
        let mut squares: Vec<_> = self.directory.squares().collect();
        squares.sort_unstable_by_key(|square| square.1);
        // The corner nearest to zero, which is in range if any tile of the page is.
        let tile = |at: i32| at << PAGE_BITS | if at < 0 { PAGE_MASK } else { 0 };
        squares.into_iter().map(|([x, z], _)| TileCoord { x: tile(x), z: tile(z) }).collect()
    }

    /// An empty table with the slots of one that had this `page_order`.
    pub fn with_pages(order: &[TileCoord]) -> Self {
        let mut table = Self::default();
        table.add_pages(order.iter().map(|&coord| (square(coord), u32::MAX)).collect());
        table
    }

    fn add_pages(&mut self, mut squares: Vec<([i32; 2], u32)>) {
        if squares.is_empty() {
            return;
        }
        squares.iter_mut().zip(self.pages.len() as u32..).for_each(|((_, page), number)| *page = number);
        let empty = squares.iter().map(|_| Arc::new(std::array::from_fn(|_| None)));
        self.pages = self.pages.iter().cloned().chain(empty).collect();
        if !self.directory.pages.is_empty() {
            squares.extend(self.directory.squares());
        }
        self.set_directory(squares);
    }

    fn set_directory(&mut self, squares: Vec<([i32; 2], u32)>) {
        let along = |axis: usize| squares.iter().map(move |(square, _)| square[axis]);
        let min = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let size = [0, 1].map(|axis| along(axis).max().unwrap_or(0) + 1 - min[axis]);
        let mut directory = Directory { min, size, pages: vec![u32::MAX; (size[0] * size[1]) as usize] };
        for ([x, z], page) in squares {
            directory.pages[((z - min[1]) * size[0] + x - min[0]) as usize] = page;
        }
        self.directory = Arc::new(directory);
    }

    #[inline]
    pub fn slot(&self, coord: TileCoord) -> Option<u32> {
        let page = self.directory.pages[self.directory.index(square(coord))?];
        let within = (coord.z & PAGE_MASK) << PAGE_BITS | coord.x & PAGE_MASK;
        (page != u32::MAX).then(|| page * PAGE_SLOTS as u32 + within as u32)
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.pages.len() * PAGE_SLOTS
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&T> {
        self.pages.get(slot as usize / PAGE_SLOTS)?[slot as usize % PAGE_SLOTS].as_deref()
    }

    #[inline]
    pub fn at(&self, coord: TileCoord) -> Option<(u32, &T)> {
        let slot = self.slot(coord)?;
        Some((slot, self.get(slot)?))
    }

    pub fn set(&mut self, slot: u32, value: Option<T>) {
        *self.entry(slot) = value.map(Arc::new);
    }

    /// Sets a tile's value, and gives the tile a slot if it needs one.
    pub fn put(&mut self, coord: TileCoord, value: Option<T>) {
        if value.is_some() || self.at(coord).is_some() {
            self.reserve(std::iter::once(coord));
            self.slot(coord).into_iter().zip([value]).for_each(|(slot, value)| self.set(slot, value));
        }
    }

    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T>
    where
        T: Clone,
    {
        self.entry(slot).as_mut().map(Arc::make_mut)
    }

    fn entry(&mut self, slot: u32) -> &mut Option<Arc<T>> {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.pages)[slot as usize / PAGE_SLOTS])[slot as usize % PAGE_SLOTS]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        let slots = self.pages.iter().flat_map(|page| page.iter());
        (0..).zip(slots).filter_map(|(slot, value)| Some((slot, value.as_deref()?)))
    }

    /// A rectangle round every tile, and perhaps a page more.
    pub fn extent(&self, tile_size: f32) -> Rect {
        let Directory { min, size, .. } = *self.directory;
        let corner = |[x, z]: [i32; 2]| TileCoord { x: x << PAGE_BITS, z: z << PAGE_BITS }.rect(tile_size).min;
        Rect { min: corner(min), max: corner([min[0] + size[0], min[1] + size[1]]) }
    }

    /// The values of the tiles that a rectangle touches, however large it is.
    #[inline]
    pub fn within(&self, rect: Rect, tile_size: f32) -> impl Iterator<Item = (u32, &T)> {
        let Directory { min, size, .. } = *self.directory;
        let (low, high) = (TileCoord::containing(rect.min, tile_size), TileCoord::containing(rect.max, tile_size));
        let range = move |axis: usize, low: i32, high: i32| {
            low.max(min[axis] << PAGE_BITS)..high.saturating_add(1).min((min[axis] + size[axis]) << PAGE_BITS)
        };
        range(1, low.z, high.z)
            .flat_map(move |z| range(0, low.x, high.x).filter_map(move |x| self.at(TileCoord { x, z })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn a_table_whose_tiles_drift_does_not_grow() {
        let mut table = TileTable::default();
        let at = |step: i32| TileCoord { x: step - 300, z: 100 - step };
        for step in 0..600 {
            table.reuse_pages((step - 9..=step).map(at));
            table.put(at(step), Some(step));
            table.put(at(step - 10), None);
            assert!((step - 9..=step).all(|k| table.at(at(k)).map(|entry| *entry.1) == (k >= 0).then_some(k)));
            assert!(table.slot_count() <= 6 * PAGE_SLOTS && table.directory.pages.len() <= 25, "step {step}");
        }
    }

    #[test]
    fn a_table_agrees_with_a_map_and_leaves_its_earlier_copies_alone() {
        let (mut random, mut table, mut map) = (Random(1), TileTable::default(), BTreeMap::new());
        let mut copies = Vec::new();
        for value in 0..400 {
            let [x, z] = [(); 2].map(|()| (random.next() % 40) as i32 - 20);
            let value = (value % 4 != 0).then_some(value);
            table.put(TileCoord { x, z }, value);
            map.insert(TileCoord { x, z }, value);
            copies.push((table.clone(), map.clone()));
        }
        for (table, map) in copies {
            assert!(map.iter().all(|(&coord, &value)| table.at(coord).map(|entry| *entry.1) == value));
            assert_eq!(table.iter().count(), map.values().flatten().count());
        }
    }
}
