//! A* with a flat array and a binary heap, since hash maps would make the baseline slow and flatter us.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The cost of a cell that the search has not reached.
const UNSEEN: u32 = u32::MAX;

/// Buffers that are kept from one search to the next, as our query object's are.
pub struct Search {
    costs: Vec<u32>,
    /// The cells that have a cost, so that a short search need not clear the whole grid.
    seen: Vec<u32>,
    /// Ordered by the estimated total and then by the estimate, which sends ties towards the goal.
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Search {
    pub fn new(cells: usize) -> Self {
        Self { costs: vec![UNSEEN; cells], seen: Vec::new(), open: BinaryHeap::new() }
    }

    /// The cost from the last search's start to this cell, if the search reached it.
    pub fn cost(&self, cell: u32) -> Option<u32> {
        Some(self.costs[cell as usize]).filter(|&cost| cost != UNSEEN)
    }

    /// Searches until it reaches `goal`, or everywhere if there is none. `steps` gives a cell's neighbours with the
    /// cost of each step, and `estimate` never exceeds the cost from a cell to the goal.
    pub(super) fn run<Steps: Iterator<Item = (u32, u32)>>(
        &mut self,
        start: u32,
        goal: Option<u32>,
        steps: impl Fn(u32) -> Steps,
        estimate: impl Fn(u32) -> u32,
    ) {
        self.seen.drain(..).for_each(|cell| self.costs[cell as usize] = UNSEEN);
        self.open.clear();
        self.reach(start, 0, &estimate);
        while let Some(Reverse((key, cell))) = self.open.pop() {
            if Some(cell) == goal {
                return;
            }
            // A cell that was later reached more cheaply leaves a stale entry behind.
            let cost = (key >> 32) as u32 - key as u32;
            if cost == self.costs[cell as usize] {
                steps(cell).for_each(|(next, step)| self.reach(next, cost + step, &estimate));
            }
        }
    }

    #[inline]
    fn reach(&mut self, cell: u32, cost: u32, estimate: &impl Fn(u32) -> u32) {
        let known = &mut self.costs[cell as usize];
        if cost < *known {
            if *known == UNSEEN {
                self.seen.push(cell);
            }
            *known = cost;
            let rest = estimate(cell);
            self.open.push(Reverse((u64::from(cost + rest) << 32 | u64::from(rest), cell)));
        }
    }
}
