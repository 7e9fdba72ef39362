//! Builds octrees from the top down, splitting only the cubes that something crosses.

use crate::flight::volume::frame::Frame;
use crate::flight::volume::span::Span;
use crate::flight::volume::tree::{Cube, Node, rank};
use crate::tasks::{Progress, Workers};

/// Cubes that are more than this many levels above a cell are split before they are shared among threads.
const WORTH_SHARING: u32 = 5;

/// This many cubes keep all threads busy to the end, though they differ widely in cost.
const ENOUGH_CUBES: usize = 128;

/// Something that makes space solid, such as triangles, items or voxels.
pub trait Filler: Sync {
    /// The part of the source that affects one cube.
    type Part: Send + Sync;

    /// Whether some of a cube may be solid, and some free.
    fn is_split(&self, cube: Cube, part: &Self::Part) -> bool;

    /// Whether a cube that is not split is solid.
    fn is_solid(&self, cube: Cube, part: &Self::Part) -> bool;

    /// Divides a cube's subset among its eight children.
    fn split(&self, cube: Cube, part: &Self::Part) -> [Self::Part; 8];

    /// Whether a cube needs smaller cells than a brick of its size has.
    fn wants_finer(&self, _: Cube, _: &Self::Part) -> bool {
        false
    }

    /// The solid cells of a cube that is a brick.
    fn brick(&self, cube: Cube, part: &Self::Part) -> u64 {
        self.bits(cube, part, 64)
    }

    /// A bit for each of a cube's `count` cells that is not wholly free.
    fn bits(&self, cube: Cube, part: &Self::Part, count: u32) -> u64 {
        match self.is_split(cube, part) {
            true if count > 1 => (0..8)
                .zip(self.split(cube, part))
                .fold(0, |bits, (k, part)| bits | self.bits(cube.child(k), &part, count / 8) << (k as u32 * count / 8)),
            false if !self.is_solid(cube, part) => 0,
            _ => u64::MAX >> (64 - count),
        }
    }
}

/// Builds the nodes for one source.
pub struct Grower<'a, F> {
    pub frame: &'a Frame,
    pub filler: &'a F,
    pub workers: Workers,
    /// Once this is cancelled, the builder stops early and its result must be thrown away.
    pub progress: &'a Progress,
}

impl<F: Filler> Grower<'_, F> {
    /// Builds the node for a cube, and advances the progress by `steps` in all.
    pub fn node(&self, cube: Cube, part: &F::Part, steps: usize) -> Node {
        self.nodes(&[(cube, part)], steps).swap_remove(0)
    }

    /// Builds the nodes for cubes of one size. They are split a level at a time until there are enough to share among
    /// threads.
    fn nodes(&self, cubes: &[(Cube, &F::Part)], steps: usize) -> Vec<Node> {
        let branches: Vec<_> = cubes.iter().copied().filter(|&(cube, part)| self.is_branch(cube, part)).collect();
        let is_large = branches.first().is_some_and(|(cube, _)| cube.level > self.frame.coarse + WORTH_SHARING);
        if !is_large || branches.len() >= ENOUGH_CUBES {
            let each = steps / cubes.len();
            self.progress.advance_by(steps - each * cubes.len());
            return self.workers.map(cubes, |&(cube, part)| {
                self.progress.advance_by(each);
                self.grow(cube, part)
            });
        }
        let parts = self.workers.map(&branches, |&(cube, part)| self.filler.split(cube, part));
        let children =
            branches.iter().zip(&parts).flat_map(|(&(cube, _), parts)| (0..8).map(move |k| (cube.child(k), &parts[k])));
        let mut grown = self.nodes(&Vec::from_iter(children), steps).into_iter();
        let mut branches = branches.iter().peekable();
        let assemble = |&(cube, part): &(Cube, &F::Part)| match branches.next_if(|branch| branch.0.min == cube.min) {
            Some(_) => Node::branch(std::array::from_fn(|_| grown.next().expect("each branch has eight children"))),
            None => self.grow(cube, part),
        };
        cubes.iter().map(assemble).collect()
    }

    fn is_wanted(&self, cube: Cube) -> bool {
        cube.span().overlaps(self.frame.domain) && self.progress.check().is_ok()
    }

    fn is_branch(&self, cube: Cube, part: &F::Part) -> bool {
        self.is_wanted(cube) && self.filler.is_split(cube, part) && !self.frame.is_brick(cube)
    }

    /// Builds the node for a cube on this thread.
    fn grow(&self, cube: Cube, part: &F::Part) -> Node {
        let is_wanted = self.is_wanted(cube);
        if !is_wanted || !self.filler.is_split(cube, part) {
            Node::uniform(is_wanted && self.filler.is_solid(cube, part))
        } else if self.frame.is_brick(cube) && !self.filler.wants_finer(cube, part) {
            Node::brick(self.filler.brick(cube, part))
        } else {
            let parts = self.filler.split(cube, part);
            Node::branch(std::array::from_fn(|k| self.grow(cube.child(k), &parts[k])))
        }
    }

    /// Returns `old`, with the `dirty` boxes replaced by what is solid in `under` or in the source. The boxes must hold
    /// whole bricks.
    pub fn patch(&self, cube: Cube, part: &F::Part, [old, under]: [&Node; 2], dirty: &[Span]) -> Node {
        let span = cube.span();
        let dirty: Vec<Span> = dirty.iter().copied().filter(|dirty| dirty.overlaps(span)).collect();
        if dirty.is_empty() {
            return old.clone();
        }
        if self.frame.is_brick(cube) || dirty.iter().any(|dirty| dirty.holds(span.min) && dirty.holds(span.max)) {
            return under.union(&self.node(cube, part, 0));
        }
        let parts = self.filler.split(cube, part);
        Node::branch(std::array::from_fn(|k| {
            self.patch(cube.child(k), &parts[k], [&old.child(k), &under.child(k)], &dirty)
        }))
    }
}

/// The Morton codes of filled cells, sorted and without repeats.
pub struct Voxels(pub Vec<u64>);

impl Filler for Voxels {
    type Part = std::ops::Range<usize>;

    fn is_split(&self, cube: Cube, part: &Self::Part) -> bool {
        !part.is_empty() && (part.len() as u64) < 1 << (3 * cube.level)
    }

    fn is_solid(&self, _: Cube, part: &Self::Part) -> bool {
        !part.is_empty()
    }

    fn split(&self, cube: Cube, part: &Self::Part) -> [Self::Part; 8] {
        let (first, each) = (rank(cube.min), 1 << (3 * (cube.level - 1)));
        let start =
            |k: usize| part.start + self.0[part.clone()].partition_point(|&cell| cell < first + k as u64 * each);
        std::array::from_fn(|k| start(k)..start(k + 1))
    }
}
