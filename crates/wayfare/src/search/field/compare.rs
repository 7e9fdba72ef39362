//! Decides whether a label is the cheapest anywhere on a segment, and so is worth keeping or passing on.
//!
//! A label's cost along a segment is convex. So the label lies above its tangents at the two ends, and a rival lies below
//! its chord. Those bounds mostly settle the question from the ends alone. Where they do not, the segment is divided.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::tree::TreeNode;
use super::{CostField, NONE};
use crate::math::geometry::{greater, lerp_clamped, lesser};

/// A label is dropped if it can gain at most this share of its cost between two points. Such losses seldom add up.
const LEAST_GAIN: f32 = 0.005;
/// A segment is divided at most this often, which takes an edge of 16 m down to a few centimetres.
const MAX_DIVISIONS: u32 = 10;

/// Returns whether a cost is lower than another by enough to be worth a label. The margin of 0.1% keeps out the many ways
/// that differ only by rounding.
#[inline]
pub(super) fn beats(cost: f32, best: f32) -> bool {
    cost < best * 0.999 - 1e-3
}

/// The least cost that a polygon's labels have at one point, and the label that has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub cost: f32,
    pub label: u32,
}

impl Record {
    pub const NONE: Self = Self { cost: f32::INFINITY, label: NONE };

    /// Replaces the record if a label beats it, and returns the old one.
    #[inline]
    pub fn challenge(&mut self, label: u32, cost: f32) -> Self {
        std::mem::replace(self, select_unpredictable(beats(cost, self.cost), Self { cost, label }, *self))
    }
}

/// A label's cost at one point, beside the record that it has to beat there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub node: TreeNode,
    pub rival: Record,
}

impl Probe {
    #[inline]
    pub fn wins(&self) -> bool {
        beats(self.node.cost, self.rival.cost)
    }
}

/// If a label that wins at neither end of a segment may still gain enough between them, returns the share of the way
/// from `a` to `b` at which it may gain most.
#[inline]
pub(super) fn chance_between([a, b]: [&Probe; 2], rate: f32) -> Option<f32> {
    let span = (b.node.at - a.node.at) * rate;
    let (first_slope, last_slope) = (a.node.slope(span), b.node.slope(span));
    let (share, rivals) = if a.rival.label == b.rival.label {
        let share = (b.node.cost - last_slope - a.node.cost) / lesser(first_slope - last_slope, -1e-9);
        let share = lesser(greater(share, 0.0), 1.0);
        (share, a.rival.cost + (b.rival.cost - a.rival.cost) * share)
    } else {
        // Each of two rivals can at worst walk along the segment from its own end.
        let length = greater(span.length(), 1e-9);
        let share = lesser(greater((b.rival.cost - a.rival.cost + length) / (2.0 * length), 0.0), 1.0);
        (share, lesser(a.rival.cost + length * share, b.rival.cost + length * (1.0 - share)))
    };
    let own = greater(a.node.cost + first_slope * share, b.node.cost - last_slope * (1.0 - share));
    (own < rivals * (1.0 - LEAST_GAIN) - 0.005).then_some(share)
}

impl CostField {
    /// Compares a label at a point with all that its polygon keeps.
    pub(super) fn probe(&self, index: u32, at: Vec2) -> Probe {
        let others = self.labels_of(self.labels[index as usize].poly_ref);
        let records = others.map(|(label, _)| Record { cost: self.price(label, at).cost, label });
        let rival = records.fold(Record::NONE, |best, record| if record.cost < best.cost { record } else { best });
        Probe { node: self.price(index, at), rival }
    }

    /// Returns whether a label is the cheapest at either of two points of its polygon, or somewhere between them.
    #[inline]
    pub(super) fn wins_on(&self, index: u32, ends: [&Probe; 2]) -> bool {
        let may_win = || chance_between(ends, self.labels[index as usize].rate).is_some();
        ends[0].wins() | ends[1].wins() || (may_win() && self.wins_between(index, ends, MAX_DIVISIONS))
    }

    fn wins_between(&self, index: u32, [a, b]: [&Probe; 2], divisions: u32) -> bool {
        let Some(share) = chance_between([a, b], self.labels[index as usize].rate) else { return false };
        let middle = self.probe(index, lerp_clamped(a.node.at, b.node.at, share.clamp(0.25, 0.75)));
        let wins_half = |ends| divisions > 0 && self.wins_between(index, ends, divisions - 1);
        middle.wins() || wins_half([a, &middle]) || wins_half([&middle, b])
    }
}
