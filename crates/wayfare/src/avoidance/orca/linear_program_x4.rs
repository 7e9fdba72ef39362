//! Solves the linear programs of four agents at once, with one SIMD lane for each.
//!
//! The method is that of [`linear_program`](crate::avoidance::linear_program), with masks in place of branches. A lane
//! that is solved keeps its result while the others go on, so no result depends on which agents are solved together.

use wide::f32x4;

use crate::avoidance::linear_program::{ROUNDING, UNUSED, Vec3x4, VelocityConstraint};
use crate::avoidance::neighbours::MAX_NEIGHBOURS;
use crate::avoidance::vector::Vector;

/// One constraint for each of four agents.
#[derive(Clone, Copy, Default)]
pub struct ConstraintX4 {
    pub normals: Vec3x4,
    pub thresholds: f32x4,
}

/// The linear programs of four agents.
#[derive(Default)]
pub struct LinearProgramX4 {
    pub constraints: [ConstraintX4; MAX_NEIGHBOURS],
    /// How many entries of `constraints` are in use.
    pub count: usize,
    /// The constraints that the solver has applied so far, in order.
    taken: [ConstraintX4; MAX_NEIGHBOURS],
}

/// Four velocities, and a mask of the lanes whose program has a solution.
pub type SolutionX4 = (Vec3x4, f32x4);

impl ConstraintX4 {
    pub fn lane<V: Vector>(&self, lane: usize) -> VelocityConstraint<V> {
        VelocityConstraint {
            normal: V::from_axes(|axis| self.normals[axis].as_array()[lane]),
            threshold: self.thresholds.as_array()[lane],
        }
    }

    #[inline(always)]
    fn breach<V: Vector>(&self, velocity: Vec3x4) -> f32x4 {
        self.thresholds - dot::<V>(self.normals, velocity)
    }
}

impl LinearProgramX4 {
    /// Finds for each agent the allowed velocity that is nearest to `wanted`, and no faster than its lane of `speeds`.
    #[inline]
    pub fn solve<V: Vector>(&mut self, wanted: Vec3x4, speeds: f32x4) -> SolutionX4 {
        let squares = speeds * speeds;
        let (mut best, mut is_found) = (at_most::<V>(wanted, squares), squares.simd_eq(squares));
        for round in 0..self.count {
            let (constraint, is_violated) = self.most_violated::<V>(best);
            let is_open = is_violated & is_found;
            if !is_open.any() {
                break;
            }
            let (centre, [x, y, z], taken) =
                (scaled(constraint.normals, constraint.thresholds), constraint.normals, &self.taken[..round]);
            let (next, exists) = match V::AXES {
                2 => on_line::<V>(taken, centre, [-y, x, z], wanted, squares),
                _ => on_plane::<V>(taken, &constraint, wanted, squares),
            };
            (best, is_found) = (select(is_open, next, best), is_found & (exists | !is_open));
            self.taken[round] = constraint;
        }
        (best, is_found)
    }

    /// Returns the constraint that each velocity violates most, and a mask of the lanes in which any is violated.
    #[inline(always)]
    fn most_violated<V: Vector>(&self, velocity: Vec3x4) -> (ConstraintX4, f32x4) {
        // Each violation carries its constraint's index in its lowest bits, so one maximum finds both.
        let bits = |bits: u32| f32x4::splat(f32::from_bits(bits));
        let violations = (0..)
            .zip(&self.constraints[..self.count])
            .map(|(k, constraint)| constraint.breach::<V>(velocity) & bits(!15) | bits(k));
        let worst = violations.fold(f32x4::splat(UNUSED), f32x4::fast_max);
        let constraints = worst.to_array().map(|breach| &self.constraints[breach.to_bits() as usize % MAX_NEIGHBOURS]);
        let gather = |part: &dyn Fn(&ConstraintX4) -> &f32x4| {
            f32x4::from(std::array::from_fn(|lane| part(constraints[lane]).as_array()[lane]))
        };
        let normals = std::array::from_fn(|axis| {
            if axis < V::AXES { gather(&|constraint| &constraint.normals[axis]) } else { f32x4::ZERO }
        });
        (
            ConstraintX4 { normals, thresholds: gather(&|constraint| &constraint.thresholds) },
            worst.simd_gt(f32x4::splat(ROUNDING)),
        )
    }
}

