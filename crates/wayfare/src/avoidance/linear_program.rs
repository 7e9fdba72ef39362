//! Finds the velocity nearest to a wanted one, within a top speed and a set of half-spaces.
//!
//! The method is Seidel's incremental linear programming, as in RVO2. It applies the most violated constraint next, so
//! few constraints are ever applied.

use wide::f32x4;

use super::neighbours::MAX_NEIGHBOURS;
use super::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// How many groups of four constraints fit: one constraint for each neighbour, and 12 for walls and obstacles.
const GROUPS: usize = (MAX_NEIGHBOURS + 12) / 4;

/// A velocity may violate a constraint by this many metres a second, which allows for rounding.
pub const ROUNDING: f32 = 1e-4;

/// How many steps of bisection look for the least relaxation of an infeasible program. Five find it to 1 part in 32.
const REFINEMENTS: usize = 5;

/// The threshold of a SIMD lane that holds no constraint. No velocity violates it.
pub const UNUSED: f32 = -1e30;

/// Four vectors, stored axis by axis.
pub type Vec3x4 = [f32x4; 3];

/// A half-space: the velocities whose component along the unit `normal` is at least the threshold.
#[derive(Clone, Copy, Debug, Default)]
pub struct VelocityConstraint<V> {
    pub normal: V,
    pub threshold: f32,
}

impl<V: Vector> VelocityConstraint<V> {
    /// Returns how far a velocity lies outside the half-space. It is negative inside.
    #[inline]
    pub fn violation(&self, velocity: V) -> f32 {
        self.threshold - self.normal.dot(velocity)
    }
}

/// A set of constraints, stored in groups of four, and the solver's memory.
#[derive(Default)]
pub struct VelocityConstraints<V> {
    normals: [Vec3x4; GROUPS],
    thresholds: [f32x4; GROUPS],
    count: usize,
    /// The constraints that the solver has applied so far, in order.
    taken: [VelocityConstraint<V>; 4 * GROUPS],
}

impl<V: Vector> VelocityConstraints<V> {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds a constraint, for which there must be room. Neighbours and obstacles are few enough for that.
    #[inline]
    pub fn push(&mut self, constraint: VelocityConstraint<V>) {
        debug_assert!(self.count < 4 * GROUPS, "the set of constraints is full");
        let (group, lane) = (self.count / 4, self.count % 4);
        if group < GROUPS {
            if lane == 0 {
                (self.normals[group], self.thresholds[group]) = (Vec3x4::default(), UNUSED.into());
            }
            self.set(self.count, constraint);
            self.count += 1;
        }
    }

    /// Adds the constraint of a wall, of which there can be any number. The walls start at index `first`. A full set
    /// keeps those with the highest thresholds, since they bind at the lowest speeds.
    #[inline]
    pub fn push_wall(&mut self, first: usize, wall: VelocityConstraint<V>) {
        if self.count < 4 * GROUPS { self.push(wall) } else { self.replace_loosest(first, wall) }
    }

    #[cold]
    fn replace_loosest(&mut self, first: usize, wall: VelocityConstraint<V>) {
        let threshold = |index: usize| self.get(index).threshold;
        let loosest = (first..self.count).min_by(|&a, &b| threshold(a).total_cmp(&threshold(b)));
        if let Some(index) = loosest.filter(|&index| threshold(index) < wall.threshold) {
            self.set(index, wall);
        }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, constraint: VelocityConstraint<V>) {
        let (group, lane) = (index / 4, index % 4);
        (0..V::AXES).for_each(|axis| self.normals[group][axis].as_mut_array()[lane] = constraint.normal[axis]);
        self.thresholds[group].as_mut_array()[lane] = constraint.threshold;
    }

    /// Adds the first `count` of four constraints.
    #[inline(always)]
    pub fn push_four(&mut self, normals: Vec3x4, thresholds: f32x4, count: usize) {
        if self.count.is_multiple_of(4) && self.count < 4 * GROUPS {
            let (group, is_used) = (self.count / 4, is_before(0, count));
            (0..V::AXES).for_each(|axis| self.normals[group][axis] = is_used & normals[axis]);
            self.thresholds[group] = is_used.bitselect(thresholds, UNUSED.into());
            self.count += count;
        } else {
            (0..count).for_each(|lane| self.push(constraint(&normals, thresholds, lane)));
        }
    }

    #[inline]
    fn get(&self, index: usize) -> VelocityConstraint<V> {
        constraint(&self.normals[index / 4], self.thresholds[index / 4], index % 4)
    }

