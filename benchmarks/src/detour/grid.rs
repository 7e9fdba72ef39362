//! The sizes of Recast's cells and tiles.

use std::fmt;

/// Cells of a half and of a third of the agent's radius, both of which Recast's manual advises.
pub const CELLS_PER_RADIUS: [u8; 2] = [2, 3];

#[derive(Clone, Copy, Hash)]
pub struct Grid {
    pub cells_per_radius: u8,
    /// The cells along a side of a tile.
    pub tile_cells: u8,
}

impl Grid {
    /// Each of these tile sizes with each size of cell, the coarse cells first.
    pub fn each(tiles: &[u8]) -> impl Iterator<Item = Self> {
        CELLS_PER_RADIUS.into_iter().flat_map(move |cells_per_radius| {
            tiles.iter().map(move |&tile_cells| Self { cells_per_radius, tile_cells })
        })
    }

    /// The cells that Recast needs round a tile.
    pub(super) fn border(self) -> i32 {
        i32::from(self.cells_per_radius) + 3
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cell r/{}, tile {}", self.cells_per_radius, self.tile_cells)
    }
}
