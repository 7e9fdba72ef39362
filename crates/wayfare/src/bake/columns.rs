//! Samples a tile on a grid: the places to stand in each column, and which of them are neighbours.
//!
//! Samples give only the ground's topology. Its edges come from barriers, so the grid can be coarse.

use glam::Vec2;

use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::{Soup, Triangle};
use super::topology::Facing;
use crate::geometry::{ceil, floor, greater, lesser, plan};

pub const NONE: u32 = u32::MAX;

/// Floors are sampled this far past their open edges, so that no sample falls down a crack.
const FRINGE: f32 = CRACK / 2.0 + 0.001;

/// A place to stand.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub y: f32,
    pub triangle: u32,
    pub x: u16,
    pub z: u16,
    /// The neighbouring spots towards -X, +X, -Z and +Z.
    pub links: [u32; 4],
}

/// Where a triangle crosses a column.
#[derive(Clone, Copy)]
struct Hit {
    y: f32,
    triangle: u32,
    /// The column's previous hit.
    next: u32,
    /// +1 on entering a solid from above, -1 on leaving it.
    winding: i8,
    is_floor: bool,
    is_fringe: bool,
}

#[derive(Default)]
pub struct Columns {
    /// Row by row, and from the top down within a column.
    pub spots: Vec<Spot>,
    /// Where each column's spots start.
    starts: Vec<u32>,
    heads: Vec<u32>,
    hits: Vec<Hit>,
    column: Vec<Hit>,
}

impl Columns {
    pub fn fill(&mut self, soup: &Soup, metrics: &Metrics) {
        let width = metrics.width() as usize;
        self.heads.clear();
        self.heads.resize(width * width, NONE);
        self.hits.clear();
        for (triangle, index) in soup.triangles.iter().zip(0..) {
            if triangle.traits.facing != Facing::Vertical || triangle.traits.solid {
                self.rasterize(triangle, index, metrics);
            }
        }
        self.spots.clear();
        self.starts.clear();
        for z in 0..width {
            for x in 0..width {
                self.starts.push(self.spots.len() as u32);
                self.resolve(self.heads[z * width + x], x as u16, z as u16, metrics.height - SLACK);
            }
        }
        self.starts.push(self.spots.len() as u32);
        self.link(width, metrics.stride);
    }

    /// Takes spots that were found earlier, in their order, and links them.
    pub fn adopt(&mut self, spots: Vec<Spot>, metrics: &Metrics) {
        let width = metrics.width() as usize;
        let start = |column: usize| {
            spots.partition_point(|spot| usize::from(spot.z) * width + usize::from(spot.x) < column) as u32
        };
        self.starts = (0..=width * width).map(start).collect();
        self.spots = spots;
        self.link(width, metrics.stride);
    }

    fn rasterize(&mut self, triangle: &Triangle, index: u32, metrics: &Metrics) {
        let [a, b, c] = triangle.corners.map(plan);
        let area = crate::geometry::exact_turn(a, b, c);
        if area == 0.0 {
            return;
        }
        let (is_floor, width) = (triangle.is_floor(), metrics.width());
        let winding = if triangle.traits.solid { -area.signum() as i8 } else { 0 };
        let fringe = if is_floor && triangle.traits.continued != 0b111 { FRINGE } else { 0.0 };
        let first_from = |coordinate: f32| ceil(metrics.in_cells(coordinate) - 0.5).clamp(0, width);
        let rect = triangle.rect.grown(fringe);
        let outline = Outline::new([a, b, c]);
        let last_row = floor(metrics.in_cells(rect.max.y) - 0.49).min(width - 1);
        for row in first_from(rect.min.y - 0.01 * metrics.cell)..=last_row {
            let z = metrics.sample(row);
            let inner = outline.crossing(z).map_or([0, 0], |ends| ends.map(first_from));
            let outer = if fringe > 0.0 { outline.near(z, fringe).map(first_from) } else { inner };
            let heads = &mut self.heads[(row * width) as usize..][..width as usize];
            for column in outer[0]..outer[1] {
                let is_fringe = column < inner[0] || column >= inner[1];
                let y = triangle.height(Vec2::new(metrics.sample(column), z));
                let next = std::mem::replace(&mut heads[column as usize], self.hits.len() as u32);
                let winding = if is_fringe { 0 } else { winding };
                self.hits.push(Hit { y, triangle: index, next, winding, is_floor, is_fringe });
            }
        }
    }