    pub fn iter(&self) -> impl Iterator<Item = VelocityConstraint<V>> {
        (0..self.count).map(|index| self.get(index))
    }

    /// Returns the index of the constraint that a velocity violates most, using these thresholds in place of the stored
    /// ones.
    #[inline(always)]
    fn most_violated(&self, thresholds: &[f32x4; GROUPS], velocity: V) -> Option<usize> {
        // Each violation carries its constraint's index in its lowest bits, so one maximum finds both.
        let bits = |bits: u32| f32x4::splat(f32::from_bits(bits));
        let (mut worst, lanes) = (f32x4::ZERO, f32x4::from([0, 1, 2, 3].map(f32::from_bits)));
        for ((normals, &least), first) in self.normals.iter().zip(thresholds).zip((0..self.count as u32).step_by(4)) {
            let breach = (0..V::AXES).fold(least, |breach, axis| breach - normals[axis] * velocity[axis]);
            worst = (breach & bits(!31) | lanes | bits(first)).fast_max(worst);
        }
        let [a, b, c, d] = worst.to_array();
        let worst = greater(greater(a, b), greater(c, d));
        (worst > ROUNDING).then_some(worst.to_bits() as usize & 31)
    }

    #[inline]
    pub fn allow(&self, velocity: V) -> bool {
        self.most_violated(&self.thresholds, velocity).is_none()
    }

    /// Returns the allowed velocity that is nearest to `wanted`. If there is none, the first `soft` constraints are all
    /// relaxed by about the least amount that allows one, and stay so. The others must allow standing still.
    #[inline]
    pub fn solve(&mut self, soft: usize, wanted: V, speed: f32) -> V {
        debug_assert!(soft <= self.count, "the soft constraints are among those added");
        self.solve_exactly(wanted, speed).unwrap_or_else(|| self.solve_eased(soft, wanted, speed))
    }

    fn solve_eased(&mut self, soft: usize, wanted: V, speed: f32) -> V {
        let worst = self.iter().take(soft).fold(0.0, |worst, constraint| greater(worst, constraint.threshold));
        let (mut best, mut change) = (V::default(), worst / 2.0);
        for _ in 0..REFINEMENTS {
            for (group, thresholds) in self.thresholds.iter_mut().enumerate().take(soft.div_ceil(4)) {
                *thresholds -= is_before(group, soft) & f32x4::splat(change);
            }
            let found = self.solve_exactly(wanted, speed);
            best = found.unwrap_or(best);
            change = change.abs() / if found.is_some() { -2.0 } else { 2.0 };
        }
        best
    }

    /// Returns the allowed velocity that is nearest to `wanted`, or `None` if no velocity is allowed.
    pub fn solve_exactly(&mut self, wanted: V, speed: f32) -> Option<V> {
        let (mut best, mut untaken) = (wanted.at_most(speed), self.thresholds);
        for count in 0..4 * GROUPS {
            let Some(index) = self.most_violated(&untaken, best) else { break };
            let (constraint, taken) = (self.get(index), &self.taken[..count]);
            untaken[index / 4].as_mut_array()[index % 4] = UNUSED;
            best = match V::AXES {
                2 => on_line(
                    taken,
                    constraint.normal * constraint.threshold,
                    constraint.normal.perpendicular(),
                    wanted,
                    speed,
                )?,
                _ => on_plane(taken, &constraint, wanted, speed)?,
            };
            self.taken[count] = constraint;
        }
        Some(best)
    }
}

