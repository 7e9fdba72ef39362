//! The velocity nearest to a wanted one, within a top speed and some half-spaces: Seidel's incremental method.
//! Its inner loops take four limits at a time and have no branch, since no predictor can learn which limits bind.

use std::marker::PhantomData;

use wide::f32x4;

use super::grid::MAX_NEAR;
use super::vector::Vector;
use crate::geometry::{greater, lesser};

/// Room for the neighbours, and for 12 limits from walls and obstacles, in fours.
const GROUPS: usize = (MAX_NEAR + 12) / 4;

/// A velocity may break a limit by this many metres a second.
const ROUNDING: f32 = 1e-4;

/// How often the easing of impossible limits is halved.
const REFINEMENTS: usize = 5;

/// Four vectors, axis by axis.
pub type Lanes = [f32x4; 3];

/// The velocities whose part along the unit `normal` is at least `least`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit<V> {
    pub normal: V,
    pub least: f32,
}

impl<V: Vector> Limit<V> {
    #[inline]
    pub fn breach(&self, velocity: V) -> f32 {
        self.least - self.normal.dot(velocity)
    }
}

pub struct Limits<V> {
    normals: [Lanes; GROUPS],
    leasts: [f32x4; GROUPS],
    count: usize,
    vector: PhantomData<V>,
}

