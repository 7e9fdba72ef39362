//! Makes a mesh from a grid of cells, by covering the free cells with rectangles and importing those as polygons.

use glam::Vec3;

use super::PolygonMesh;
use crate::error::{Error, check_range};
use crate::level::area::{Area, Areas};
use crate::limits::MAX_COORDINATE;
use crate::mesh::NavMesh;

impl NavMesh {
    /// A flat mesh from a grid, given row by row with `columns` cells in each. A cell is blocked (`None`) or has an
    /// area.
    ///
    /// Cell `i` of row `j` covers X from `i` to `i + 1` times `cell_size`, and Z likewise. No path passes between cells
    /// that touch only at a corner.
    pub fn from_grid(columns: usize, cells: &[Option<Area>], cell_size: f32, areas: &Areas) -> Result<Self, Error> {
        if columns == 0 || !cells.len().is_multiple_of(columns) {
            return Err(Error::value(
                "cells",
                format!("must be whole rows, not {} cells in rows of {columns}", cells.len()),
            ));
        }
        let longest = columns.max(cells.len() / columns);
        if check_range("cell_size", cell_size, 0.01, MAX_COORDINATE)? > MAX_COORDINATE / longest as f32 {
            let limit = format!("the limit is {MAX_COORDINATE} m");
            return Err(Error::TooLarge(format!(
                "the grid is {longest} cells across, with a cell_size of {cell_size} m; {limit}"
            )));
        }
        let rectangles = rectangles(columns, cells);
        let corner = |x: usize, z: usize| Vec3::new(x as f32, 0.0, z as f32) * cell_size;
        let corners = rectangles
            .iter()
            .flat_map(|&([x0, z0, x1, z1], _)| [corner(x0, z0), corner(x1, z0), corner(x1, z1), corner(x0, z1)]);
        let mut mesh = PolygonMesh::new(corners);
        *mesh.areas_mut() = areas.clone();
        for (first, &(_, area)) in (0..).step_by(4).zip(&rectangles) {
            mesh.add_polygon(&[first, first + 1, first + 2, first + 3], area);
        }
        Self::from_polygons(&mesh)
    }
}

/// Covers the free cells with rectangles, the largest squares first, since slivers slow every search.
fn rectangles(columns: usize, cells: &[Option<Area>]) -> Vec<([usize; 4], Area)> {
    let (mut free, mut found, rows) = (cells.to_vec(), Vec::new(), cells.len() / columns);
    for side in [32, 16, 8, 4, 2, 1] {
        // For each cell: the side, up to `side`, of the largest square of one area that starts there.
        let mut squares = vec![0u8; free.len()];
        for k in (0..free.len()).rev().filter(|&k| free[k].is_some()) {
            let like = |other: usize| if free.get(other) == Some(&free[k]) { squares[other] } else { 0 };
            let inner = if k % columns + 1 < columns {
                like(k + 1).min(like(k + columns)).min(like(k + columns + 1))
            } else {
                0
            };
            squares[k] = (inner + 1).min(side as u8);
        }
        for k in (0..free.len()).filter(|&k| usize::from(squares[k]) == side) {
            let (Some(area), x, z) = (free[k], k % columns, k / columns) else { continue };
            let is_free = |[x0, z0, x1, z1]: [usize; 4]| {
                x1 <= columns
                    && z1 <= rows
                    && (z0..z1).all(|z| free[z * columns..][x0..x1].iter().all(|&cell| cell == Some(area)))
            };
            if !is_free([x, z, x + side, z + side]) {
                continue;
            }
            let x1 = (x + side..).find(|&x1| !is_free([x1, z, x1 + 1, z + side])).unwrap_or(columns);
            let z1 = (z + side..).find(|&z1| !is_free([x, z1, x1, z1 + 1])).unwrap_or(rows);
            (z..z1).for_each(|z| free[z * columns..][x..x1].fill(None));
            found.push(([x, z, x1, z1], area));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn rectangles_cover_each_free_cell_once() {
        let mut random = Random(1);
        let cell = |_| match random.next() % 16 {
            0 => None,
            kind => Some(Area(u8::from(kind == 1))),
        };
        let cells = Vec::from_iter((0..23 * 17).map(cell));
        let mut covered = vec![None; cells.len()];
        for ([x0, z0, x1, z1], area) in rectangles(23, &cells) {
            for k in (z0..z1).flat_map(|z| z * 23 + x0..z * 23 + x1) {
                assert_eq!(covered[k].replace(area), None);
            }
        }
        assert_eq!(covered, cells);
        assert_eq!(rectangles(5, &[Some(Area::GROUND); 15]), [([0, 0, 5, 3], Area::GROUND)]);
    }
}
