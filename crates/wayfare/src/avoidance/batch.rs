//! Solves the linear programs of four agents at once, with one SIMD lane for each.
//!
//! The method is that of [`linear_program`](crate::avoidance::linear_program), with masks in place of branches. A lane
//! that is solved keeps its result while the others go on, so no result depends on which agents are solved together.

use wide::f32x4;

use super::nearest::MAX_NEAR;
use super::program::{Lanes, Limit, ROUNDING, UNUSED};
use super::vector::Vector;

/// One constraint for each of four agents.
#[derive(Clone, Copy, Default)]
pub struct FourLimits {
    pub normals: Lanes,
    pub leasts: f32x4,
}

/// The linear programs of four agents.
#[derive(Default)]
pub struct Batch {
    pub limits: [FourLimits; MAX_NEAR],
    /// How many entries of `constraints` are in use.
    pub count: usize,
    /// The constraints that the solver has applied so far, in order.
    taken: [FourLimits; MAX_NEAR],
}

/// Four velocities, and a mask of the lanes whose program has a solution.
pub type Found = (Lanes, f32x4);

impl FourLimits {
    pub fn lane<V: Vector>(&self, lane: usize) -> Limit<V> {
        Limit { normal: V::from_axes(|axis| self.normals[axis].as_array()[lane]), least: self.leasts.as_array()[lane] }
    }

    #[inline(always)]
    fn breach<V: Vector>(&self, velocity: Lanes) -> f32x4 {
        self.leasts - dot::<V>(self.normals, velocity)
    }
}

impl Batch {
    /// Finds for each agent the allowed velocity that is nearest to `wanted`, and no faster than its lane of `speeds`.
    #[inline]
    pub fn solve<V: Vector>(&mut self, wanted: Lanes, speeds: f32x4) -> Found {
        let squares = speeds * speeds;
        let (mut best, mut is_found) = (at_most::<V>(wanted, squares), squares.simd_eq(squares));
        for round in 0..self.count {
            let (limit, is_broken) = self.worst_broken::<V>(best);
            let is_open = is_broken & is_found;
            if !is_open.any() {
                break;
            }
            let (centre, [x, y, z], taken) = (scaled(limit.normals, limit.leasts), limit.normals, &self.taken[..round]);
            let (next, exists) = match V::AXES {
                2 => on_line::<V>(taken, centre, [-y, x, z], wanted, squares),
                _ => on_plane::<V>(taken, &limit, wanted, squares),
            };
            (best, is_found) = (select(is_open, next, best), is_found & (exists | !is_open));
            self.taken[round] = limit;
        }
        (best, is_found)
    }

    /// Returns the constraint that each velocity violates most, and a mask of the lanes in which any is violated.
    #[inline(always)]
    fn worst_broken<V: Vector>(&self, velocity: Lanes) -> (FourLimits, f32x4) {
        // Each violation carries its constraint's index in its lowest bits, so one maximum finds both.
        let bits = |bits: u32| f32x4::splat(f32::from_bits(bits));
        let breaches =
            (0..).zip(&self.limits[..self.count]).map(|(k, limit)| limit.breach::<V>(velocity) & bits(!15) | bits(k));
        let worst = breaches.fold(f32x4::splat(UNUSED), f32x4::fast_max);
        let limits = worst.to_array().map(|breach| &self.limits[breach.to_bits() as usize % MAX_NEAR]);
        let gather = |part: &dyn Fn(&FourLimits) -> &f32x4| {
            f32x4::from(std::array::from_fn(|lane| part(limits[lane]).as_array()[lane]))
        };
        let normals =
            std::array::from_fn(
                |axis| if axis < V::AXES { gather(&|limit| &limit.normals[axis]) } else { f32x4::ZERO },
            );
        (FourLimits { normals, leasts: gather(&|limit| &limit.leasts) }, worst.simd_gt(f32x4::splat(ROUNDING)))
    }
}

