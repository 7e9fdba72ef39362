//! The velocity nearest to a wanted one, within a top speed and some half-spaces. It is Seidel's incremental method,
//! taking the worst broken limit next, so that few are ever taken.

use wide::f32x4;

use super::nearest::MAX_NEAR;
use super::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// Room for the neighbours, and for 12 limits from walls and obstacles, in fours.
const GROUPS: usize = (MAX_NEAR + 12) / 4;

/// A velocity may break a limit by this many metres a second.
pub const ROUNDING: f32 = 1e-4;

/// How often the easing of impossible limits is halved.
const REFINEMENTS: usize = 5;

/// The `least` of a lane that holds no limit.
pub const UNUSED: f32 = -1e30;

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

#[derive(Default)]
pub struct Limits<V> {
    normals: [Lanes; GROUPS],
    leasts: [f32x4; GROUPS],
    count: usize,
    /// Those that the solving has taken so far.
    taken: [Limit<V>; 4 * GROUPS],
}

impl<V: Vector> Limits<V> {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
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
            if lane == 0 {
                (self.normals[group], self.leasts[group]) = (Lanes::default(), UNUSED.into());
            }
            (0..V::AXES).for_each(|axis| self.normals[group][axis].as_mut_array()[lane] = limit.normal[axis]);
            (self.leasts[group].as_mut_array()[lane], self.count) = (limit.least, self.count + 1);
        }
    }

    /// Adds the first `count` of four.
    #[inline(always)]
    pub fn push_four(&mut self, normals: Lanes, leasts: f32x4, count: usize) {
        if self.count.is_multiple_of(4) && self.count < 4 * GROUPS {
            let (group, is_used) = (self.count / 4, is_before(0, count));
            (0..V::AXES).for_each(|axis| self.normals[group][axis] = is_used & normals[axis]);
            self.leasts[group] = is_used.bitselect(leasts, UNUSED.into());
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

    /// The limit that a velocity breaks by most, with these `leasts`.
    #[inline(always)]
    fn worst_broken(&self, leasts: &[f32x4; GROUPS], velocity: V) -> Option<usize> {
        // Each breach carries its limit's index in its lowest bits.
        let bits = |bits: u32| f32x4::splat(f32::from_bits(bits));
        let (mut worst, lanes) = (f32x4::ZERO, f32x4::from([0, 1, 2, 3].map(f32::from_bits)));
        for ((normals, &least), first) in self.normals.iter().zip(leasts).zip((0..self.count as u32).step_by(4)) {
            let breach = (0..V::AXES).fold(least, |breach, axis| breach - normals[axis] * velocity[axis]);
            worst = (breach & bits(!31) | lanes | bits(first)).fast_max(worst);
        }
        let [a, b, c, d] = worst.to_array();
        let worst = greater(greater(a, b), greater(c, d));
        (worst > ROUNDING).then_some(worst.to_bits() as usize & 31)
    }

    #[inline]
    pub fn allow(&self, velocity: V) -> bool {
        self.worst_broken(&self.leasts, velocity).is_none()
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

    /// `None` if no velocity is allowed.
    pub fn solve_exactly(&mut self, wanted: V, speed: f32) -> Option<V> {
        let (mut best, mut untaken) = (wanted.at_most(speed), self.leasts);
        for count in 0..4 * GROUPS {
            let Some(index) = self.worst_broken(&untaken, best) else { break };
            let (limit, taken) = (self.get(index), &self.taken[..count]);
            untaken[index / 4].as_mut_array()[index % 4] = UNUSED;
            best = match V::AXES {
                2 => on_line(taken, limit.normal * limit.least, limit.normal.aside(), wanted, speed)?,
                _ => on_plane(taken, &limit, wanted, speed)?,
            };
            self.taken[count] = limit;
        }
        Some(best)
    }
}

#[inline(always)]
fn on_plane<V: Vector>(limits: &[Limit<V>], plane: &Limit<V>, wanted: V, speed: f32) -> Option<V> {
    let (centre, room) = (plane.normal * plane.least, speed * speed - plane.least * plane.least);
    let flatten = |vector: V| vector - plane.normal * plane.normal.dot(vector);
    let mut best = centre + flatten(wanted).at_most(Some(room).filter(|&room| room >= 0.0)?.sqrt());
    for (index, limit) in limits.iter().enumerate() {
        if limit.breach(best) > ROUNDING {
            let (across, slope) = Some(flatten(limit.normal).split()).filter(|split| split.1 > 1e-4)?;
            let (n, a) = (plane.normal, across);
            let along = V::from_axes(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            best = on_line(&limits[..index], centre + across * (limit.breach(centre) / slope), along, wanted, speed)?;
        }
    }
    Some(best)
}

/// `centre` is the line's point nearest to zero, and `along` its unit direction.
#[inline(always)]
fn on_line<V: Vector>(limits: &[Limit<V>], centre: V, along: V, wanted: V, speed: f32) -> Option<V> {
    let half = Some(speed * speed - centre.squared()).filter(|&room| room >= 0.0)?.sqrt();
    let (mut low, mut high) = (-half, half);
    for limit in limits {
        // A parallel limit gives a bound so far out that it allows the whole line or none of it.
        let slope = limit.normal.dot(along);
        let slope = greater(slope.abs(), 1e-9).copysign(slope);
        let (bound, side) = ((limit.breach(centre) - ROUNDING / 2.0) / slope, f32::INFINITY.copysign(slope));
        (low, high) = (greater(low, lesser(bound, side)), lesser(high, greater(bound, side)));
    }
    (low <= high).then(|| centre + along * lesser(greater(wanted.dot(along), low), high))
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
