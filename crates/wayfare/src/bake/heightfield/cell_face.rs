//! The entries of a cell's list of faces, and a fast filter over them.

use super::face::FaceKind;

/// A face in a cell, with enough about it to be skipped without reading the face itself.
#[derive(Clone, Copy, Default)]
pub struct CellFace {
    pub face: u32,
    /// Bounds on the face's height in the cell.
    pub heights: [f32; 2],
    /// A bit for each of the cell's two low sides, along X and along Z, that the face may cross.
    pub sides: u8,
    /// A bit for each edge at which the face may end in the cell. A floor does not end where another floor is joined to
    /// it.
    pub edges: u8,
    pub kind: FaceKind,
}

impl CellFace {
    /// Whether the face may lie between two heights.
    #[inline]
    pub fn reaches(&self, [low, high]: [f32; 2]) -> bool {
        (self.heights[1] >= low) & (self.heights[0] <= high)
    }
}

/// The entries that are wanted. The test is hard to predict, so it runs on batches of 64 without a branch.
#[inline(always)]
pub fn select(entries: &[CellFace], is_wanted: impl Fn(&CellFace) -> bool) -> impl Iterator<Item = &CellFace> {
    let (mut rest, mut batch, mut bits) = (entries, &entries[..0], 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            if rest.is_empty() {
                return None;
            }
            (batch, rest) = rest.split_at(rest.len().min(64));
            bits = batch.iter().rev().fold(0, |bits, entry| bits << 1 | u64::from(is_wanted(entry)));
        }
        let entry = &batch[bits.trailing_zeros() as usize];
        bits &= bits - 1;
        Some(entry)
    })
}
