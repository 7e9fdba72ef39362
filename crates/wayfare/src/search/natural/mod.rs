//! Makes a taut line look natural: it moves the line away from walls, and rounds its corners.
//!
//! A *barrier* is a wall, or the edge of ground that costs more than the line's own does there. The *room* of a point
//! is its distance from the nearest barrier.
//!
//! | Stage | What it does |
//! |---|---|
//! | `samples` | Sets points along the line, and decides how much room each needs |
//! | `retract` | Moves a point away from its barriers until it has that room, or is midway between two of them |
//! | `simplify` | Pulls the line taut again, through as few of those points as keep the room |
//! | `arcs` | Puts an arc into each corner, as wide as the room allows |
//!
//! Every point is reached by a straight walk from an earlier one, so the line cannot leave its storey or its filter.

mod arcs;
mod ground;
mod probe;
mod rates;
mod retract;
mod samples;
mod simplify;

pub use ground::{LinePoint, PricedGround};
use probe::{Probe, ProbeMemory};
pub use rates::price_leg;
use samples::Sampler;
use simplify::Simplifier;

use crate::math::geometry::greater;

/// A line that is to be rounded first gets this many metres of room, since an arc cuts the inside of its corner.
const ARC_ROOM: f32 = 0.25;
/// Points get this many times the clearance, which makes up for what the legs and arcs between them cut off.
const OVERSHOOT: f32 = 1.05;

/// How a line is to be changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathStyle {
    /// The room that the line should have, in metres.
    pub clearance: f32,
    /// Whether its corners are rounded.
    pub is_smooth: bool,
}

impl PathStyle {
    /// Whether it leaves a line as it is.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.clearance == 0.0 && !self.is_smooth
    }

    /// The room that the points of a line are given, in metres.
    pub fn room(self) -> f32 {
        greater(OVERSHOOT * self.clearance, if self.is_smooth { ARC_ROOM } else { 0.0 })
    }
}

/// The memory that the stages work in.
#[derive(Clone, Debug, Default)]
pub struct LineShaper {
    /// The line to change, and afterwards the result. Its ends never move.
    pub line: Vec<LinePoint>,
    memory: ProbeMemory,
    sampler: Sampler,
    simplifier: Simplifier,
    corners: Vec<LinePoint>,
}

impl LineShaper {
    /// Gives `line` a style. Returns how many walks and searches for barriers that took.
    pub fn shape(&mut self, ground: PricedGround, style: PathStyle) -> u64 {
        debug_assert!(self.line.len() >= 2, "a line has two ends");
        let room = style.room();
        let mut probe = Probe::new(ground, &mut self.memory, &self.line, room);
        let Some(samples) = self.sampler.sample(&mut probe, &self.line, room) else { return probe.work };
        self.simplifier.simplify(&mut probe, samples, room, &mut self.corners);
        if style.is_smooth {
            let limits = arcs::ArcLimits { clearance: style.clearance, depth: greater(room / 2.0, ARC_ROOM) };
            arcs::round_corners(&mut probe, &self.corners, limits, &mut self.line);
        } else {
            self.line.clone_from(&self.corners);
        }
        probe.work
    }
}
