//! Walks a point along a profile. This is where the bake decides what is a step, a wall and a ledge.
//!
//! The walker is always on the highest ground within `climb` of its feet. Whatever stands between `climb` and `height`
//! above its feet stops it. So does a drop, and so do steps and steep faces that add up to more than `climb` with no
//! foothold between them.

use super::face::Facing;
use super::profile::{HAIR, Piece};
use crate::bake::metrics::Metrics;
use crate::math::geometry::{greater, lesser, narrow};

/// Ground must lie this much higher for the walker to change over to it, in metres.
/// Other ground must be this much higher for the walker to step onto it, in metres. Coplanar faces are then no steps.
const LEAST_STEP: f32 = 0.004;

/// A step lower than this does not interrupt a foothold, in metres.
const SEAM: f32 = 0.01;

/// Where a walk ends, and why.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// The distance along the line, in metres.
    pub at: f32,
    /// The height of the ground there.
    pub y: f32,
    /// The face that is in the way, or the one whose edge is a ledge.
    pub face: u32,
    pub is_wall: bool,
}

pub struct Walker<'a> {
    pieces: &'a [Piece],
    metrics: &'a Metrics,
    length: f32,
    /// The segment that the walker stands on.
    pub ground: Piece,
    /// The distance walked, in metres.
    pub at: f32,
    pub y: f32,
    /// What steps and steep faces have added to the height since the last foothold.
    pub climbed: f32,
    /// The largest step so far, up or down.
    pub largest_step: f32,
    /// How far the walker has come on floor since the last step or steep face.
    on_floor: f32,
    /// Where the walker left the last foothold. A descent that proves too deep has its ledge there.
    brink: Option<Stop>,
}

/// What the walker meets next on its present segment: the segment's end, higher ground, or the face of a wall.
#[derive(Clone, Copy)]
enum Event {
    End,
    StepUp(Piece),
    Wall(u32),
}

impl<'a> Walker<'a> {
    /// A walker at the start of a profile, on a face, and `climbed` above its last foothold.
    #[inline]
    pub fn new(pieces: &'a [Piece], length: f32, on: (u32, Facing, f32), climbed: f32, metrics: &'a Metrics) -> Self {
        let (face, facing, y) = on;
        let ground = Piece { span: [0.0; 2], heights: [y; 2], gradient: 0.0, face, facing };
        let own = pieces.iter().find(|piece| piece.face == face && piece.facing == facing);
        let ground = own.filter(|piece| piece.span[0] <= HAIR && piece.span[1] > 0.0).copied().unwrap_or(ground);
        Self { pieces, metrics, length, ground, at: 0.0, y, climbed, largest_step: 0.0, on_floor: 0.0, brink: None }
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.at >= self.length - HAIR
    }

    /// Whether the walker has come far enough on floor for that to be a foothold.
    #[inline]
    pub fn has_foothold(&self) -> bool {
        self.on_floor >= self.metrics.foothold
    }

    /// Where a walk that cannot go on is said to end: at the ledge that the walker came over if it is below its last
    /// foothold, and otherwise where it stands.
    pub fn refusal(&self) -> Stop {
        let here = self.stop(self.ground.face, self.climbed > 0.0);
        self.brink.filter(|_| self.climbed < 0.0).unwrap_or(here)
    }

    #[inline]
    fn stop(&self, face: u32, is_wall: bool) -> Stop {
        Stop { at: self.at, y: self.y, face, is_wall }
    }