impl<V: Vector> Limits<V> {
    #[inline]
    pub fn new() -> Self {
        Self { normals: Default::default(), leasts: Default::default(), count: 0, vector: PhantomData }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Does nothing once it is full.
    #[inline]
    pub fn push(&mut self, limit: Limit<V>) {
        let (group, lane) = (self.count / 4, self.count % 4);
        if group < GROUPS {
            (0..V::AXES).for_each(|axis| self.normals[group][axis].as_mut_array()[lane] = limit.normal[axis]);
            (self.leasts[group].as_mut_array()[lane], self.count) = (limit.least, self.count + 1);
        }
    }

    /// Adds the first `count` of four.
    #[inline]
    pub fn push_four(&mut self, normals: Lanes, leasts: f32x4, count: usize) {
        if self.count.is_multiple_of(4) && self.count < 4 * GROUPS {
            (self.normals[self.count / 4], self.leasts[self.count / 4]) = (normals, leasts);
            self.count += count;
        } else {
            (0..count).for_each(|lane| self.push(limit(&normals, leasts, lane)));
        }
    }

    #[inline]
    fn get(&self, index: usize) -> Limit<V> {
        limit(&self.normals[index / 4], self.leasts[index / 4], index % 4)
    }

    pub fn iter(&self) -> impl Iterator<Item = Limit<V>> {
        (0..self.count).map(|index| self.get(index))
    }

    #[inline(always)]
    fn along(&self, group: usize, vector: V) -> f32x4 {
        (1..V::AXES)
            .fold(self.normals[group][0] * vector[0], |sum, axis| sum + self.normals[group][axis] * vector[axis])
    }

    /// The first limit from `start` on, and before `end`, that a velocity breaks.
    #[inline(always)]
    fn first_broken(&self, start: usize, end: usize, velocity: V) -> Option<usize> {
        let broken = |group: usize| (self.leasts[group] - self.along(group, velocity)).simd_gt(f32x4::splat(ROUNDING));
        let bits = (0..self.count.div_ceil(4).min(GROUPS))
            .fold(0, |bits, group| bits | broken(group).to_bitmask() << (4 * group));
        Some(start + (bits >> start).trailing_zeros() as usize).filter(|&index| index < end)
    }

    #[inline]
    pub fn allow(&self, velocity: V) -> bool {
        self.first_broken(0, self.count, velocity).is_none()
    }

    /// The allowed velocity that is nearest to `wanted`. If there is none, the first `soft` limits are all eased by
    /// about the least that leaves one; the others must allow standing still.
    #[inline]
    pub fn solve(&mut self, soft: usize, wanted: V, speed: f32) -> V {
        self.solve_exactly(wanted, speed).unwrap_or_else(|| self.solve_eased(soft, wanted, speed))
    }

    fn solve_eased(&mut self, soft: usize, wanted: V, speed: f32) -> V {
        let worst = self.iter().take(soft).fold(0.0, |worst, limit| greater(worst, limit.least));
        let (mut best, mut change) = (V::default(), worst / 2.0);
        for _ in 0..REFINEMENTS {
            for (group, leasts) in self.leasts.iter_mut().enumerate().take(soft.div_ceil(4)) {
                *leasts -= is_before(group, soft) & f32x4::splat(change);
            }
            let found = self.solve_exactly(wanted, speed);
            best = found.unwrap_or(best);
            change = change.abs() / if found.is_some() { -2.0 } else { 2.0 };
        }
        best
    }

    fn solve_exactly(&self, wanted: V, speed: f32) -> Option<V> {
        let (mut best, mut next) = (wanted.at_most(speed), 0);
        while let Some(index) = self.first_broken(next, self.count, best) {
            let limit = self.get(index);
            best = match V::AXES {
                2 => self.on_line(index, limit.normal * limit.least, limit.normal.aside(), wanted, speed)?,
                _ => self.on_plane(index, &limit, wanted, speed)?,
            };
            next = index + 1;
        }
        Some(best)
    }

    /// Within the first `count` limits.
    #[inline]
    fn on_plane(&self, count: usize, plane: &Limit<V>, wanted: V, speed: f32) -> Option<V> {
        let (centre, room) = (plane.normal * plane.least, speed * speed - plane.least * plane.least);
        let flatten = |vector: V| vector - plane.normal * plane.normal.dot(vector);
        let (mut best, mut next) =
            (centre + flatten(wanted).at_most(Some(room).filter(|&room| room >= 0.0)?.sqrt()), 0);
        while let Some(index) = self.first_broken(next, count, best) {
            let limit = self.get(index);
            let (across, slope) = Some(flatten(limit.normal).split()).filter(|split| split.1 > 1e-4)?;
            let (n, a) = (plane.normal, across);
            let along = V::from_axes(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            best = self.on_line(index, centre + across * (limit.breach(centre) / slope), along, wanted, speed)?;
            next = index + 1;
        }
        Some(best)
    }

    /// `centre` is the line's point nearest to zero, and `along` its unit direction.
    #[inline(always)]
    fn on_line(&self, count: usize, centre: V, along: V, wanted: V, speed: f32) -> Option<V> {
        let half = Some(speed * speed - centre.squared()).filter(|&room| room >= 0.0)?.sqrt();
        let (mut low, mut high, tiny) = (f32x4::splat(-half), f32x4::splat(half), f32x4::splat(1e-9));
        for group in 0..self.count.div_ceil(4).min(GROUPS) {
            // A parallel limit gives a bound so far out that it allows the whole line or none of it.
            let slope = self.along(group, along);
            let slope = slope.abs().simd_lt(tiny).select(tiny, slope);
            let bound = (self.leasts[group] - self.along(group, centre) - ROUNDING / 2.0) / slope;
            let counts = is_before(group, count);
            low = (counts & slope.simd_gt(f32x4::ZERO) & bound.simd_gt(low)).select(bound, low);
            high = (counts & slope.simd_lt(f32x4::ZERO) & bound.simd_lt(high)).select(bound, high);
        }
        let ([a, b, c, d], [e, f, g, h]) = (low.to_array(), high.to_array());
        let (low, high) = (greater(greater(a, b), greater(c, d)), lesser(lesser(e, f), lesser(g, h)));
        (low <= high).then(|| centre + along * lesser(greater(wanted.dot(along), low), high))
    }
}

#[inline(always)]
fn limit<V: Vector>(normals: &Lanes, leasts: f32x4, lane: usize) -> Limit<V> {
    Limit { normal: V::from_axes(|axis| normals[axis].as_array()[lane]), least: leasts.as_array()[lane] }
}

/// A mask of the lanes of a group that are among the first `count` limits.
#[inline(always)]
fn is_before(group: usize, count: usize) -> f32x4 {
    f32x4::from([0.0, 1.0, 2.0, 3.0]).simd_lt(f32x4::splat((count as i32 - 4 * group as i32) as f32))
}
