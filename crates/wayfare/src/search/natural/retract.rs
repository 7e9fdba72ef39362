//! Moves a point away from its barriers, by the shrinking ball method.
//!
//! A disc of the wanted size is set against the nearest barrier, and shrunk until no other reaches into it. If it then
//! lies between two barriers that face each other, its centre is the middle of the way. If they only form a nook, the
//! disc goes on along their bisector.

use glam::Vec2;

use super::ground::LinePoint;
use super::probe::{Barrier, Probe, slack};
use crate::math::geometry::{greater, lesser};

/// A point changes its direction at most this often, which gets it out of a nook of several walls.
const MAX_ROUNDS: usize = 4;
/// A disc is shrunk at most this often. Two or three times are usual.
const MAX_SHRINKS: usize = 12;
/// Two barriers face each other if a metre along their bisector gains less room than this. They are then within 60
/// degrees of parallel.
const LEAST_GAIN: f32 = 0.5;

/// An empty disc.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: LinePoint,
    pub radius: f32,
    /// The directions away from the barriers that it touches. Both are the same if it touches one, and zero if none.
    pub away: [Vec2; 2],
}

impl Disc {
    /// The disc round a point, given the result of a search for barriers within `reach`.
    pub fn new(centre: LinePoint, barrier: Option<Barrier>, reach: f32) -> Self {
        let (radius, away) = barrier.map_or((reach, Vec2::ZERO), |barrier| (barrier.distance, barrier.away));
        Self { centre, radius, away: [away; 2] }
    }

    /// Grows the disc towards a radius of `room`. Its centre moves no further than that.
    pub fn retracted(self, probe: &mut Probe, room: f32) -> Self {
        let mut disc = self;
        for round in 0..MAX_ROUNDS {
            let (direction, gain) = disc.away[0].midpoint(disc.away[1]).normalize_and_length();
            let left = room - disc.centre.at.distance(self.centre.at);
            if lesser(room - disc.radius, left) <= 1e-3 * room || gain < LEAST_GAIN {
                break;
            }
            let gain = lesser(gain, 1.0);
            match disc.grown(probe, direction, gain, lesser((room - disc.radius) / gain, left)) {
                Some(next) if round == 0 || probe.connects(self.centre, next.centre) => disc = next,
                _ => break,
            }
        }
        disc
    }

    /// Moves the disc by up to `step` metres, and grows it by `gain` for each, until it meets another barrier.
    fn grown(self, probe: &mut Probe, direction: Vec2, gain: f32, mut step: f32) -> Option<Self> {
        let mut met = None;
        for _ in 0..MAX_SHRINKS {
            let (to, radius) = (self.centre.at + direction * step, self.radius + gain * step);
            let contact = match probe.walk(self.centre, to, self.centre.along) {
                Err(stop) => stop,
                Ok(centre) => match probe.nearest_barrier(centre, radius - slack(radius) / 4.0) {
                    Some(barrier) => barrier.at,
                    None => return Some(Self { centre, radius, away: self.away_with(met.map(|met| to - met)) }),
                },
            };
            (met, step) = (Some(contact), lesser(step, self.step_to_touch(contact, direction, gain)));
        }
        None
    }

    /// How far the growing disc moves before it touches a point. That is the lesser root of a quadratic equation.
    fn step_to_touch(self, point: Vec2, direction: Vec2, gain: f32) -> f32 {
        let offset = point - self.centre.at;
        let (a, b) = (1.0 - gain * gain, offset.dot(direction) + self.radius * gain);
        let c = greater(offset.length_squared() - self.radius * self.radius, 0.0);
        c / greater(b + greater(b * b - a * c, 0.0).sqrt(), 1e-9)
    }

    /// The direction away from a new barrier, and from the old one that is most nearly opposite.
    fn away_with(self, new: Option<Vec2>) -> [Vec2; 2] {
        let [a, b] = self.away;
        new.and_then(Vec2::try_normalize).map_or(self.away, |new| [if a.dot(new) < b.dot(new) { a } else { b }, new])
    }
}
