//! Moves a corridor to the other side of each vertex that bends its line but is not a corner of the walls.

use glam::Vec2;

use super::{Bend, StringPuller, step_by};
use crate::math::geometry::{lerp_clamped, lesser};
use crate::mesh::{MeshData, Pricing};
use crate::search::fan::{TurnSide, fan};

/// Where the cost changes round a vertex, its other side must be cheaper by this share of the two legs, so that
/// rounding cannot move the corridor back and forth.
const LEAST_GAIN: f32 = 1e-4;

impl StringPuller {
    /// Fills `moved` with the corridor taken round the other side of each vertex where that is cheaper, as where four
    /// tiles meet. Says whether there was any.
    pub(super) fn cut_corners(&mut self, mesh: &MeshData, pricing: &impl Pricing) -> bool {
        self.moved.clear();
        let mut copied = 0;
        for index in 1..self.bends.len() - 1 {
            let bend = self.bends[index];
            let Some(side) = bend.side.or_else(|| self.side_of_pin(bend)) else { continue };
            let Some([before, after]) = self.bends_beside(index) else { continue };
            // A pin lies on the portal before its polygon, so the leg to it ends in the polygon before that.
            let end = after.polygon - usize::from(self.is_pin(after));
            let touches = |polygon: &usize| self.portals[*polygon][usize::from(side == TurnSide::Left)] == bend.at;
            let first = (before.polygon..bend.polygon).rev().take_while(touches).last().unwrap_or(bend.polygon);
            let last = (bend.polygon..end).take_while(touches).last().map_or(bend.polygon, |polygon| polygon + 1);
            if first < copied || first == last || !self.find_detour(mesh, pricing, [first, last], bend.at, side) {
                continue;
            }
            let is_even = self.detour.iter().all(|step| step.1 == self.rates[first]);
            if is_even || self.detour_gains([before.at, bend.at, after.at], [first, last]) {
                self.keep(mesh, pricing, copied..first);
                for step in &self.detour {
                    step_by(mesh, pricing, &mut self.moved, (step.0, usize::MAX), |polygon| polygon.0);
                }
                copied = last;
            }
        }
        if self.moved.is_empty() {
            return false;
        }
        self.keep(mesh, pricing, copied..self.polygons.len());
        true
    }

    fn keep(&mut self, mesh: &MeshData, pricing: &impl Pricing, places: std::ops::Range<usize>) {
        places.for_each(|place| {
            step_by(mesh, pricing, &mut self.moved, (self.polygons[place], place), |polygon| polygon.0)
        });
    }

    /// The nearest bends before and after one that are not at the same point.
    #[inline]
    fn bends_beside(&self, index: usize) -> Option<[Bend; 2]> {
        let is_apart = |bend: &&Bend| bend.at != self.bends[index].at;
        Some([*self.bends[..index].iter().rfind(is_apart)?, *self.bends[index..].iter().find(is_apart)?])
    }

    #[inline]
    fn is_pin(&self, bend: Bend) -> bool {
        bend.side.is_none()
            && self
                .pins
                .binary_search_by_key(&bend.polygon, |pin| pin.polygon)
                .is_ok_and(|k| self.pins[k].at == bend.at)
    }

    /// The side of the vertex that a pin has slid to, if it has.
    fn side_of_pin(&self, pin: Bend) -> Option<TurnSide> {
        let [right, left] = self.portals[pin.polygon - 1];
        (pin.at == right).then_some(TurnSide::Right).or((pin.at == left).then_some(TurnSide::Left))
    }

    /// Fills `detour` with the polygons between two of the corridor, round the other side of a vertex. Says whether no wall is there.
    #[inline]
    fn find_detour(
        &mut self,
        mesh: &MeshData,
        pricing: &impl Pricing,
        [first, last]: [usize; 2],
        vertex: Vec2,
        side: TurnSide,
    ) -> bool {
        self.detour.clear();
        fan(mesh, pricing, self.polygons[first], vertex, side.other()).any(|around| {
            self.detour.push((around.poly_ref, around.rate, around.tip));
            around.poly_ref == self.polygons[last]
        })
    }

    /// Whether the line between the bends beside a vertex would be cheaper by way of the detour.
    #[cold]
    fn detour_gains(&mut self, [before, vertex, after]: [Vec2; 3], [first, last]: [usize; 2]) -> bool {
        let legs = [before.distance(vertex), after.distance(vertex)];
        self.chain.clear();
        self.chain.push([before; 2], before, self.rates[first]);
        for pair in self.detour.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
            let share = 0.25 * lesser(legs[0], legs[1]) / vertex.distance(pair[0].2);
            self.chain.push([vertex, pair[0].2], lerp_clamped(vertex, pair[0].2, share), pair[1].1);
        }
        self.chain.push([after; 2], after, 0.0);
        self.chain.solve() < (1.0 - LEAST_GAIN) * (legs[0] * self.rates[first] + legs[1] * self.rates[last])
    }
}
