//! Builds a tree from the top down, by the surface area heuristic.
//!
//! A line enters a box about as often as the box's surface is large. So each split is the one, of a few along each axis,
//! with the least sum of surface times triangles. That sets a level's large floors and walls apart from its small clutter,
//! which a split at the median does not.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use wide::f32x4;

use super::tree::{Child, MAX_DEPTH, Node, Tree, Triangle};

/// The most triangles in a leaf. Two are usually the halves of a quad, which have one box.
const MAX_LEAF: usize = 2;
/// Triangles are sorted into this many bins along each axis. More find hardly better splits.
const BINS: usize = 12;
/// From this depth on, triangles are simply halved. Fourteen more levels of four then hold more than any level has.
const MAX_HEURISTIC_DEPTH: usize = MAX_DEPTH - 14;
/// Boxes are grown by this many metres, so that a line along the side of a triangle's box is inside it.
const PADDING: f32 = 1e-5;

#[derive(Clone, Copy)]
struct Bounds {
    min: Vec3A,
    max: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn of(triangle: &Triangle) -> Self {
        let [a, b, c] = triangle.corners.map(Vec3A::from);
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    fn half_surface(self) -> f32 {
        let size = Vec3::from(self.max - self.min);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// The box round some triangles, and their number.
#[derive(Clone, Copy)]
struct Bin(Bounds, usize);

impl Bin {
    const EMPTY: Self = Self(Bounds::EMPTY, 0);

    fn add(&mut self, other: Self) -> Self {
        *self = Self(self.0.union(other.0), self.1 + other.1);
        *self
    }

    fn cost(self) -> f32 {
        self.0.half_surface() * self.1 as f32
    }
}

/// A run of the tree's triangles.
#[derive(Clone)]
struct Run {
    range: Range<usize>,
    bounds: Bounds,
    /// The box round the centres of the triangles' boxes.
    centres: Bounds,
}

impl Tree {
    /// Builds a tree. There must be at least one triangle.
    pub fn new(triangles: Vec<Triangle>) -> Self {
        debug_assert!(!triangles.is_empty(), "a child without triangles stands for a node");
        let mut tree = Self { nodes: Vec::new(), triangles };
        tree.add_node(tree.run(0..tree.triangles.len()), 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    fn run(&self, range: Range<usize>) -> Run {
        let (mut bounds, mut centres) = (Bounds::EMPTY, Bounds::EMPTY);
        for own in self.triangles[range.clone()].iter().map(Bounds::of) {
            (bounds, centres) = (bounds.union(own), centres.union(Bounds { min: own.centre(), max: own.centre() }));
        }
        Run { range, bounds, centres }
    }

    /// Adds the node for a run and all nodes below it, and returns its index.
    fn add_node(&mut self, run: Run, depth: usize) -> u32 {
        debug_assert!(depth <= MAX_DEPTH, "a walk's stack has room for the deepest node");
        let (parts, index) = (self.split_in_four(run, depth < MAX_HEURISTIC_DEPTH), self.nodes.len());
        let lanes = |value: &dyn Fn(Bounds) -> f32| {
            f32x4::from([0, 1, 2, 3].map(|lane| value(parts.get(lane).map_or(Bounds::EMPTY, |part| part.bounds))))
        };
        let sides = |axis: usize| {
            [lanes(&|own| (own.min[axis] - PADDING).next_down()), lanes(&|own| (own.max[axis] + PADDING).next_up())]
        };
        self.nodes.push(Node { bounds: [0, 1, 2].map(sides), children: Default::default() });
        for (lane, part) in parts.into_iter().enumerate() {
            self.nodes[index].children[lane] = match part.range.len() {
                count @ ..=MAX_LEAF => Child { index: part.range.start as u32, count: count as u32 },
                _ => Child { index: self.add_node(part, depth + 1), count: 0 },
            };
        }
        index as u32
    }

    /// Splits a run, and then its largest parts, until there are four or all are leaves.
    fn split_in_four(&mut self, run: Run, by_surface: bool) -> Vec<Run> {
        let mut parts = Vec::with_capacity(4);
        parts.push(run);
        while parts.len() < 4 {
            let size = |part: &Run| if by_surface { part.bounds.half_surface() } else { part.range.len() as f32 };
            let splittable = parts.iter().enumerate().filter(|(_, part)| part.range.len() > MAX_LEAF);
            let Some((largest, _)) = splittable.max_by(|a, b| size(a.1).total_cmp(&size(b.1))) else { break };
            let Run { range, centres, .. } = parts.swap_remove(largest);
            let triangles = &mut self.triangles[range.clone()];
            let count = by_surface.then(|| split_by_surface(triangles, centres)).flatten();
            let middle = range.start + count.unwrap_or_else(|| split_in_half(triangles, centres));
            parts.extend([self.run(range.start..middle), self.run(middle..range.end)]);
        }
        parts
    }
}

/// Moves the triangles on one side of the best split to the front, and returns their number. Returns `None` if all have
/// one centre.
fn split_by_surface(triangles: &mut [Triangle], centres: Bounds) -> Option<usize> {
    let scale = BINS as f32 / (centres.max - centres.min).max(Vec3A::splat(PADDING));
    let bins_of = |own: Bounds| ((own.centre() - centres.min) * scale).to_array().map(|at| (at as usize).min(BINS - 1));
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for own in triangles.iter().map(Bounds::of) {
        bins.iter_mut().zip(bins_of(own)).for_each(|(row, bin)| _ = row[bin].add(Bin(own, 1)));
    }
    let splits = (0..3).filter_map(|axis| Some((cheapest_split(&bins[axis])?, axis)));
    let ((_, last_bin), axis) = splits.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    let mut count = 0;
    for index in 0..triangles.len() {
        if bins_of(Bounds::of(&triangles[index]))[axis] <= last_bin {
            triangles.swap(count, index);
            count += 1;
        }
    }
    Some(count)
}

/// Returns the cost of the best split that has triangles on both sides, and the last bin before it.
fn cheapest_split(bins: &[Bin; BINS]) -> Option<(f32, usize)> {
    let (mut before, mut after) = ([Bin::EMPTY; BINS], Bin::EMPTY);
    let mut sum = Bin::EMPTY;
    before.iter_mut().zip(bins).for_each(|(total, &bin)| *total = sum.add(bin));
    let splits = (1..BINS).rev().filter(|&first| bins[first].1 > 0 && before[first - 1].1 > 0);
    let costs = splits.map(|first| (before[first - 1].cost() + after.add(bins[first]).cost(), first - 1));
    costs.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Moves the lower half of the triangles along the longest axis to the front, and returns their number.
fn split_in_half(triangles: &mut [Triangle], centres: Bounds) -> usize {
    let (axis, half) = ((centres.max - centres.min).max_position(), triangles.len() / 2);
    let place = |triangle: &Triangle| Bounds::of(triangle).centre()[axis];
    triangles.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
    half
}
