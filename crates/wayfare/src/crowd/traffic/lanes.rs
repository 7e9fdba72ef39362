//! Makes a claim of the narrow place that an agent's scan has found, and keeps the lanes and their conflicts.

use glam::{Vec2, Vec3};

use super::TrafficScratch;
use super::scan::{Scan, scan_ahead};
use crate::crowd::api::Agent;
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Claim, Claims, Conflict, Lane, LanePoint, Lanes, Need, Parts, Space};
use crate::math::geometry::{greater, lesser, plan};
use crate::mesh::MeshPoint;

/// Agents wait this many radii before a lane, which leaves its mouth free.
const STOP_LINE: f32 = 5.0;

/// An agent holds a lane until it is this many radii past its exit.
pub const CLEARANCE: f32 = 3.0;

/// A longer lane counts as several, in radii. That bounds the cost of comparing two.
const LONGEST: f32 = 512.0;

/// A wide stretch of this many radii has room for any queue.
const AMPLE_GAP: usize = 40;

/// A wide stretch with room for fewer agents to wait is no passing place, so the lanes on both sides are one.
const LEAST_ROOM: f32 = 3.0;

/// Each that waits takes this many squared radii of ground, with its share of the way past and of those who wait to go
/// the other way.
const WAITING_AREA: f32 = 24.0;

/// A passing place is measured this many radii round its middle.
const PLACE_REACH: f32 = 12.0;

/// Points of two lanes are on the same ground if they are within this share of the summed radii.
const SAME_GROUND: f32 = 0.75;

impl Crowd {
    /// Claims the lanes that an agent's scan has come to.
    pub(super) fn claim_lanes(&mut self, index: usize) {
        while self.agents.bodies[index].claims.is_at_lane && self.agents.bodies[index].claims.next.is_none() {
            self.claim_lane(index);
        }
    }

    fn claim_lane(&mut self, index: usize) {
        let (cast, Parts { bodies, minds, .. }) = self.agents.split();
        let (body, radius, scratch) = (&mut bodies[index], cast.specs[index].radius, &mut self.scratch.traffic);
        let mut scan = Scan::resume(cast, index, body);
        let next = scratch.measure_lane(&mut scan, radius);
        body.claims.unscanned = Some(next.map_or(scan.left(), |next| next.0));
        body.claims.is_at_lane = next.is_some();
        let Some((first, last)) = scratch.points.first().zip(scratch.points.last()) else { return };
        let (entry, exit, room) = (first.to_exit, last.to_exit, next.map_or(f32::INFINITY, |next| next.1));
        scratch.points.iter_mut().for_each(|point| point.to_exit -= exit);
        let free = body.claims.current.map_or(f32::INFINITY, |before| before.exit - CLEARANCE * radius);
        let stop = lesser(entry + STOP_LINE * radius, greater(free, entry));
        let lane = self.lanes.find_or_add(&scratch.points, &cast.specs[index]);
        let claim = Some(Claim { lane, stop, entry, exit, room, is_granted: false, takes_room: false });
        *(if body.claims.current.is_none() { &mut body.claims.current } else { &mut body.claims.next }) = claim;
        if scan.is_at_end() && !cast.walks[index].outline.is_empty() && !minds[index].is_pending() {
            // The lane may go on past the stage that is known.
            self.searches.ask(index, &mut minds[index], Need::WholeRoute);
        }
    }

    /// Claims the lanes of an agent's new route. It keeps its turn, and a lane that it holds unless it turns back.
    pub(in crate::crowd) fn renew_claims(&mut self, index: usize) {
        let (cast, Parts { bodies, .. }) = self.agents.split();
        let old = std::mem::take(&mut bodies[index].claims);
        let Some(before) = old.current else { return };
        scan_ahead(cast, index, &mut bodies[index]);
        self.claim_lanes(index);
        let body = &mut self.agents.bodies[index];
        let Some(claim) = &mut body.claims.current else { return };
        if claim.lane == before.lane {
            (claim.is_granted, claim.takes_room) = (before.is_granted, before.takes_room);
            let Claims { since, is_denied, is_waiting, rival, .. } = old;
            body.claims = Claims { since, is_denied, is_waiting, rival, ..body.claims };
        } else if !self.lanes.are_opposed(before.lane, claim.lane) && body.remaining <= claim.stop {
            (claim.is_granted, body.claims.since) = (before.is_granted, old.since);
        }
    }
}

impl TrafficScratch {
    /// Fills `points` with a lane. If another follows it closely, returns where that starts and the room before it.
    fn measure_lane(&mut self, scan: &mut Scan, radius: f32) -> Option<(f32, f32)> {
        self.points.clear();
        self.gap.clear();
        while self.gap.len() < AMPLE_GAP {
            let sample = scan.next()?;
            let Some(point) = scan.narrow_at(sample) else {
                self.gap.push((sample.place, sample.heading));
                continue;
            };
            if let Some(first) = self.points.first() {
                let room = waiting_room(&scan.space, &self.gap, radius);
                if room >= LEAST_ROOM || first.to_exit - sample.left > LONGEST * radius {
                    return Some((sample.left, greater(room, LEAST_ROOM)));
                }
            }
            self.points.push(point);
            self.gap.clear();
        }
        None
    }
}

