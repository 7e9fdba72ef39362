//! Finds the stretches of a crease that are barriers, from vertical cuts through the level on both sides of it.
//!
//! Ground is *standable* where it is floor with nothing over it up to the agent's height. A crease is a barrier
//! where standable ground on one side meets a wall, or finds no standable ground within `climb` on the other.

use glam::Vec2;

use super::creases::Crease;
use super::grid::Seen;
use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::{Soup, Triangle};
use super::topology::Facing;
use crate::geometry::{along, greater, height_range, lesser, lift};
use crate::mesh::Barrier;

/// How far left of the crease each cut lies: close on each side, and just past a crack on each side.
const OFFSETS: [f32; 4] = [0.003, -0.003, CRACK + 0.0015, -CRACK - 0.0015];

/// How closely the end of a barrier is found, and the shortest stretch that is looked at.
const PRECISION: f32 = 0.002;

/// A barrier is broken where the ground under it strays this far from a straight line.
const STRAY: f32 = 0.1;

/// A triangle's trace in one cut. Distances are along the crease.
#[derive(Clone, Copy)]
struct Trace {
    from: f32,
    to: f32,
    height: f32,
    slope: f32,
    cut: u8,
    is_floor: bool,
    /// +1 on entering a solid from above, -1 on leaving it.
    winding: i8,
}

impl Trace {
    fn at(&self, distance: f32) -> f32 {
        self.height + (distance - self.from) * self.slope
    }
}

/// A barrier that is still growing.
#[derive(Clone, Copy)]
struct Stretch {
    side: u8,
    solid: bool,
    from: (f32, f32),
    to: (f32, f32),
}

/// Which of the active traces end at a barrier: a bit for each, and whether that barrier is solid.
#[derive(Clone, Copy, PartialEq, Default)]
struct Verdict {
    blocked: u64,
    solid: u64,
}

#[derive(Default)]
pub struct Probe {
    traces: Vec<Trace>,
    /// The traces of the interval in hand, by cut.
    active: [Vec<Trace>; 4],
    stretches: Vec<Stretch>,
}

/// The crease in hand.
struct Line<'a> {
    creases: &'a [Crease],
    metrics: &'a Metrics,
    length: f32,
    /// The heights of ground that it can affect.
    ground: [f32; 2],
}

impl Probe {
    /// Appends the barriers along these creases, which share their ends.
    pub fn run(&mut self, creases: &[Crease], soup: &Soup, metrics: &Metrics, seen: &mut Seen, out: &mut Vec<Barrier>) {
        let [a, b] = creases[0].ends;
        let Some(span) = metrics.window().clip_segment(a, b) else { return };
        let [low, high] = height_range(creases.iter().flat_map(|c| [c.low[0], c.low[1], c.high[0], c.high[1]]));
        let line =
            Line { creases, metrics, length: a.distance(b), ground: [low - metrics.height - CRACK, high + CRACK] };
        let (direction, [start, end]) = ((b - a) / line.length, span.map(|t| t * line.length));
        let heights = [line.ground[0] - metrics.climb, line.ground[1] + metrics.climb + metrics.height];
        self.traces.clear();
        soup.visit(&span.map(|t| along(a, b, t)), OFFSETS[2], heights, seen, |triangle| {
            self.trace(triangle, a, direction, [start, end]);
        });
        let matters = |t: &Trace| t.is_floor && t.cut < 2 && lesser(t.height, t.at(t.to)) <= line.ground[1];
        if !self.traces.iter().any(matters) {
            return;
        }
        self.stretches.clear();
        self.sweep(&line, start, end);
        let point = |(distance, y): (f32, f32)| match distance {
            d if d < 2.0 * PRECISION => lift(a, y),
            d if d > line.length - 2.0 * PRECISION => lift(b, y),
            d => lift(a + direction * d, y),
        };
        out.extend(self.stretches.iter().map(|s| Barrier { ends: [point(s.from), point(s.to)], solid: s.solid }));
    }

