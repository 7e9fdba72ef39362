//! The cheapest line through a row of segments, where each leg has its own cost for a metre.
//!
//! That cost is convex in the places along the segments, and each place bears only on its two neighbours. So Newton's
//! method finds them all at once, by solving a tridiagonal system. Moving one point at a time would crawl where two
//! are close, as on the sides of a thin strip.

use glam::Vec2;

use crate::math::geometry::{greater, lesser};

/// Every leg counts as this many metres high too, so that the cost is smooth where two points meet.
const ROUNDING: f32 = 0.002;

/// A step that would gain less than this share of the cost is not taken, since that is near the precision of an `f32`
/// sum.
const SETTLED: f32 = 1e-5;

/// The most steps of one solve. It only bounds the work, since Newton's method usually needs a few.
const MAX_STEPS: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
struct SlidingPoint {
    /// The segment that it slides on, which has no length if it is fixed.
    ends: [Vec2; 2],
    direction: Vec2,
    length: f32,
    /// How far along it is, in metres.
    place: f32,
    /// The cost of a metre on to the next point.
    rate: f32,
    /// The first and second derivative of the cost by its place, and the mixed one with the next point's.
    slope: f32,
    curvature: f32,
    coupling: f32,
    step: f32,
    /// Its step, where that is not for the system to decide.
    held: Option<f32>,
    /// The share of the next point's step that is taken off its own.
    ratio: f32,
}

impl SlidingPoint {
    /// Returns a step of 0 if the point presses against an end of its segment.
    fn fixed_step(&self) -> Option<f32> {
        ((self.place <= 0.0 && self.slope >= 0.0) || (self.place >= self.length && self.slope <= 0.0)).then_some(0.0)
    }

    #[inline]
    fn moved(&self, share: f32) -> f32 {
        // Rounding must not leave a point that was sent to an end just short of it.
        let place = self.place + share * self.step;
        if place >= self.length * (1.0 - 1e-6) { self.length } else { greater(place, 0.0) }
    }

