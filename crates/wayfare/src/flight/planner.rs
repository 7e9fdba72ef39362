//! Searches from both ends at once, and turns to the nearest reachable point when the goal is out of reach.
//!
//! The end with the smaller frontier goes first. So a search gets out of a hangar before it floods the sky round one,
//! and a goal that is shut in costs only the room that it is shut in.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::ball::Ball;
use super::frontier::Frontier;
use crate::volume::Octree;

/// After this many goals in a row have turned out to be shut in, the search floods all that the start can reach.
const MAX_RETRIES: u32 = 6;

#[derive(Clone, Debug, Default)]
pub struct Planner {
    pub ball: Ball,
    start: Vec3,
    /// The goal that was asked for.
    wanted: Vec3,
    /// From the start, and from the goal.
    frontiers: [Frontier; 2],
    /// The leaves that goals have been shut in.
    sealed: FxHashSet<u64>,
    retries: u32,
    pub is_partial: bool,
    pub expansions: u64,
    /// From the start; empty until the search is finished.
    pub way: Vec<Vec3>,
}

impl Planner {
    /// The flier has room at both ends.
    pub fn start(&mut self, tree: &Octree, ball: Ball, start: Vec3, goal: Vec3) {
        (self.ball, self.start, self.wanted, self.retries, self.expansions) = (ball, start, goal, 0, 1);
        self.is_partial = false;
        self.sealed.clear();
        self.way.clear();
        if tree.pocket(start) == tree.pocket(goal) { self.begin(tree, goal) } else { self.settle(tree) }
    }

    fn begin(&mut self, tree: &Octree, goal: Vec3) {
        if tree.is_clear(self.start, goal, self.ball.swept) {
            return self.way.extend([self.start, goal]);
        }
        self.frontiers[0].start(tree, self.ball, self.start, goal);
        self.frontiers[1].start(tree, self.ball, goal, self.start);
    }

    /// Makes for the nearest point to the goal that is not known to be out of reach.
    fn settle(&mut self, tree: &Octree) {
        let (pocket, reach) = (tree.pocket(self.start), self.start.distance(self.wanted));
        let may_reach = |leaf: crate::volume::Cube| {
            !self.sealed.contains(&leaf.key()) && tree.pocket(leaf.span().middle()) == pocket
        };
        let nearest = tree.nearest_room(self.wanted, self.ball.placed, reach, tree.pocket_span(self.start), may_reach);
        (self.is_partial, self.retries) = (true, self.retries + 1);
        self.begin(tree, nearest.unwrap_or(self.start));
    }

    /// Searches on for at most `budget` expansions. Says whether the search is finished.
    pub fn run(&mut self, tree: &Octree, budget: u64) -> bool {
        let end = self.expansions.saturating_add(budget);
        while self.way.is_empty() && self.expansions < end {
            self.expansions += 1;
            match self.frontiers.each_ref().map(|frontier| frontier.open) {
                [0, _] => self.give_up(tree),
                [_, 0] if self.retries < MAX_RETRIES => {
                    let shut = &self.frontiers[1];
                    let leaves = shut.stops.iter().map(|stop| stop.leaf).filter(|&leaf| shut.expanded(leaf).is_some());
                    self.sealed.extend(leaves.map(|leaf| leaf.key()));
                    self.settle(tree);
                }
                [forward, backward] => self.advance(tree, usize::from((1..forward).contains(&backward))),
            }
        }
        !self.way.is_empty()
    }

    fn advance(&mut self, tree: &Octree, side: usize) {
        let Some(index) = self.frontiers[side].take(tree, self.ball) else { return };
        let (stop, other) = (self.frontiers[side].stops[index as usize], &self.frontiers[1 - side]);
        let meets = |&theirs: &u32| {
            let theirs = &other.stops[theirs as usize];
            (stop.is_inside && theirs.is_inside) || tree.is_clear(stop.at, theirs.at, self.ball.swept)
        };
        let met = other.expanded(stop.leaf).filter(meets);
        if let Some(theirs) = met.or_else(|| self.frontiers[side].expand(tree, self.ball, index).then_some(0)) {
            let [forward, backward] = if side == 0 { [index, theirs] } else { [theirs, index] };
            self.trace(forward);
            self.way.extend(self.frontiers[1].way_back(backward));
        }
    }

    /// Ends at the nearest of all that the start can reach.
    fn give_up(&mut self, tree: &Octree) {
        let (frontier, goal) = (&self.frontiers[0], tree.frame.bounds.nearest(self.wanted));
        let reached = |leaf| frontier.expanded(leaf).is_some();
        let reach = frontier.stops[frontier.nearest as usize].at.distance(goal);
        let nearest = tree.nearest_room(goal, self.ball.placed, reach, tree.frame.bounds, reached);
        let stop = nearest.and_then(|at| frontier.expanded(tree.leaf_at(at)?)).unwrap_or(frontier.nearest);
        let (from, to) = (frontier.stops[stop as usize].at, nearest.unwrap_or(goal));
        self.trace(stop);
        self.way.push(from + (to - from) * tree.sweep(from, to, self.ball.swept).map_or(1.0, |touch| touch.share));
        self.is_partial = true;
    }

    fn trace(&mut self, forward: u32) {
        self.way.extend(self.frontiers[0].way_back(forward));
        self.way.reverse();
    }
}