    fn trace(&mut self, triangle: &Triangle, origin: Vec2, direction: Vec2, [start, end]: [f32; 2]) {
        // Each corner as (distance along, distance left, height), from right to left.
        let mut corners = triangle.corners.map(|corner| {
            let offset = Vec2::new(corner.x, corner.z) - origin;
            (direction.dot(offset), direction.perp_dot(offset), corner.y)
        });
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if corners[i].1 > corners[j].1 {
                corners.swap(i, j);
            }
        }
        let [right, middle, left] = corners;
        for (cut, offset) in OFFSETS.into_iter().enumerate().filter(|&(_, offset)| right.1 <= offset && offset < left.1)
        {
            let cross = |p: (f32, f32, f32), q: (f32, f32, f32)| {
                let t = (offset - p.1) / (q.1 - p.1);
                (p.0 + (q.0 - p.0) * t, p.2 + (q.2 - p.2) * t)
            };
            let (p, q) =
                (cross(right, left), if offset < middle.1 { cross(right, middle) } else { cross(middle, left) });
            let (p, q) = if p.0 < q.0 { (p, q) } else { (q, p) };
            if p.0 < q.0 && q.0 > start && p.0 < end {
                let (slope, cut, is_floor) = ((q.1 - p.1) / (q.0 - p.0), cut as u8, triangle.is_floor());
                let winding = match triangle.traits.facing {
                    _ if !triangle.traits.solid => 0,
                    Facing::Floor | Facing::Steep => 1,
                    _ => -1,
                };
                self.traces.push(Trace { from: p.0, to: q.0, height: p.1, slope, cut, is_floor, winding });
            }
        }
    }

    /// Judges each interval in which no trace starts or ends.
    fn sweep(&mut self, line: &Line, mut from: f32, end: f32) {
        self.traces.sort_by(|a, b| a.from.total_cmp(&b.from));
        self.active.iter_mut().for_each(Vec::clear);
        let walls_are_level = line.creases.iter().all(|c| c.low[0] == c.low[1] && c.high[0] == c.high[1]);
        let mut next = 0;
        while from < end {
            // Traces that start or end within a hair of here are taken to do so here.
            let settled = lesser(from + PRECISION, from.midpoint(end));
            while let Some(&trace) = self.traces.get(next).filter(|trace| trace.from <= settled) {
                self.active[usize::from(trace.cut)].push(trace);
                next += 1;
            }
            let mut to = self.traces.get(next).map_or(end, |trace| lesser(trace.from, end));
            let mut is_level = walls_are_level;
            for traces in &mut self.active {
                traces.retain(|trace| trace.to > settled);
                for trace in traces.iter() {
                    to = lesser(to, trace.to);
                    is_level &= trace.slope == 0.0;
                }
            }
            if !is_level {
                // Heights can pass a limit and come back, but a way narrower than this is of no use.
                to = lesser(to, settled + line.metrics.radius);
            }
            if to > end - PRECISION || to <= from {
                to = end;
            }
            if is_level || to - from < 4.0 * PRECISION {
                self.record(self.judge(line, from.midpoint(to)), from, to);
            } else {
                let verdicts = [from + PRECISION, to - PRECISION].map(|distance| self.judge(line, distance));
                self.bisect(line, [from, to], verdicts);
            }
            from = to;
        }
    }

    fn bisect(&mut self, line: &Line, [from, to]: [f32; 2], [first, last]: [Verdict; 2]) {
        let middle = from.midpoint(to);
        if first == last || to - from < 4.0 * PRECISION {
            return self.record(first, from, to);
        }
        let verdict = self.judge(line, middle);
        self.bisect(line, [from, middle], [first, verdict]);
        self.bisect(line, [middle, to], [verdict, last]);
    }

    /// The active floors beside the crease, each with its bit. Past 32 on a side, which takes a freak of a level,
    /// floors share bits and may gain barriers.
    fn floors(active: &[Vec<Trace>; 4]) -> impl Iterator<Item = (&Trace, u64)> {
        let side = |side: usize| {
            let floors = active[side].iter().filter(|trace| trace.is_floor).enumerate();
            floors.map(move |(k, trace)| (trace, 1 << (32 * side + k % 32)))
        };
        side(0).chain(side(1))
    }

    fn judge(&self, line: &Line, distance: f32) -> Verdict {
        let (climb, height) = (line.metrics.climb + SLACK, line.metrics.height - SLACK);
        let is_covered = |cut: usize, y: f32| {
            self.active[cut].iter().map(|trace| trace.at(distance) - y).any(|above| above > CRACK && above < height)
        };
        let continues = |cut: usize, y: f32| {
            let mut floors = self.active[cut].iter().filter(|trace| trace.is_floor).map(|trace| trace.at(distance));
            floors.any(|other| (other - y).abs() <= climb && !is_covered(cut, other))
        };
        // Only as far up as every triangle has been traced.
        let is_buried = |cut: usize, y: f32| {
            let range = y + CRACK..line.ground[1] + climb + height;
            let above = self.active[cut].iter().filter(|trace| range.contains(&trace.at(distance)));
            above.map(|trace| i32::from(trace.winding)).sum::<i32>() > 0
        };
        let t = distance / line.length;
        let at = |ends: [f32; 2]| ends[0] + (ends[1] - ends[0]) * t;
        let mut verdict = Verdict::default();
        for (trace, bit) in Self::floors(&self.active) {
            let (side, y) = (usize::from(trace.cut), trace.at(distance));
            if y < line.ground[0] || y > line.ground[1] || is_covered(side, y) {
                continue;
            }
            let is_walled = line.creases.iter().any(|c| at(c.high) > y + climb && at(c.low) < y + height);
            if (!is_walled && continues(1 - side, y)) || is_buried(side, y) {
                continue;
            }
            if is_walled || is_covered(1 - side, y) {
                verdict.solid |= bit;
            } else if continues(3 - side, y) {
                continue;
            }
            verdict.blocked |= bit;
        }
        verdict
    }

    fn record(&mut self, verdict: Verdict, from: f32, to: f32) {
        if verdict.blocked == 0 {
            return;
        }
        for (trace, bit) in Self::floors(&self.active).filter(|&(_, bit)| verdict.blocked & bit != 0) {
            let (start, end, solid) = ((from, trace.at(from)), (to, trace.at(to)), verdict.solid & bit != 0);
            let leads_here = |s: &&mut Stretch| {
                let slope = (end.1 - s.from.1) / (to - s.from.0);
                let strays = |(distance, y): (f32, f32)| (s.from.1 + slope * (distance - s.from.0) - y).abs();
                s.side == trace.cut
                    && s.to.0 >= from
                    && greater(strays(s.to), strays(start)) < STRAY * (to - from).min(1.0) + CRACK
            };
            match self.stretches.iter_mut().rev().take(16).find(leads_here) {
                Some(stretch) => (stretch.to, stretch.solid) = (end, stretch.solid | solid),
                None => self.stretches.push(Stretch { side: trace.cut, solid, from: start, to: end }),
            }
        }
    }
}
