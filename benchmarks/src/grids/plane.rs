//! Searches a square grid with eight-way moves.

use super::Search;

/// The cost of a step along an axis, in thousandths of a cell. Whole numbers keep the heap fast.
const STRAIGHT: u32 = 1000;
/// The cost of a diagonal step, in thousandths of a cell.
const DIAGONAL: u32 = 1414;

pub struct Plane {
    /// The cells in a row, with a blocked one at each end so that steps need no test for the edge.
    stride: i32,
    is_free: Vec<bool>,
}

impl Plane {
    pub fn new(side: i32, is_free: impl Fn([i32; 2]) -> bool) -> Self {
        let stride = side + 2;
        let places = (0..stride * stride).map(|k| [k % stride - 1, k / stride - 1]);
        let is_inside = |place: [i32; 2]| place.iter().all(|along| (0..side).contains(along));
        Self { stride, is_free: places.map(|place| is_inside(place) && is_free(place)).collect() }
    }

    pub fn search(&self) -> Search {
        Search::new(self.is_free.len())
    }

    /// Dijkstra's search of every cell that can reach `goal`.
    pub fn flood(&self, search: &mut Search, goal: [i32; 2]) {
        let row = self.stride;
        let straight = [1, -1, row, -row].map(|offset| (offset, STRAIGHT));
        let ways = [straight, [row + 1, row - 1, 1 - row, -1 - row].map(|offset| (offset, DIAGONAL))];
        let steps = |cell: u32| {
            let steps = ways.as_flattened().iter().map(move |&(offset, cost)| (cell.wrapping_add_signed(offset), cost));
            steps.filter(|&(next, _)| self.is_free[next as usize])
        };
        search.run(self.index(goal), None, steps, |_| 0);
    }

    /// The length in cells of the way from here to the goal of the last flood.
    pub fn distance(&self, search: &Search, place: [i32; 2]) -> Option<f64> {
        search.cost(self.index(place)).map(|cost| f64::from(cost) / f64::from(STRAIGHT))
    }

    fn index(&self, [x, z]: [i32; 2]) -> u32 {
        ((z + 1) * self.stride + x + 1) as u32
    }
}