    /// Walks to the end of the line, or onto the next piece of ground. Says whether it passed over a foothold.
    ///
    /// Each call either leaves a piece behind for good or steps up, so a walk ends.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool, Stop> {
        let (until, event) = self.next_event();
        let is_foothold = self.follow_ground(until)?;
        match event {
            Event::Wall(face) => return Err(self.stop(face, true)),
            Event::StepUp(piece) => self.step_onto(piece)?,
            Event::End if self.has_arrived() => {}
            Event::End => match self.ground_ahead() {
                Some(piece) => self.step_onto(piece)?,
                None if self.ground.facing == Facing::Floor => return Err(self.stop(self.ground.face, false)),
                None => return Err(self.refusal()),
            },
        }
        Ok(is_foothold)
    }

    /// The next event, and its distance along the line.
    #[inline(always)]
    fn next_event(&self) -> (f32, Event) {
        let end = greater(lesser(self.ground.span[1], self.length), self.at);
        let (mut first, mut event, mut highest) = (end + HAIR, Event::End, 0.0);
        let lowest = lesser(self.y, self.ground.height(end)) + lesser(LEAST_STEP, self.metrics.climb);
        for piece in self.pieces {
            if (greater(piece.heights[0], piece.heights[1]) < lowest)
                | (piece.span[0] > first + HAIR)
                | (piece.span[1] < self.at)
            {
                continue;
            }
            let Some((at, above)) = self.meeting(piece, end) else { continue };
            // At one place the highest step comes first, since it may take the walker over the rest.
            if piece.facing.is_up() && above <= self.metrics.climb {
                if at < first - HAIR || (at <= first + HAIR && above > highest) {
                    (first, event, highest) = (at, Event::StepUp(*piece), above);
                }
            } else if at < first - HAIR || (at < end && matches!(event, Event::End)) {
                (first, event, highest) = (at, Event::Wall(piece.face), 0.0);
            }
        }
        (lesser(first, end), event)
    }

    /// Where a piece first comes between the walker's feet and its head, and how far above the feet it is there.
    #[inline(always)]
    fn meeting(&self, piece: &Piece, end: f32) -> Option<(f32, f32)> {
        let (from, to) = (greater(piece.span[0], self.at), lesser(piece.span[1], end));
        let is_vertical = piece.span[1] - piece.span[0] <= HAIR;
        if from > to || piece.face == self.ground.face || (!is_vertical && piece.span[1] <= self.at + HAIR) {
            return None;
        }
        let heights = if is_vertical { piece.heights } else { [piece.height(from), piece.height(to)] };
        let above = [heights[0] - self.ground.height(from), heights[1] - self.ground.height(to)];
        let least = if piece.facing.is_up() { lesser(LEAST_STEP, self.metrics.climb) } else { self.metrics.climb };
        let mut span = [0.0, 1.0];
        narrow(&mut span, above[0] - least, above[1] - least);
        narrow(&mut span, self.metrics.height - above[0], self.metrics.height - above[1]);
        let rise = greater(above[0] + (above[1] - above[0]) * span[0], least);
        (span[0] < span[1])
            .then(|| (from + (to - from) * span[0], if span[0] > 0.0 && above[0] < least { least } else { rise }))
    }

    /// Moves along the present segment as far as `until`. Returns whether the walker then has a foothold.
    #[inline]
    fn follow_ground(&mut self, until: f32) -> Result<bool, Stop> {
        let (y, run) = (self.ground.height(until), until - self.at);
        if self.ground.facing == Facing::Floor {
            (self.at, self.y, self.on_floor) = (until, y, self.on_floor + run);
            let is_foothold = self.has_foothold();
            if is_foothold || self.climbed >= 0.0 {
                self.brink = Some(self.stop(self.ground.face, false));
            }
            if is_foothold {
                self.climbed = 0.0;
            }
            return Ok(is_foothold);
        }
        let (rise, room) = (y - self.y, self.metrics.climb - self.climbed);
        if rise > room && rise > 0.0 {
            let share = greater(room / rise, 0.0);
            (self.at, self.y) = (self.at + run * share, self.y + rise * share);
            return Err(self.stop(self.ground.face, true));
        }
        let start = self.stop(self.ground.face, false);
        (self.at, self.y, self.climbed, self.on_floor) = (until, y, self.climbed + rise, 0.0);
        if self.climbed < -self.metrics.climb { Err(self.brink.unwrap_or(start)) } else { Ok(false) }
    }

    /// The highest ground within a step of where the present piece ends.
    #[inline]
    fn ground_ahead(&self) -> Option<Piece> {
        let mut best: Option<(bool, f32, &Piece)> = None;
        for piece in self.pieces.iter().filter(|piece| piece.facing.is_up() && piece.span[1] > self.at + HAIR) {
            // Steep faces have no padding, so the walker itself crosses the cracks beside them.
            let is_padded = piece.facing == Facing::Floor && self.ground.facing == Facing::Floor;
            let (crack, y) = (piece.span[0] - self.at, piece.height(self.at));
            let is_here = crack <= HAIR;
            if (is_here || (!is_padded && crack <= self.metrics.padding))
                && (y - self.y).abs() <= self.metrics.climb
                && best.is_none_or(|best| (is_here, y) > (best.0, best.1))
            {
                best = Some((is_here, y, piece));
            }
        }
        best.map(|best| *best.2)
    }

    #[inline]
    fn step_onto(&mut self, piece: Piece) -> Result<(), Stop> {
        let step = piece.height(self.at) - self.y;
        if self.climbed + step > self.metrics.climb {
            return Err(self.stop(piece.face, true));
        }
        if self.climbed + step < -self.metrics.climb {
            return Err(self.brink.unwrap_or(self.stop(self.ground.face, false)));
        }
        if step.abs() > SEAM {
            self.on_floor = 0.0;
        }
        (self.ground, self.y, self.climbed) = (piece, self.y + step, self.climbed + step);
        self.largest_step = greater(self.largest_step, step.abs());
        Ok(())
    }
}
