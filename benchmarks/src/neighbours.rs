//! Finds each agent's nearest neighbours in a uniform grid, for the ORCA peers, which leave that to their caller.
//!
//! A slow search would flatter Wayfare. So this one keeps its buffers, reads each row of cells as one run of memory,
//! has no branch that depends on a distance in its inner loops, and looks only as far as it had to in the last tick.

use wayfare::Vec3;

/// The side of a cell, in metres. A cell then holds about one agent of the benchmarks' crowds.
const CELL_SIZE: f32 = 2.0;
/// How much further a search looks than its furthest neighbour was in the last tick, in metres. Two agents part by at
/// most 0.23 m in a tick, so a second, wider search is not needed.
const RADIUS_MARGIN: f32 = 0.25;

/// An exact search for the nearest points within a distance. Its memory grows with the bounding box of the points.
pub struct NeighbourSearch {
    max_count: usize,
    max_distance: f32,
    grid: Grid,
    /// For each point, the radius that its next search tries first.
    radii: Vec<f32>,
    /// Each candidate's squared distance in the high half and its index in the low half, so that they sort as numbers.
    candidates: Vec<u64>,
    nearest: Vec<u32>,
}

impl NeighbourSearch {
    pub fn new(max_count: usize, max_distance: f32) -> Self {
        let (radii, candidates, nearest) = Default::default();
        Self { max_count, max_distance, grid: Grid::default(), radii, candidates, nearest }
    }

    /// Takes the positions of this tick.
    pub fn update(&mut self, points: impl Iterator<Item = Vec3> + Clone) {
        self.grid.fill(points);
        self.radii.resize(self.grid.entries.len(), self.max_distance);
        self.candidates.resize(self.grid.entries.len() + 1, 0);
    }

    /// Lists the neighbours of the point with this index and position, nearest first.
    pub fn nearest(&mut self, index: usize, point: Vec3) -> &[u32] {
        let mut count = self.gather(index, point, self.radii[index]);
        if count < self.max_count && self.radii[index] < self.max_distance {
            count = self.gather(index, point, self.max_distance);
        }
        // For a dozen items, counting the smaller ones needs no branch that is hard to predict, as a sort would.
        let (candidates, mut furthest) = (&self.candidates[..count], self.max_distance * self.max_distance);
        self.nearest.resize(count, 0);
        for &key in candidates {
            let rank = candidates.iter().filter(|&&other| other < key).count();
            self.nearest[rank] = key as u32;
            furthest = if rank + 1 == self.max_count { f32::from_bits((key >> 32) as u32) } else { furthest };
        }
        self.radii[index] = (furthest.sqrt() + RADIUS_MARGIN).min(self.max_distance);
        &self.nearest[..count.min(self.max_count)]
    }

    /// Puts the other points within `radius` at the start of `candidates`, and returns how many there are.
    fn gather(&mut self, index: usize, point: Vec3, radius: f32) -> usize {
        let (low, high, mut count) = (self.grid.cell_at(point - radius), self.grid.cell_at(point + radius), 0);
        for y in low[1]..=high[1] {
            for z in low[2]..=high[2] {
                for &(position, other) in self.grid.row([low[0], y, z], high[0] - low[0] + 1) {
                    let squared = position.distance_squared(point);
                    self.candidates[count] = u64::from(squared.to_bits()) << 32 | u64::from(other);
                    count += usize::from((squared <= radius * radius) & (other as usize != index));
                }
            }
        }
        count
    }
}

/// Points, sorted by cell. Cells that are neighbours along X are next to each other in memory.
#[derive(Default)]
struct Grid {
    origin: Vec3,
    /// The number of cells along each axis.
    size: [u32; 3],
    /// Where each cell's entries start, and then where the last cell's end.
    starts: Vec<u32>,
    /// Each point with its index.
    entries: Vec<(Vec3, u32)>,
}

impl Grid {
    /// Sorts the points into their cells by a counting sort.
    fn fill(&mut self, points: impl Iterator<Item = Vec3> + Clone) {
        let (min, max) = points.clone().fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        (self.origin, self.size) = (min, ((max - min) / CELL_SIZE).to_array().map(|cells| cells as u32 + 1));
        self.starts.clear();
        self.starts.resize(self.size.iter().product::<u32>() as usize + 1, 0);
        for point in points.clone() {
            let cell = self.index(self.cell_at(point));
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(total as usize, Default::default());
        for entry in points.zip(0..) {
            let cell = self.index(self.cell_at(entry.0));
            self.starts[cell] -= 1;
            self.entries[self.starts[cell] as usize] = entry;
        }
    }

    /// Returns the cell that holds a point, or the nearest one.
    fn cell_at(&self, point: Vec3) -> [u32; 3] {
        let cells = (point - self.origin) / CELL_SIZE;
        std::array::from_fn(|axis| (cells[axis] as u32).min(self.size[axis] - 1))
    }

    fn index(&self, [x, y, z]: [u32; 3]) -> usize {
        ((y * self.size[2] + z) * self.size[0] + x) as usize
    }

    /// Returns the entries of `count` cells along X.
    fn row(&self, first: [u32; 3], count: u32) -> &[(Vec3, u32)] {
        let first = self.index(first);
        &self.entries[self.starts[first] as usize..self.starts[first + count as usize] as usize]
    }
}
