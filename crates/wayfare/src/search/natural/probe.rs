//! The two questions that shaping a line asks of the mesh: whether a straight walk is clear, and where the nearest
//! barrier is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::ground::{LinePoint, PricedGround};
use super::rates::{RateProfile, cheapest_at, entry_into};
use crate::math::geometry::{closest_on_segment, cyclic_pairs, greater, lerp_clamped, lesser};
use crate::mesh::PolyRef;
use crate::search::tile_values::TileValues;
use crate::search::trace::{tolerance, trace};

/// Ground that the line crosses is no barrier for this many times the room before and after. Otherwise the line would
/// be pushed back from ground that it is about to enter.
const RATE_REACH: f32 = 1.25;
/// Two polygons that hold one point are on one storey if their heights there differ by less than this many metres, or
/// by less than the mesh's own limit.
const SAME_STOREY: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Its nearest point.
    pub at: Vec2,
    pub distance: f32,
    /// The unit direction that leads away from it.
    pub away: Vec2,
}

#[derive(Clone, Debug, Default)]
pub struct ProbeMemory {
    rates: RateProfile,
    visited: TileValues<bool>,
    /// The polygons to visit, each with the bits of the squared distance to its portal.
    open: BinaryHeap<Reverse<(u32, PolyRef)>>,
}

/// The mesh as one line may use it.
pub struct Probe<'a> {
    ground: PricedGround<'a>,
    memory: &'a mut ProbeMemory,
    rate_reach: f32,
    /// How many questions have been asked.
    pub work: u64,
}

/// How many metres short of the room that it needs a point may be. More gives fewer corners.
pub fn slack(room: f32) -> f32 {
    0.002 + 0.025 * room
}

impl<'a> Probe<'a> {
    pub fn new(ground: PricedGround<'a>, memory: &'a mut ProbeMemory, line: &[LinePoint], room: f32) -> Self {
        memory.rates.measure(ground, line);
        Self { ground, memory, rate_reach: RATE_REACH * room, work: 0 }
    }

    /// The most that ground may cost between two distances along the line.
    fn rate_limit(&self, a: f32, b: f32) -> f32 {
        self.memory.rates.highest(lesser(a, b) - self.rate_reach, greater(a, b) + self.rate_reach)
    }

    /// Walks straight to a point that stands for the distance `along`. The error is where a barrier stops the walk.
    pub fn walk(&mut self, from: LinePoint, to: Vec2, along: f32) -> Result<LinePoint, Vec2> {
        self.walk_up_to(from, to, along, self.rate_limit(from.along, along))
    }

    /// As [`walk`](Self::walk), over ground that costs at most `limit`.
    pub fn walk_up_to(&mut self, from: LinePoint, to: Vec2, along: f32, limit: f32) -> Result<LinePoint, Vec2> {
        let (ground @ PricedGround { mesh, rules, .. }, mut strays_at) = (self.ground, None);
        let end = trace(mesh, rules, from.poly_ref, from.at, to, |poly_ref| {
            if limit < ground.max_rate() && strays_at.is_none() && ground.rate(poly_ref) > limit {
                strays_at = entry_into(mesh.edges(poly_ref), from.at, to);
            }
        });
        self.work += 1;
        match (strays_at, end.hit) {
            (Some(share), _) => Err(lerp_clamped(from.at, to, share)),
            (None, Some(_)) => Err(end.at),
            (None, None) => Ok(LinePoint { at: to, poly_ref: end.poly_ref, along }),
        }
    }

    /// Whether a straight walk leads to a point, and not to one above or below it.
    pub fn connects(&mut self, from: LinePoint, to: LinePoint) -> bool {
        self.walk(from, to.at, to.along).is_ok_and(|end| {
            let height = |point: LinePoint| self.ground.mesh.on_ground(point.poly_ref, point.at).y;
            end.poly_ref == to.poly_ref
                || (height(end) - height(to)).abs() <= greater(self.ground.mesh.header.storey_gap, SAME_STOREY)
        })
    }

    /// The nearest barrier, if one is nearer than `reach`. Polygons are visited nearest first, so the search covers only
    /// the empty disc round the point, and never meets the walls of another storey.
    pub fn nearest_barrier(&mut self, from: LinePoint, reach: f32) -> Option<Barrier> {
        let ground @ PricedGround { mesh, .. } = self.ground;
        let limit = self.rate_limit(from.along, from.along);
        let is_too_dear = ground.rate(from.poly_ref) > limit;
        let first = if is_too_dear { cheapest_at(ground, from.poly_ref, from.at) } else { from.poly_ref };
        let limit = greater(limit, ground.rate(first));
        let ProbeMemory { visited, open, .. } = &mut *self.memory;
        let (mut least, mut nearest) = (greater(reach, 0.0) * reach, None);
        self.work += 1;
        visited.clear(mesh.linked_tiles.slot_count());
        open.clear();
        open.push(Reverse((0, first)));
        while let Some(Reverse((_, poly_ref))) = open.pop().filter(|entry| f32::from_bits(entry.0.0) < least) {
            let count = mesh.linked_tile(poly_ref.slot).tile().len();
            let index = visited.first(poly_ref.slot, count, false) + poly_ref.index as usize;
            if std::mem::replace(&mut visited.values[index], true) {
                continue;
            }
            for (a, b) in cyclic_pairs(mesh.edges(poly_ref)) {
                let at = closest_on_segment(from.at, a.at, b.at);
                match at.distance_squared(from.at) {
                    squared if squared >= least => {}
                    squared if ground.rate(a.to) <= limit => open.push(Reverse((squared.to_bits(), a.to))),
                    squared => (least, nearest) = (squared, Some((at, b.at - a.at))),
                }
            }
        }
        nearest.map(|(at, edge)| {
            let distance = least.sqrt();
            let away = if is_touching(from.at, distance) { edge.perp() } else { from.at - at };
            Barrier { at, distance, away: away.normalize_or_zero() }
        })
    }

    /// The room of a point, or `reach` if it has more.
    pub fn room(&mut self, point: LinePoint, reach: f32) -> f32 {
        self.nearest_barrier(point, reach).map_or(reach, |barrier| barrier.distance)
    }
}

/// Whether a point is so near to a barrier that rounding hides the direction between them.
pub fn is_touching(at: Vec2, distance: f32) -> bool {
    distance <= 4.0 * tolerance(at, at)
}
