//! Finds triangles or segments by place: a grid of bins, then boxes tested eight at a time.

use glam::Vec2;
use wide::{f32x4, f32x8, i16x8};

use super::bins::extent_in_band;
use crate::geometry::Rect;
use crate::sets::Buckets;

/// The most bins along a side.
const MAX_BINS: usize = 128;

/// Covers rounding in which bins a long outline crosses, in metres.
const ROUNDING: f32 = 0.01;

/// Boxes are kept as whole numbers: this many across the grid, and across its range of heights.
const STEPS: f32 = 16_000.0;

const LANES: usize = 8;

/// The sides of a box, and a rank.
const TESTS: usize = 7;

/// Where an item is, or where a search looks.
#[derive(Clone, Copy)]
pub struct Place<const N: usize> {
    pub outline: [Vec2; N],
    pub heights: [f32; 2],
    /// A search finds the items of its own rank and below.
    pub rank: u8,
}

impl<const N: usize> Place<N> {
    /// For a grid in which heights and ranks play no part.
    #[inline]
    pub fn flat(outline: [Vec2; N]) -> Self {
        Self { outline, heights: [0.0; 2], rank: 0 }
    }
}

/// Eight items, with their boxes signed so that a search wants those in which no number is above its limit.
type Block = [i16x8; TESTS];

#[derive(Default)]
pub struct Grid {
    items: Buckets<u32>,
    /// The boxes of the same items, in the same order.
    blocks: Vec<Block>,
    entries: Vec<(u32, u32)>,
    keys: Vec<i16x8>,
    origin: Vec2,
    bins: usize,
    bins_per_metre: f32,
    /// From the sides of a box to its key.
    zero: f32x8,
    scale: f32x8,
}

/// Lets a search meet each item once, though it is in several bins.
#[derive(Default)]
pub struct Seen {
    marks: Vec<u32>,
    search: u32,
    found: Vec<u32>,
}

impl Grid {
    /// `bins` along each side of `bounds`. What lies outside goes into the nearest. Items come in rising order.
    pub fn fill<const N: usize>(
        &mut self,
        (bounds, [low, high]): (Rect, [f32; 2]),
        bins: usize,
        places: impl Iterator<Item = (u32, Place<N>)>,
    ) {
        let (Vec2 { x, y: z }, size) = (bounds.min, (bounds.max - bounds.min).max_element());
        (self.origin, self.bins) = (bounds.min, bins.clamp(1, MAX_BINS));
        self.bins_per_metre = self.bins as f32 / size;
        let (across, up) = (STEPS / size, STEPS / (high - low + 1.0));
        self.zero = f32x8::from_array([x, z, x, z, low, low, 0.0, 0.0]);
        self.scale = f32x8::from_array([across, across, -across, -across, up, -up, 1.0, 0.0]);
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        for (item, Place { outline, heights, rank }) in places {
            let rect = Rect::around(outline);
            self.keys.resize(self.keys.len().max(item as usize + 1), i16x8::ZERO);
            self.keys[item as usize] = self.key(rect.min, rect.max, heights, rank);
            self.any_row(&outline, rect, 0.0, |first, last| {
                (first..last + 1).for_each(|bin| entries.push((bin as u32, item)));
                false
            });
        }
        self.items.fill(self.bins * self.bins, &entries);
        self.entries = entries;
        self.blocks.clear();
        for chunk in self.items.range(0, self.bins * self.bins - 1).chunks(LANES) {
            let mut keys = [i16x8::splat(i16::MAX); LANES];
            keys.iter_mut().zip(chunk).for_each(|(key, &item)| *key = self.keys[item as usize]);
            let [block @ .., _] = i16x8::transpose(keys);
            self.blocks.push(block);
        }
    }

    /// Rounding keeps the order of numbers, so no overlap is lost.
    #[inline]
    fn key(&self, from: Vec2, to: Vec2, [low, high]: [f32; 2], rank: u8) -> i16x8 {
        let steps =
            (f32x8::from_array([from.x, from.y, to.x, to.y, low, high, rank.into(), 0.0]) - self.zero) * self.scale;
        let most = f32x8::splat(2.0 * STEPS);
        i16x8::from_i32x8_saturate(steps.fast_max(-most).fast_min(most).fast_trunc_int())
    }

