//! The faces of each cell, laid out so that eight are tested at once.

use std::ops::BitOr;

use wide::{f32x4, i16x8};

use super::face::Facing;

const LANES: usize = 8;

/// Heights are kept as whole numbers of at most this size.
const LIMIT: f32 = 32_000.0;

/// A set of the things that a face can be in a cell.
#[derive(Clone, Copy, Default)]
pub struct Kinds(pub i16);

impl Kinds {
    pub const FLOOR: Self = Self::facing(Facing::Floor);
    pub const STEEP: Self = Self::facing(Facing::Steep);
    pub const UP: Self = Self(Self::FLOOR.0 | Self::STEEP.0);
    /// Anything but floor.
    pub const OBSTACLE: Self = Self(Self::STEEP.0 | Self::facing(Facing::Vertical).0 | Self::facing(Facing::Down).0);
    /// Floor that may end in the cell.
    pub const FLOOR_END: Self = Self(1 << 8);

    pub const fn facing(facing: Facing) -> Self {
        Self(1 << 4 << facing as u8)
    }

    /// What faces up, or else what does not, and may cross the cell's low sides: bit 0 along X and bit 1 along Z.
    #[inline]
    pub const fn crossing(sides: u32, is_up: bool) -> Self {
        Self((sides as i16) << if is_up { 9 } else { 11 })
    }

    /// The edges at which a face may end in the cell. Floor does not end where more floor is joined to it.
    #[inline]
    pub const fn edges(edges: u8) -> Self {
        Self(edges as i16)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A face in a cell.
#[derive(Clone, Copy)]
pub struct Entry {
    pub face: u32,
    pub kinds: Kinds,
}

impl Entry {
    #[inline]
    pub fn edges(&self) -> u8 {
        self.kinds.0 as u8 & 0b1111
    }

    #[inline]
    pub fn is_floor(&self) -> bool {
        self.kinds.0 & Kinds::FLOOR.0 != 0
    }
}

/// Stands for the faces that are of any of some kinds, and reach between two heights.
#[derive(Clone, Copy)]
pub struct Wanted {
    kinds: i16x8,
    bounds: [i16x8; 2],
}

#[derive(Default)]
pub struct Bins {
    /// Where the entries of each cell start, row by row.
    starts: Vec<u32>,
    faces: Vec<u32>,
    /// For each entry: its kinds, its least height in the cell negated, and its greatest. A batch of padding follows.
    keys: [Vec<i16>; 3],
    /// The entries that have yet to be sorted, each with its cell and its bounds.
    added: Vec<(u32, Entry, [i16; 2])>,
    /// Heights are counted from `-base[1]`, in this many steps to a metre.
    scale: f32x4,
    base: f32x4,
    width: i32,
}

impl Bins {
    /// Makes them empty, and most precise between two heights.
    pub(super) fn reset(&mut self, width: i32, [low, high]: [f32; 2]) {
        self.width = width;
        self.starts.clear();
        self.starts.resize((width * width + 2) as usize, 0);
        self.added.clear();
        let middle = low.midpoint(high);
        self.base = f32x4::from_array([middle, -middle, 0.0, 0.0]);
        self.scale = f32x4::splat(2.0 * LIMIT / (high - low));
    }

    /// Rounds a negated height and a height. It keeps their order, so no face that is wanted is passed by.
    #[inline(always)]
    fn rounded(&self, bounds: f32x4) -> [i16; 2] {
        let steps = ((bounds + self.base) * self.scale).fast_max(f32x4::splat(-LIMIT)).fast_min(f32x4::splat(LIMIT));
        let [low, high, ..] = steps.fast_trunc_int().to_array();
        [low as i16, high as i16]
    }

    /// The first two lanes of `bounds` are the face's least height in the cell negated, and its greatest.
    #[inline(always)]
    pub(super) fn add(&mut self, cell: usize, entry: Entry, bounds: f32x4) {
        self.starts[cell + 2] += 1;
        self.added.push((cell as u32, entry, self.rounded(bounds)));
    }

    /// Sorts what has been added into its cells.
    #[inline(never)]
    pub(super) fn sort(&mut self) {
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // What is left from another tile is either written over, or is padding.
        let length = self.faces.len().max(self.added.len() + LANES);
        self.faces.resize(length, 0);
        let [kinds, lows, highs] = self.keys.each_mut().map(|key| {
            key.resize(length, 0);
            &mut key[..]
        });
        let (kinds, lows, highs) = (&mut kinds[..length], &mut lows[..length], &mut highs[..length]);
        let (faces, starts) = (&mut self.faces[..length], &mut self.starts[1..]);
        for &(cell, entry, [low, high]) in &self.added {
            let next = starts[cell as usize] as usize;
            starts[cell as usize] += 1;
            (faces[next], kinds[next], lows[next], highs[next]) = (entry.face, entry.kinds.0, low, high);
        }
    }

    #[inline(always)]
    pub fn wanted(&self, kinds: Kinds, [low, high]: [f32; 2]) -> Wanted {
        let [high, low] = self.rounded(f32x4::from_array([-high, low, 0.0, 0.0]));
        Wanted { kinds: i16x8::splat(kinds.0), bounds: [i16x8::splat(high), i16x8::splat(low)] }
    }

    /// The faces of a cell; none beyond the window.
    #[inline(always)]
    pub fn in_cell(&self, x: i32, z: i32) -> Entries<'_> {
        if x as u32 >= self.width as u32 || z as u32 >= self.width as u32 {
            return Entries { bins: self, start: 0, end: 0 };
        }
        let cell = (z * self.width + x) as usize;
        let starts = &self.starts[cell..cell + 2];
        Entries { bins: self, start: starts[0] as usize, end: starts[1] as usize }
    }
}

/// The faces of one cell.
#[derive(Clone, Copy)]
pub struct Entries<'a> {
    bins: &'a Bins,
    start: usize,
    end: usize,
}

