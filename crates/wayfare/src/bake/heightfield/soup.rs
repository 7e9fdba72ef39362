//! The triangles near a tile, and which of them touch each cell.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use wide::f32x4;

use super::triangle::{Shell, THIN, Triangle};
use crate::area::Area;
use crate::bake::metrics::Metrics;
use crate::bake::solids::Solid;
use crate::geometry::{Plane, after, greater, lesser, lift};
use crate::sets::Buckets;

#[derive(Default)]
pub struct Soup {
    pub triangles: Vec<Triangle>,
    /// The plane of each open shell's rim.
    pub rims: Vec<Plane>,
    /// For each cell, row by row: the triangles that touch it, floors with their padding.
    cells: Buckets<u32>,
    width: i32,
    entries: Vec<(u32, u32)>,
    floor_edges: FxHashSet<u64>,
    rim_numbers: FxHashMap<[u32; 5], u32>,
}

impl Soup {
    /// Takes triangles into the coordinates of the tile whose corner is `origin`.
    pub fn fill(&mut self, faces: impl Iterator<Item = ([Vec3; 3], Area, Solid)>, origin: Vec2, metrics: &Metrics) {
        self.triangles.clear();
        self.rims.clear();
        self.rim_numbers.clear();
        let shift = lift(origin, 0.0);
        faces.for_each(|([a, b, c], area, solid)| {
            let shell = match solid {
                Solid::None => Shell::None,
                Solid::Closed => Shell::Closed,
                Solid::Open(rim) => Shell::Open(self.rim_number(Plane { point: rim.point - shift, ..rim })),
            };
            self.triangles.push(Triangle::new([a - shift, b - shift, c - shift], area, shell, metrics));
        });
        self.find_open_edges();
    }

    fn rim_number(&mut self, rim: Plane) -> u32 {
        if self.rims.last() == Some(&rim) {
            return self.rims.len() as u32 - 1;
        }
        let key = [rim.point.x, rim.point.y, rim.point.z, rim.slope.x, rim.slope.y].map(f32::to_bits);
        *self.rim_numbers.entry(key).or_insert_with(|| {
            self.rims.push(rim);
            self.rims.len() as u32 - 1
        })
    }

    fn find_open_edges(&mut self) {
        let key = |from: u64, to: u64| from.wrapping_add(to.rotate_left(29));
        self.floor_edges.clear();
        for floor in self.triangles.iter().filter(|triangle| triangle.is_floor()) {
            let ends = floor.corners.map(fingerprint);
            self.floor_edges.extend((0..3).map(|k| key(ends[k], ends[after(k, 3)])));
        }
        for floor in self.triangles.iter_mut().filter(|triangle| triangle.is_floor()) {
            let ends = floor.corners.map(fingerprint);
            let is_open = |k: usize| !self.floor_edges.contains(&key(ends[after(k, 3)], ends[k]));
            floor.open_edges = (0..3).fold(0, |bits, k| bits | u8::from(is_open(k)) << k);
        }
    }

    /// Sorts the triangles into cells.
    pub fn bin(&mut self, metrics: &Metrics) {
        self.width = metrics.width();
        self.entries.clear();
        let last = Vec2::splat(self.width as f32 - 0.5);
        for (triangle, index) in self.triangles.iter().zip(0..) {
            let padding = THIN + if triangle.is_floor() { metrics.padding } else { 0.0 };
            let (low, high) =
                (metrics.in_cells(triangle.rect.min - padding), metrics.in_cells(triangle.rect.max + padding));
            if high.cmplt(Vec2::ZERO).any() || low.cmpge(last + 0.5).any() {
                continue;
            }
            let (low, high) = (low.max(Vec2::ZERO).min(last).as_ivec2(), high.min(last).as_ivec2());
            let is_thin = low.x == high.x || low.y == high.y || (high - low).max_element() == 1;
            let rows = (!is_thin).then(|| Rows::new(triangle, padding, metrics));
            for z in low.y..=high.y {
                let [first, last] = rows.as_ref().map_or([low.x, high.x], |rows| rows.extent(z, [low.x, high.x]));
                self.entries.extend((z * self.width + first..z * self.width + last + 1).map(|at| (at as u32, index)));
            }
        }
        self.cells.fill((self.width * self.width) as usize, &self.entries);
    }

    /// The triangles that touch a cell; none beyond the window.
    #[inline]
    pub fn in_cell(&self, x: i32, z: i32) -> &[u32] {
        let is_inside = (x as u32) < self.width as u32 && (z as u32) < self.width as u32;
        if is_inside { self.cells.get((z * self.width + x) as usize) } else { &[] }
    }
}

/// A hash of a position, wide enough to stand for it.
#[inline]
fn fingerprint(point: Vec3) -> u64 {
    let [x, y, z] = (point + 0.0).to_array().map(|at| u64::from(at.to_bits()));
    let mixed = (x << 32 | z).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32 ^ y << 16).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 31
}

/// Where each edge of a triangle bounds it along X, as a linear function of the row.
struct Rows {
    step: f32x4,
    lower: f32x4,
    upper: f32x4,
}

impl Rows {
    fn new(triangle: &Triangle, padding: f32, metrics: &Metrics) -> Self {
        let [x, z] = triangle.normals;
        let room = (f32x4::splat(padding) - triangle.distances(metrics.column(0, 0))) / f32x4::splat(metrics.cell);
        let (is_upper, is_lower) = (x.simd_gt(f32x4::splat(1e-4)), x.simd_lt(f32x4::splat(-1e-4)));
        let scale = f32x4::ONE / (is_upper | is_lower).select(x, f32x4::ONE);
        // Each edge is furthest out on one of the row's two sides.
        let start = (room - z.simd_lt(f32x4::ZERO).select(z, f32x4::ZERO)) * scale;
        let (lower, upper) = (is_lower.select(start, f32x4::splat(-1e9)), is_upper.select(start, f32x4::splat(1e9)));
        Self { step: -z * scale, lower, upper }
    }

    /// The first and last cell that the triangle touches in a row, of those from `first` to `last`.
    #[inline]
    fn extent(&self, row: i32, [first, last]: [i32; 2]) -> [i32; 2] {
        let shift = self.step * f32x4::splat(row as f32);
        let ([a, b, c, _], [d, e, f, _]) = ((self.lower + shift).to_array(), (self.upper + shift).to_array());
        let (low, high) = (greater(greater(a, b), c), lesser(lesser(d, e), f));
        [(low as i32).clamp(first, last + 1), (high as i32).clamp(first - 1, last)]
    }
}
