//! Sets points along a line, decides how much room each needs, and moves it there.
//!
//! A point needs the room that it can get, with two exceptions that keep the line calm. It does not swerve into a short
//! opening, such as a side door of a corridor. And it gives up its room gradually before a narrow place or an end.

use glam::Vec2;

use super::ground::LinePoint;
use super::probe::{Probe, is_touching, slack};
use super::retract::Disc;
use crate::math::geometry::{greater, lerp_clamped, lesser};

/// Near barriers, samples are half of the room apart, but within these many metres.
const SPACING: [f32; 2] = [0.25, 0.5];
/// In the open, samples are at most this many metres apart. A longer step needs a wider search for barriers.
const LONGEST_STEP: f32 = 4.0;
/// The room that is needed changes by at most this much in a metre, so the line leaves a wall at about 27 degrees.
const TAPER: f32 = 0.5;
/// An opening is short if it ends within the room plus this many metres on both sides.
const OPENING_REACH: f32 = 0.5;
/// A short opening still needs this share of the room that it has, so that a small chamber is not crossed at its wall.
const OPENING_SHARE: f32 = 0.6;
/// Two samples may have a corner between them if the cosine between their ways from the barrier is under this.
const SAME_BARRIER: f32 = 0.97;
/// The gap between two samples is halved at most this often.
const MAX_HALVINGS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The disc round the point of the original line.
    pub origin: Disc,
    /// The disc round the point that it has been moved to.
    pub moved: Disc,
    /// The room that the new line must have here.
    pub need: f32,
    /// Whether the line bends here for a reason other than a barrier, such as a danger, and so must still do so.
    pub is_pinned: bool,
}

impl Sample {
    fn unmoved(origin: Disc) -> Self {
        Self { origin, moved: origin, need: 0.0, is_pinned: false }
    }

