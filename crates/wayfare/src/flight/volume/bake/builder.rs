//! Builds octrees from the top down, splitting only the cubes that something crosses.

use crate::flight::volume::aabb::Aabb;
use crate::flight::volume::frame::VolumeFrame;
use crate::flight::volume::node::{Cube, OctreeNode, morton_code};
use crate::tasks::{Progress, Workers};

/// Cubes that are more than this many levels above a cell are split before they are shared among threads.
const WORTH_SHARING: u32 = 5;

/// This many cubes keep all threads busy to the end, though they differ widely in cost.
const ENOUGH_CUBES: usize = 128;

/// Something that makes space solid, such as triangles, items or voxels.
pub trait SolidSource: Sync {
    /// The part of the source that affects one cube.
    type Subset: Send + Sync;

    /// Whether some of a cube may be solid, and some free.
    fn is_split(&self, cube: Cube, subset: &Self::Subset) -> bool;

    /// Whether a cube that is not split is solid.
    fn is_solid(&self, cube: Cube, subset: &Self::Subset) -> bool;

    /// Divides a cube's subset among its eight children.
    fn split(&self, cube: Cube, subset: &Self::Subset) -> [Self::Subset; 8];

    /// Whether a cube needs smaller cells than a brick of its size has.
    fn wants_finer(&self, _: Cube, _: &Self::Subset) -> bool {
        false
    }

    /// The solid cells of a cube that is a brick.
    fn brick(&self, cube: Cube, subset: &Self::Subset) -> u64 {
        self.bits(cube, subset, 64)
    }

    /// A bit for each of a cube's `count` cells that is not wholly free.
    fn bits(&self, cube: Cube, subset: &Self::Subset, count: u32) -> u64 {
        match self.is_split(cube, subset) {
            true if count > 1 => (0..8).zip(self.split(cube, subset)).fold(0, |bits, (k, subset)| {
                bits | self.bits(cube.child(k), &subset, count / 8) << (k as u32 * count / 8)
            }),
            false if !self.is_solid(cube, subset) => 0,
            _ => u64::MAX >> (64 - count),
        }
    }
}

/// Builds the nodes for one source.
pub struct TreeBuilder<'a, F> {
    pub frame: &'a VolumeFrame,
    pub source: &'a F,
    pub workers: Workers,
    /// Once this is cancelled, the builder stops early and its result must be thrown away.
    pub progress: &'a Progress,
}

impl<F: SolidSource> TreeBuilder<'_, F> {
    /// Builds the node for a cube, and advances the progress by `steps` in all.
    pub fn node(&self, cube: Cube, subset: &F::Subset, steps: usize) -> OctreeNode {
        self.nodes(&[(cube, subset)], steps).swap_remove(0)
    }

    /// Builds the nodes for cubes of one size. They are split a level at a time until there are enough to share among
    /// threads.
    fn nodes(&self, cubes: &[(Cube, &F::Subset)], steps: usize) -> Vec<OctreeNode> {
        let branches: Vec<_> = cubes.iter().copied().filter(|&(cube, subset)| self.is_branch(cube, subset)).collect();
        let is_large = branches.first().is_some_and(|(cube, _)| cube.level > self.frame.coarse + WORTH_SHARING);
        if !is_large || branches.len() >= ENOUGH_CUBES {
            let each = steps / cubes.len();
            self.progress.advance_by(steps - each * cubes.len());
            return self.workers.map(cubes, |&(cube, subset)| {
                self.progress.advance_by(each);
                self.build(cube, subset)
            });
        }
        let subsets = self.workers.map(&branches, |&(cube, subset)| self.source.split(cube, subset));
        let children = branches
            .iter()
            .zip(&subsets)
            .flat_map(|(&(cube, _), subsets)| (0..8).map(move |k| (cube.child(k), &subsets[k])));
        let mut built = self.nodes(&Vec::from_iter(children), steps).into_iter();
        let mut branches = branches.iter().peekable();
        let assemble = |&(cube, subset): &(Cube, &F::Subset)| match branches.next_if(|branch| branch.0.min == cube.min)
        {
            Some(_) => {
                OctreeNode::branch(std::array::from_fn(|_| built.next().expect("each branch has eight children")))
            }
            None => self.build(cube, subset),
        };
        cubes.iter().map(assemble).collect()
    }

    fn is_wanted(&self, cube: Cube) -> bool {
        cube.aabb().overlaps(self.frame.domain) && self.progress.check().is_ok()
    }

    fn is_branch(&self, cube: Cube, subset: &F::Subset) -> bool {
        self.is_wanted(cube) && self.source.is_split(cube, subset) && !self.frame.is_brick(cube)
    }

    /// Builds the node for a cube on this thread.
    fn build(&self, cube: Cube, subset: &F::Subset) -> OctreeNode {
        let is_wanted = self.is_wanted(cube);
        if !is_wanted || !self.source.is_split(cube, subset) {
            OctreeNode::uniform(is_wanted && self.source.is_solid(cube, subset))
        } else if self.frame.is_brick(cube) && !self.source.wants_finer(cube, subset) {
            OctreeNode::brick(self.source.brick(cube, subset))
        } else {
            let subsets = self.source.split(cube, subset);
            OctreeNode::branch(std::array::from_fn(|k| self.build(cube.child(k), &subsets[k])))
        }
    }

    /// Returns `old`, with the `dirty` boxes replaced by what is solid in `under` or in the source. The boxes must hold
    /// whole bricks.
    pub fn patch(&self, cube: Cube, subset: &F::Subset, [old, under]: [&OctreeNode; 2], dirty: &[Aabb]) -> OctreeNode {
        let aabb = cube.aabb();
        let dirty: Vec<Aabb> = dirty.iter().copied().filter(|dirty| dirty.overlaps(aabb)).collect();
        if dirty.is_empty() {
            return old.clone();
        }
        if self.frame.is_brick(cube) || dirty.iter().any(|dirty| dirty.holds(aabb.min) && dirty.holds(aabb.max)) {
            return under.union(&self.node(cube, subset, 0));
        }
        let subsets = self.source.split(cube, subset);
        OctreeNode::branch(std::array::from_fn(|k| {
            self.patch(cube.child(k), &subsets[k], [&old.child(k), &under.child(k)], &dirty)
        }))
    }
}

/// The Morton codes of filled cells, sorted and without repeats.
pub struct VoxelSource(pub Vec<u64>);

impl SolidSource for VoxelSource {
    type Subset = std::ops::Range<usize>;

    fn is_split(&self, cube: Cube, subset: &Self::Subset) -> bool {
        !subset.is_empty() && (subset.len() as u64) < 1 << (3 * cube.level)
    }

    fn is_solid(&self, _: Cube, subset: &Self::Subset) -> bool {
        !subset.is_empty()
    }

    fn split(&self, cube: Cube, subset: &Self::Subset) -> [Self::Subset; 8] {
        let (first, each) = (morton_code(cube.min), 1 << (3 * (cube.level - 1)));
        let start =
            |k: usize| subset.start + self.0[subset.clone()].partition_point(|&cell| cell < first + k as u64 * each);
        std::array::from_fn(|k| start(k)..start(k + 1))
    }
}
