//! Finds triangles or segments by place.

use glam::Vec2;

use super::bins::extent_in_band;
use crate::geometry::Rect;
use crate::sets::Buckets;

/// The most bins along a side.
const MAX_BINS: usize = 128;

/// Covers rounding in which bins a long outline crosses, in metres.
const ROUNDING: f32 = 0.01;

#[derive(Default)]
pub struct Grid {
    items: Buckets<u32>,
    entries: Vec<(u32, u32)>,
    origin: Vec2,
    bins: usize,
    bins_per_metre: f32,
    /// One more than the highest item.
    count: usize,
}

/// Lets a search meet each item once, though it is in several bins.
#[derive(Default)]
pub struct Seen {
    marks: Vec<u32>,
    search: u32,
}

impl Grid {
    /// `bins` along each side of `bounds`. What lies outside goes into the nearest.
    pub fn fill<const N: usize>(
        &mut self,
        bounds: Rect,
        bins: usize,
        outlines: impl Iterator<Item = (u32, [Vec2; N])>,
    ) {
        self.bins = bins.clamp(1, MAX_BINS);
        (self.origin, self.count) = (bounds.min, 0);
        self.bins_per_metre = self.bins as f32 / (bounds.max - bounds.min).max_element();
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        for (item, outline) in outlines {
            self.count = item as usize + 1;
            self.any_row(&outline, 0.0, |first, last| {
                entries.extend((first..last + 1).map(|bin| (bin as u32, item)));
                false
            });
        }
        self.items.fill(self.bins * self.bins, &entries);
        self.entries = entries;
    }

    #[inline]
    fn bin(&self, coordinate: f32, axis: usize) -> usize {
        (((coordinate - self.origin[axis]) * self.bins_per_metre) as u32 as usize).min(self.bins - 1)
    }

    /// Offers, a row at a time, the first and last bin within `margin` of an outline, until `test` holds.
    #[inline]
    fn any_row(&self, outline: &[Vec2], margin: f32, mut test: impl FnMut(usize, usize) -> bool) -> bool {
        let rect = Rect::around(outline.iter().copied()).grown(margin);
        let (left, right) = (self.bin(rect.min.x, 0), self.bin(rect.max.x, 0));
        let (top, bottom) = (self.bin(rect.min.y, 1), self.bin(rect.max.y, 1));
        let is_large = right - left > 4 && bottom - top > 4;
        (top..bottom + 1).any(|row| {
            let (mut first, mut last) = (left, right);
            if is_large && row > 0 && row + 1 < self.bins {
                let margin = margin + ROUNDING;
                let [low, high] = [row, row + 1].map(|row| self.origin.y + row as f32 / self.bins_per_metre);
                let [from, to] = extent_in_band(outline, low - margin, high + margin);
                (first, last) = (self.bin(from - margin, 0), self.bin(to + margin, 0));
            }
            first <= last && test(row * self.bins + first, row * self.bins + last)
        })
    }

    pub fn at(&self, point: Vec2) -> &[u32] {
        self.items.get(self.bin(point.y, 1) * self.bins + self.bin(point.x, 0))
    }

    /// Offers the items that may be within `margin` of an outline, until `test` holds. It may offer one twice.
    #[inline]
    pub fn any(&self, outline: &[Vec2], margin: f32, mut test: impl FnMut(usize) -> bool) -> bool {
        self.any_row(outline, margin, |first, last| {
            self.items.range(first, last).iter().any(|&item| test(item as usize))
        })
    }

    /// Visits once each of those items that `wanted` accepts.
    #[inline]
    pub fn visit(
        &self,
        outline: &[Vec2],
        margin: f32,
        seen: &mut Seen,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        seen.search = seen.search.wrapping_add(1);
        if seen.search <= 1 || seen.marks.len() < self.count {
            (seen.marks, seen.search) = (vec![0; self.count], 1);
        }
        self.any(outline, margin, |item| {
            if wanted(item) && std::mem::replace(&mut seen.marks[item], seen.search) != seen.search {
                visit(item);
            }
            false
        });
    }
}