/// How many agents can wait in a wide stretch: on the ground that is in sight of its middle, or in a file along it.
fn waiting_room(space: &Space, gap: &[(MeshPoint, Vec3)], radius: f32) -> f32 {
    const RAYS: usize = 12;
    const TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);
    if (gap.len() as f32) < CLEARANCE + 1.0 {
        return 0.0;
    }
    let (middle, heading) = gap[gap.len() / 2];
    let rays = std::iter::successors(Some(plan(heading).normalize_or(Vec2::X) * PLACE_REACH * radius), |ray| {
        Some(TURN.rotate(*ray))
    });
    let lengths = rays.take(RAYS + 1).map(|ray| match space {
        Space::Ground(ground) => ground.trace(middle, middle.at() + ray, |_| {}).distance,
        _ => space.walk(middle, ray).at().distance(middle.at()),
    });
    let (area, _) = lengths.fold((0.0, 0.0), |(area, last), length| (area + TURN.y * last * length / 2.0, length));
    greater(area / (WAITING_AREA * radius * radius), (gap.len() as f32 - CLEARANCE - STOP_LINE) / 5.0)
}

impl Lanes {
    fn are_opposed(&self, a: u32, b: u32) -> bool {
        self.conflicts.iter().any(|conflict| conflict.lanes == [a, b] || conflict.lanes == [b, a])
    }

    /// The lane that ends in these points.
    fn find_or_add(&mut self, points: &[LanePoint], agent: &Agent) -> u32 {
        let is_same = |lane: &Lane| lane.ends_in(points, agent.radius) && lane.layers == [agent.layers, agent.avoids];
        self.lanes.iter().position(is_same).unwrap_or_else(|| self.add(points, agent)) as u32
    }

    fn add(&mut self, points: &[LanePoint], agent: &Agent) -> usize {
        let number = self.lanes.iter().position(|lane| lane.points.is_empty()).unwrap_or(self.lanes.len());
        if number == self.lanes.len() {
            self.lanes.push(Lane::default());
        }
        let is_unused = |conflict: &Conflict| !conflict.lanes.contains(&(number as u32));
        debug_assert!(self.conflicts.iter().all(is_unused), "a lane's conflicts go with it");
        let lane = &mut self.lanes[number];
        lane.points.extend(points);
        let positions = || points.iter().map(|point| point.position);
        lane.bounds = [positions().fold(Vec3::INFINITY, Vec3::min), positions().fold(Vec3::NEG_INFINITY, Vec3::max)];
        (lane.radius, lane.layers) = (agent.radius, [agent.layers, agent.avoids]);
        (lane.is_open, lane.changed) = (false, f64::NEG_INFINITY);
        let others = self.lanes.iter().enumerate().filter(|(other, lane)| *other != number && !lane.points.is_empty());
        self.conflicts.extend(others.filter_map(|(other, lane)| {
            let (ends, length) = self.lanes[number].opposes(lane)?;
            Some(Conflict { lanes: [number as u32, other as u32], ends, length })
        }));
        number
    }
}

impl Lane {
    fn is_near(&self, [min, max]: [Vec3; 2], reach: f32) -> bool {
        (self.bounds[0] - reach).cmple(max).all() && (self.bounds[1] + reach).cmpge(min).all()
    }

    /// Its first point on the same ground as another whose heading `accept` allows.
    fn point_at(&self, at: &LanePoint, reach: f32, accept: impl Fn(f32) -> bool) -> Option<&LanePoint> {
        // A point is no nearer than the way to it along the lane allows, give or take the lane's width.
        let mut skip_until = f32::INFINITY;
        self.points.iter().find(|point| {
            if point.to_exit > skip_until {
                return false;
            }
            let offset = point.position - at.position;
            let distance = plan(offset).length();
            skip_until = point.to_exit - (distance - 3.0 * reach);
            distance <= reach && offset.y.abs() <= 2.0 * reach && accept(point.heading.dot(at.heading))
        })
    }

    /// Whether these points are the whole of it, or its last part.
    fn ends_in(&self, points: &[LanePoint], radius: f32) -> bool {
        let (reach, end) = (SAME_GROUND * (self.radius + radius), &points[points.len() - 1]);
        let is_on_it = |point: &LanePoint| self.point_at(point, reach, |cosine| cosine > 0.0).is_some();
        self.points.last().is_some_and(|last| last.position.distance_squared(end.position) <= reach * reach)
            && points.iter().step_by(2).all(is_on_it)
    }

    /// Where it runs against another lane: how far before its exit each leaves that ground, and its length.
    fn opposes(&self, other: &Self) -> Option<([f32; 2], f32)> {
        let reach = SAME_GROUND * (self.radius + other.radius);
        let pass_through = (self.layers[0] & other.layers[1]) | (self.layers[1] & other.layers[0]) == 0;
        if pass_through || !self.is_near(other.bounds, 2.0 * reach) {
            return None;
        }
        let near = self.points.iter().filter(|point| other.is_near([point.position; 2], 2.0 * reach));
        let mut shared =
            near.filter_map(|own| Some([own.to_exit, other.point_at(own, reach, |cosine| cosine < -0.5)?.to_exit]));
        let first = shared.next()?;
        let ends = shared.fold(first, |ends, pair| [pair[0], lesser(ends[1], pair[1])]);
        Some(([ends[0], greater(ends[1] - reach, 0.0)], first[0] - ends[0]))
    }
}
