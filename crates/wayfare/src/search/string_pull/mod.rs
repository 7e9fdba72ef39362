//! String pulling: finds the cheapest line through a corridor of polygons.
//!
//! The funnel algorithm gives the corners. Each portal at which the cost changes gets a *pin*, a point that the line
//! must pass through, and `chain` slides the pins to their best places. `corners` then moves the corridor off any
//! vertex that bends the line without being a corner of the walls, and all this repeats.

mod chain;
mod corners;

use glam::Vec2;

use super::fan::TurnSide;
use super::refraction::crossing;
use super::trace::tolerance;
use crate::math::geometry::{closest_on_segment, orientation};
use crate::mesh::{MeshData, PolyRef, Pricing, portal};
use chain::Chain;

/// The corridor is moved off needless corners at most this often. Each round shortens the line, and a few suffice.
const MAX_ROUNDS: usize = 64;

/// The pins are moved at most this often in a round. They move again only when the corners beside them change, which is
/// rare.
const MAX_REFRACTIONS: usize = 6;

/// A point of the line.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub at: Vec2,
    /// The polygon in which the line goes on from here.
    pub polygon: usize,
    /// The side on which the line passes this vertex; `None` at an end, and where the cost changes.
    side: Option<TurnSide>,
}

#[derive(Clone, Debug, Default)]
pub struct StringPuller {
    /// The corridor: each polygon a neighbour of the one before.
    pub polygons: Vec<PolyRef>,
    pub bends: Vec<Bend>,
    /// The cost of a metre in each polygon.
    pub rates: Vec<f32>,
    /// The right and left end of the portal after each polygon.
    portals: Vec<[Vec2; 2]>,
    /// Where the line crosses each portal at which the cost changes.
    pins: Vec<Bend>,
    old_pins: Vec<Bend>,
    chain: Chain,
    /// The next corridor, with each polygon's place in this one if it has any.
    moved: Vec<(PolyRef, usize)>,
    /// The portals and rates of the last corridor.
    spare: (Vec<[Vec2; 2]>, Vec<f32>),
    /// The polygons round a vertex, each with its rate and the far end of the edge by which it is left.
    detour: Vec<(PolyRef, f32, Vec2)>,
}

/// Appends a polygon, unless that only undoes the last step. A step out onto cheaper ground and back may pay, and stays.
#[inline]
pub fn step_to(mesh: &MeshData, pricing: &impl Pricing, polygons: &mut Vec<PolyRef>, poly_ref: PolyRef) {
    step_by(mesh, pricing, polygons, poly_ref, |poly_ref| poly_ref);
}

#[inline]
fn step_by<T: Copy>(
    mesh: &MeshData,
    pricing: &impl Pricing,
    polygons: &mut Vec<T>,
    polygon: T,
    poly_ref: impl Fn(T) -> PolyRef,
) {
    let rate = |polygon: T| pricing.rate_in(mesh, poly_ref(polygon));
    match polygons[..] {
        [.., last] if poly_ref(last) == poly_ref(polygon) => {}
        [.., before, last] if poly_ref(before) == poly_ref(polygon) && rate(last) >= rate(polygon) => {
            _ = polygons.pop();
        }
        _ => polygons.push(polygon),
    }
}

impl StringPuller {
    /// Fills `bends` from `polygons`, which it changes where a corner of the line is not a corner of the walls.
    pub fn pull(&mut self, mesh: &MeshData, pricing: &impl Pricing, from: Vec2, to: Vec2) {
        debug_assert!(!self.polygons.is_empty(), "a corridor has at least the polygon of its start");
        self.measure(mesh, pricing);
        self.pins.clear();
        let mut least = f32::INFINITY;
        for round in 1.. {
            self.pin(from, to);
            self.find_bends(from, to);
            // Where costs differ, a move that seemed to gain may not have, and the next would undo it.
            let is_settled = !self.pins.is_empty() && {
                let cost = self.refract(from, to);
                cost >= std::mem::replace(&mut least, cost) * (1.0 - 1e-6)
            };
            if is_settled || round == MAX_ROUNDS || !self.cut_corners(mesh, pricing) {
                break;
            }
            self.adopt_moved(mesh, pricing);
        }
    }

    /// Looks up the portals and the rates of the corridor.
    fn measure(&mut self, mesh: &MeshData, pricing: &impl Pricing) {
        self.rates.resize(self.polygons.len(), 0.0);
        self.portals.resize(self.polygons.len(), Default::default());
        let Some(&last) = self.polygons.last() else { return };
        let (mut slot, mut linked) = (last.slot, mesh.linked_tile(last.slot));
        for ((pair, rate), ends) in self.polygons.windows(2).zip(&mut self.rates).zip(&mut self.portals) {
            if pair[0].slot != slot {
                (slot, linked) = (pair[0].slot, mesh.linked_tile(pair[0].slot));
            }
            let polygon = linked.polygon(pair[0].index);
            (*rate, *ends) = (
                pricing.rate_at(pair[0], polygon),
                linked.portal(polygon, pair[1]).unwrap_or_else(|| [linked.edges(polygon)[0].at; 2]),
            );
        }
        self.portals.pop();
        self.rates[self.portals.len()] = pricing.rate_in(mesh, last);
    }

