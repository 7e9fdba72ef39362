//! The tiles of a volume that is baked around agents. All air is solid until the tile under it is baked.
//!
//! Tiles and cells have different grids. So each upright stack of bricks belongs to the tile that its middle is in, and
//! the stacks of one tile are its *column*.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::aabb::Aabb;
use super::frame::VolumeFrame;
use crate::bake::MeshInstance;
use crate::error::Error;
use crate::math::geometry::{Bounds, to_xz};
use crate::mesh::TileCoord;

/// How the tiles of a world divide its volume.
#[derive(Clone)]
pub struct TileGrid {
    pub(super) frame: Arc<VolumeFrame>,
    /// The width of a tile, in metres.
    pub tile_size: f32,
}

#[derive(Clone)]
pub struct BakedTiles {
    pub grid: TileGrid,
    /// The tiles that are baked, each with the triangles that a point could be snapped through, if it has any.
    pub surfaces: BTreeMap<TileCoord, Option<Arc<MeshInstance>>>,
}

impl TileGrid {
    /// Refuses tiles so narrow that the ring of them round a flier's own would not give it room to go on.
    pub(super) fn new(frame: Arc<VolumeFrame>, tile_size: f32) -> Result<Self, Error> {
        let least = 4.0 * (frame.settings.cell + frame.settings.max_radius);
        if tile_size >= least {
            return Ok(Self { frame, tile_size });
        }
        let cause = format!("is {tile_size} m, but the volume's cell and largest radius need at least {least} m");
        Err(Error::value("tile_size", cause))
    }

    /// The side of the largest brick, in cells.
    fn brick_side(&self) -> f64 {
        f64::from(4 << self.frame.coarse)
    }

    /// The lowest corner of a tile's column along X and Z, in cells.
    fn corner(&self, x: i32, z: i32) -> Vec3 {
        let metres = DVec3::new(x.into(), 0.0, z.into()) * f64::from(self.tile_size);
        ((self.frame.to_exact_cells(metres) / self.brick_side() - 0.5).ceil() * self.brick_side()).as_vec3()
    }

    /// A tile's column, in cells; `None` if it is outside the volume. Its height is a power of two, so that its top
    /// splits no large cube.
    pub(super) fn column(&self, TileCoord { x, z }: TileCoord) -> Option<Aabb> {
        let top = (self.frame.domain.max.y.ceil() as u32).next_power_of_two().max(self.brick_side() as u32);
        let column = Aabb { min: self.corner(x, z).with_y(0.0), max: self.corner(x + 1, z + 1).with_y(top as f32) };
        column.overlaps(self.frame.domain).then(|| column.clipped(self.frame.root.aabb()))
    }

    /// The tile whose column holds a point, in cells.
    fn tile_at(&self, point: Vec3) -> TileCoord {
        let TileCoord { x, z } = TileCoord::containing(to_xz(self.frame.to_metres(point)), self.tile_size);
        let (min, max) = (self.corner(x, z), self.corner(x + 1, z + 1));
        let shift = |axis: usize| i32::from(point[axis] >= max[axis]) - i32::from(point[axis] < min[axis]);
        TileCoord { x: x + shift(0), z: z + shift(2) }
    }
}

impl BakedTiles {
    /// Whether any air in a box, in metres, is yet to be baked. There is no air outside the volume's own box.
    pub fn lack_any_in(&self, bounds: Bounds) -> bool {
        let frame = &self.grid.frame;
        let within = frame.aabb_to_cells(bounds).clipped(frame.bounds.grown(frame.margin));
        if !within.min.cmple(within.max).all() {
            return false;
        }
        let (low, high) = (self.grid.tile_at(within.min), self.grid.tile_at(within.max));
        (low.x..=high.x).any(|x| (low.z..=high.z).any(|z| !self.surfaces.contains_key(&TileCoord { x, z })))
    }
}