/// Finds the best velocities on the boundary of `plane` that also satisfy `constraints`.
#[inline(always)]
fn on_plane<V: Vector>(limits: &[FourLimits], plane: &FourLimits, wanted: Lanes, squares: f32x4) -> Found {
    let (n, room) = (plane.normals, squares - plane.leasts * plane.leasts);
    let (centre, flatten) = (scaled(n, plane.leasts), |vector: Lanes| moved(vector, n, -dot::<V>(n, vector)));
    let mut best = moved(centre, at_most::<V>(flatten(wanted), room.fast_max(f32x4::ZERO)), f32x4::ONE);
    let mut exists = room.simd_ge(f32x4::ZERO);
    for (index, limit) in limits.iter().enumerate() {
        let is_broken = limit.breach::<V>(best).simd_gt(f32x4::splat(ROUNDING));
        if is_broken.any() {
            let across = flatten(limit.normals);
            let slope = dot::<V>(across, across).sqrt();
            let inverse = f32x4::ONE / slope.fast_max(f32x4::splat(1e-4));
            let a = scaled(across, inverse);
            let along = std::array::from_fn(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            let middle = moved(centre, a, limit.breach::<V>(centre) * inverse);
            let (next, has_next) = on_line::<V>(&limits[..index], middle, along, wanted, squares);
            best = select(is_broken, next, best);
            exists &= (has_next & slope.simd_gt(f32x4::splat(1e-4))) | !is_broken;
        }
    }
    (best, exists)
}

/// Finds the best velocities on four lines that also satisfy `constraints`. `centre` is each line's point nearest to
/// zero, and `along` is its unit direction.
#[inline(always)]
fn on_line<V: Vector>(limits: &[FourLimits], centre: Lanes, along: Lanes, wanted: Lanes, squares: f32x4) -> Found {
    let room = squares - dot::<V>(centre, centre);
    let half = room.fast_max(f32x4::ZERO).sqrt();
    let (mut low, mut high) = (-half, half);
    for limit in limits {
        // A parallel constraint gives a bound so far out that it allows the whole line or none of it.
        let slope = dot::<V>(limit.normals, along);
        let bound =
            (limit.breach::<V>(centre) - ROUNDING / 2.0) / slope.abs().fast_max(f32x4::splat(1e-9)).flipsign(slope);
        let side = f32x4::splat(f32::INFINITY).flipsign(slope);
        (low, high) = (low.fast_max(bound.fast_min(side)), high.fast_min(bound.fast_max(side)));
    }
    let share = dot::<V>(wanted, along).fast_max(low).fast_min(high);
    (moved(centre, along, share), room.simd_ge(f32x4::ZERO) & low.simd_le(high))
}

#[inline(always)]
pub fn dot<V: Vector>(a: Lanes, b: Lanes) -> f32x4 {
    (1..V::AXES).fold(a[0] * b[0], |sum, k| sum + a[k] * b[k])
}

#[inline(always)]
fn scaled(vector: Lanes, by: f32x4) -> Lanes {
    [vector[0] * by, vector[1] * by, vector[2] * by]
}

#[inline(always)]
fn moved(from: Lanes, along: Lanes, by: f32x4) -> Lanes {
    [from[0] + along[0] * by, from[1] + along[1] * by, from[2] + along[2] * by]
}

#[inline(always)]
fn select(mask: f32x4, yes: Lanes, no: Lanes) -> Lanes {
    [mask.bitselect(yes[0], no[0]), mask.bitselect(yes[1], no[1]), mask.bitselect(yes[2], no[2])]
}

/// Shortens each vector whose squared length is over its lane of `squares`.
#[inline(always)]
fn at_most<V: Vector>(vector: Lanes, squares: f32x4) -> Lanes {
    scaled(vector, (squares / (dot::<V>(vector, vector) + 1e-30)).fast_min(f32x4::ONE).sqrt())
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::super::program::Limits;
    use super::*;
    use crate::math::random::Random;

    fn agrees_with_the_plain_method<V: Vector>() {
        let (mut random, mut counts) = (Random(1), [0; 2]);
        let mut vector = || {
            let axes = [0; 3].map(|_| 2.0 * random.unit() as f32 - 1.0);
            V::from_axes(|axis| axes[axis])
        };
        let lanes = |vectors: [V; 4]| -> Lanes { [0, 1, 2].map(|k| vectors.map(|own| own[k.min(V::AXES - 1)]).into()) };
        for count in (0..=MAX_NEAR).cycle().take(200) {
            let mut batch = Batch { count, ..Batch::default() };
            for limit in &mut batch.limits {
                let leasts = [0; 4].map(|_| vector()[0] - 0.5).into();
                *limit = FourLimits { normals: lanes([0; 4].map(|_| vector().split().0)), leasts };
            }
            let wanted = [0; 4].map(|_| vector() * 3.0);
            let (best, is_found) = batch.solve::<V>(lanes(wanted), f32x4::splat(2.0));
            for (lane, wanted) in wanted.into_iter().enumerate() {
                let mut plain = Limits::default();
                batch.limits[..count].iter().for_each(|limit| plain.push(limit.lane(lane)));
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