/// Finds the best velocities on the boundary of `plane` that also satisfy `constraints`.
#[inline(always)]
fn on_plane<V: Vector>(
    constraints: &[ConstraintX4],
    plane: &ConstraintX4,
    wanted: Vec3x4,
    squares: f32x4,
) -> SolutionX4 {
    let (n, room) = (plane.normals, squares - plane.thresholds * plane.thresholds);
    let (centre, flatten) = (scaled(n, plane.thresholds), |vector: Vec3x4| moved(vector, n, -dot::<V>(n, vector)));
    let mut best = moved(centre, at_most::<V>(flatten(wanted), room.fast_max(f32x4::ZERO)), f32x4::ONE);
    let mut exists = room.simd_ge(f32x4::ZERO);
    for (index, constraint) in constraints.iter().enumerate() {
        let is_violated = constraint.breach::<V>(best).simd_gt(f32x4::splat(ROUNDING));
        if is_violated.any() {
            let across = flatten(constraint.normals);
            let slope = dot::<V>(across, across).sqrt();
            let inverse = f32x4::ONE / slope.fast_max(f32x4::splat(1e-4));
            let a = scaled(across, inverse);
            let along = std::array::from_fn(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            let middle = moved(centre, a, constraint.breach::<V>(centre) * inverse);
            let (next, has_next) = on_line::<V>(&constraints[..index], middle, along, wanted, squares);
            best = select(is_violated, next, best);
            exists &= (has_next & slope.simd_gt(f32x4::splat(1e-4))) | !is_violated;
        }
    }
    (best, exists)
}

/// Finds the best velocities on four lines that also satisfy `constraints`. `centre` is each line's point nearest to
/// zero, and `along` is its unit direction.
#[inline(always)]
fn on_line<V: Vector>(
    constraints: &[ConstraintX4],
    centre: Vec3x4,
    along: Vec3x4,
    wanted: Vec3x4,
    squares: f32x4,
) -> SolutionX4 {
    let room = squares - dot::<V>(centre, centre);
    let half = room.fast_max(f32x4::ZERO).sqrt();
    let (mut low, mut high) = (-half, half);
    for constraint in constraints {
        // A parallel constraint gives a bound so far out that it allows the whole line or none of it.
        let slope = dot::<V>(constraint.normals, along);
        let bound = (constraint.breach::<V>(centre) - ROUNDING / 2.0)
            / slope.abs().fast_max(f32x4::splat(1e-9)).flipsign(slope);
        let side = f32x4::splat(f32::INFINITY).flipsign(slope);
        (low, high) = (low.fast_max(bound.fast_min(side)), high.fast_min(bound.fast_max(side)));
    }
    let share = dot::<V>(wanted, along).fast_max(low).fast_min(high);
    (moved(centre, along, share), room.simd_ge(f32x4::ZERO) & low.simd_le(high))
}

#[inline(always)]
pub fn dot<V: Vector>(a: Vec3x4, b: Vec3x4) -> f32x4 {
    (1..V::AXES).fold(a[0] * b[0], |sum, k| sum + a[k] * b[k])
}

#[inline(always)]
fn scaled(vector: Vec3x4, by: f32x4) -> Vec3x4 {
    [vector[0] * by, vector[1] * by, vector[2] * by]
}

#[inline(always)]
fn moved(from: Vec3x4, along: Vec3x4, by: f32x4) -> Vec3x4 {
    [from[0] + along[0] * by, from[1] + along[1] * by, from[2] + along[2] * by]
}

#[inline(always)]
fn select(mask: f32x4, yes: Vec3x4, no: Vec3x4) -> Vec3x4 {
    [mask.bitselect(yes[0], no[0]), mask.bitselect(yes[1], no[1]), mask.bitselect(yes[2], no[2])]
}

/// Shortens each vector whose squared length is over its lane of `squares`.
#[inline(always)]
fn at_most<V: Vector>(vector: Vec3x4, squares: f32x4) -> Vec3x4 {
    scaled(vector, (squares / (dot::<V>(vector, vector) + 1e-30)).fast_min(f32x4::ONE).sqrt())
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::avoidance::linear_program::VelocityConstraints;
    use crate::math::random::Random;

    fn agrees_with_the_plain_method<V: Vector>() {
        let (mut random, mut counts) = (Random(1), [0; 2]);
        let mut vector = || {
            let axes = [0; 3].map(|_| 2.0 * random.unit() as f32 - 1.0);
            V::from_axes(|axis| axes[axis])
        };
        let lanes =
            |vectors: [V; 4]| -> Vec3x4 { [0, 1, 2].map(|k| vectors.map(|own| own[k.min(V::AXES - 1)]).into()) };
        for count in (0..=MAX_NEIGHBOURS).cycle().take(200) {
            let mut batch = LinearProgramX4 { count, ..LinearProgramX4::default() };
            for constraint in &mut batch.constraints {
                let thresholds = [0; 4].map(|_| vector()[0] - 0.5).into();
                *constraint =
                    ConstraintX4 { normals: lanes([0; 4].map(|_| vector().direction_and_length().0)), thresholds };
            }
            let wanted = [0; 4].map(|_| vector() * 3.0);
            let (best, is_found) = batch.solve::<V>(lanes(wanted), f32x4::splat(2.0));
            for (lane, wanted) in wanted.into_iter().enumerate() {
                let mut plain = VelocityConstraints::default();
                batch.constraints[..count].iter().for_each(|constraint| plain.push(constraint.lane(lane)));
                let (expected, found) = (plain.solve_exactly(wanted, 2.0), V::from_axes(|k| best[k].as_array()[lane]));
                assert_eq!(expected.is_some(), is_found.to_bitmask() >> lane & 1 == 1);
                assert!(expected.is_none_or(|expected| (expected - found).length() < 0.01));
                counts[usize::from(expected.is_some())] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }

    #[test]
    fn four_at_once_get_what_each_would_alone() {
        agrees_with_the_plain_method::<Vec2>();
        agrees_with_the_plain_method::<Vec3>();
    }
}
