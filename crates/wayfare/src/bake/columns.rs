//! Samples a tile on a grid: the places to stand in each column, and which of them are neighbours.
//!
//! Samples give only the ground's topology. Its edges come from barriers, so the grid can be coarse.

use std::cmp::Ordering;

use glam::Vec2;
use wide::f32x4;

use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::{Soup, Triangle};
use super::topology::Facing;
use crate::geometry::{Rect, exact_turn, greater, lesser};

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
    /// Where the samples of a row lie.
    places: Vec<f32>,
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
        self.places.clear();
        self.places.extend((0..metrics.width()).map(|column| metrics.sample(column)));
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

    /// Whether a column in or next to a rectangle has a spot within a range of heights.
    pub fn any_near(&self, rect: Rect, [low, high]: [f32; 2], metrics: &Metrics) -> bool {
        let (Rect { min, max }, width) = (rect.grown(1.51 * metrics.cell), metrics.width());
        let [left, top, right, bottom] = first_samples([min.x, min.y, max.x, max.y], metrics);
        (top..bottom).any(|row| {
            let (first, end) =
                (self.starts[(row * width + left) as usize], self.starts[(row * width + right) as usize]);
            self.spots[first as usize..end as usize].iter().any(|spot| (low <= spot.y) & (spot.y <= high))
        })
    }

    fn rasterize(&mut self, triangle: &Triangle, index: u32, metrics: &Metrics) {
        let (is_floor, width) = (triangle.is_floor(), metrics.width());
        let fringe = if is_floor && triangle.traits.continued != 0b111 { FRINGE } else { 0.0 };
        let rect = triangle.rect.grown(fringe + 0.01 * metrics.cell);
        let [left, top, right, bottom] = first_samples([rect.min.x, rect.min.y, rect.max.x, rect.max.y], metrics);
        let [a, b, c] = triangle.outline();
        let area = exact_turn(a, b, c);
        if (left == right) | (top == bottom) | (area == 0.0) {
            return;
        }
        let winding = if triangle.traits.solid { -area.signum() as i8 } else { 0 };
        let outline = Outline::new([a, b, c]);
        for row in top..bottom {
            let z = metrics.sample(row);
            let inner = outline.crossing(z).unwrap_or([0.0; 2]);
            let outer = if fringe > 0.0 { outline.near(z, fringe) } else { inner };
            let [first, inside, past, end] = first_samples([outer[0], inner[0], inner[1], outer[1]], metrics);
            if first >= end {
                continue;
            }
            let heads = &mut self.heads[(row * width + first) as usize..(row * width + end) as usize];
            let (x, start) = (&self.places[first as usize..end as usize], self.hits.len() as u32);
            self.hits.extend(heads.iter_mut().zip(x).enumerate().map(|(k, (head, &x))| {
                let is_fringe = !(inside..past).contains(&(first + k as i32));
                let (y, next) = (triangle.height(Vec2::new(x, z)), std::mem::replace(head, start + k as u32));
                Hit { y, triangle: index, next, winding: if is_fringe { 0 } else { winding }, is_floor, is_fringe }
            }));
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
        let mut next = head;
        while let Some(&hit) = self.hits.get(next as usize) {
            self.column.push(hit);
            next = hit.next;
        }
        self.column.sort_by(|a, b| b.y.partial_cmp(&a.y).unwrap_or(Ordering::Equal));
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
        let (spots, starts) = (&mut self.spots[..], &self.starts[..]);
        for index in 0..spots.len() {
            let Spot { x, z, y, .. } = spots[index];
            let column = usize::from(z) * width + usize::from(x);
            let mut link = |side: usize, beside: usize| {
                for other in starts[beside]..starts[beside + 1] {
                    let neighbour = &mut spots[other as usize];
                    if (neighbour.y - y).abs() <= stride && neighbour.links[side + 1] == NONE {
                        neighbour.links[side + 1] = index as u32;
                        spots[index].links[side] = other;
                        break;
                    }
                }
            };
            if x > 0 {
                link(0, column - 1);
            }
            if z > 0 {
                link(2, column - width);
            }
        }
    }
}

/// For each coordinate: the first column or row whose sample is not before it, or the width if there is none.
#[inline(always)]
fn first_samples(coordinates: [f32; 4], metrics: &Metrics) -> [i32; 4] {
    let (width, cells) = (metrics.width(), f32x4::from_array(coordinates) * (1.0 / metrics.cell));
    let from_end = ((width - metrics.margin) as f32 + 0.5) - cells;
    let whole = from_end.fast_max(f32x4::ZERO).fast_min((width as f32).into()).fast_trunc_int();
    (wide::i32x4::splat(width) - whole).to_array()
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
