//! Scratch values for the polygons, edges or nodes of the tiles that a search has touched. Clearing them costs nothing
//! for the rest of the mesh.

#[derive(Clone, Debug)]
pub struct TileValues<T> {
    /// For each slot, the index at which its values start, or `u32::MAX` if it has none.
    firsts: Vec<u32>,
    touched: Vec<u32>,
    pub values: Vec<T>,
}

impl<T> Default for TileValues<T> {
    fn default() -> Self {
        Self { firsts: Vec::new(), touched: Vec::new(), values: Vec::new() }
    }
}

impl<T: Copy> TileValues<T> {
    pub fn clear(&mut self, slots: usize) {
        self.touched.drain(..).for_each(|slot| self.firsts[slot as usize] = u32::MAX);
        self.firsts.resize(slots, u32::MAX);
        self.values.clear();
    }

    /// Where a slot's `count` values start. They are all `blank` when it is first asked for.
    #[inline]
    pub fn first(&mut self, slot: u32, count: usize, blank: T) -> usize {
        if self.firsts[slot as usize] == u32::MAX {
            self.firsts[slot as usize] = self.values.len() as u32;
            self.touched.push(slot);
            self.values.resize(self.values.len() + count, blank);
        }
        self.firsts[slot as usize] as usize
    }

    /// A slot's values and those after them, if it has any.
    pub fn of(&self, slot: u32) -> Option<&[T]> {
        self.values.get(*self.firsts.get(slot as usize)? as usize..)
    }

    /// Makes polygon for the slots of a later version, keeping the values.
    pub fn fit(&mut self, slots: usize) {
        self.firsts.resize(slots.max(self.firsts.len()), u32::MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_blank_again_after_clearing() {
        let mut marks = TileValues::default();
        marks.clear(8);
        let (first, second) = (marks.first(5, 3, 0), marks.first(2, 1, 0));
        marks.values[first + 2] = 7;
        assert_eq!((first, second, marks.first(5, 3, 0), marks.of(5).unwrap()[2]), (0, 3, 0, 7));
        marks.clear(8);
        assert_eq!(marks.of(5), None);
        marks.first(5, 3, 0);
        assert_eq!(marks.values, [0; 3]);
    }
}