    /// Turns to the moved corridor, and measures only what is new in it.
    fn adopt_moved(&mut self, mesh: &MeshData, pricing: &impl Pricing) {
        let (portals, rates) = &mut self.spare;
        std::mem::swap(portals, &mut self.portals);
        std::mem::swap(rates, &mut self.rates);
        self.polygons.clear();
        self.polygons.extend(self.moved.iter().map(|polygon| polygon.0));
        self.rates.clear();
        self.rates.extend(
            self.moved
                .iter()
                .map(|&(poly_ref, old)| rates.get(old).copied().unwrap_or_else(|| pricing.rate_in(mesh, poly_ref))),
        );
        self.portals.clear();
        self.portals.extend(self.moved.windows(2).map(|pair| match portals.get(pair[0].1) {
            Some(&known) if pair[1].1 == pair[0].1 + 1 => known,
            _ => portal(mesh.edges(pair[0].0), pair[1].0).unwrap_or([mesh.edges(pair[0].0)[0].at; 2]),
        }));
    }

    /// Puts a pin on each portal at which the cost changes: where it was in the last corridor, if that had it.
    fn pin(&mut self, from: Vec2, to: Vec2) {
        std::mem::swap(&mut self.pins, &mut self.old_pins);
        self.pins.clear();
        if self.rates.iter().fold(true, |is_even, &rate| is_even & (rate == self.rates[0])) {
            return;
        }
        let mut old = &self.old_pins[..];
        for polygon in (1..self.polygons.len()).filter(|&polygon| self.rates[polygon] != self.rates[polygon - 1]) {
            let [a, b] = self.portals[polygon - 1];
            let same = old.iter().take(8).position(|pin| self.spare.0[pin.polygon - 1] == [a, b]);
            let at =
                same.map_or_else(|| crossing(self.pins.last().map_or(from, |pin| pin.at), to, a, b), |k| old[k].at);
            old = &old[same.map_or(0, |k| k + 1)..];
            self.pins.push(Bend { at, polygon, side: None });
        }
    }

    /// Fills `bends` with the ends, the pins, and the corners between them.
    fn find_bends(&mut self, from: Vec2, to: Vec2) {
        self.bends.clear();
        self.bends.push(Bend { at: from, polygon: 0, side: None });
        for k in 0..self.pins.len() {
            self.funnel(self.pins[k].at, self.pins[k].polygon - 1);
            self.bends.push(self.pins[k]);
        }
        self.funnel(to, self.portals.len());
        self.bends.push(Bend { at: to, polygon: self.portals.len(), side: None });
    }

    /// Appends the corners between the last bend and `to`, which lies in the polygon `last`.
    fn funnel(&mut self, to: Vec2, mut last: usize) {
        let Some(&Bend { at: mut apex, polygon: mut next, .. }) = self.bends.last() else { return };
        // Rounding may put an end on the wrong side of a portal that it lies on. This allows less than a ray
        // does, so that a ray agrees with the result.
        let near = tolerance(apex, to) / 3.0;
        let lies_on =
            |point: Vec2, [a, b]: [Vec2; 2]| closest_on_segment(point, a, b).distance_squared(point) <= near * near;
        while next < last && lies_on(apex, self.portals[next]) {
            next += 1;
        }
        while next < last && lies_on(to, self.portals[last - 1]) {
            last -= 1;
        }
        let (mut left, mut right) = ((apex, next), (apex, next));
        while next <= last {
            let [r, l] = if next < last { self.portals[next] } else { [to; 2] };
            next += 1;
            let (corner, side) = if orientation(apex, left.0, r) > 0.0 && orientation(apex, right.0, r) >= 0.0 {
                (left, TurnSide::Left)
            } else if orientation(apex, right.0, l) < 0.0 && orientation(apex, left.0, l) <= 0.0 {
                (right, TurnSide::Right)
            } else {
                if orientation(apex, right.0, r) >= 0.0 {
                    right = (r, next);
                }
                if orientation(apex, left.0, l) <= 0.0 {
                    left = (l, next);
                }
                continue;
            };
            self.bends.push(Bend { at: corner.0, polygon: corner.1, side: Some(side) });
            (apex, next, left, right) = (corner.0, corner.1, corner, corner);
        }
    }

    /// Moves the pins to where light would cross their portals, and returns the cost of the line. A pin that moves may
    /// change the corners beside it, and then it is moved again.
    fn refract(&mut self, from: Vec2, to: Vec2) -> f32 {
        let corners = |bends: &[Bend]| {
            bends.iter().fold(0u32, |hash, bend| hash.wrapping_mul(31).wrapping_add(bend.polygon as u32 + 1))
        };
        for _ in 0..MAX_REFRACTIONS {
            let (last, before) = (self.bends.len() - 1, corners(&self.bends));
            let is_pin = |k: usize| self.bends[k].side.is_none() && k != 0 && k != last;
            self.chain.clear();
            for (k, bend) in self.bends.iter().enumerate() {
                let ends = if is_pin(k) { self.portals[bend.polygon - 1] } else { [bend.at; 2] };
                self.chain.push(ends, bend.at, self.rates[bend.polygon]);
            }
            self.chain.solve();
            self.pins
                .iter_mut()
                .zip((0..last).filter(|&k| is_pin(k)))
                .for_each(|(pin, k)| pin.at = self.chain.position(k));
            self.find_bends(from, to);
            if corners(&self.bends) == before {
                break;
            }
        }
        self.cost()
    }

    /// The cost of the line, seen from above.
    pub fn cost(&self) -> f32 {
        self.bends.windows(2).map(|leg| self.rates[leg[0].polygon] * leg[0].at.distance(leg[1].at)).sum()
    }
}
