//! Random volumes for unit tests, with the plain list of cells that they were made from.

use glam::{IVec3, UVec3, Vec3};

use super::aabb::Aabb;
use super::octree::Volume;
use crate::math::random::Random;

/// How many cells a test volume has along each axis. It is no power of two, so its box cuts through bricks.
pub const SIDE: u32 = 10;

pub struct RandomVolume {
    pub volume: Volume,
    /// The solid cells, in the octree's coordinates.
    pub solids: Vec<IVec3>,
}

impl RandomVolume {
    /// Makes each cell solid with the chance `density`.
    pub fn new(random: &mut Random, density: f64) -> Self {
        let all = (0..SIDE.pow(3)).map(|k| [k % SIDE, k / SIDE % SIDE, k / SIDE / SIDE]);
        let filled: Vec<[u32; 3]> = all.filter(|_| random.unit() < density).collect();
        let volume = Volume::from_voxels([SIDE; 3], 1.0, filled.iter().copied()).unwrap();
        let first = volume.0.frame.bounds.min.as_ivec3();
        Self { volume, solids: filled.into_iter().map(|cell| first + UVec3::from(cell).as_ivec3()).collect() }
    }

    /// The distance from a point to the nearest solid cell, by brute force.
    pub fn clearance(&self, point: Vec3) -> f32 {
        let cells = self.solids.iter().map(|cell| Aabb { min: cell.as_vec3(), max: cell.as_vec3() + 1.0 });
        cells.map(|cell| cell.nearest(point).distance(point)).fold(f32::INFINITY, f32::min)
    }
}
