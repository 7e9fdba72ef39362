//! Bakes a volume, and rebuilds parts of one after `edits`.
//!
//! A bake finds the `openings` that need finer cells, has the `builder` make a tree round the `triangles`, and finds
//! the pockets. The `items` of a world go into a second tree, which shares the nodes that they leave untouched. A
//! volume that follows agents is baked one `tile` at a time.

mod builder;
mod edits;
mod items;
mod openings;
mod raster;
mod tile;
mod triangles;

use std::sync::Arc;

use glam::{DVec3, UVec3};
pub use openings::MAX_HALVINGS;
pub use tile::AirTile;

use self::builder::{TreeBuilder, VoxelSource};
use self::openings::{OpeningFinder, refined};
use self::triangles::TriangleSource;
use super::aabb::Aabb;
use super::frame::VolumeFrame;
use super::geometry::IndexedGeometry;
use super::node::{OctreeNode, morton_code};
use super::octree::{Octree, Volume};
use super::pockets::Pockets;
use super::settings::VolumeSettings;
use super::snap::thin_parts;
use crate::bake::{BakeReport, BakeStage, Stopwatch, instances_of};
use crate::error::Error;
use crate::level::Level;
use crate::tasks::{Progress, Workers};

/// The steps of progress for building the tree, and again for the rest. There are many, so that they divide finely
/// among cubes.
const STEPS: usize = 1 << 28;

/// The radius of the largest flier in a volume of voxels, in voxels.
const VOXEL_RADIUS: f32 = 15.0;

impl Volume {
    /// Bakes the space round a level's triangles. Faces block from both sides, and closed solids are filled.
    pub fn bake(level: &Level, settings: &VolumeSettings) -> Result<Self, Error> {
        Ok(Self::bake_with(level, settings, &Progress::new())?.0)
    }

    /// As [`bake`](Self::bake), with progress, cancellation and the time of each stage.
    pub fn bake_with(
        level: &Level,
        settings: &VolumeSettings,
        progress: &Progress,
    ) -> Result<(Self, BakeReport), Error> {
        let plain = VolumeFrame::new(settings, level.origin(), 0)?;
        let workers = Workers::new(settings.threads);
        let mut watch = Stopwatch::start();
        progress.begin(2 * STEPS);
        let geometry = IndexedGeometry::new(instances_of(level, workers));
        plain.check_surfaces(geometry.surfaces(&plain))?;
        watch.charge(BakeStage::Solids);
        workers.map(&geometry.instances, |instance| _ = instance.bvh());
        let domain = Aabb { min: plain.to_metres(plain.domain.min), max: plain.to_metres(plain.domain.max) };
        let surfaces = thin_parts(&geometry.instances, &plain, workers);
        watch.charge(BakeStage::Binning);
        let finder = OpeningFinder::new(settings);
        let openings = if settings.refine { finder.find(&geometry, &[domain], workers, progress) } else { Vec::new() };
        let frame = refined(plain, &openings, finder.spacing);
        watch.charge(BakeStage::Barriers);
        let (source, near) =
            TriangleSource::new(&frame, &geometry, &openings, &[frame.bricks_round(frame.domain)], workers);
        let root = TreeBuilder { frame: &frame, source: &source, workers, progress }.node(frame.root, &near, STEPS);
        watch.charge(BakeStage::Sampling);
        progress.check()?;
        let tree = Octree { surfaces: Arc::new(IndexedGeometry::new(surfaces)), ..Octree::with_pockets(frame, root) };
        watch.charge(BakeStage::Linking);
        progress.advance_by(STEPS);
        progress.check().map(|()| (Self(Arc::new(tree)), watch.report()))
    }

    /// Makes a volume from a grid of `size` cubes, of which those in `filled` are solid. Each cube has a side of `cell`
    /// metres, and the grid runs from zero upwards along each axis. The volume serves fliers of up to 15 cubes in
    /// radius.
    pub fn from_voxels(size: [u32; 3], cell: f32, filled: impl IntoIterator<Item = [u32; 3]>) -> Result<Self, Error> {
        let (sides, max_radius) = (UVec3::from(size).as_vec3() * cell, VOXEL_RADIUS * cell);
        let settings = VolumeSettings { cell, max_radius, refine: false, ..VolumeSettings::new(sides / 2.0, sides) };
        let frame = VolumeFrame::new(&settings, DVec3::ZERO, 0)?;
        let place = |voxel: [u32; 3]| match UVec3::from(voxel) {
            voxel if voxel.cmplt(size.into()).all() => {
                Ok(morton_code(voxel.as_ivec3() + frame.bounds.min.round().as_ivec3()))
            }
            voxel => Err(Error::InvalidGeometry(format!("the voxel {voxel} is outside the grid of {size:?}"))),
        };
        let mut codes = filled.into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
        codes.sort_unstable();
        codes.dedup();
        let (all, workers) = (0..codes.len(), Workers::ALL);
        let root = TreeBuilder { frame: &frame, source: &VoxelSource(codes), workers, progress: &Progress::new() }
            .node(frame.root, &all, 0);
        Ok(Self(Arc::new(Octree::with_pockets(frame, root))))
    }
}

impl Octree {
    fn with_pockets(frame: VolumeFrame, root: OctreeNode) -> Self {
        let tree = Self::new(frame, root);
        Self { pockets: Arc::new(Pockets::new(&tree)), ..tree }
    }
}