    /// Keeps a column's floors that have room above them and are outside every solid.
    fn resolve(&mut self, head: u32, x: u16, z: u16, height: f32) {
        let spot = |hit: &Hit| Spot { y: hit.y, triangle: hit.triangle, x, z, links: [NONE; 4] };
        let Some(first) = self.hits.get(head as usize) else { return };
        if first.next == NONE {
            return self.spots.extend(first.is_floor.then(|| spot(first)));
        }
        self.column.clear();
        self.column.extend(std::iter::successors(Some(first), |hit| self.hits.get(hit.next as usize)));
        self.column.sort_by(|a, b| b.y.total_cmp(&a.y));
        let (mut above, mut depth, mut ceiling) = (0, 0, f32::INFINITY);
        let mut taken: Option<&Hit> = None;
        for hit in self.column.iter().filter(|hit| hit.is_floor) {
            while self.column[above].y > hit.y + CRACK {
                (depth, ceiling) = (depth + i32::from(self.column[above].winding), self.column[above].y);
                above += 1;
            }
            if depth > 0 || ceiling - hit.y < height {
                continue;
            }
            match taken {
                Some(other) if other.y - hit.y <= CRACK && (hit.is_fringe || !other.is_fringe) => continue,
                Some(other) if other.y - hit.y <= CRACK => drop(self.spots.pop()),
                _ => {}
            }
            self.spots.push(spot(hit));
            taken = Some(hit);
        }
    }

    fn link(&mut self, width: usize, stride: f32) {
        for index in 0..self.spots.len() {
            let Spot { x, z, y, .. } = self.spots[index];
            let column = usize::from(z) * width + usize::from(x);
            for (side, exists, step) in [(0, x > 0, 1), (2, z > 0, width)] {
                let others = if exists { self.starts[column - step]..self.starts[column - step + 1] } else { 0..0 };
                for other in others {
                    let neighbour = &mut self.spots[other as usize];
                    if (neighbour.y - y).abs() <= stride && neighbour.links[side + 1] == NONE {
                        neighbour.links[side + 1] = index as u32;
                        self.spots[index].links[side] = other;
                        break;
                    }
                }
            }
        }
    }
}

/// A triangle in plan, its corners ordered by Z.
struct Outline {
    corners: [Vec2; 3],
    /// X for each Z along the long edge, the first short one and the second.
    slopes: [f32; 3],
}

impl Outline {
    fn new(mut corners: [Vec2; 3]) -> Self {
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if corners[i].y > corners[j].y {
                corners.swap(i, j);
            }
        }
        let slope = |i: usize, j: usize| match corners[j] - corners[i] {
            step if step.y > 0.0 => step.x / step.y,
            _ => 0.0,
        };
        Self { corners, slopes: [slope(0, 2), slope(0, 1), slope(1, 2)] }
    }

    /// Both triangles of an edge compute it from the same end, so each sample falls in exactly one of them.
    fn ends(&self, z: f32) -> [f32; 2] {
        let short = usize::from(z >= self.corners[1].y);
        let a = self.corners[0].x + (z - self.corners[0].y) * self.slopes[0];
        let b = self.corners[short].x + (z - self.corners[short].y) * self.slopes[1 + short];
        [lesser(a, b), greater(a, b)]
    }

    fn crossing(&self, z: f32) -> Option<[f32; 2]> {
        (self.corners[0].y <= z && z < self.corners[2].y).then(|| self.ends(z))
    }

    /// The extent along X of the triangle grown by `margin`.
    fn near(&self, z: f32, margin: f32) -> [f32; 2] {
        let (low, high) = (greater(z - margin, self.corners[0].y), lesser(z + margin, self.corners[2].y));
        if low > high {
            return [0.0; 2];
        }
        let (a, b, middle) = (self.ends(low), self.ends(high), self.corners[1]);
        let x = if low <= middle.y && middle.y <= high { middle.x } else { a[0] };
        [lesser(lesser(a[0], b[0]), x) - margin, greater(greater(a[1], b[1]), x) + margin]
    }
}
