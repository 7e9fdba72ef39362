//! The triangles near a tile.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::triangle::{Shell, Triangle};
use crate::area::Area;
use crate::bake::metrics::Metrics;
use crate::bake::solids::Solid;
use crate::geometry::{Plane, fingerprint, greater, lift};

#[derive(Default)]
pub struct Soup {
    pub triangles: Vec<Triangle>,
    /// The plane of each open shell's rim.
    pub rims: Vec<Plane>,
    floors: Vec<u32>,
    /// The ends of each floor's edges, as hashes.
    floor_ends: Vec<[u64; 3]>,
    floor_edges: FxHashSet<u64>,
    rim_numbers: FxHashMap<[u32; 5], u32>,
}

impl Soup {
    /// Takes triangles into the coordinates of the tile whose corner is `origin`.
    pub fn fill(&mut self, faces: impl Iterator<Item = ([Vec3; 3], Area, Solid)>, origin: Vec2, metrics: &Metrics) {
        self.triangles.clear();
        self.floors.clear();
        self.rims.clear();
        self.rim_numbers.clear();
        let shift = lift(origin, 0.0);
        faces.for_each(|([a, b, c], area, solid)| {
            let shell = match solid {
                Solid::None => Shell::NONE,
                Solid::Closed => Shell::CLOSED,
                Solid::Open(rim) => Shell::open(self.rim_number(Plane { point: rim.point - shift, ..rim })),
            };
            let triangle = Triangle::new([a - shift, b - shift, c - shift], area, shell, metrics);
            self.floors.extend(triangle.is_floor().then_some(self.triangles.len() as u32));
            self.triangles.push(triangle);
        });
        self.find_open_edges(metrics);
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

    fn find_open_edges(&mut self, metrics: &Metrics) {
        let key = |from: u64, to: u64| from.wrapping_add(to.rotate_left(29));
        self.floor_edges.clear();
        self.floor_ends.clear();
        for &floor in &self.floors {
            let ends @ [a, b, c] = self.triangles[floor as usize].corners.map(fingerprint);
            self.floor_ends.push(ends);
            [key(a, b), key(b, c), key(c, a)].into_iter().for_each(|edge| _ = self.floor_edges.insert(edge));
        }
        for (&floor, &[a, b, c]) in self.floors.iter().zip(&self.floor_ends) {
            let is_open = |from: u64, to: u64| u8::from(!self.floor_edges.contains(&key(to, from)));
            let floor = &mut self.triangles[floor as usize];
            floor.open_edges = is_open(a, b) | is_open(b, c) << 1 | is_open(c, a) << 2;
            floor.padding = if floor.open_edges == 0 { floor.padding } else { greater(metrics.padding, floor.padding) };
        }
    }
}
