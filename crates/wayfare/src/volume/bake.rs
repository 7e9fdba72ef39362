//! Baking a volume, and changing parts of one.

use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3};

use super::convex::{Block, Convexes};
use super::frame::Frame;
use super::grow::{Grower, Voxels};
use super::octree::{Octree, Volume};
use super::sealed::Pockets;
use super::settings::VolumeSettings;
use super::span::Span;
use super::tree::{Node, rank};
use super::triangles::Triangles;
use crate::bake::{BakeReport, Instance, Stage, Stopwatch, instances_of};
use crate::error::Error;
use crate::level::Level;
use crate::work::{Progress, Workers};

/// The steps of progress for the tree, and for its pockets.
const STEPS: usize = 1 << 28;

/// The largest flier in a volume of voxels, in voxels.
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
        let frame = Frame::new(settings, level.origin())?;
        Workers::run(settings.threads, |workers| {
            let mut watch = Stopwatch::start();
            progress.begin(2 * STEPS);
            let instances = instances_of(level, workers);
            watch.charge(Stage::Solids);
            let wanted = [frame.bricks_round(frame.domain)];
            let (filler, near) =
                Triangles::new(&frame, instances.iter().flat_map(|instance| instance.faces()), &wanted);
            frame.check_surfaces(filler.surfaces())?;
            let root = Grower { frame: &frame, filler: &filler, workers, progress }.node(frame.root, &near, STEPS);
            drop(filler);
            watch.charge(Stage::Sampling);
            progress.check()?;
            let volume = Self::of_tree(frame, root, workers);
            watch.charge(Stage::Linking);
            progress.advance_by(STEPS);
            progress.check().map(|()| (volume, watch.report()))
        })
    }

    /// A grid of cubes with this side in metres, from zero upwards along each axis, of which these are filled.
    /// It serves fliers of up to 15 cubes in radius.
    pub fn from_voxels(size: [u32; 3], cell: f32, filled: impl IntoIterator<Item = [u32; 3]>) -> Result<Self, Error> {
        let sides = UVec3::from(size).as_vec3() * cell;
        let settings =
            VolumeSettings { cell, max_radius: VOXEL_RADIUS * cell, ..VolumeSettings::new(sides / 2.0, sides) };
        let frame = Frame::new(&settings, DVec3::ZERO)?;
        let place = |voxel: [u32; 3]| match UVec3::from(voxel) {
            voxel if voxel.cmplt(size.into()).all() => Ok(rank(voxel.as_ivec3() + frame.bounds.min.round().as_ivec3())),
            voxel => Err(Error::InvalidGeometry(format!("the voxel {voxel} is outside the grid of {size:?}"))),
        };
        let mut ranks = filled.into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
        ranks.sort_unstable();
        ranks.dedup();
        let (all, workers) = (0..ranks.len(), Workers::Pool);
        let root = Grower { frame: &frame, filler: &Voxels(ranks), workers, progress: &Progress::new() }
            .node(frame.root, &all, 0);
        Ok(Self::of_tree(frame, root, workers))
    }

    fn of_tree(frame: Frame, root: Node, workers: Workers) -> Self {
        let mut tree = Octree { frame: Arc::new(frame), base: root.clone(), root, pockets: Arc::default() };
        tree.pockets = Arc::new(Pockets::new(&tree, workers));
        Self(Arc::new(tree))
    }
}

impl Octree {
    /// The box, in metres, in which an edit within `bounds` can change cells.
    pub fn reach_of(&self, bounds: (Vec3, Vec3)) -> Option<(Vec3, Vec3)> {
        let span = self.frame.bricks_round(self.frame.span_to_cells(bounds));
        let (min, max) = (span.min.max(Vec3::ZERO), span.max.min(self.frame.root.span().max));
        span.overlaps(self.frame.domain).then(|| (self.frame.to_metres(min), self.frame.to_metres(max)))
    }

    fn dirty(&self, boxes: &[(Vec3, Vec3)]) -> Vec<Span> {
        boxes.iter().map(|&bounds| self.frame.bricks_round(self.frame.span_to_cells(bounds))).collect()
    }

    /// Takes in that the level has changed within these boxes. They must be filled again afterwards.
    pub fn rebake(
        &mut self,
        boxes: &[(Vec3, Vec3)],
        level: &[Arc<Instance>],
        workers: Workers,
        progress: &Progress,
    ) -> Result<(), Error> {
        let (frame, dirty) = (&*self.frame, self.dirty(boxes));
        let (filler, near) = Triangles::new(frame, level.iter().flat_map(|instance| instance.faces()), &dirty);
        frame.check_surfaces(filler.surfaces())?;
        let grower = Grower { frame, filler: &filler, workers, progress };
        self.base = grower.patch(frame.root, &near, [&self.base, &Node::Free], &dirty);
        Pockets::breach(&mut self.pockets, &dirty);
        progress.check()
    }

    /// Makes the cells within these boxes what the level and the blocks fill.
    pub fn refill(
        &mut self,
        boxes: &[(Vec3, Vec3)],
        blocks: &[Block],
        workers: Workers,
        progress: &Progress,
    ) -> Result<(), Error> {
        let frame = &*self.frame;
        let filler = Convexes(blocks.iter().flat_map(|block| block.parts(frame)).collect());
        frame.check_surfaces(filler.0.iter().map(|part| (part.span, f32::INFINITY)))?;
        let (near, grower) =
            (filler.near(frame.root, 0..filler.0.len() as u32), Grower { frame, filler: &filler, workers, progress });
        self.root = grower.patch(frame.root, &near, [&self.root, &self.base], &self.dirty(boxes));
        progress.check()
    }

    /// Whether it has the cells of another version, which takes no longer than they differ.
    pub fn is_like(&self, other: &Self) -> bool {
        self.root == other.root
    }

    /// Makes what obstacles have filled stay for good.
    pub fn harden(&mut self) {
        self.base = self.root.clone();
    }
}
