//! Turns velocity obstacles into ORCA's half-spaces (van den Berg, Guy, Lin and Manocha, 2011), four pairs at a time.
//!
//! This differs from the paper in one way: a pair on course to collide always swerves, where the paper's nearest way
//! out may be to brake. Braking is what makes a symmetric meeting stall.

use std::marker::PhantomData;

use wide::f32x4;

use super::linear_program::{Vec3x4, VelocityConstraints};
use super::neighbours::MAX_NEIGHBOURS;
use super::vector::Vector;

/// Overlapping bodies are asked to part within this many seconds.
const SEPARATION_SECONDS: f32 = 0.1;

/// Picks a side for a pair that meets exactly head on. It is a sideways speed, as a share of their distance each
/// second.
const BIAS: f32 = 1e-3;

/// Four pairs of an agent and a neighbour.
#[derive(Clone, Copy, Default)]
pub struct PairX4 {
    /// The vector from the agent to the neighbour, which must not be zero.
    pub offsets: Vec3x4,
    /// The agent's velocity minus the neighbour's.
    pub closings: Vec3x4,
    /// The sum of both radii.
    pub radii: f32x4,
    /// The share of the avoiding that the agent does.
    pub shares: f32x4,
}

impl PairX4 {
    /// Adds the constraints that keep an agent with this velocity clear of the first `count` neighbours for `horizon`
    /// seconds.
    #[inline(always)]
    pub fn add_constraints<V: Vector>(
        &self,
        velocity: V,
        horizon: f32,
        count: usize,
        constraints: &mut VelocityConstraints<V>,
    ) {
        let velocities = std::array::from_fn(|axis| f32x4::splat(velocity[axis.min(V::AXES - 1)]));
        let (normals, thresholds) = self.constraints::<V>(velocities, horizon);
        constraints.push_four(normals, thresholds, count);
    }

    /// Returns the normals and thresholds of the four constraints, where each lane may have a different agent.
    #[inline(always)]
    pub fn constraints<V: Vector>(&self, velocities: Vec3x4, horizon: f32) -> (Vec3x4, f32x4) {
        let (normal, change) = escape::<V>(self.offsets, self.closings, aside::<V>(self.offsets), self.radii, horizon);
        (normal, (0..V::AXES).fold(change * self.shares, |sum, axis| sum + normal[axis] * velocities[axis]))
    }
}

/// One agent paired with each of its neighbours.
#[derive(Default)]
pub struct AgentPairs<V> {
    count: usize,
    groups: [PairX4; MAX_NEIGHBOURS / 4],
    vector: PhantomData<V>,
}

impl<V: Vector> AgentPairs<V> {
    #[inline]
    pub fn push(&mut self, offset: V, closing: V, radii: f32, share: f32) {
        debug_assert!(self.count < MAX_NEIGHBOURS, "an agent has too many neighbours");
        let (group, lane) = (&mut self.groups[self.count % MAX_NEIGHBOURS / 4], self.count % 4);
        for axis in 0..V::AXES {
            group.offsets[axis].as_mut_array()[lane] = offset[axis];
            group.closings[axis].as_mut_array()[lane] = closing[axis];
        }
        (group.radii.as_mut_array()[lane], group.shares.as_mut_array()[lane]) = (radii, share);
        self.count += 1;
    }

    #[inline]
    pub fn add_constraints(&self, velocity: V, horizon: f32, constraints: &mut VelocityConstraints<V>) {
        for (group, first) in self.groups.iter().zip((0..self.count).step_by(4)) {
            group.add_constraints(velocity, horizon, (self.count - first).min(4), constraints);
        }
    }
}

/// Computes [`Vector::aside`] for four vectors.
#[inline(always)]
fn aside<V: Vector>([x, y, z]: Vec3x4) -> Vec3x4 {
    if V::AXES == 2 {
        return [-y, x, z];
    }
    let is_upright = ((x * x + z * z) * 100.0).simd_lt(y * y);
    [is_upright.select(y, -z), is_upright & -x, is_upright.select(f32x4::ZERO, x)]
}