/// Finds the best velocity on the boundary of `plane` that also satisfies `constraints`.
#[inline(always)]
fn on_plane<V: Vector>(
    constraints: &[VelocityConstraint<V>],
    plane: &VelocityConstraint<V>,
    wanted: V,
    speed: f32,
) -> Option<V> {
    let (centre, room) = (plane.normal * plane.threshold, speed * speed - plane.threshold * plane.threshold);
    let flatten = |vector: V| vector - plane.normal * plane.normal.dot(vector);
    let mut best = centre + flatten(wanted).at_most(Some(room).filter(|&room| room >= 0.0)?.sqrt());
    for (index, constraint) in constraints.iter().enumerate() {
        if constraint.violation(best) > ROUNDING {
            let (across, slope) =
                Some(flatten(constraint.normal).direction_and_length()).filter(|split| split.1 > 1e-4)?;
            let (n, a) = (plane.normal, across);
            let along = V::from_axes(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            best = on_line(
                &constraints[..index],
                centre + across * (constraint.violation(centre) / slope),
                along,
                wanted,
                speed,
            )?;
        }
    }
    Some(best)
}

/// Finds the best velocity on a line that also satisfies `constraints`. `centre` is the line's point nearest to zero,
/// and `along` is its unit direction.
#[inline(always)]
fn on_line<V: Vector>(constraints: &[VelocityConstraint<V>], centre: V, along: V, wanted: V, speed: f32) -> Option<V> {
    let half = Some(speed * speed - centre.squared()).filter(|&room| room >= 0.0)?.sqrt();
    let (mut low, mut high) = (-half, half);
    for constraint in constraints {
        // A parallel constraint gives a bound so far out that it allows the whole line or none of it.
        let slope = constraint.normal.dot(along);
        let slope = greater(slope.abs(), 1e-9).copysign(slope);
        let (bound, side) = ((constraint.violation(centre) - ROUNDING / 2.0) / slope, f32::INFINITY.copysign(slope));
        (low, high) = (greater(low, lesser(bound, side)), lesser(high, greater(bound, side)));
    }
    (low <= high).then(|| centre + along * lesser(greater(wanted.dot(along), low), high))
}

#[inline(always)]
fn constraint<V: Vector>(normals: &Vec3x4, thresholds: f32x4, lane: usize) -> VelocityConstraint<V> {
    VelocityConstraint {
        normal: V::from_axes(|axis| normals[axis].as_array()[lane]),
        threshold: thresholds.as_array()[lane],
    }
}

/// Returns a mask of the lanes of a group that are among the first `count` constraints.
#[inline(always)]
fn is_before(group: usize, count: usize) -> f32x4 {
    f32x4::from([0.0, 1.0, 2.0, 3.0]).simd_lt(f32x4::splat((count as i32 - 4 * group as i32) as f32))
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::avoidance::fixture::{point, range};
    use crate::math::random::Random;

    fn check_program<V: Vector>(random: &mut Random, constraints: &mut VelocityConstraints<V>) {
        let mut constraint = |_| VelocityConstraint {
            normal: point::<V>(random, 1.0).direction_and_length().0,
            threshold: range(random, -3.0, 0.6),
        };
        let all: Vec<VelocityConstraint<V>> = (0..14).map(&mut constraint).collect();
        constraints.clear();
        all.iter().for_each(|&constraint| constraints.push(constraint));
        let wanted: V = point(random, 4.0);
        let found = constraints.solve(all.len(), wanted, 3.0);
        let breach = |velocity: V| all.iter().map(|constraint| constraint.violation(velocity)).fold(0.0, greater);
        assert!(found.length() <= 3.001);
        for other in (0..2000).map(|_| point::<V>(random, 3.0).at_most(3.0)) {
            assert!(breach(found) <= breach(other) + 0.04);
            assert!(
                breach(other) > 0.0
                    || (breach(found) < 1e-3 && (found - wanted).length() <= (other - wanted).length() + 1e-3)
            );
        }
    }

    #[test]
    fn a_full_set_keeps_its_obstacles_and_the_nearest_walls() {
        let mut random = Random(2);
        for count in [5, 4 * GROUPS, 4 * GROUPS + 1, 100] {
            let mut constraints = VelocityConstraints::default();
            let mut expected = Vec::from_iter((0..count).map(|_| range(&mut random, -9.0, 0.0)));
            // These two obstacles bind less than any wall.
            expected[..2].fill(-10.0);
            let constraint = |&threshold: &f32| VelocityConstraint { normal: Vec2::splat(threshold), threshold };
            expected[..2].iter().map(constraint).for_each(|obstacle| constraints.push(obstacle));
            expected[2..].iter().map(constraint).for_each(|wall| constraints.push_wall(2, wall));
            assert!(constraints.iter().all(|kept| kept.normal == Vec2::splat(kept.threshold)));
            let mut kept = Vec::from_iter(constraints.iter().map(|kept| kept.threshold));
            if count > 4 * GROUPS {
                [&mut kept, &mut expected].into_iter().for_each(|list| list[2..].sort_by(|a, b| b.total_cmp(a)));
                expected.truncate(4 * GROUPS);
            }
            assert_eq!(kept, expected);
        }
    }

    #[test]
    fn no_sampled_velocity_beats_the_chosen_one() {
        // The chosen velocity is the nearest that is allowed or, where none is, about the least bad.
        let (mut random, mut flat, mut solid) =
            (Random(1), VelocityConstraints::<Vec2>::default(), VelocityConstraints::<Vec3>::default());
        for _ in 0..300 {
            check_program(&mut random, &mut flat);
            check_program(&mut random, &mut solid);
        }
    }
}
