//! A* over free leaves, from one end of a flight towards the other.
//!
//! A stop is a point in a leaf. Where the flier fits inside two neighbouring leaves, the way between them is clear
//! without a test. Any other way is swept, but only once its stop comes to the front of the queue.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::ball::Ball;
use crate::geometry::greater;
use crate::queue::Queue;
use crate::volume::{Cube, Face, Octree};

/// The estimate counts this many times. More is faster, and more often takes the longer way round something.
const GREED: f32 = 1.25;

/// A straight shot is tried on coming out into a leaf of at least this level, and after this many expansions.
const ROOMY: u32 = 2;
const SHOT_INTERVAL: u32 = 32;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub at: Vec3,
    /// The way from its parent bends here.
    via: Vec3,
    pub leaf: Cube,
    parent: u32,
    pub cost: f32,
    /// The flier is wholly inside the leaf.
    pub is_inside: bool,
    is_tested: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Frontier {
    goal: Vec3,
    pub stops: Vec<Stop>,
    queue: Queue,
    /// By leaf: the least cost of a way that is known to be clear, and the stop by which it was expanded.
    leaves: FxHashMap<u64, (f32, u32)>,
    /// How many stops are queued, and how many have been expanded since the last shot.
    pub open: usize,
    since_shot: u32,
    /// The expanded stop that is nearest to the goal.
    pub nearest: u32,
}

impl Frontier {
    /// The flier has room at `from`.
    pub fn start(&mut self, tree: &Octree, ball: Ball, from: Vec3, goal: Vec3) {
        self.stops.clear();
        self.queue.clear();
        self.leaves.clear();
        (self.goal, self.open, self.since_shot, self.nearest) = (goal, 0, SHOT_INTERVAL, 0);
        let leaf = tree.leaf_at(from).unwrap_or_default();
        let is_inside = tree.fit(from, leaf, ball.placed) == (from, true);
        self.offer(Stop { at: from, via: from, leaf, parent: NONE, cost: 0.0, is_inside, is_tested: true });
    }

    /// The stop by which a leaf was expanded.
    #[inline]
    pub fn expanded(&self, leaf: Cube) -> Option<u32> {
        self.leaves.get(&leaf.key()).map(|known| known.1).filter(|&stop| stop != NONE)
    }

    #[inline]
    fn offer(&mut self, stop: Stop) {
        let known = self.leaves.entry(stop.leaf.key()).or_insert((f32::INFINITY, NONE));
        if known.1 == NONE && stop.cost < known.0 {
            known.0 = if stop.is_tested { stop.cost } else { known.0 };
            self.queue.push(stop.cost + GREED * stop.at.distance(self.goal), self.stops.len() as u32);
            self.stops.push(stop);
            self.open += 1;
        }
    }

    /// Takes the most promising stop; `None` if it turns out to be of no use.
    pub fn take(&mut self, tree: &Octree, ball: Ball) -> Option<u32> {
        let (index, stop) = loop {
            let index = self.queue.pop()?.1;
            self.open -= 1;
            if self.expanded(self.stops[index as usize].leaf).is_none() {
                break (index, self.stops[index as usize]);
            }
        };
        if !stop.is_tested {
            self.stops[index as usize] = self.test(tree, ball, stop)?;
        }
        self.leaves.insert(stop.leaf.key(), (stop.cost, index));
        let gap = |index: u32| self.stops[index as usize].at.distance_squared(self.goal);
        self.nearest = if gap(index) < gap(self.nearest) { index } else { self.nearest };
        Some(index)
    }

    /// Makes room for the flier at a stop, and sweeps the way there.
    fn test(&self, tree: &Octree, ball: Ball, stop: Stop) -> Option<Stop> {
        let within = stop.leaf.span().grown(-tree.frame.margin);
        let at = if stop.is_inside { stop.at } else { tree.push_out(stop.at, ball.placed, within)? };
        let parent = &self.stops[stop.parent as usize];
        let (via, is_inside) = tree.fit(at, parent.leaf, ball.placed);
        let via = if is_inside && parent.is_inside { via } else { parent.at };
        tree.is_clear(via, at, ball.swept).then_some(Stop { at, via, ..stop })
    }

