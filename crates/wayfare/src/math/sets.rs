//! Disjoint sets of small numbers: union-find with path halving.

/// The parent of each item. A set's root is its least member, so roots do not depend on the order of joining.
#[derive(Default)]
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds items, each alone, until there are this many.
    pub fn grow(&mut self, count: usize) {
        self.0.extend(self.0.len() as u32..count as u32);
    }

    /// The least member of an item's set.
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Joins an item that is still alone to a lesser one, without the cost of finding either root.
    pub fn attach(&mut self, item: u32, lesser: u32) {
        debug_assert!(self.0[item as usize] == item && lesser < item);
        self.0[item as usize] = self.0[lesser as usize];
    }

    /// Each item's set, numbered from 0 in order of first appearance, and the number of sets.
    pub fn labels(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for item in 0..self.0.len() {
            // A parent is never greater than its child, so it holds its label already.
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        (self.0, count as usize)
    }
}

/// A list of values for each key from 0 up to a count, stored in two flat arrays.
#[derive(Clone, Debug, Default)]
pub struct Buckets<T> {
    /// Where each key's values start.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl Buckets<u32> {
    /// Replaces the contents, so that each of `count` keys lists the positions at which it occurs in `keys`.
    pub fn fill_by(&mut self, count: usize, keys: &[u32]) {
        self.sort(count, keys.iter().zip(0..keys.len() as u32).map(|(&key, position)| (key, position)));
    }
}

impl<T: Copy + Default> Buckets<T> {
    pub fn new(keys: usize, entries: &[(u32, T)]) -> Self {
        let mut buckets = Self::default();
        buckets.fill(keys, entries);
        buckets
    }

    /// Replaces the contents. Values of one key keep their order.
    pub fn fill(&mut self, keys: usize, entries: &[(u32, T)]) {
        self.sort(keys, entries.iter().copied());
    }

    /// A counting sort. The counts are offset by two, so that placing the values leaves each key's start at its own
    /// index.
    fn sort(&mut self, keys: usize, entries: impl ExactSizeIterator<Item = (u32, T)> + Clone) {
        self.starts.clear();
        self.starts.resize(keys + 2, 0);
        for (key, _) in entries.clone() {
            self.starts[key as usize + 2] += 1;
        }
        for key in 2..keys + 2 {
            self.starts[key] += self.starts[key - 1];
        }
        self.values.clear();
        self.values.resize(entries.len(), T::default());
        for (key, value) in entries {
            let next = &mut self.starts[key as usize + 1];
            self.values[*next as usize] = value;
            *next += 1;
        }
    }

    pub fn get(&self, key: usize) -> &[T] {
        self.range(key, key)
    }

    /// The values of the keys from `first` to `last`.
    pub fn range(&self, first: usize, last: usize) -> &[T] {
        &self.values[self.positions(first, last)]
    }

    /// Where the values of the keys from `first` to `last` are among all values.
    pub fn positions(&self, first: usize, last: usize) -> std::ops::Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }

    pub fn get_mut(&mut self, key: usize) -> &mut [T] {
        &mut self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
