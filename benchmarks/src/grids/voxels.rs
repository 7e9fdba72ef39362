//! Searches a voxel grid with 26-way moves that cut no corner.

use super::Search;

/// What a step along one, two and three axes costs, in thousandths of a voxel.
const COSTS: [u32; 4] = [0, 1000, 1414, 1732];

pub type Voxel = [u32; 3];

pub struct Voxels {
    /// With a blocked layer all round, so that steps need no test for the edge.
    padded: Voxel,
    is_free: Vec<bool>,
    steps: [Step; 26],
}

struct Step {
    offset: i32,
    cost: u32,
    /// A bit for each step whose end must be free: this one, and those along only some of its axes.
    needs: u32,
}

impl Voxels {
    pub fn new(size: Voxel, filled: &[Voxel]) -> Self {
        let padded = size.map(|side| side + 2);
        let is_free = vec![false; padded.iter().product::<u32>() as usize];
        let mut grid = Self { padded, is_free, steps: std::array::from_fn(|k| Step::new(k, padded)) };
        for (y, z) in (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| (y, z))) {
            let row = grid.index([0, y, z]) as usize;
            grid.is_free[row..][..size[0] as usize].fill(true);
        }
        for &voxel in filled {
            let index = grid.index(voxel);
            grid.is_free[index as usize] = false;
        }
        grid
    }

    pub fn search(&self) -> Search {
        Search::new(self.is_free.len())
    }

    /// The length of the shortest way, by A* with an octile estimate.
    pub fn length(&self, search: &mut Search, [start, goal]: [Voxel; 2]) -> Option<f64> {
        let end = self.index(goal);
        search.run(self.index(start), Some(end), |cell| self.open_steps(cell), |cell| self.octile(cell, goal));
        search.cost(end).map(|cost| f64::from(cost) / f64::from(COSTS[1]))
    }

    fn index(&self, [x, y, z]: Voxel) -> u32 {
        ((z + 1) * self.padded[1] + y + 1) * self.padded[0] + x + 1
    }

    fn open_steps(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> {
        let end = move |step: &Step| cell.wrapping_add_signed(step.offset);
        let free: u32 =
            self.steps.iter().zip(0..).map(|(step, k)| u32::from(self.is_free[end(step) as usize]) << k).sum();
        self.steps.iter().filter(move |step| free & step.needs == step.needs).map(move |step| (end(step), step.cost))
    }

    fn octile(&self, cell: u32, goal: Voxel) -> u32 {
        let (row, x) = (cell / self.padded[0], cell % self.padded[0]);
        let at = [x, row % self.padded[1], row / self.padded[1]];
        let [a, b, c] = [0, 1, 2].map(|axis| at[axis].abs_diff(goal[axis] + 1));
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a + b + c - least - most;
        least * COSTS[3] + (middle - least) * COSTS[2] + (most - middle) * COSTS[1]
    }
}

impl Step {
    fn new(index: usize, padded: Voxel) -> Self {
        let way = direction(index);
        let is_part = |other: [i32; 3]| (0..3).all(|axis| other[axis] == 0 || other[axis] == way[axis]);
        Self {
            offset: (way[2] * padded[1] as i32 + way[1]) * padded[0] as i32 + way[0],
            cost: COSTS[way.iter().filter(|&&along| along != 0).count()],
            needs: (0..26).filter(|&other| is_part(direction(other))).map(|other| 1 << other).sum(),
        }
    }
}

/// One of the 26 directions. Its index plus one, in base three, has a digit for each axis.
fn direction(index: usize) -> [i32; 3] {
    [1, 3, 9].map(|place| [0, 1, -1][(index + 1) / place % 3])
}
