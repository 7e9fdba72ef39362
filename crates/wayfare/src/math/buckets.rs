//! Groups values by small integer keys, with a counting sort and no allocation for each key.

/// A list of values for each key from 0 up to a count, stored in two flat arrays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BucketLists<T> {
    /// Where each key's values start.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl BucketLists<u32> {
    /// Replaces the contents, so that each of `count` keys lists the positions at which it occurs in `keys`.
    pub fn fill_with_positions(&mut self, count: usize, keys: &[u32]) {
        self.sort(count, keys.iter().zip(0..keys.len() as u32).map(|(&key, position)| (key, position)));
    }
}

impl<T: Copy + Default> BucketLists<T> {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn each_key_lists_its_positions_in_order() {
        let (mut random, mut buckets) = (Random(1), BucketLists::default());
        for length in [50, 0, 6] {
            let keys = Vec::from_iter((0..length).map(|_| (random.next() % 9) as u32));
            buckets.fill_with_positions(9, &keys);
            let listed = |key: usize| Vec::from_iter((0..length).filter(|&k| keys[k as usize] as usize == key));
            (0..9).for_each(|key| assert_eq!(buckets.get(key), listed(key)));
            assert_eq!(buckets.range(2, 4), [listed(2), listed(3), listed(4)].concat());
        }
    }
}
