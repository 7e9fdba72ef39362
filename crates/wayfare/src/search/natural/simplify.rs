//! Pulls a line of samples taut without losing their room.
//!
//! As in Douglas and Peucker's method, a leg is split at the sample that is furthest from it. Only samples that the leg
//! would deprive of their room count, so the others let the line straighten.

use glam::Vec2;

use super::ground::LinePoint;
use super::probe::{Probe, slack};
use super::samples::Sample;
use crate::math::geometry::closest_on_segment;

#[derive(Clone, Debug, Default)]
pub struct Simplifier {
    /// The indices of the samples that the line leads through so far, and of those that it has yet to reach.
    kept: Vec<usize>,
    pending: Vec<usize>,
}

impl Simplifier {
    /// Fills `corners` with a line that stays within `room` of the original one.
    pub fn simplify(&mut self, probe: &mut Probe, samples: &[Sample], room: f32, corners: &mut Vec<LinePoint>) {
        self.kept.clear();
        self.kept.push(0);
        self.pending.push(samples.len() - 1);
        while let (Some(&from), Some(&to)) = (self.kept.last(), self.pending.last()) {
            if let Some(middle) = find_split(probe, &samples[from..=to], room) {
                self.pending.push(from + middle);
                continue;
            }
            // A corner that was chosen for a longer leg may no longer be needed.
            while let [.., before, corner] = self.kept[..]
                && (is_fold(probe, [before, corner, to].map(|k| &samples[k]))
                    || find_split(probe, &samples[before..=to], room).is_none())
            {
                self.kept.pop();
            }
            self.kept.extend(self.pending.pop());
        }
        corners.clear();
        corners.extend(self.kept.iter().map(|&k| samples[k].moved.centre));
    }
}

/// Whether the line needlessly doubles back at the second of three samples. That happens where a sample has been pushed
/// back past the one before it.
fn is_fold(probe: &mut Probe, samples: [&Sample; 3]) -> bool {
    /// The line doubles back if the cosine of its turn is under this.
    const FOLD: f32 = -0.2;
    let [a, b, c] = samples.map(|sample| sample.moved.centre);
    let cosine = (b.at - a.at).normalize_or_zero().dot((c.at - b.at).normalize_or_zero());
    let is_meant = samples[1].is_pinned && b.at == samples[1].origin.centre.at;
    cosine < FOLD && !is_meant && probe.connects(a, c)
}

/// The index of a sample that a leg from the first to the last cannot skip.
fn find_split(probe: &mut Probe, samples: &[Sample], room: f32) -> Option<usize> {
    let [first, _, .., last] = samples else { return None };
    let (from, to, inner) = (first.moved.centre, last.moved.centre, 1..samples.len() - 1);
    let foot = |k: usize| closest_on_segment(samples[k].moved.centre.at, from.at, to.at);
    let offset = |&k: &usize| foot(k).distance_squared(samples[k].moved.centre.at).to_bits();
    let pressed = inner.clone().filter(|&k| is_pressed(&samples[k], foot(k))).max_by_key(offset);
    let has_strayed = |&k: &usize| {
        let origin = samples[k].origin.centre.at;
        closest_on_segment(origin, from.at, to.at).distance(origin) > room + slack(room)
    };
    if let Some(k) = pressed.or_else(|| inner.clone().filter(has_strayed).max_by_key(offset)) {
        return Some(k);
    }
    if !probe.connects(from, to) {
        return inner.max_by_key(offset);
    }
    // The leg may have come near to barriers that no sample has seen.
    let mut reached = from;
    inner.into_iter().find(|&k| {
        let Sample { moved, need, .. } = samples[k];
        let Ok(point) = probe.walk(reached, foot(k), moved.centre.along) else { return true };
        reached = point;
        let least = need - slack(need);
        moved.radius - point.at.distance(moved.centre.at) < least && probe.nearest_barrier(point, least).is_some()
    })
}

/// Whether a leg whose nearest point is `foot` passes too near to a sample's barriers, or misses a pinned sample.
fn is_pressed(sample: &Sample, foot: Vec2) -> bool {
    let (shift, slack) = (foot - sample.moved.centre.at, slack(sample.need));
    let spare = sample.moved.radius - sample.need + slack;
    sample.moved.away.iter().any(|away| away.dot(shift) < -spare) || (sample.is_pinned && shift.length() > slack)
}
