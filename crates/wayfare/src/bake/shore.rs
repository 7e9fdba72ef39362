//! Traces the edge of the ground that is at least a radius from every chain.
//!
//! The outlines of messy chains cross each other thousands of times, nearly all out of sight, and a general clipper
//! pays for each crossing. So the outlines are first cut down to the pieces that are not plainly within the radius
//! of some segment. Those include the whole true edge, which is then followed from crossing to crossing.

use glam::{DVec2, Vec2};

use super::grid::{Grid, Place, Seen};
use super::segments::Segments;
use crate::geometry::{Rect, after, greater};
use crate::random::Random;

/// Pieces are kept until they are this deep inside the radius, in metres, so that they surely cross where they meet.
const OVERSHOOT: f32 = 0.004;

/// Every point is moved at random by up to this much, in metres, so that no three lines meet and none overlap.
/// It is far below the lattice and far above the rounding of `f64`.
const JITTER: f64 = 2e-6;

const NONE: u32 = u32::MAX;

/// Part of an outline's edge, with free ground on its right.
#[derive(Clone, Copy)]
struct Piece {
    /// The whole edge, and the part of it.
    edge: [DVec2; 2],
    span: [f64; 2],
    ends: [Vec2; 2],
    /// The piece that starts where this one ends.
    next: u32,
    /// Its stops; they are in order along it.
    stops: (u32, u32),
    is_border: bool,
}

/// Where a piece crosses another.
#[derive(Clone, Copy)]
struct Stop {
    piece: u32,
    along: f64,
    other: u32,
    /// Whether the piece passes here to the other's left, where the ground is not free.
    is_sinking: bool,
}

#[derive(Default)]
pub struct Shore {
    pieces: Vec<Piece>,
    stops: Vec<Stop>,
    covered: Vec<[f32; 2]>,
    jittered: Vec<DVec2>,
    grid: Grid,
    seen: Seen,
    random: Random,
    /// The segment that last hid a whole edge; it often hides the next too.
    hider: usize,
    /// For each stretch from a stop or from the start of a piece: the last walk along it, and how far into it.
    walked: Vec<(u32, u32)>,
    walk: Vec<(Vec2, bool)>,
}

/// What decides which pieces are kept.
pub struct Land<'a, F> {
    pub rect: Rect,
    pub segments: &'a Segments,
    pub radius: f32,
    /// Whether a point that is a radius from all segments is on the ground.
    pub is_on: F,
}

impl Shore {
    pub fn clear(&mut self) {
        self.pieces.clear();
        (self.random, self.hider) = (Random(0), 0);
    }

    /// Adds a closed outline with free ground on its right.
    pub fn add(&mut self, outline: &[Vec2], is_border: bool, land: &Land<impl Fn(Vec2) -> bool>) {
        self.jittered.clear();
        let mut jitter = || (self.random.unit() - 0.5) * JITTER;
        self.jittered.extend(outline.iter().map(|point| point.as_dvec2() + DVec2::new(jitter(), jitter())));
        let first = self.pieces.len();
        for k in 0..outline.len() {
            let (a, b) = (outline[k], outline[after(k, outline.len())]);
            let edge = [self.jittered[k], self.jittered[after(k, outline.len())]];
            let Some([mut from, end]) = land.rect.grown(OVERSHOOT).clip_segment(a, b) else { continue };
            self.find_cover([a, b], land);
            self.covered.push([end, end]);
            for &[start, past] in &self.covered {
                let to = start.min(end);
                if from < to && (land.is_on)(a.lerp(b, from.midpoint(to))) {
                    let (span, ends) = ([from, to].map(f64::from), [from, to].map(|t| a.lerp(b, t)));
                    self.pieces.push(Piece { edge, span, ends, next: NONE, stops: (0, 0), is_border });
                }
                from = greater(from, past);
            }
        }
        let count = self.pieces.len() - first;
        for (k, next) in (0..count).map(|k| (first + k, first + after(k, count))) {
            let (piece, following) = (self.pieces[k], self.pieces[next]);
            if piece.edge[1] == following.edge[0] && piece.span[1] == 1.0 && following.span[0] == 0.0 {
                self.pieces[k].next = next as u32;
            }
        }
    }

