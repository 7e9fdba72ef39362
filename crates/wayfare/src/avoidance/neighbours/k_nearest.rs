//! Keeps the k nearest of the items that it is offered, by insertion sort.

/// The most neighbours that an agent considers. The SIMD solver stores a neighbour's index in four bits.
pub const MAX_NEIGHBOURS: usize = 16;

/// The items with the smallest gaps so far.
#[derive(Clone, Copy, Debug)]
pub struct KNearest {
    wanted: usize,
    count: usize,
    gaps: [f32; MAX_NEIGHBOURS],
    items: [u32; MAX_NEIGHBOURS],
}

impl KNearest {
    #[inline]
    pub fn new(wanted: usize) -> Self {
        debug_assert!((1..=MAX_NEIGHBOURS).contains(&wanted), "cannot keep {wanted} items");
        // The clamp spares later indexing its bounds checks.
        Self {
            wanted: wanted.clamp(1, MAX_NEIGHBOURS),
            count: 0,
            gaps: [f32::INFINITY; MAX_NEIGHBOURS],
            items: [0; MAX_NEIGHBOURS],
        }
    }

    /// Returns the items that are kept, nearest first.
    #[inline]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.count]
    }

    /// Returns the gap that an item must be under to be kept.
    #[inline]
    pub fn gap_to_beat(&self) -> f32 {
        self.gaps[self.wanted - 1]
    }

    #[inline]
    pub fn offer(&mut self, item: u32, gap: f32) {
        if gap < self.gap_to_beat() {
            let mut place = self.count.min(self.wanted - 1);
            self.count = place + 1;
            while place > 0 && gap < self.gaps[place - 1] {
                (self.gaps[place], self.items[place]) = (self.gaps[place - 1], self.items[place - 1]);
                place -= 1;
            }
            (self.gaps[place], self.items[place]) = (gap, item);
        }
    }
}
