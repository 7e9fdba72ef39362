//! Random grids of ground and mud, with oracles that read the cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use wayfare::{Area, Areas, NavMesh, Vec3};

use super::{Rng, flat, v};

/// The fine grid has this many steps along a cell.
const STEPS: usize = 4;

/// A square of cells of 1 m.
pub struct Grid {
    pub side: usize,
    pub cells: Vec<Option<Area>>,
    pub mud: Area,
    pub areas: Areas,
}

impl Grid {
    pub fn new(side: usize, cell: impl Fn(usize, usize, Area) -> Option<Area>) -> Self {
        let mut areas = Areas::default();
        let mud = areas.define("mud").unwrap();
        Self { side, cells: (0..side * side).map(|k| cell(k % side, k / side, mud)).collect(), mud, areas }
    }

    pub fn random(rng: &mut Rng, side: usize) -> Self {
        let mut grid = Self::new(side, |_, _, _| Some(Area::GROUND));
        for k in 0..side * side / 28 {
            let (long, short) = (1 + rng.below(9), 1 + rng.below(2));
            let (cell, short) = if k % 4 == 0 { (Some(grid.mud), short + 2) } else { (None, short) };
            let (width, depth) = if rng.chance(0.5) { (long, short) } else { (short, long) };
            let (x, z) = (rng.below(side - width + 1), rng.below(side - depth + 1));
            (z..z + depth).for_each(|z| grid.cells[z * side + x..][..width].fill(cell));
        }
        grid.unpinched()
    }

    /// No two passable cells touch only at a corner, with or without the mud, so that the oracles need not care.
    pub fn unpinched(mut self) -> Self {
        while let Some(k) = self.pinch() {
            self.cells[k] = None;
        }
        self
    }

    fn pinch(&self) -> Option<usize> {
        let side = self.side;
        let squares = (0..side * (side - 1)).filter(|k| k % side + 1 < side);
        let mut diagonals =
            squares.flat_map(|k| [[k, k + side + 1, k + 1, k + side], [k + 1, k + side, k, k + side + 1]]);
        let pinches = |square: &[usize; 4]| {
            let cells = square.map(|k| self.cells[k]);
            [cells.map(|cell| cell.is_some()), cells.map(|cell| cell == Some(Area::GROUND))]
                .contains(&[true, true, false, false])
        };
        diagonals.find(pinches).map(|square| square[0])
    }

    pub fn mesh(&self) -> NavMesh {
        NavMesh::from_grid(self.side, &self.cells, 1.0, &self.areas).unwrap()
    }

    pub fn centre(&self, cell: usize) -> Vec3 {
        v((cell % self.side) as f32 + 0.5, 0.0, (cell / self.side) as f32 + 0.5)
    }

    /// A cell of plain ground.
    pub fn free_cell(&self, rng: &mut Rng) -> usize {
        std::iter::repeat_with(|| rng.below(self.cells.len())).find(|&k| self.cells[k] == Some(Area::GROUND)).unwrap()
    }

    /// The cells that can be reached from one.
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

    /// The cost from one cell's centre to each other's, by Dijkstra over a fine grid whose points are joined to all
    /// others of their cell. It is never too low, and a percent or two too high.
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

    /// What a line costs, summed a centimetre at a time. Along a border, `choose` picks between the sides' costs.
    pub fn cost_of(&self, points: &[Vec3], mud_cost: f64, choose: fn(f64, f64) -> f64) -> f64 {
        let rate = |at: DVec2| {
            let near = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|way| at + DVec2::from(way) * 2e-4);
            let rates = near.into_iter().map(|p| self.rate(p.x as usize, p.y as usize, mud_cost));
            rates.filter(|rate| rate.is_finite()).reduce(choose).expect("the line is on the grid")
        };
        let leg = |leg: &[Vec3]| {
            let (from, to) = (flat(leg[0]), flat(leg[1]));
            let steps = (from.distance(to) * 100.0) as usize + 1;
            let rates = (0..steps).map(|k| rate(from.lerp(to, (k as f64 + 0.5) / steps as f64)));
            rates.sum::<f64>() * from.distance(to) / steps as f64
        };
        points.windows(2).map(leg).sum()
    }
}
