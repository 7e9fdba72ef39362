//! A search's notes on the tiles that it has touched. Clearing them costs nothing for the rest of the mesh.

#[derive(Clone, Debug, Default)]
pub struct Marks<T> {
    /// By slot: where its values start, or `u32::MAX`.
    firsts: Vec<u32>,
    touched: Vec<u32>,
    pub values: Vec<T>,
}

impl<T: Copy> Marks<T> {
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

    /// Makes room for the slots of a later version, keeping the values.
    pub fn fit(&mut self, slots: usize) {
        self.firsts.resize(slots.max(self.firsts.len()), u32::MAX);
    }
}
