//! The velocity nearest to a wanted one, within a top speed and some half-spaces: Seidel's incremental method.

use super::grid::MAX_NEAR;
use super::vector::Vector;
use crate::geometry::{greater, lesser};

/// The most limits from walls, and from obstacles.
const MAX_SCENERY: usize = 12;

/// A velocity may break a limit by this many metres a second.
const ROUNDING: f32 = 1e-4;

/// How often the easing of impossible limits is halved.
const REFINEMENTS: usize = 5;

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
    items: [Limit<V>; MAX_NEAR + MAX_SCENERY],
    count: usize,
}

impl<V: Vector> Limits<V> {
    #[inline]
    pub fn new() -> Self {
        Self { items: [Limit::default(); MAX_NEAR + MAX_SCENERY], count: 0 }
    }

    /// Does nothing once it is full.
    #[inline]
    pub fn push(&mut self, limit: Limit<V>) {
        if let Some(free) = self.items.get_mut(self.count) {
            (*free, self.count) = (limit, self.count + 1);
        }
    }

    #[inline]
    pub fn all(&self) -> &[Limit<V>] {
        &self.items[..self.count]
    }

    #[inline]
    pub fn allow(&self, velocity: V) -> bool {
        self.all().iter().fold(true, |all, limit| all & (limit.breach(velocity) <= ROUNDING))
    }

    /// The allowed velocity that is nearest to `wanted`. If there is none, the first `soft` limits are all eased by
    /// about the least that leaves one; the others must allow standing still.
    pub fn solve(&mut self, soft: usize, wanted: V, speed: f32) -> V {
        if let Some(velocity) = solve(self.all(), wanted, speed) {
            return velocity;
        }
        let worst = self.items[..soft].iter().fold(0.0, |worst, limit| greater(worst, limit.least));
        let (mut best, mut change) = (V::default(), worst / 2.0);
        for _ in 0..REFINEMENTS {
            self.items[..soft].iter_mut().for_each(|limit| limit.least -= change);
            let found = solve(self.all(), wanted, speed);
            best = found.unwrap_or(best);
            change = change.abs() / if found.is_some() { -2.0 } else { 2.0 };
        }
        best
    }
}

#[inline]
fn solve<V: Vector>(limits: &[Limit<V>], wanted: V, speed: f32) -> Option<V> {
    let mut best = wanted.at_most(speed);
    for (k, limit) in limits.iter().enumerate() {
        if limit.breach(best) > ROUNDING {
            let (centre, earlier) = (limit.normal * limit.least, &limits[..k]);
            best = match V::AXES {
                2 => on_line(earlier, centre, limit.normal.aside(), wanted, speed)?,
                _ => on_plane(earlier, limit, wanted, speed)?,
            };
        }
    }
    Some(best)
}

fn on_plane<V: Vector>(limits: &[Limit<V>], plane: &Limit<V>, wanted: V, speed: f32) -> Option<V> {
    let (centre, room) = (plane.normal * plane.least, speed * speed - plane.least * plane.least);
    let flatten = |vector: V| vector - plane.normal * plane.normal.dot(vector);
    let mut best = centre + flatten(wanted).at_most(Some(room).filter(|&room| room >= 0.0)?.sqrt());
    for (k, limit) in limits.iter().enumerate() {
        if limit.breach(best) > ROUNDING {
            let (across, slope) = Some(flatten(limit.normal).split()).filter(|split| split.1 > 1e-4)?;
            let (n, a) = (plane.normal, across);
            let along = V::from_axes(|k| n[(k + 1) % 3] * a[(k + 2) % 3] - n[(k + 2) % 3] * a[(k + 1) % 3]);
            best = on_line(&limits[..k], centre + across * (limit.breach(centre) / slope), along, wanted, speed)?;
        }
    }
    Some(best)
}

/// `centre` is the line's point nearest to zero, and `along` its unit direction.
#[inline]
fn on_line<V: Vector>(limits: &[Limit<V>], centre: V, along: V, wanted: V, speed: f32) -> Option<V> {
    let half = Some(speed * speed - centre.squared()).filter(|&room| room >= 0.0)?.sqrt();
    let (mut low, mut high) = (-half, half);
    for limit in limits {
        let slope = limit.normal.dot(along);
        // A parallel limit gives a bound so far out that it allows the whole line or none of it.
        let bound = (limit.breach(centre) - ROUNDING / 2.0) / if slope.abs() < 1e-9 { 1e-9 } else { slope };
        let is_floor = slope > -1e-9;
        low = greater(low, if is_floor { bound } else { low });
        high = lesser(high, if is_floor { high } else { bound });
    }
    (low <= high).then(|| centre + along * lesser(greater(wanted.dot(along), low), high))
}
