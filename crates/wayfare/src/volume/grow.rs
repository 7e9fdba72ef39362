//! Makes trees from the top down, splitting only the cubes that something crosses.

use super::frame::Frame;
use super::span::Span;
use super::tree::{Cube, Node, rank};
use crate::work::{Progress, Workers};

/// Cubes of more than two to this power of cells across are shared among threads.
const WORTH_SHARING: u32 = 5;

/// Something that fills space.
pub trait Filler: Sync {
    /// What of it bears on one cube.
    type Part: Sync;

    /// Whether a cube is solid, if all of it is alike.
    fn verdict(&self, cube: Cube, part: &Self::Part) -> Option<bool>;
    fn split(&self, cube: Cube, part: &Self::Part) -> [Self::Part; 8];
}

pub struct Grower<'a, F> {
    pub frame: &'a Frame,
    pub filler: &'a F,
    pub workers: Workers,
    /// Once it is cancelled, the result is of no use.
    pub progress: &'a Progress,
}

impl<F: Filler> Grower<'_, F> {
    /// It advances the progress by `steps` in all.
    pub fn node(&self, cube: Cube, part: &F::Part, steps: usize) -> Node {
        let is_wanted = cube.span().overlaps(self.frame.domain) && self.progress.check().is_ok();
        let node = match if is_wanted { self.filler.verdict(cube, part) } else { Some(false) } {
            Some(is_solid) => Node::uniform(is_solid),
            None if self.frame.is_brick(cube) => Node::brick(self.bits(cube, part, 64)),
            None if cube.level > self.frame.coarse + WORTH_SHARING => return self.shared_branch(cube, part, steps),
            None => {
                let parts = self.filler.split(cube, part);
                Node::branch(std::array::from_fn(|k| self.node(cube.child(k), &parts[k], 0)))
            }
        };
        self.progress.advance_by(steps);
        node
    }

    fn shared_branch(&self, cube: Cube, part: &F::Part, steps: usize) -> Node {
        let parts = self.filler.split(cube, part);
        let is_split: [bool; 8] = std::array::from_fn(|k| self.filler.verdict(cube.child(k), &parts[k]).is_none());
        let count = is_split.iter().filter(|&&is_split| is_split).count();
        let each = steps.checked_div(count).unwrap_or(0);
        self.progress.advance_by(steps - each * count);
        let grow = |&k: &usize| self.node(cube.child(k), &parts[k], each * usize::from(is_split[k]));
        let children = self.workers.map(&[0, 1, 2, 3, 4, 5, 6, 7], grow);
        Node::branch(children.try_into().expect("each of the eight gives one node"))
    }

    /// A bit for each of a cube's `count` cells.
    fn bits(&self, cube: Cube, part: &F::Part, count: u32) -> u64 {
        match self.filler.verdict(cube, part) {
            Some(false) => 0,
            None if count > 1 => {
                let parts = (0..8).zip(self.filler.split(cube, part));
                parts.fold(0, |bits, (k, part)| {
                    bits | self.bits(cube.child(k), &part, count / 8) << (k as u32 * count / 8)
                })
            }
            _ => u64::MAX >> (64 - count),
        }
    }

    /// `old`, but within the `dirty` boxes what is solid in `under` or in the filler. The boxes hold whole bricks.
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
            self.patch(cube.child(k), &parts[k], [old.child(k), under.child(k)], &dirty)
        }))
    }
}

/// Filled cells by their ranks, in order and each once.
pub struct Voxels(pub Vec<u64>);

impl Filler for Voxels {
    type Part = std::ops::Range<usize>;

    fn verdict(&self, cube: Cube, part: &Self::Part) -> Option<bool> {
        (part.is_empty() || part.len() as u64 == 1 << (3 * cube.level)).then_some(!part.is_empty())
    }

    fn split(&self, cube: Cube, part: &Self::Part) -> [Self::Part; 8] {
        let (first, each) = (rank(cube.min), 1 << (3 * (cube.level - 1)));
        let start =
            |k: usize| part.start + self.0[part.clone()].partition_point(|&cell| cell < first + k as u64 * each);
        std::array::from_fn(|k| start(k)..start(k + 1))
    }
}