/// Returns the outward normal of the velocity obstacle near `closing`, and how far `closing` must move along that
/// normal to reach the boundary. The distance is negative if `closing` is already outside.
#[inline(always)]
fn escape<V: Vector>(offset: Vec3x4, closing: Vec3x4, aside: Vec3x4, radii: f32x4, horizon: f32) -> (Vec3x4, f32x4) {
    let dot = |a: Vec3x4, b: Vec3x4| (1..V::AXES).fold(a[0] * b[0], |sum, k| sum + a[k] * b[k]);
    let mix = |a: Vec3x4, p: f32x4, b: Vec3x4, q: f32x4| -> Vec3x4 { std::array::from_fn(|k| a[k] * p + b[k] * q) };
    let (one, tiny, rate) = (f32x4::ONE, f32x4::splat(1e-20), f32x4::splat(1.0 / horizon));
    let squared = dot(offset, offset) + tiny;
    let inverse = one / squared.sqrt();
    let is_apart = squared.simd_gt(radii * radii);

    // Find the side of the cone that the closing velocity is nearest to.
    let sine = is_apart.select(radii * inverse, one);
    let cosine_squared = (one - sine * sine).fast_max(f32x4::ZERO);
    let (across, across_squared) = if V::AXES == 2 {
        (aside.map(|axis| axis.flipsign(dot(closing, aside) - squared * BIAS)), squared)
    } else {
        let across =
            mix(mix(closing, one, offset, -dot(closing, offset) * inverse * inverse), one, aside, (-BIAS).into());
        (across, dot(across, across) + tiny)
    };

    // The cone's tip is cut off, since collisions there come only after the horizon.
    let from_tip = mix(closing, one, offset, -rate);
    let (depth, tip_squared) = (dot(from_tip, offset), dot(from_tip, from_tip) + tiny);
    let is_before_tip = is_apart
        & depth.simd_lt(f32x4::ZERO)
        & (depth * depth).simd_gt(radii * radii * tip_squared)
        & tip_squared.simd_gt(radii * radii * rate * rate);

    // One square root serves both the side and the tip.
    let scale =
        (is_before_tip.bitselect(one, cosine_squared) / is_before_tip.bitselect(tip_squared, across_squared)).sqrt();
    let outward = std::array::from_fn(|k| is_before_tip.bitselect(from_tip[k], across[k]));
    let normal = mix(offset, !is_before_tip & (-sine * inverse), outward, scale);

    let edge = (dot(normal, offset) + radii) * is_apart.select(rate, f32x4::splat(1.0 / SEPARATION_SECONDS));
    (normal, edge - dot(normal, closing))
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::avoidance::fixture::{point, range};
    use crate::math::random::Random;

    fn check_pairs<V: Vector>(random: &mut Random) {
        for _ in 0..300 {
            let offset = point::<V>(random, 1.0).direction_and_length().0 * range(random, 1.1, 5.0);
            let (mine, theirs): (V, V) = (point(random, 3.0), point(random, 3.0));
            let (mut pairs, mut constraints) = (AgentPairs::default(), VelocityConstraints::default());
            pairs.push(offset, mine - theirs, 1.0, 1.0);
            pairs.add_constraints(mine, 2.0, &mut constraints);
            let constraint = constraints.iter().next().unwrap();
            let velocity = mine + constraint.normal * constraint.violation(mine);
            let least = crate::avoidance::distance_to_segment(offset, offset + (theirs - velocity) * 2.0);
            assert!(least > 0.99, "they come within {least}");
        }
    }

    #[test]
    fn a_velocity_on_the_boundary_avoids_the_neighbour_until_the_horizon() {
        check_pairs::<Vec2>(&mut Random(1));
        check_pairs::<Vec3>(&mut Random(2));
    }
}
