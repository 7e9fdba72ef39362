//! A priority queue for searches. Each entry packs its priority and its item into one integer, which compares quickly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A min-heap. Among equal priorities the highest item comes first, which in a search is the one added last.
#[derive(Clone, Debug, Default)]
pub struct PriorityQueue(BinaryHeap<Reverse<u64>>);

impl PriorityQueue {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds an item. `priority` must not be negative, since the bits of a negative float sort in the wrong order.
    #[inline]
    pub fn push(&mut self, priority: f32, item: u32) {
        self.0.push(Reverse(u64::from(priority.to_bits()) << 32 | u64::from(!item)));
    }

    /// The lowest priority; infinite if the queue is empty.
    pub fn lowest_priority(&self) -> f32 {
        self.0.peek().map_or(f32::INFINITY, |Reverse(entry)| f32::from_bits((entry >> 32) as u32))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), !(entry as u32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn items_come_by_priority_and_then_newest_first() {
        let (mut random, mut queue) = (Random(1), PriorityQueue::default());
        let mut entries = Vec::from_iter((0..100).map(|item| ((random.next() % 20) as f32 / 3.0, item)));
        entries.iter().for_each(|&(priority, item)| queue.push(priority, item));
        entries.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        for entry in entries {
            assert_eq!((queue.lowest_priority(), queue.pop()), (entry.0, Some(entry)));
        }
        assert_eq!((queue.lowest_priority(), queue.pop()), (f32::INFINITY, None));
    }
}