    /// Fills `covered` with the parts of an edge that are plainly within the radius, in order.
    fn find_cover(&mut self, edge: [Vec2; 2], land: &Land<impl Fn(Vec2) -> bool>) {
        self.covered.clear();
        let (depth, first_guess) = (land.radius - OVERSHOOT, self.hider);
        let mut rest = [0.0f32, 1.0];
        let mut hides_all = |index: usize| {
            let Some([from, to]) =
                land.segments.cover(index, edge, depth).filter(|span| span[0] < rest[1] && rest[0] < span[1])
            else {
                return false;
            };
            match (from <= rest[0], rest[1] <= to) {
                (true, true) => self.hider = index,
                (true, false) => rest[0] = to,
                (false, true) => rest[1] = from,
                (false, false) => self.covered.push([from, to]),
            }
            from <= rest[0] && rest[1] <= to
        };
        if hides_all(first_guess) || land.segments.any(edge, depth, edge[0].midpoint(edge[1]), hides_all) {
            self.covered.clear();
            return self.covered.push([0.0, 1.0]);
        }
        self.covered.extend([[0.0, rest[0]], [rest[1], 1.0]]);
        self.covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    }

    /// Emits each closed edge of the free ground, as points that say whether they are on the border.
    pub fn trace(&mut self, rect: Rect, mut emit: impl FnMut(&[(Vec2, bool)])) {
        self.find_stops(rect);
        self.walked.clear();
        self.walked.resize(self.stops.len() + self.pieces.len(), (NONE, 0));
        for first in 0..self.walked.len() {
            self.walk.clear();
            let mut next = Some(first);
            while let Some(stretch) = next.filter(|&stretch| self.walked[stretch].0 == NONE) {
                self.walked[stretch] = (first as u32, self.walk.len() as u32);
                next = self.follow(stretch);
            }
            // A walk that starts out of sight ends nowhere, or runs into a true edge.
            if let Some((_, start)) = next.map(|stretch| self.walked[stretch]).filter(|mark| mark.0 == first as u32) {
                emit(&self.walk[start as usize..]);
            }
        }
    }

    /// Notes where a stretch ends, and returns the one that the edge goes on along.
    fn follow(&mut self, stretch: usize) -> Option<usize> {
        let (index, ahead) = match self.stops.get(stretch) {
            Some(stop) if stop.is_sinking => return None,
            Some(stop) => (stop.piece, stretch as u32 + 1),
            None => ((stretch - self.stops.len()) as u32, self.pieces[stretch - self.stops.len()].stops.0),
        };
        let piece = &self.pieces[index as usize];
        if ahead == piece.stops.1 {
            self.walk.push((piece.ends[1], piece.is_border));
            return (piece.next != NONE).then(|| self.stops.len() + piece.next as usize);
        }
        let stop = Some(self.stops[ahead as usize]).filter(|stop| stop.is_sinking)?;
        let other = &self.pieces[stop.other as usize];
        self.walk.push((piece.edge[0].lerp(piece.edge[1], stop.along).as_vec2(), piece.is_border || other.is_border));
        (other.stops.0 as usize..other.stops.1 as usize).find(|&k| self.stops[k].other == index)
    }

    fn find_stops(&mut self, rect: Rect) {
        let (pieces, stops) = (&mut self.pieces, &mut self.stops);
        self.grid.fill(
            (rect, [0.0; 2]),
            (pieces.len() / 32).isqrt(),
            (0..).zip(pieces.iter().map(|piece| Place::flat(piece.ends))),
        );
        stops.clear();
        for (index, piece) in pieces.iter().enumerate() {
            let near = self.grid.gather(Place::flat(piece.ends), OVERSHOOT, &mut self.seen);
            for &other in near.iter().filter(|&&other| other as usize > index) {
                if let Some(([ours, theirs], is_sinking)) = crossing(piece, &pieces[other as usize]) {
                    stops.push(Stop { piece: index as u32, along: ours, other, is_sinking });
                    stops.push(Stop { piece: other, along: theirs, other: index as u32, is_sinking: !is_sinking });
                }
            }
        }
        stops.sort_unstable_by_key(|stop| (stop.piece, stop.along.to_bits(), stop.other));
        let mut start = 0;
        for (piece, index) in pieces.iter_mut().zip(0..) {
            let count = stops[start as usize..].iter().take_while(|stop| stop.piece == index).count() as u32;
            (piece.stops, start) = ((start, start + count), start + count);
        }
    }
}

/// How far along each edge two pieces cross, and whether the first passes to the left of the second.
fn crossing(a: &Piece, b: &Piece) -> Option<([f64; 2], bool)> {
    let share = |piece: &Piece, [from, to]: [DVec2; 2]| {
        let [start, end] = piece.edge.map(|point| (to - from).perp_dot(point - from));
        let along = (start * end < 0.0).then(|| start / (start - end))?;
        (piece.span[0] <= along && along <= piece.span[1]).then_some((along, end > 0.0))
    };
    let (ours, is_sinking) = share(a, b.edge)?;
    Some(([ours, share(b, a.edge)?.0], is_sinking))
}
