//! Records what the ground under a line costs, so that the line can be moved without straying onto dearer ground.

use glam::Vec2;

use super::ground::{LinePoint, PricedGround};
use crate::math::geometry::{clip_span, closest_on_segment, cyclic_pairs, greater};
use crate::mesh::{Edge, PolyRef};
use crate::search::trace::{tolerance, trace};

/// A line that is in a polygon for fewer metres than this only touches it.
const SHORTEST_STRETCH: f32 = 0.01;

/// The cost of a metre along a line.
#[derive(Clone, Debug, Default)]
pub struct RateProfile {
    /// Where each stretch of one rate ends, in metres along the line, and that rate. There are none if all ground
    /// costs the same.
    stretches: Vec<(f32, f32)>,
}

impl RateProfile {
    pub fn measure(&mut self, ground: PricedGround, line: &[LinePoint]) {
        self.stretches.clear();
        if ground.rules.min_rate == ground.max_rate() {
            return;
        }
        for (from, to) in line.iter().zip(&line[1..]) {
            let length = to.along - from.along;
            price_leg(ground, from.poly_ref, [from.at, to.at], |end, rate| {
                match (self.stretches.last_mut(), from.along + end * length) {
                    (Some(last), end) if last.1 == rate => last.0 = end,
                    (_, end) => self.stretches.push((end, rate)),
                }
            });
        }
    }

    /// The highest rate between two distances along the line.
    pub fn highest(&self, from: f32, to: f32) -> f32 {
        let Some(last) = self.stretches.len().checked_sub(1) else { return f32::MAX };
        let [first, last] = [from, to].map(|along| self.stretches[..last].partition_point(|stretch| stretch.0 < along));
        self.stretches[first..=last].iter().map(|stretch| stretch.1).fold(0.0, greater)
    }
}

/// What a leg costs, seen from above; `None` if it is blocked. `visit` gets the end of each stretch, as a share of the
/// leg, and its rate. A taut line often runs along the border of two areas, and there the cheaper one counts.
pub fn price_leg(
    ground: PricedGround,
    start: PolyRef,
    [from, to]: [Vec2; 2],
    mut visit: impl FnMut(f32, f32),
) -> Option<f32> {
    let (length, mut reached, mut cost, mut rate) = (from.distance(to), 0.0, 0.0, ground.rate(start));
    let end = trace(ground.mesh, ground.rules, start, from, to, |poly_ref| {
        let [entry, exit] = clip_to_polygon(ground.mesh.edges(poly_ref), from, to, -1.0);
        if (exit - greater(entry, reached)) * length > SHORTEST_STRETCH {
            rate = ground.rate(cheapest_at(ground, poly_ref, from.lerp(to, entry.midpoint(exit))));
            (cost, reached) = (cost + rate * (exit - reached) * length, exit);
            visit(exit, rate);
        }
    });
    Some(cost + rate * (1.0 - reached) * length).filter(|cost| end.hit.is_none() && cost.is_finite())
}

/// The cheapest of a polygon and those of its neighbours that a point in it touches.
pub fn cheapest_at(ground: PricedGround, poly_ref: PolyRef, at: Vec2) -> PolyRef {
    let touches = |(a, b): &(Edge, Edge)| closest_on_segment(at, a.at, b.at).distance(at) <= 4.0 * tolerance(at, at);
    let neighbours = cyclic_pairs(ground.mesh.edges(poly_ref)).filter(touches).map(|(edge, _)| edge.to);
    neighbours.fold(poly_ref, |best, other| if ground.rate(other) < ground.rate(best) { other } else { best })
}

/// The share of a segment at which it gets into a polygon by more than rounding, if it does.
pub fn entry_into(edges: &[Edge], from: Vec2, to: Vec2) -> Option<f32> {
    let [entry, exit] = clip_to_polygon(edges, from, to, 2.0);
    (entry < exit).then_some(entry)
}

/// The part of a segment that is inside a polygon by `inset` times the rounding, as shares of its length.
fn clip_to_polygon(edges: &[Edge], from: Vec2, to: Vec2, inset: f32) -> [f32; 2] {
    let (mut span, margin) = ([0.0, 1.0], inset * tolerance(from, to));
    for (a, b) in cyclic_pairs(edges) {
        let inward = (b.at - a.at).perp().normalize_or_zero();
        clip_span(&mut span, inward.dot(from - a.at) - margin, inward.dot(to - a.at) - margin);
    }
    span
}
