//! Finds the marked items of a list without a branch for each item. In a resting crowd few agents have work to do, and
//! such a branch would be mispredicted at each of them.

use wide::i8x16;

/// The indices of the marked items of a short list, in order. It does not borrow the list.
#[derive(Clone, Copy)]
pub struct Marked {
    /// The bits of 64 items from the index `first` on, and those of the items after them.
    bits: [u64; 2],
    first: usize,
}

impl Marked {
    /// The longest list, since each item has a bit.
    pub const MAX_ITEMS: usize = u128::BITS as usize;

    #[inline(always)]
    pub fn among<T>(items: &[T], is_marked: impl Fn(&T) -> bool) -> Self {
        debug_assert!(items.len() <= Self::MAX_ITEMS, "each item has a bit");
        let (blocks, rest) = items.as_chunks::<16>();
        let last = rest.iter().rev().fold(0u32, |bits, item| bits << 1 | u32::from(is_marked(item)));
        let bits = blocks.iter().rev().fold(u128::from(last), |bits, block| {
            let lanes = i8x16::from(std::array::from_fn::<_, 16, _>(|k| -i8::from(is_marked(&block[k]))));
            bits << 16 | u128::from(lanes.to_bitmask())
        });
        Self { bits: [bits as u64, (bits >> 64) as u64], first: 0 }
    }
}

impl Iterator for Marked {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits[0] == 0 {
            (self.bits, self.first) = ([self.bits[1], 0], 64);
        }
        let index = (self.bits[0] != 0).then(|| self.first + self.bits[0].trailing_zeros() as usize)?;
        self.bits[0] &= self.bits[0] - 1;
        Some(index)
    }
}

/// Visits the indices of the marked items of a list of any length, in order.
#[inline(always)]
pub fn visit_marked<T>(items: &[T], is_marked: impl Fn(&T) -> bool, mut visit: impl FnMut(usize)) {
    for (number, chunk) in items.chunks(Marked::MAX_ITEMS).enumerate() {
        for k in Marked::among(chunk, &is_marked) {
            visit(number * Marked::MAX_ITEMS + k);
        }
    }
}

/// The indices of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn the_marked_items_are_those_that_a_filter_finds() {
        let mut random = Random(1);
        for count in 0..300 {
            let (items, mut found) = (Vec::from_iter((0..count).map(|_| random.next() % 3)), Vec::new());
            visit_marked(&items, |&item| item == 0, |index| found.push(index));
            assert_eq!(found, Vec::from_iter((0..count).filter(|&index| items[index] == 0)));
        }
    }
}
