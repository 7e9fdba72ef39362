//! Makes grids of ground and mud, and works out reachability and costs from their cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, vec3};
use wayfare::{Area, Areas, NavMesh, Vec3};

use crate::geometry::xz_f64;
use crate::random::Random;

/// The steps of the fine grid along one cell. Four keep its costs within about 2% of the true ones.
const STEPS: usize = 4;

/// A square grid of cells of 1 m.
pub struct AreaGrid {
    /// The number of cells along each side.
    pub side: usize,
    /// The area of each cell, row by row, or `None` for a blocked one.
    pub cells: Vec<Option<Area>>,
    /// The one area besides plain ground.
    pub mud: Area,
    /// The table that defines the mud.
    pub areas: Areas,
}

impl AreaGrid {
    /// Asks `cell` for each cell's area, given its column, its row and the mud.
    pub fn new(side: usize, cell: impl Fn(usize, usize, Area) -> Option<Area>) -> Self {
        let mut areas = Areas::default();
        let mud = areas.define("mud").unwrap();
        Self { side, cells: (0..side * side).map(|k| cell(k % side, k / side, mud)).collect(), mud, areas }
    }

    /// Draws open ground with rectangles of wall and mud, and no corner contacts.
    pub fn random(random: &mut Random, side: usize) -> Self {
        let mut grid = Self::new(side, |_, _, _| Some(Area::GROUND));
        for k in 0..side * side / 28 {
            let (long, short) = (1 + random.below(9), 1 + random.below(2));
            let (cell, short) = if k % 4 == 0 { (Some(grid.mud), short + 2) } else { (None, short) };
            let (width, depth) = if random.chance(0.5) { (long, short) } else { (short, long) };
            let (x, z) = (random.below(side - width + 1), random.below(side - depth + 1));
            (z..z + depth).for_each(|z| grid.cells[z * side + x..][..width].fill(cell));
        }
        grid.without_corner_contacts()
    }

    /// Blocks cells until no two passable ones touch only at a corner, with or without the mud. The oracles then need
    /// no rule for that case.
    pub fn without_corner_contacts(mut self) -> Self {
        while let Some(k) = self.corner_contact() {
            self.cells[k] = None;
        }
        self
    }

    fn corner_contact(&self) -> Option<usize> {
        let side = self.side;
        let squares = (0..side * (side - 1)).filter(|k| k % side + 1 < side);
        let mut diagonals =
            squares.flat_map(|k| [[k, k + side + 1, k + 1, k + side], [k + 1, k + side, k, k + side + 1]]);
        let is_corner_contact = |square: &[usize; 4]| {
            let cells = square.map(|k| self.cells[k]);
            [cells.map(|cell| cell.is_some()), cells.map(|cell| cell == Some(Area::GROUND))]
                .contains(&[true, true, false, false])
        };
        diagonals.find(is_corner_contact).map(|square| square[0])
    }

    /// Imports it as a navmesh.
    pub fn mesh(&self) -> NavMesh {
        NavMesh::from_grid(self.side, &self.cells, 1.0, &self.areas).unwrap()
    }

    /// Returns the centre of the cell with this index.
    pub fn centre(&self, cell: usize) -> Vec3 {
        vec3((cell % self.side) as f32 + 0.5, 0.0, (cell / self.side) as f32 + 0.5)
    }

    /// Draws the index of a cell of plain ground.
    pub fn free_cell(&self, random: &mut Random) -> usize {
        std::iter::repeat_with(|| random.below(self.cells.len()))
            .find(|&k| self.cells[k] == Some(Area::GROUND))
            .unwrap()
    }

    /// Says for each cell whether it can be reached from `start`.
    pub fn flood(&self, start: usize, through_mud: bool) -> Vec<bool> {
        let (mut reached, mut open, side) = (vec![false; self.cells.len()], vec![start], self.side);
        while let Some(k) = open.pop() {
            let is_open = self.cells[k].is_some_and(|area| through_mud || area != self.mud);
            if is_open && !std::mem::replace(&mut reached[k], true) {
                let (x, z) = (k % side, k / side);
                let beside = [(x.wrapping_sub(1), z), (x + 1, z), (x, z.wrapping_sub(1)), (x, z + 1)];
                open.extend(beside.into_iter().filter(|&(x, z)| x < side && z < side).map(|(x, z)| z * side + x));
            }
        }
        reached
    }

    fn rate(&self, x: usize, z: usize, mud_cost: f64) -> f64 {
        let cell = if x < self.side && z < self.side { self.cells[z * self.side + x] } else { None };
        cell.map_or(f64::INFINITY, |area| if area == self.mud { mud_cost } else { 1.0 })
    }

    /// Lists the cost from one cell's centre to each other's, by Dijkstra's search over a fine grid whose points are
    /// joined to all others of their cell. It is never too low, and a percent or two too high.
    pub fn costs_from(&self, start: usize, mud_cost: f64) -> Vec<f64> {
        let width = self.side * STEPS + 1;
        let centre = |k: usize| (k / self.side * width + k % self.side) * STEPS + (width + 1) * STEPS / 2;
        let mut costs = vec![f64::INFINITY; width * width];
        let mut open = BinaryHeap::from([Reverse((0, centre(start)))]);
        while let Some(Reverse((bits, at))) = open.pop() {
            let (cost, x, z) = (f64::from_bits(bits), at % width, at / width);
            if cost > costs[at] {
                continue;
            }
            let touching = |k: usize| k.saturating_sub(1) / STEPS..=k / STEPS;
            for (i, j) in touching(x).flat_map(|i| touching(z).map(move |j| (i, j))) {
                let rate = self.rate(i, j, mud_cost) / STEPS as f64;
                for k in (0..(STEPS + 1) * (STEPS + 1)).take_while(|_| rate.is_finite()) {
                    let (a, b) = (i * STEPS + k % (STEPS + 1), j * STEPS + k / (STEPS + 1));
                    let next = cost + rate * DVec2::new(a as f64 - x as f64, b as f64 - z as f64).length();
                    if next < costs[b * width + a] {
                        costs[b * width + a] = next;
                        open.push(Reverse((next.to_bits(), b * width + a)));
                    }
                }
            }
        }
        (0..self.cells.len()).map(|k| costs[centre(k)]).collect()
    }

    /// Sums the cost of a polyline a centimetre at a time. Along a border, `choose` picks between the two sides' costs.
    pub fn cost_of(&self, points: &[Vec3], mud_cost: f64, choose: fn(f64, f64) -> f64) -> f64 {
        let rate = |at: DVec2| {
            let near = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|way| at + DVec2::from(way) * 2e-4);
            let rates = near.into_iter().map(|p| self.rate(p.x as usize, p.y as usize, mud_cost));
            rates.filter(|rate| rate.is_finite()).reduce(choose).expect("the line is on the grid")
        };
        let leg = |leg: &[Vec3]| {
            let (from, to) = (xz_f64(leg[0]), xz_f64(leg[1]));
            let steps = (from.distance(to) * 100.0) as usize + 1;
            let rates = (0..steps).map(|k| rate(from.lerp(to, (k as f64 + 0.5) / steps as f64)));
            rates.sum::<f64>() * from.distance(to) / steps as f64
        };
        points.windows(2).map(leg).sum()
    }
}
