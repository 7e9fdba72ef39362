//! A priority queue for searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives back the lowest priority first, and of equal ones the highest item, which a search added last.
#[derive(Clone, Debug, Default)]
pub struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// `priority` is not negative, so its bits order as it does.
    #[inline]
    pub fn push(&mut self, priority: f32, item: u32) {
        self.0.push(Reverse(u64::from(priority.to_bits()) << 32 | u64::from(!item)));
    }

    /// The lowest priority; infinite if it is empty.
    pub fn least(&self) -> f32 {
        self.0.peek().map_or(f32::INFINITY, |Reverse(entry)| f32::from_bits((entry >> 32) as u32))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), !(entry as u32)))
    }
}
