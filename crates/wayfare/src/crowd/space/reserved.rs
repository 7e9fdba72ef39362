//! Records the places that have been given out, so that the next one keeps clear of them.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::geometry::{floor, to_xz};

/// Balls in a grid whose cells are as wide as the largest.
pub struct ReservedSpots {
    cell: f32,
    cells: FxHashMap<[i32; 2], Vec<(Vec3, f32)>>,
}

impl ReservedSpots {
    pub fn new(cell: f32) -> Self {
        Self { cell, cells: FxHashMap::default() }
    }

    fn cell_of(&self, at: Vec3) -> [i32; 2] {
        (to_xz(at) / self.cell).to_array().map(floor)
    }

    pub fn add(&mut self, at: Vec3, radius: f32) {
        self.cells.entry(self.cell_of(at)).or_default().push((at, radius));
    }

    pub fn is_free(&self, at: Vec3, radius: f32) -> bool {
        let [x, z] = self.cell_of(at);
        let mut near = (0..9).filter_map(|k| self.cells.get(&[x + k % 3 - 1, z + k / 3 - 1])).flatten();
        near.all(|&(other, theirs)| other.distance(at) >= radius + theirs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn agrees_with_testing_every_spot() {
        let (mut random, mut grid, mut all) = (Random(2), ReservedSpots::new(2.0), Vec::<(Vec3, f32)>::new());
        for _ in 0..300 {
            let mut unit = || random.unit() as f32;
            let (at, radius) = (Vec3::new(20.0 * unit() - 10.0, unit(), 20.0 * unit() - 10.0), unit());
            let is_free = all.iter().all(|&(other, theirs)| other.distance(at) >= radius + theirs);
            assert_eq!(grid.is_free(at, radius), is_free);
            if is_free {
                grid.add(at, radius);
                all.push((at, radius));
            }
        }
        assert!((50..250).contains(&all.len()));
    }
}