    /// Offers a stop's successors. Says whether the straight way from it to the goal is clear.
    pub fn expand(&mut self, tree: &Octree, ball: Ball, index: u32) -> bool {
        let stop = self.stops[index as usize];
        let has_more_room =
            self.stops.get(stop.parent as usize).is_some_and(|parent| stop.leaf.level > parent.leaf.level);
        self.since_shot += 1;
        if (has_more_room && stop.leaf.level >= ROOMY) || self.since_shot > SHOT_INTERVAL {
            self.since_shot = 0;
            let Some(touch) = tree.sweep(stop.at, self.goal, ball.placed - tree.frame.margin / 2.0) else {
                return true;
            };
            self.land(tree, ball, index, touch.share);
        }
        let index = self.step_inside(tree, ball, index);
        let stop = self.stops[index as usize];
        tree.neighbours(stop.leaf, |leaf, face| self.offer(self.successor(tree, ball, (index, &stop), leaf, face)));
        false
    }

    /// Offers a stop a little before the end of a shot.
    fn land(&mut self, tree: &Octree, ball: Ball, parent: u32, share: f32) {
        let stop = self.stops[parent as usize];
        let (heading, distance) = (self.goal - stop.at).normalize_and_length();
        let length = greater(distance * share - 0.5, 0.0);
        let at = stop.at + heading * length;
        if let Some(leaf) = tree.leaf_at(at) {
            let is_inside = tree.fit(at, leaf, ball.placed) == (at, true);
            self.offer(Stop { at, via: at, leaf, parent, cost: stop.cost + length, is_inside, is_tested: true });
        }
    }

    /// Goes on from a stop to where the flier is wholly inside its leaf, if there is such a place.
    fn step_inside(&mut self, tree: &Octree, ball: Ball, parent: u32) -> u32 {
        let stop = self.stops[parent as usize];
        let (at, is_inside) = tree.fit(stop.at, stop.leaf, ball.placed);
        if stop.is_inside || !is_inside || !tree.is_clear(stop.at, at, ball.swept) {
            return parent;
        }
        self.stops.push(Stop { at, via: at, parent, cost: stop.cost + stop.at.distance(at), is_inside, ..stop });
        self.leaves.insert(stop.leaf.key(), (stop.cost, self.stops.len() as u32 - 1));
        self.stops.len() as u32 - 1
    }

    /// The stop in a neighbour, about where the shortest way to the goal through their shared face would enter it.
    #[inline]
    fn successor(&self, tree: &Octree, ball: Ball, (parent, stop): (u32, &Stop), leaf: Cube, face: Face) -> Stop {
        let plane = (if face.is_upper { leaf } else { stop.leaf }).min[face.axis] as f32;
        let [before, after] = [stop.at, self.goal].map(|point| (point[face.axis] - plane).abs());
        let mut aim = stop.at + (self.goal - stop.at) * (before / (before + after + 1e-6));
        aim[face.axis] = plane;
        let (smaller, larger) = if leaf.level < stop.leaf.level { (leaf, stop.leaf) } else { (stop.leaf, leaf) };
        let (first, fits_smaller) = tree.fit(aim, smaller, ball.placed);
        let (second, fits_larger) = tree.fit(first, larger, ball.placed);
        let (via, at, is_inside) =
            if smaller == leaf { (second, first, fits_smaller) } else { (first, second, fits_larger) };
        let is_tested = stop.is_inside & fits_smaller & fits_larger;
        Stop { at, via, leaf, parent, cost: stop.cost + stop.at.distance(at), is_inside, is_tested }
    }

    /// The points from a stop back to the start.
    pub fn way_back(&self, index: u32) -> impl Iterator<Item = Vec3> {
        let stops = std::iter::successors(self.stops.get(index as usize), |stop| self.stops.get(stop.parent as usize));
        stops.flat_map(|stop| [stop.at, stop.via])
    }
}
