//! Rounds the corners of a line. Each gets the widest circular arc that touches both of its legs, is clear, and keeps
//! the room that the line has at the arc's ends.

use glam::Vec2;

use super::ground::LinePoint;
use super::probe::{Probe, slack};
use crate::math::geometry::{ceil, lesser};
use crate::search::trace::tolerance;

/// An arc turns by at most this many radians at a point. That is 12 degrees, which leaves 3 of the promised 15 for
/// rounding.
const STEP: f32 = 0.209;
/// An arc that does not fit is tried again at this share of its size.
const SHRINK: f32 = 0.7;
/// An arc whose chords are under this many metres long may lose room, since a sharp corner would be worse.
const TIGHT_CHORD: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct ArcLimits {
    /// The room that arcs keep where the line has it, in metres.
    pub clearance: f32,
    /// How far an arc may pass from its corner, in metres.
    pub depth: f32,
}

/// A corner between two legs.
struct Corner {
    point: LinePoint,
    next: LinePoint,
    /// The unit direction of the leg that leads in.
    heading: Vec2,
    /// The angle from that leg to the next, in radians.
    turn: f32,
    chords: usize,
}

/// Fills `out` with the line through `corners`, rounded. A corner that has no room at all stays as it is.
pub fn round_corners(probe: &mut Probe, corners: &[LinePoint], limits: ArcLimits, out: &mut Vec<LinePoint>) {
    out.clear();
    out.push(corners[0]);
    for three in corners.windows(3) {
        let (before, after) = (three[1].at - three[0].at, three[2].at - three[1].at);
        let turn = libm::atan2f(before.perp_dot(after), before.dot(after));
        let chords = ceil(turn.abs() / STEP) as usize;
        let corner = Corner { point: three[1], next: three[2], heading: before.normalize_or_zero(), turn, chords };
        // Each leg is shared with the arc at its other end.
        let longest = lesser(before.length(), after.length()) / 2.0;
        if chords <= 1 || !corner.add_widest_arc(probe, longest, limits, out) {
            out.push(corner.point);
        }
    }
    out.extend(corners.last());
}

impl Corner {
    /// Adds an arc that starts at most `longest` metres before the corner. Returns false if none fits.
    fn add_widest_arc(&self, probe: &mut Probe, longest: f32, limits: ArcLimits, out: &mut Vec<LinePoint>) -> bool {
        let (count, mut size) = (out.len(), lesser(longest, limits.depth / libm::tanf(self.turn.abs() / 4.0)));
        // Rounding would decide the direction of a shorter chord.
        while self.chord(size) > 4.0 * tolerance(self.point.at, self.point.at) {
            let clearance = if self.chord(size) < TIGHT_CHORD { 0.0 } else { limits.clearance };
            if self.add_arc(probe, size, out).is_some()
                && keeps_room(probe, &out[out.len() - self.chords - 1..], clearance)
            {
                return true;
            }
            out.truncate(count);
            size *= SHRINK;
        }
        false
    }

    /// The length of each chord of the arc that starts `size` metres before the corner.
    fn chord(&self, size: f32) -> f32 {
        let half = self.turn.abs() / 2.0;
        2.0 * size / libm::tanf(half) * libm::sinf(half / self.chords as f32)
    }

    /// Adds the points of that arc, as far as they can be walked to. Returns `None` unless the next corner can too.
    fn add_arc(&self, probe: &mut Probe, size: f32, out: &mut Vec<LinePoint>) -> Option<()> {
        let (chord, step) = (self.chord(size), self.turn / self.chords as f32);
        let (mut last, mut offset) = (*out.last()?, -self.heading * size);
        for k in 0..=self.chords {
            let along = self.point.along + size * (2.0 * k as f32 / self.chords as f32 - 1.0);
            // Where two arcs meet, they share a point.
            if k > 0 || last.at.distance(self.point.at + offset) > lesser(chord / 8.0, TIGHT_CHORD) {
                last = probe.walk(last, self.point.at + offset, along).ok()?;
                out.push(last);
            }
            let (sin, cos) = libm::sincosf(step * (k as f32 + 0.5));
            offset += Vec2::new(cos, sin).rotate(self.heading) * chord;
        }
        probe.connects(last, self.next).then_some(())
    }
}

/// Whether the room along an arc is nowhere less than if it changed evenly from one end to the other.
fn keeps_room(probe: &mut Probe, arc: &[LinePoint], clearance: f32) -> bool {
    let last = arc.len() - 1;
    clearance == 0.0 || {
        let [start, end] = [0, last].map(|k| probe.room(arc[k], clearance));
        (1..last).all(|k| {
            let need = start + (end - start) * k as f32 / last as f32;
            probe.nearest_barrier(arc[k], need - slack(need)).is_none()
        })
    }
}
