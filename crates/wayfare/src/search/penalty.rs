//! Penalties: lines across a passage that cost something to cross. A crowd uses them to tell a search about queues.

use glam::Vec2;

use crate::math::geometry::orientation;
use crate::mesh::LinkId;

/// A penalty applies to ground within this many metres above or below it, so that other storeys do not pay.
const HEADROOM: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Penalty {
    /// The ends of the line. They reach a little into the walls, so that no path slips past.
    pub ends: [Vec2; 2],
    pub height: f32,
    pub cost: f32,
    /// If this is set, the penalty is paid for taking that link, and both ends are at the link's start.
    pub link: Option<LinkId>,
}

impl Penalty {
    /// Whether a line over ground between these heights crosses it. A point on it counts as on its left.
    pub fn is_crossed(&self, [from, to]: [Vec2; 2], [low, high]: [f32; 2]) -> bool {
        let [a, b] = self.ends;
        (orientation(a, b, from) >= 0.0) != (orientation(a, b, to) >= 0.0)
            && (orientation(from, to, a) >= 0.0) != (orientation(from, to, b) >= 0.0)
            && (low - HEADROOM..=high + HEADROOM).contains(&self.height)
    }
}

/// Returns the sum of the penalties that a line crosses.
pub fn charge(penalties: &[Penalty], line: [Vec2; 2], heights: [f32; 2]) -> f32 {
    penalties.iter().filter(|penalty| penalty.is_crossed(line, heights)).fold(0.0, |sum, penalty| sum + penalty.cost)
}

/// Returns the sum of the penalties on a link.
pub fn charge_link(penalties: &[Penalty], link: LinkId) -> f32 {
    penalties.iter().filter(|penalty| penalty.link == Some(link)).fold(0.0, |sum, penalty| sum + penalty.cost)
}
