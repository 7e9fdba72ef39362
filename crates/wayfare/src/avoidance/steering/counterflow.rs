//! Detects that an agent's stream is meeting another head on.
//!
//! An agent's *counterflow* is 1 where it meets an oncoming agent. The value is passed back through its stream, falling
//! with each row and with time, so that those behind can keep right before they get there.

use super::input::Neighbour;
use crate::avoidance::disc::AgentDisc;
use crate::avoidance::vector::Vector;
use crate::math::geometry::greater;

/// A counterflow of 1 fades to 0 in this many seconds.
const FADE_SECONDS: f32 = 4.0;

/// Counterflow is passed back through this many rows of a stream.
const ROWS: f32 = 16.0;

/// Two agents can meet head on only if the cosine between their headings is under this, that of about 135 degrees.
const OPPOSED: f32 = -0.7;
/// They do so if the squared distance by which each would miss the other is under this share of the squared sum of
/// their radii.
const IN_LINE: f32 = 0.9;

/// Returns what is left of an agent's counterflow after some seconds.
#[inline]
pub fn fade<V: Vector>(me: &AgentDisc<V>, seconds: f32) -> f32 {
    greater(me.counterflow - seconds / FADE_SECONDS, 0.0)
}

/// Returns the counterflow that a neighbour causes or passes back.
#[inline]
pub fn from_neighbour<V: Vector>(me: &AgentDisc<V>, other: &Neighbour<V>) -> f32 {
    let (disc, ahead) = (other.disc, me.heading.dot(other.toward));
    let is_in_line = |heading: V| {
        let along = heading.dot(other.offset);
        (along > 0.0) & (other.offset.squared() - along * along < IN_LINE * other.radii * other.radii)
    };
    if (me.heading.dot(disc.heading) < OPPOSED) && is_in_line(me.heading) && is_in_line(-disc.heading) {
        return if me.is_in_stream_with(disc) { 0.0 } else { 1.0 };
    }
    let is_just_ahead = me.goes_with(disc) & (ahead > 0.0) & (other.gap < 2.0 * other.radii);
    if is_just_ahead { disc.counterflow - 1.0 / ROWS } else { 0.0 }
}
