//! Keeps the k nearest items for four searches at once. It sorts with minima and maxima alone, so it needs no branch.

use wide::f32x4;

use super::k_nearest::MAX_NEIGHBOURS;

/// How many candidates can be told apart. A candidate's index takes the lowest 8 bits of its key.
const MAX_CANDIDATES: usize = 256;

/// The most items in one offer. They must fit beside the 64 candidates that four searches can keep.
pub const MAX_OFFER: usize = 64;

/// The key of an empty slot. No gap is as large.
const EMPTY: f32 = 1e30;

pub struct KNearestX4 {
    wanted: usize,
    /// The kept gaps, smallest first. The lowest bits of each hold an index into `candidates`.
    keys: [f32x4; MAX_NEIGHBOURS],
    candidates: [i32; MAX_CANDIDATES],
    /// The keys of the current offer, with padding to a multiple of four.
    fresh: [f32x4; MAX_OFFER + 4],
    /// How many entries of `candidates` are in use.
    count: usize,
}

impl KNearestX4 {
    pub fn new() -> Self {
        Self {
            wanted: 0,
            keys: [f32x4::ZERO; MAX_NEIGHBOURS],
            candidates: [0; MAX_CANDIDATES],
            fresh: [f32x4::ZERO; MAX_OFFER + 4],
            count: 0,
        }
    }

    #[inline]
    pub fn start(&mut self, wanted: usize) {
        debug_assert!((1..=MAX_NEIGHBOURS).contains(&wanted), "cannot keep {wanted} items");
        (self.wanted, self.keys, self.count) = (wanted.min(MAX_NEIGHBOURS), [f32x4::splat(EMPTY); MAX_NEIGHBOURS], 0);
    }

    /// Offers at most [`MAX_OFFER`] items. `gaps_of` returns an item's four gaps, and a mask of the searches for which
    /// it counts.
    #[inline(always)]
    pub fn offer(&mut self, items: &[i32], gaps_of: impl Fn(i32) -> (f32x4, f32x4)) {
        debug_assert!(items.len() <= MAX_OFFER, "too many items are offered at once");
        if self.count + items.len() > MAX_CANDIDATES {
            self.make_room();
        }
        let first = self.count;
        self.count += items.len();
        for (((key, candidate), &item), index) in
            self.fresh.iter_mut().zip(&mut self.candidates[first..]).zip(items).zip(first..)
        {
            let (gaps, counts) = gaps_of(item);
            // A host may flush denormal numbers to zero, so a gap of zero must not become one.
            (*key, *candidate) = (with_index(counts.bitselect(gaps + 1e-30, f32x4::splat(2.0 * EMPTY)), index), item);
        }
        self.fresh[items.len()..][..3].fill(f32x4::splat(EMPTY));
        for mut fresh in self.fresh.as_chunks::<4>().0.iter().copied().take(items.len().div_ceil(4)) {
            for kept in &mut self.keys[..self.wanted] {
                fresh.iter_mut().for_each(|key| (*kept, *key) = (kept.fast_min(*key), kept.fast_max(*key)));
            }
        }
    }

    /// Forgets the candidates that are not kept.
    #[cold]
    fn make_room(&mut self) {
        let (old, mut count) = (self.candidates, 0);
        for key in self.keys.iter_mut().flat_map(f32x4::as_mut_array).filter(|key| **key < EMPTY) {
            self.candidates[count] = old[key.to_bits() as usize % MAX_CANDIDATES];
            *key = with_index(f32x4::splat(*key), count).as_array()[0];
            count += 1;
        }
        self.count = count;
    }

    /// Whether every search has as many items as it wants, all with gaps under this one.
    pub fn is_all_under(&self, gap: f32) -> bool {
        self.keys[self.wanted - 1].simd_lt(f32x4::splat(gap)).all()
    }

    /// Returns how many items each search has.
    #[inline(always)]
    pub fn counts(&self) -> [i32; 4] {
        let taken = self.keys[..self.wanted].iter().map(|keys| keys.simd_lt(f32x4::splat(EMPTY)) & f32x4::ONE);
        taken.fold(f32x4::ZERO, |sum, taken| sum + taken).fast_trunc_int().to_array()
    }

    /// Yields one search's items, nearest first. Those past its count mean nothing.
    #[inline(always)]
    pub fn items(&self, lane: usize) -> impl Iterator<Item = i32> {
        self.keys[..self.wanted]
            .iter()
            .map(move |keys| self.candidates[keys.as_array()[lane].to_bits() as usize % MAX_CANDIDATES])
    }
}

/// Replaces the lowest bits of each gap with a candidate's index.
#[inline(always)]
fn with_index(gaps: f32x4, index: usize) -> f32x4 {
    gaps & f32x4::splat(f32::from_bits(!(MAX_CANDIDATES as u32 - 1))) | f32x4::splat(f32::from_bits(index as u32))
}