impl<'a> Entries<'a> {
    /// Those that any of `wanted` stands for, and perhaps some that miss its heights by a hair.
    #[inline(always)]
    pub fn select<const N: usize>(self, wanted: [Wanted; N]) -> Selection<'a, N> {
        Selection { rest: self, wanted, first: 0, bits: 0 }
    }

    /// A bit for each of the first few that is wanted. Which those are is hard to predict, so it takes no branch.
    #[inline(always)]
    fn test<const N: usize>(&self, wanted: &[Wanted; N]) -> u32 {
        let lanes = |key: usize| i16x8::from_slice_unaligned(&self.bins.keys[key][self.start..self.start + LANES]);
        let (kinds, low, high) = (lanes(0), lanes(1), lanes(2));
        let mut misses = i16x8::splat(-1);
        for Wanted { kinds: any, bounds } in wanted {
            misses &= (kinds & *any).simd_eq(i16x8::ZERO) | bounds[0].simd_gt(low) | bounds[1].simd_gt(high);
        }
        !misses.to_bitmask() & ((1 << (self.end - self.start).min(LANES)) - 1)
    }
}

pub struct Selection<'a, const N: usize> {
    rest: Entries<'a>,
    wanted: [Wanted; N],
    /// A bit for each entry from `first` on that has been tested and is still to come.
    bits: u32,
    first: usize,
}

impl<const N: usize> Iterator for Selection<'_, N> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        while self.bits == 0 {
            if self.rest.start >= self.rest.end {
                return None;
            }
            (self.first, self.bits) = (self.rest.start, self.rest.test(&self.wanted));
            self.rest.start += LANES;
        }
        let (index, bins) = (self.first + self.bits.trailing_zeros() as usize, self.rest.bins);
        self.bits &= self.bits - 1;
        Some(Entry { face: bins.faces[index], kinds: Kinds(bins.keys[0][index]) })
    }
}