    /// The bins of a rectangle's sides: left, top, right and bottom.
    #[inline]
    fn bins_of(&self, Rect { min, max }: Rect) -> [usize; 4] {
        let Vec2 { x, y: z } = self.origin;
        let bins =
            (f32x4::from_array([min.x, min.y, max.x, max.y]) - f32x4::from_array([x, z, x, z])) * self.bins_per_metre;
        let last = f32x4::splat((self.bins as i32 - 1) as f32);
        let [a, b, c, d] = bins.fast_max(f32x4::ZERO).fast_min(last).fast_trunc_int().to_array();
        [a as usize, b as usize, c as usize, d as usize]
    }

    /// Offers, a row at a time, the first and last bin within `margin` of an outline, until `test` holds.
    /// `rect` is round the outline and its margin.
    #[inline(always)]
    fn any_row(&self, outline: &[Vec2], rect: Rect, margin: f32, mut test: impl FnMut(usize, usize) -> bool) -> bool {
        let [left, top, right, bottom] = self.bins_of(rect);
        let is_large = right > left + 6 && bottom > top + 6;
        for row in top..bottom + 1 {
            let [first, last] = if is_large && row > 0 && row + 1 < self.bins {
                self.in_row(outline, margin, row)
            } else {
                [left, right]
            };
            if first <= last && test(row * self.bins + first, row * self.bins + last) {
                return true;
            }
        }
        false
    }

    fn in_row(&self, outline: &[Vec2], margin: f32, row: usize) -> [usize; 2] {
        let margin = margin + ROUNDING;
        let [low, high] = [row, row + 1].map(|row| self.origin.y + row as f32 / self.bins_per_metre);
        let [from, to] = extent_in_band(outline, low - margin, high + margin);
        let [first, _, last, _] = self.bins_of(Rect { min: Vec2::splat(from - margin), max: Vec2::splat(to + margin) });
        [first, last]
    }

    /// Offers the items that may be within `margin` of a place, until `test` holds. It may offer one twice.
    #[inline(always)]
    pub fn any<const N: usize>(&self, place: Place<N>, margin: f32, mut test: impl FnMut(usize) -> bool) -> bool {
        let rect = Rect::around(place.outline).grown(margin);
        let limits = self.key(rect.max, rect.min, [place.heights[1], place.heights[0]], place.rank).to_array();
        let limits: Block = std::array::from_fn(|test| i16x8::splat(limits[test]));
        let wanted = |block: &Block| {
            !(0..TESTS).fold(i16x8::ZERO, |fails, k| fails | block[k].simd_gt(limits[k])).to_bitmask() as u8
        };
        // Blocks straddle bins, so a row may start in the block that the one before ended in.
        let (items, mut next) = (self.items.range(0, self.bins * self.bins - 1), 0);
        self.any_row(&place.outline, rect, margin, |first, last| {
            let positions = self.items.positions(first, last);
            let end = if positions.is_empty() { next } else { positions.end.div_ceil(LANES) };
            let mut start = next.max(positions.start / LANES);
            next = end;
            while start < end {
                let blocks = &self.blocks[start..end.min(start + 8)];
                let mut hits = blocks.iter().rev().fold(0u64, |hits, block| hits << LANES | u64::from(wanted(block)));
                while hits != 0 {
                    if test(items[start * LANES + hits.trailing_zeros() as usize] as usize) {
                        return true;
                    }
                    hits &= hits - 1;
                }
                start += 8;
            }
            false
        })
    }

    /// Lists each of those items once.
    #[inline]
    pub fn gather<'a, const N: usize>(&self, place: Place<N>, margin: f32, seen: &'a mut Seen) -> &'a [u32] {
        seen.search = seen.search.wrapping_add(1);
        if seen.search <= 1 || seen.marks.len() < self.keys.len() {
            *seen = Seen { marks: vec![0; self.keys.len()], search: 1, found: vec![0; self.keys.len() + 1] };
        }
        let (marks, found, search, mut count) = (&mut seen.marks[..], &mut seen.found[..], seen.search, 0);
        self.any(place, margin, |item| {
            found[count] = item as u32;
            count += usize::from(std::mem::replace(&mut marks[item], search) != search);
            false
        });
        &found[..count]
    }
}
