//! Defines the grid of square cells that the oracle works on.

use glam::{Vec2, Vec3Swizzles, vec2};

use crate::bake::scene::Scene;

/// The side of a cell, in metres. Half of its diagonal is half of the margin on the radius.
pub const CELL: f32 = 0.035;

/// Empty cells round the scene, so that every cell with ground has four neighbours.
const BORDER: f32 = 4.3;

/// A cell's place along X and Z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub x: u16,
    pub z: u16,
}

impl Cell {
    /// The neighbour towards +X, +Z, -X or -Z, for sides 0 to 3.
    pub fn beside(self, side: usize) -> Self {
        let (x, z) = [(1, 0), (0, 1), (-1, 0), (0, -1)][side];
        Self { x: self.x.wrapping_add_signed(x), z: self.z.wrapping_add_signed(z) }
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub origin: Vec2,
    pub width: u16,
    pub depth: u16,
}

impl Grid {
    pub fn around(scene: &Scene) -> Self {
        let corners =
            || scene.primitives().flat_map(|primitive| primitive.triangles.as_flattened()).map(|corner| corner.xz());
        let origin = corners().reduce(Vec2::min).unwrap_or_default() - BORDER * CELL;
        let size = (corners().reduce(Vec2::max).unwrap_or_default() - origin) / CELL + BORDER + 1.0;
        assert!(size.max_element() < 4096.0, "the scene is too large for a test by brute force");
        Self { origin, width: size.x as u16, depth: size.y as u16 }
    }

    pub fn count(&self) -> usize {
        usize::from(self.width) * usize::from(self.depth)
    }

    pub fn index(&self, cell: Cell) -> usize {
        usize::from(cell.z) * usize::from(self.width) + usize::from(cell.x)
    }

    pub fn centre(&self, cell: Cell) -> Vec2 {
        self.origin + (vec2(cell.x.into(), cell.z.into()) + 0.5) * CELL
    }

    /// The cell that holds a point, or the nearest one.
    pub fn cell_at(&self, point: Vec2) -> Cell {
        let at = (point - self.origin) / CELL;
        Cell { x: (at.x as u16).min(self.width - 1), z: (at.y as u16).min(self.depth - 1) }
    }

    /// All cells, in the order of their indices.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.depth).flat_map(move |z| (0..width).map(move |x| Cell { x, z }))
    }

    /// The cells that a rectangle touches.
    pub fn cells_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Cell> + use<> {
        let (min, max) = (self.cell_at(min), self.cell_at(max));
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| Cell { x, z }))
    }
}
