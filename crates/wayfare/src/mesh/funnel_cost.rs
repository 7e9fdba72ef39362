//! Estimates the cost of the shortest line through a row of portals, in constant time for each portal.
//!
//! This is the funnel algorithm, but it remembers only two vertices on each side. Searches use it to compare ways
//! without string-pulling each of them.

use glam::Vec2;

use crate::math::geometry::orientation;

/// A point is in view if it is off the line to a bound by less than this share of the bound's distance.
const GRAZE: f32 = 1e-3;

/// The last corner of a line, which is the funnel's root, and the view from there through the portals since.
#[derive(Clone, Copy, Debug, Default)]
pub struct Funnel {
    pub root: Vec2,
    /// The cost of reaching the root.
    pub root_cost: f32,
    /// The vertices that bound the view. One that equals the root bounds nothing.
    left: Vec2,
    right: Vec2,
    /// The ends of the last portal.
    last_left: Vec2,
    last_right: Vec2,
}

impl Funnel {
    pub fn from(root: Vec2, spent: f32) -> Self {
        Self { root, root_cost: spent, left: root, right: root, last_left: root, last_right: root }
    }

    /// The view after the next portal. `rate` is the cost of a metre since the root.
    #[inline(always)]
    pub fn through(&self, right: Vec2, left: Vec2, rate: f32) -> Self {
        let mut next = Self { left, right, last_left: left, last_right: right, ..*self };
        if self.passes(self.left, orientation(self.root, self.left, right)) {
            (next.root, next.root_cost) =
                self.round(self.left, self.last_left, orientation(self.left, self.last_left, right) > 0.0, rate);
        } else if self.passes(self.right, -orientation(self.root, self.right, left)) {
            (next.root, next.root_cost) =
                self.round(self.right, self.last_right, orientation(self.right, self.last_right, left) < 0.0, rate);
        } else {
            if orientation(self.root, self.left, left) > 0.0 {
                next.left = self.left;
            }
            if orientation(self.root, self.right, right) < 0.0 {
                next.right = self.right;
            }
        }
        next
    }

    /// Whether a point that turns this far beyond a bound is hidden by it. Where the root is on the line of a portal,
    /// rounding would otherwise send the way to a point of that portal round its far end.
    #[inline(always)]
    fn passes(&self, bound: Vec2, turn: f32) -> bool {
        turn > 0.0 && turn > GRAZE * self.root.distance_squared(bound)
    }

    /// Moves the root to a corner, and on to `second` if that hides the next portal too. Returns the new root and its
    /// cost.
    #[inline(always)]
    fn round(&self, corner: Vec2, second: Vec2, needs_second: bool, rate: f32) -> (Vec2, f32) {
        let spent = self.root_cost + rate * self.root.distance(corner);
        if needs_second { (second, spent + rate * corner.distance(second)) } else { (corner, spent) }
    }

    /// The cost of reaching a point on the last portal or in the polygon behind it.
    #[inline(always)]
    pub fn cost_to(&self, point: Vec2, rate: f32) -> f32 {
        let there = self.through(point, point, rate);
        there.root_cost + rate * there.root.distance(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_behind_a_corner_costs_the_way_round_it() {
        let funnel = Funnel::from(Vec2::ZERO, 1.0).through(Vec2::new(4.0, -3.0), Vec2::new(4.0, 3.0), 2.0);
        assert_eq!(funnel.cost_to(Vec2::new(8.0, 0.0), 2.0), 1.0 + 2.0 * 8.0);
        for side in [-1.0, 1.0] {
            assert_eq!(funnel.cost_to(Vec2::new(7.0, 7.0 * side), 2.0), 1.0 + 2.0 * (5.0 + 5.0));
        }
    }
}
