//! Tells when an agent's stream is meeting another head on. That is its *contest*, from 0 to 1.

use super::disc::Disc;
use super::situation::Other;
use super::vector::Vector;
use crate::math::geometry::greater;

/// A contest is forgotten in this many seconds.
const MEMORY: f32 = 4.0;

/// Word of a contest passes back through this many rows of a stream.
const ROWS: f32 = 16.0;

/// Two agents meet head on if the cosine between their headings is under this, and the square of the distance by
/// which each would miss the other is under this share of the squared sum of their radii.
const OPPOSED: f32 = -0.7;
const IN_LINE: f32 = 0.9;

/// An agent's contest after some seconds.
#[inline]
pub fn fade<V: Vector>(me: &Disc<V>, seconds: f32) -> f32 {
    greater(me.contest - seconds / MEMORY, 0.0)
}

/// The contest that a neighbour causes, or passes back.
#[inline]
pub fn from<V: Vector>(me: &Disc<V>, other: &Other<V>) -> f32 {
    let (disc, ahead) = (other.disc, me.heading.dot(other.toward));
    let is_in_line = |heading: V| {
        let along = heading.dot(other.offset);
        (along > 0.0) & (other.offset.squared() - along * along < IN_LINE * other.radii * other.radii)
    };
    if (me.heading.dot(disc.heading) < OPPOSED) && is_in_line(me.heading) && is_in_line(-disc.heading) {
        return if me.is_in_stream_with(disc) { 0.0 } else { 1.0 };
    }
    let is_just_ahead = me.goes_with(disc) & (ahead > 0.0) & (other.gap < 2.0 * other.radii);
    if is_just_ahead { disc.contest - 1.0 / ROWS } else { 0.0 }
}
