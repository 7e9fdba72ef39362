//! Finds the stretches of a crease that are barriers, from vertical cuts through the level on both sides of it.
//!
//! Ground is *standable* where it is floor with nothing over it up to the agent's height. A crease is a barrier
//! where standable ground on one side meets a wall, or finds no standable ground within `climb` on the other.

use glam::Vec2;

use super::creases::Crease;
use super::cuts::{Cut, Flanks};
use super::grid::Seen;
use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::{Kinds, Soup};
use super::spans::{Span, Spans, Trace};
use crate::geometry::{greater, height_range, lesser, lift};
use crate::mesh::Barrier;

/// How far from the crease the cuts lie: close to it, and just past a crack.
const NEAR: f32 = 0.003;
const FAR: f32 = CRACK + 0.0015;

/// The sign of each side's offset.
const SIDES: [f32; 2] = [1.0, -1.0];

/// Barriers shorter than this come of rounding, and so do gaps in them.
const PRECISION: f32 = 0.002;

/// A barrier is broken where the ground under it strays this far from a straight line.
const STRAY: f32 = 0.1;

/// Traces are compared in pairs, so a crease near more triangles than this is probed a part at a time.
const CROWD: usize = 96;

/// Part of a barrier. Its ends are each a distance along the crease and a height.
#[derive(Clone, Copy)]
struct Stretch {
    side: u8,
    solid: bool,
    from: (f32, f32),
    to: (f32, f32),
}

#[derive(Default)]
pub struct Probe {
    flanks: Flanks,
    near: [Cut; 2],
    /// Past a crack: across the crease from the side in hand, and on that side.
    far: Cut,
    behind: Cut,
    rest: Spans,
    spare: Spans,
    pieces: Vec<Stretch>,
    stretches: Vec<Stretch>,
}

/// The crease in hand.
struct Line<'a> {
    creases: &'a [Crease],
    metrics: &'a Metrics,
    origin: Vec2,
    direction: Vec2,
    length: f32,
    /// The heights of ground that it can affect.
    ground: [f32; 2],
}

impl Probe {
    /// Appends the barriers along these creases, which share their ends.
    pub fn run(&mut self, creases: &[Crease], soup: &Soup, metrics: &Metrics, seen: &mut Seen, out: &mut Vec<Barrier>) {
        let ([a, b], window) = (creases[0].ends, metrics.window());
        let inside = if window.contains(a) & window.contains(b) { Some([0.0, 1.0]) } else { window.clip_segment(a, b) };
        let Some([from, to]) = inside else { return };
        let [low, high] = creases.iter().fold(height_range([]), |[low, high], c| {
            [lesser(low, lesser(c.low[0], c.low[1])), greater(high, greater(c.high[0], c.high[1]))]
        });
        let (length, ground) = (a.distance(b), [low - metrics.height - CRACK, high + CRACK]);
        let line = Line { creases, metrics, origin: a, direction: (b - a) / length, length, ground };
        self.pieces.clear();
        self.probe(&line, [from * length, to * length], soup, seen);
        self.join_pieces();
        let point = |(distance, y): (f32, f32)| match distance {
            d if d < lesser(2.0 * PRECISION, length / 2.0) => lift(a, y),
            d if d > length - 2.0 * PRECISION => lift(b, y),
            d => lift(a + line.direction * d, y),
        };
        for stretch in self.stretches.iter().filter(|s| s.to.0 - s.from.0 > lesser(PRECISION, length / 2.0)) {
            out.push(Barrier { ends: [point(stretch.from), point(stretch.to)], solid: stretch.solid });
        }
    }

    fn probe(&mut self, line: &Line, [from, to]: Span, soup: &Soup, seen: &mut Seen) {
        let Line { metrics, origin, direction, ground, .. } = *line;
        let heights = [ground[0] - metrics.climb, ground[1] + metrics.climb + metrics.height];
        let found = soup.gather([origin + direction * from, origin + direction * to], FAR, heights, Kinds::All, seen);
        if found.len() > CROWD && to - from > metrics.cell {
            let parts = (found.len() / CROWD + 1).min(8);
            let end = |k: usize| if k == parts { to } else { from + (to - from) * k as f32 / parts as f32 };
            return (0..parts).for_each(|k| self.probe(line, [end(k), end(k + 1)], soup, seen));
        }
        if !self.flanks.fill(&soup.triangles, found, [origin, direction], FAR, ground[1] + metrics.climb) {
            return;
        }
        for (cut, sign) in self.near.iter_mut().zip(SIDES) {
            cut.fill(&self.flanks, sign * NEAR, [from, to], metrics, &mut self.rest);
        }
        (0..2).for_each(|side| self.judge(line, side, [from, to]));
    }

