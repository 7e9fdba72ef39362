//! The straight lines from one point that pass through a row of portals.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec2};

use crate::math::geometry::exact_orientation;

/// The directions from a root that are in view. A zero direction bounds nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cone {
    pub left: DVec2,
    pub right: DVec2,
}

impl Cone {
    #[inline(always)]
    pub fn holds(&self, direction: DVec2) -> bool {
        (self.right.perp_dot(direction) >= 0.0) & (self.left.perp_dot(direction) <= 0.0)
    }

    /// The part of the cone between two directions, if that has any width.
    #[inline(always)]
    pub fn between(&self, right: DVec2, left: DVec2) -> Option<Self> {
        let is_open = |bound: DVec2| (bound.x == 0.0) & (bound.y == 0.0);
        let is_in_view = (right.perp_dot(left) > 0.0)
            & ((self.right.perp_dot(left) > 0.0) | is_open(self.right))
            & ((self.left.perp_dot(right) < 0.0) | is_open(self.left));
        is_in_view.then(|| Self {
            right: select_unpredictable(self.right.perp_dot(right) >= 0.0, right, self.right),
            left: select_unpredictable(self.left.perp_dot(left) <= 0.0, left, self.left),
        })
    }

    /// Whether the cone meets an edge before the one that it came in by. Rounding leaves a side with several
    /// vertices slightly crooked, and a cone that grazes it would otherwise cross it back and forth for ever.
    #[inline(always)]
    pub fn meets_sooner(&self, root: Vec2, edge: [Vec2; 2], entry: [Vec2; 2]) -> bool {
        let distance = |[right, left]: [Vec2; 2]| {
            exact_orientation(root, right, left) / (self.right + self.left).perp_dot(left.as_dvec2() - right.as_dvec2())
        };
        let is_before = |end: Vec2| exact_orientation(entry[0], entry[1], end) > 0.0;
        (is_before(edge[0]) | is_before(edge[1])) && distance(edge) < distance(entry)
    }
}

/// The stretch of an edge that a cone sees. Every point is relative to the root, and pairs are right, then left.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    edge: [DVec2; 2],
    ends: [DVec2; 2],
    distances: [f64; 2],
}

impl Window {
    #[inline(always)]
    pub fn new(root: Vec2, cone: Cone, edge: [Vec2; 2]) -> Self {
        let edge = [edge[0].as_dvec2() - root.as_dvec2(), edge[1].as_dvec2() - root.as_dvec2()];
        let (along, offset) = (edge[1] - edge[0], edge[0].perp_dot(edge[1]));
        let end = |bound: DVec2| bound * (offset / bound.perp_dot(along));
        let ends = [end(cone.right), end(cone.left)];
        Self { edge, ends, distances: [ends[0].length(), ends[1].length()] }
    }

    /// By how much the way to each of the edge's two vertices must be shorter than that to the root, for the way by
    /// that vertex to be shorter to all of the window.
    ///
    /// Walking along the edge from a vertex gains on a straight line nowhere, so the window's far end decides.
    /// This is the filter of Xin and Wang (2009).
    #[inline(always)]
    pub fn margins(&self) -> [f64; 2] {
        let by = |near: usize, far: usize| self.edge[near].distance(self.ends[far]) - self.distances[far];
        [by(0, 1), by(1, 0)]
    }

    /// The length of the shortest way from the root through the window to the goal, walls aside.
    #[inline(always)]
    pub fn way_to(&self, mut goal: DVec2) -> f64 {
        let along = self.edge[1] - self.edge[0];
        let behind = along.perp_dot(goal - self.edge[0]);
        if behind > 0.0 {
            goal -= along.perp() * (2.0 * behind / along.length_squared());
        }
        let by = |end: usize| self.distances[end] + self.ends[end].distance(goal);
        let length = match (self.ends[0].perp_dot(goal) < 0.0, self.ends[1].perp_dot(goal) > 0.0) {
            (true, false) => by(0),
            (false, true) => by(1),
            _ => goal.length(),
        };
        // A window seen edge on has no ends that can be told.
        if length.is_finite() { length } else { 0.0 }
    }
}
