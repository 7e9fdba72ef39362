//! Bit operations on bricks. A brick is a cube of 4 by 4 by 4 cells, and a set of its cells is a `u64`.
//!
//! A cell's bit is its Morton code: from the lowest, the index has the low bits of X, Y and Z, and then their high
//! bits.

use glam::IVec3;

/// For each of the six bits of an index, the cells whose index has that bit set.
const INDEX_BIT: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// Returns the coordinates of a cell within its brick.
#[inline]
pub fn cell_of(bit: u32) -> IVec3 {
    let bits = IVec3::splat(bit as i32) >> IVec3::new(0, 1, 2);
    bits & 1 | bits >> 2 & 2
}

/// Converts from a set in which a cell's bit is `x + 4y + 16z`.
#[inline]
pub fn from_rows(cells: u64) -> u64 {
    [(1, 2), (2, 4), (3, 4)].into_iter().fold(cells, |cells, (low, high)| {
        let distance = (1 << high) - (1 << low);
        let differing = (cells >> distance ^ cells) & INDEX_BIT[low] & !INDEX_BIT[high];
        cells ^ differing ^ differing << distance
    })
}

/// Adds to a set the cells that share a face with it.
#[inline]
fn dilated(cells: u64) -> u64 {
    (0..3).fold(cells, |all, axis| {
        let (low, high, step) = (INDEX_BIT[axis], INDEX_BIT[axis + 3], 1 << axis);
        let within_halves = (cells & !low) << step | (cells & low) >> step;
        all | within_halves | (cells & low & !high) << (7 * step) | (cells & !low & high) >> (7 * step)
    })
}

/// Yields the parts of a set that are connected by faces, in the order of their first cells.
#[inline]
pub fn components(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let (mut before, mut part) = (0, cells & cells.wrapping_neg());
        while part != before {
            (before, part) = (part, dilated(part) & cells);
        }
        cells &= !part;
        (part != 0).then_some(part)
    })
}

/// Whether cells of one brick share a face with cells of the next along an axis.
#[inline]
pub fn meet(lower: u64, upper: u64, axis: usize) -> bool {
    (lower & INDEX_BIT[axis] & INDEX_BIT[axis + 3]) >> (9 << axis) & upper != 0
}

/// Returns one octant of a brick as a whole brick, whose cells have half the size.
pub fn enlarged(cells: u64, eighth: usize) -> u64 {
    (0..8).filter(|k| cells >> (8 * eighth + k) & 1 != 0).fold(0, |all, k| all | 0xff << (8 * k))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_agree_with_coordinates() {
        for bit in 0..64 {
            let cell = cell_of(bit);
            assert_eq!(from_rows(1 << cell.dot(IVec3::new(1, 4, 16))), 1 << bit);
            let beside = (0..64).filter(|&other| (cell_of(other) - cell).abs().element_sum() <= 1);
            assert_eq!(dilated(1 << bit), beside.map(|other| 1 << other).sum());
        }
    }
}