    #[inline]
    fn at(&self, place: f32) -> Vec2 {
        if place >= self.length { self.ends[1] } else { self.ends[0] + self.direction * place }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Chain {
    points: Vec<SlidingPoint>,
}

impl Chain {
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Adds a point that slides between two ends, and starts near `at`. `rate` holds from there to the next point.
    pub fn push(&mut self, ends: [Vec2; 2], at: Vec2, rate: f32) {
        let (direction, length) = ((ends[1] - ends[0]).normalize_or_zero(), ends[0].distance(ends[1]));
        let place = if at == ends[1] { length } else { lesser(greater(direction.dot(at - ends[0]), 0.0), length) };
        self.points.push(SlidingPoint { ends, direction, length, place, rate, ..SlidingPoint::default() });
    }

    /// A point that only the rounding keeps from an end of its segment is exactly that end.
    pub fn position(&self, index: usize) -> Vec2 {
        let point = &self.points[index];
        match point.place {
            place if place < lesser(ROUNDING, point.length / 2.0) => point.ends[0],
            place if place > point.length - ROUNDING => point.ends[1],
            place => point.at(place),
        }
    }

    /// Moves the points to their best places, and returns the cost.
    pub fn solve(&mut self) -> f32 {
        let mut cost = self.cost(0.0);
        for _ in 0..MAX_STEPS {
            self.differentiate();
            self.aim_by_newton();
            let lower = self.advance(cost).or_else(|| {
                // Against the ends of the segments Newton's step may lead uphill, which each point's own never does.
                self.points
                    .iter_mut()
                    .for_each(|point| point.step = point.fixed_step().unwrap_or(-point.slope / point.curvature));
                self.advance(cost)
            });
            let Some(lower) = lower else { break };
            cost = lower;
        }
        cost
    }

    /// Takes as much of the steps as lowers the cost, and returns the new cost; `None` if no real gain is to be had.
    fn advance(&mut self, cost: f32) -> Option<f32> {
        let promise: f32 = self.points.iter().map(|point| point.slope * (point.place - point.moved(1.0))).sum();
        let shares = std::iter::successors(Some(1.0), |share| Some(share * 0.3));
        let shares = shares.take_while(|share| share * promise > SETTLED * cost);
        let is_enough = |&(share, lower): &(f32, f32)| lower < cost - 0.1 * share * promise;
        let (share, lower) = shares.map(|share| (share, self.cost(share))).find(is_enough)?;
        self.points.iter_mut().for_each(|point| point.place = point.moved(share));
        Some(lower)
    }

    /// The cost after this share of each point's step.
    fn cost(&self, share: f32) -> f32 {
        let leg = |pair: &[SlidingPoint]| pair[1].at(pair[1].moved(share)) - pair[0].at(pair[0].moved(share));
        self.points
            .windows(2)
            .map(|pair| pair[0].rate * (leg(pair).length_squared() + ROUNDING * ROUNDING).sqrt())
            .sum()
    }

    fn differentiate(&mut self) {
        self.points.iter_mut().for_each(|point| (point.slope, point.curvature, point.coupling) = (0.0, 0.0, 0.0));
        for k in 1..self.points.len() {
            let [from, to] = &mut self.points[k - 1..=k] else { continue };
            let leg = to.at(to.place) - from.at(from.place);
            let length = (leg.length_squared() + ROUNDING * ROUNDING).sqrt();
            let (leaves, arrives) = (from.direction.dot(leg) / length, to.direction.dot(leg) / length);
            let stiffness = from.rate / length;
            from.slope -= from.rate * leaves;
            to.slope += from.rate * arrives;
            // The small excess keeps a step finite where a leg runs along its segment.
            from.curvature += stiffness * (1.0001 - leaves * leaves);
            to.curvature += stiffness * (1.0001 - arrives * arrives);
            from.coupling = stiffness * (leaves * arrives - from.direction.dot(to.direction));
        }
    }

    /// Finds Newton's steps. A point that would overshoot is held at the end of its segment, and the rest allow for that.
    fn aim_by_newton(&mut self) {
        self.points.iter_mut().for_each(|point| point.held = point.fixed_step());
        for _ in 0..3 {
            self.solve_steps();
            let mut is_within = true;
            for point in self.points.iter_mut().filter(|point| point.held.is_none()) {
                if point.moved(1.0) != point.place + point.step {
                    point.step = point.moved(1.0) - point.place;
                    (point.held, is_within) = (Some(point.step), false);
                }
            }
            if is_within {
                return;
            }
        }
    }

    /// Solves the tridiagonal system for the steps, by the Thomas algorithm.
    fn solve_steps(&mut self) {
        let (mut coupling, mut ratio, mut step) = (0.0, 0.0, 0.0);
        for point in &mut self.points {
            let pivot = greater(point.curvature - coupling * ratio, 1e-5 * point.curvature);
            (ratio, step) = point
                .held
                .map_or_else(|| (point.coupling / pivot, (-point.slope - coupling * step) / pivot), |held| (0.0, held));
            (coupling, point.ratio, point.step) = (point.coupling, ratio, step);
        }
        step = 0.0;
        for point in self.points.iter_mut().rev() {
            point.step -= point.ratio * step;
            step = point.step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_through_a_dear_strip_obeys_snells_law() {
        let mut chain = Chain::default();
        let border = |y: f32| [Vec2::new(-20.0, y), Vec2::new(20.0, y)];
        let (from, to) = (Vec2::new(-6.0, -4.0), Vec2::new(6.0, 5.0));
        chain.push([from; 2], from, 1.0);
        chain.push(border(0.0), Vec2::new(-15.0, 0.0), 3.0);
        chain.push(border(1.0), Vec2::new(15.0, 1.0), 1.0);
        chain.push([to; 2], to, 0.0);
        chain.solve();
        let sine = |leg: usize| (chain.position(leg + 1) - chain.position(leg)).normalize().x;
        assert!((sine(0) - 3.0 * sine(1)).abs() < 0.02 && (sine(0) - sine(2)).abs() < 0.02);
    }
}