    /// Finds where the standable ground on one side ends at the crease.
    fn judge(&mut self, line: &Line, side: usize, span: Span) {
        let Self { flanks, near, far, behind, rest, spare, pieces, .. } = self;
        let (metrics, own, across, sign) = (line.metrics, &near[side], &near[1 - side], SIDES[side]);
        let (zero, climb, mut has_far) = (Trace { span, ..Trace::default() }, metrics.climb + SLACK, false);
        let may_be_slot = !own.standable.is_empty() && flanks.any_between(sign * NEAR, sign * FAR);
        if may_be_slot {
            behind.fill(flanks, sign * FAR, span, metrics, spare);
        }
        for floor in &own.standable {
            let Some([from, to]) = floor.above(&zero, line.ground) else { continue };
            let reach = line.ground[1] + metrics.climb + metrics.height - greater(floor.at(from), floor.at(to));
            rest.reset([from, to]);
            // Ground inside a solid or at the bottom of a crack is no ground, and must not fence what lies above it.
            let is_ground = own.remove_buried(floor, [CRACK, reach], rest, spare)
                && (!may_be_slot
                    || (behind.remove_covered(floor, climb, metrics, rest, |_| {})
                        && behind.remove_buried(floor, [climb, reach], rest, spare)));
            let mut block = |[from, to]: Span, solid: bool| {
                pieces.push(Stretch { side: side as u8, solid, from: (from, floor.at(from)), to: (to, floor.at(to)) });
            };
            let is_drop = is_ground
                && line.creases.iter().all(|crease| rest.remove(line.wall(crease, floor), |span| block(span, true)))
                && across.remove_continued(floor, metrics, rest)
                && across.remove_covered(floor, CRACK, metrics, rest, |span| block(span, true));
            if is_drop {
                if !std::mem::replace(&mut has_far, true) {
                    far.fill(flanks, -sign * FAR, span, metrics, spare);
                }
                far.remove_continued(floor, metrics, rest);
                rest.0.iter().for_each(|&span| block(span, false));
            }
        }
    }

    fn join_pieces(&mut self) {
        self.stretches.clear();
        self.pieces.sort_by_key(|piece| (piece.side, piece.from.0.to_bits()));
        for piece in &self.pieces {
            if !self.stretches.iter_mut().rev().take(16).any(|stretch| stretch.absorb(piece)) {
                self.stretches.push(*piece);
            }
        }
    }
}

impl Line<'_> {
    /// Where a crease itself stands in the way of an agent on `floor`.
    #[inline]
    fn wall(&self, crease: &Crease, floor: &Trace) -> Option<Span> {
        let (climb, height) = (self.metrics.climb + SLACK, self.metrics.height - SLACK);
        let trace = |[start, end]: [f32; 2]| Trace {
            span: [0.0, self.length],
            height: start,
            slope: (end - start) / self.length,
        };
        let tall = trace(crease.high).above(floor, [climb, f32::INFINITY])?;
        trace(crease.low).above(&floor.part(tall), [f32::NEG_INFINITY, height])
    }
}

impl Stretch {
    /// Grows to include a piece that starts no earlier, if the two touch and lie along one straight line.
    fn absorb(&mut self, piece: &Self) -> bool {
        if self.side != piece.side || self.to.0 + PRECISION < piece.from.0 {
            return false;
        }
        let (inner, outer) = if piece.to.0 > self.to.0 { (self.to, piece.to) } else { (piece.to, self.to) };
        let slope = (outer.1 - self.from.1) / (outer.0 - self.from.0);
        let strays = |(distance, y): (f32, f32)| (self.from.1 + slope * (distance - self.from.0) - y).abs();
        let fits = greater(strays(inner), strays(piece.from)) < STRAY * lesser(outer.0 - inner.0, 1.0) + CRACK;
        if fits {
            (self.to, self.solid) = (outer, self.solid | piece.solid);
        }
        fits
    }
}