    fn along(&self) -> f32 {
        self.origin.centre.along
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sampler {
    spaced: Vec<Sample>,
    /// For each of those samples, the least room near it.
    least: Vec<f32>,
    joined: Vec<Sample>,
}

impl Sampler {
    /// Returns samples of which each is a straight walk from the last, or `None` if the line itself is blocked.
    pub fn sample(&mut self, probe: &mut Probe, line: &[LinePoint], room: f32) -> Option<&[Sample]> {
        self.space_out(probe, line, room)?;
        let last = self.spaced.len() - 1;
        for sample in &mut self.spaced {
            sample.moved = sample.origin.retracted(probe, room);
            sample.need = lesser(sample.moved.radius, room);
        }
        self.level_openings(room + OPENING_REACH);
        for end in [0, last] {
            let sample = &mut self.spaced[end];
            (sample.moved, sample.need) = (sample.origin, lesser(sample.origin.radius, room));
        }
        self.taper();
        for sample in self.spaced.iter_mut().filter(|sample| sample.need < lesser(sample.moved.radius, room)) {
            sample.moved = sample.origin.retracted(probe, sample.need);
            sample.need = lesser(sample.need, sample.moved.radius);
        }
        self.join(probe);
        Some(&self.joined)
    }

    /// Sets a sample on each corner and along each leg. It skips ground from which no barrier is near, even after the
    /// line has moved.
    fn space_out(&mut self, probe: &mut Probe, line: &[LinePoint], room: f32) -> Option<()> {
        let (spacing, reach) = ((room / 2.0).clamp(SPACING[0], SPACING[1]), 2.0 * room + LONGEST_STEP);
        self.spaced.clear();
        for (k, &corner) in line.iter().enumerate() {
            let mut disc = Disc::new(corner, probe.nearest_barrier(corner, reach), reach);
            let Some(next) = line.get(k + 1) else {
                self.spaced.push(Sample::unmoved(disc));
                break;
            };
            self.spaced.push(corner_sample(disc, line[k.saturating_sub(1)].at, next.at));
            let (length, mut covered) = (corner.at.distance(next.at), 0.0);
            loop {
                covered += greater(disc.radius - 2.0 * room, spacing);
                if covered > length - spacing / 2.0 {
                    break;
                }
                let at = lerp_clamped(corner.at, next.at, covered / length);
                let walk = |probe: &mut Probe, from| probe.walk_up_to(from, at, corner.along + covered, f32::MAX).ok();
                // Rounding may stop a short walk along a wall, although the whole leg is clear.
                if let Some(point) = walk(probe, disc.centre).or_else(|| walk(probe, corner)) {
                    disc = Disc::new(point, probe.nearest_barrier(point, reach), reach);
                    self.spaced.push(Sample::unmoved(disc));
                }
            }
            probe.walk_up_to(corner, next.at, next.along, f32::MAX).ok()?;
        }
        Some(())
    }

    /// Cuts the short peaks off the needs, by a morphological opening: the least within `reach`, then the greatest.
    fn level_openings(&mut self, reach: f32) {
        let near = |samples: &[Sample], k: usize| {
            let [from, to] = [-reach, reach].map(|offset| samples[k].along() + offset);
            samples.partition_point(|it| it.along() < from)..samples.partition_point(|it| it.along() <= to)
        };
        let (samples, least) = (&mut self.spaced, &mut self.least);
        least.clear();
        for k in 0..samples.len() {
            least.push(samples[near(samples, k)].iter().map(|sample| sample.need).fold(samples[k].need, lesser));
        }
        for k in 0..samples.len() {
            let level = least[near(samples, k)].iter().copied().fold(OPENING_SHARE * samples[k].need, greater);
            samples[k].need = lesser(samples[k].need, level);
        }
    }

    fn taper(&mut self) {
        let count = self.spaced.len();
        for (from, to) in (1..count).map(|k| (k - 1, k)).chain((1..count).rev().map(|k| (k, k - 1))) {
            let (from, to) = (self.spaced[from], &mut self.spaced[to]);
            to.need = lesser(to.need, from.need + TAPER * (to.along() - from.along()).abs());
        }
    }

    /// Fills `joined`. Where a barrier has come between two samples, the way from one to the other leads back over the
    /// original line.
    fn join(&mut self, probe: &mut Probe) {
        self.joined.clear();
        self.joined.push(self.spaced[0]);
        for (a, b) in self.spaced.iter().zip(&self.spaced[1..]) {
            if probe.connects(a.moved.centre, b.moved.centre) {
                fill_gap(probe, [a, b], MAX_HALVINGS, &mut self.joined);
            } else {
                self.joined.extend([a, b].map(|sample| Sample::unmoved(sample.origin)));
            }
            self.joined.push(*b);
        }
    }
}

/// The sample at a corner of the line. One that is bent round a barrier leaves it along the bisector of its legs.
fn corner_sample(mut disc: Disc, before: Vec2, after: Vec2) -> Sample {
    /// A corner whose unit legs differ by less than this is too flat to show which side is outside.
    const LEAST_BEND: f32 = 0.05;
    let at = disc.centre.at;
    let outward = (at - before).normalize_or_zero() + (at - after).normalize_or_zero();
    let is_on_barrier = is_touching(at, disc.radius);
    if is_on_barrier && before != at && outward.length() > LEAST_BEND {
        disc.away = [outward.normalize(); 2];
    }
    Sample { is_pinned: !is_on_barrier, ..Sample::unmoved(disc) }
}

/// Adds samples between two that have moved apart round a corner, so that the leg between them does not cut it.
fn fill_gap(probe: &mut Probe, [a, b]: [&Sample; 2], halvings: u32, out: &mut Vec<Sample>) {
    let (from, to, need) = (a.moved.centre, b.moved.centre, a.need.midpoint(b.need));
    let is_open = lesser(a.moved.radius, b.moved.radius) - from.at.distance(to.at) / 2.0 >= need;
    if halvings == 0 || is_open || a.moved.away[0].dot(b.moved.away[0]) > SAME_BARRIER {
        return;
    }
    let Ok(middle) = probe.walk(from, from.at.midpoint(to.at), from.along.midpoint(to.along)) else { return };
    let Some(barrier) = probe.nearest_barrier(middle, need - slack(need)) else { return };
    let origin = Disc::new(middle, Some(barrier), need);
    let moved = origin.retracted(probe, need);
    if moved.radius > origin.radius + slack(need)
        && probe.connects(from, moved.centre)
        && probe.connects(moved.centre, to)
    {
        let sample = Sample { origin, moved, need: lesser(need, moved.radius), is_pinned: false };
        fill_gap(probe, [a, &sample], halvings - 1, out);
        out.push(sample);
        fill_gap(probe, [&sample, b], halvings - 1, out);
    }
}
