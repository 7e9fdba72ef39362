//! Traces the outlines of a grid's filled cells, by walking along their sides and keeping only the corners.

use crate::error::Error;

/// Filled and empty cells, row by row.
pub struct CellGrid<'a> {
    size: [i32; 2],
    cells: &'a [bool],
}

impl<'a> CellGrid<'a> {
    pub fn new(columns: usize, cells: &'a [bool]) -> Result<Self, Error> {
        let count = cells.len();
        if columns == 0 || !count.is_multiple_of(columns) {
            return Err(Error::value("cells", format!("must be whole rows, not {count} cells in rows of {columns}")));
        }
        // A side this long is past the limit of coordinates, however small the cells are.
        let size = [columns, count / columns].map(|side| i32::try_from(side).unwrap_or(i32::MAX));
        Ok(Self { size, cells })
    }

    /// The numbers of columns and of rows.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// Returns the outlines, with the filled cells on their left and each corner converted by `place`. It gives up
    /// with `None` once they have more than `most` corners.
    pub fn trace<T>(&self, mut most: usize, place: impl Fn([i32; 2]) -> T) -> Option<Vec<Vec<T>>> {
        let (mut rings, mut is_walked) = (Vec::new(), vec![false; self.cells.len()]);
        let columns = self.size[0] as usize;
        // Every outline runs along the low-y side of some cell, so only those sides need to be remembered.
        for index in 0..self.cells.len() {
            if self.cells[index] && !is_walked[index] && (index < columns || !self.cells[index - columns]) {
                let start = [(index % columns) as i32, (index / columns) as i32];
                let ring = self.walk(start, most, &mut is_walked)?;
                most -= ring.len();
                rings.push(ring.into_iter().map(&place).collect());
            }
        }
        Some(rings)
    }

    /// Follows one outline from a point at which it heads along +x.
    fn walk(&self, start: [i32; 2], most: usize, is_walked: &mut [bool]) -> Option<Vec<[i32; 2]>> {
        let (mut at, mut heading, mut corners) = (start, [1, 0], Vec::new());
        loop {
            if heading == [1, 0] {
                is_walked[self.index(at)] = true;
            }
            let [dx, dy] = heading;
            at = [at[0] + dx, at[1] + dy];
            let is_filled_ahead = |[sx, sy]: [i32; 2]| {
                self.is_filled([at[0] + (dx + sx - 1).div_euclid(2), at[1] + (dy + sy - 1).div_euclid(2)])
            };
            let (left, right) = ([-dy, dx], [dy, -dx]);
            if !is_filled_ahead(left) || is_filled_ahead(right) {
                heading = if is_filled_ahead(left) { right } else { left };
                corners.push(at);
            }
            if corners.len() > most {
                return None;
            }
            if at == start && heading == [1, 0] {
                return Some(corners);
            }
        }
    }

    fn is_filled(&self, at @ [x, y]: [i32; 2]) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y) && self.cells[self.index(at)]
    }

    fn index(&self, [x, y]: [i32; 2]) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::cyclic_pairs;
    use crate::math::random::Random;

    #[test]
    fn outlines_wind_once_round_each_filled_cell_and_no_other() {
        let mut random = Random(1);
        for share in 1..8 {
            let cells = Vec::from_iter((0..13 * 9).map(|_| random.next() % 8 < share));
            let grid = CellGrid::new(13, &cells).unwrap();
            let rings = grid.trace(usize::MAX, |at| at).unwrap();
            for (index, &is_filled) in (0..).zip(&cells) {
                let (x, y) = (index % 13, index / 13);
                let to_the_right = rings.iter().flat_map(|ring| cyclic_pairs(ring)).filter(|(a, _)| a[0] > x);
                let winding: i32 = to_the_right.map(|(a, b)| i32::from(b[1] > y) - i32::from(a[1] > y)).sum();
                assert_eq!(winding, i32::from(is_filled), "cell {x}, {y}");
            }
            let corners = rings.iter().map(Vec::len).sum();
            assert!(grid.trace(corners, |at| at).is_some() && grid.trace(corners - 1, |at| at).is_none());
        }
    }
}
