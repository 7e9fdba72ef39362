//! Disjoint sets of small numbers: union-find with path halving.

/// The parent of each item. A set's root is its least member, so roots do not depend on the order of joining.
#[derive(Default)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// No items yet, but room for this many.
    pub fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity(count))
    }

    /// Adds items, each alone, until there are this many.
    #[inline]
    pub fn grow(&mut self, count: usize) {
        self.0.extend(self.0.len() as u32..count as u32);
    }

    /// The least member of an item's set.
    #[inline]
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    #[inline]
    pub fn union(&mut self, a: u32, b: u32) {
        let root = self.find(b);
        self.union_with_root(a, root);
    }

    /// Joins an item's set to that of a root, and returns the root of both.
    #[inline]
    pub fn union_with_root(&mut self, item: u32, root: u32) -> u32 {
        debug_assert_eq!(self.0[root as usize], root);
        let other = self.find(item);
        self.0[other.max(root) as usize] = other.min(root);
        other.min(root)
    }

    /// Joins an item that is still alone to a lesser one, without the cost of finding either root.
    #[inline]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn roots_and_labels_match_relabelling_by_brute_force() {
        let (mut random, mut sets) = (Random(1), DisjointSets::new(20));
        sets.grow(60);
        let mut roots = Vec::from_iter(0..60);
        for _ in 0..40 {
            let [a, b] = [0; 2].map(|_| (random.next() % 60) as u32);
            sets.union(a, b);
            let (a, b) = (roots[a as usize], roots[b as usize]);
            roots.iter_mut().filter(|root| **root == u32::max(a, b)).for_each(|root| *root = u32::min(a, b));
        }
        assert_eq!(Vec::from_iter((0..60).map(|item| sets.find(item))), roots);
        let distinct = Vec::from_iter((0..60).filter(|&item| roots[item as usize] == item));
        let labels = roots.iter().map(|root| distinct.binary_search(root).unwrap() as u32).collect();
        assert_eq!(sets.labels(), (labels, distinct.len()));
    }

    #[test]
    fn attaching_joins_like_a_union() {
        let mut sets = DisjointSets::new(5);
        sets.attach(2, 1);
        sets.attach(4, 2);
        assert_eq!(sets.labels(), (vec![0, 1, 1, 2, 1], 3));
    }
}
