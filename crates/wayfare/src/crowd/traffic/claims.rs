//! Makes claims of the narrow places that an agent's scan has found. It measures each lane, and the room to wait
//! between one lane and the next.

use glam::{Vec2, Vec3};

use super::context::{TrafficContext, TrafficScratch};
use super::lanes::CLEARANCE;
use super::scan::{RouteScan, scan_ahead};
use crate::crowd::agents::{AgentArraysMut, AgentRoute, LaneClaim, LaneClaims, RouteCorner, SearchKind};
use crate::crowd::space::AgentSpace;
use crate::math::geometry::{greater, lesser, to_xz};
use crate::mesh::MeshPoint;

/// Agents wait this many radii before a lane, which leaves its mouth free.
const STOP_LINE: f32 = 5.0;
/// A lane of more than this many radii is split, which bounds the cost of comparing two lanes.
const LONGEST: f32 = 512.0;
/// A wide stretch of this many radii has room for any queue.
const AMPLE_GAP: usize = 40;
/// A wide stretch with room for fewer agents to wait is no passing place, so the lanes on both sides are one. Such a
/// landing would limit each turn of both lanes to a handful of agents.
const LEAST_ROOM: f32 = 4.5;
/// Each waiting agent takes this many squared radii of ground. That includes its share of the way past, and of the
/// agents that wait to go the other way.
const WAITING_AREA: f32 = 36.0;
/// A passing place is measured this many radii round its middle.
const PLACE_REACH: f32 = 12.0;

impl TrafficContext<'_> {
    /// Claims the lanes that an agent's scan has come to.
    pub(super) fn claim_lanes(&mut self, index: usize) {
        while self.agents.bodies[index].claims.is_at_lane && self.agents.bodies[index].claims.next.is_none() {
            self.claim_lane(index);
        }
    }

    fn claim_lane(&mut self, index: usize) {
        let (input, AgentArraysMut { bodies, move_states, .. }) = self.agents.split();
        let (body, radius, scratch) = (&mut bodies[index], input.params[index].radius, &mut self.traffic.scratch);
        let mut scan = RouteScan::resume(&input, index, body);
        let next = scratch.measure_lane(&mut scan, radius);
        body.claims.unscanned.set(next.map_or(scan.left(), |next| next.0));
        body.claims.is_at_lane = next.is_some();
        let Some((first, last)) = scratch.points.first().zip(scratch.points.last()) else { return };
        let (entry, exit, room) = (first.to_exit, last.to_exit, next.map_or(f32::INFINITY, |next| next.1));
        scratch.points.iter_mut().for_each(|point| point.to_exit -= exit);
        let free = body.claims.current.map_or(f32::INFINITY, |before| before.exit - CLEARANCE * radius);
        let start = link_before(&input.routes[index], body.cursor, entry, radius).unwrap_or(entry);
        let stop = lesser(start + STOP_LINE * radius, greater(free, start));
        let lane = self.traffic.lanes.find_or_add(&scratch.points, &input.params[index]);
        let claim = Some(LaneClaim { lane, stop, entry, exit, room, is_granted: false, takes_room: false });
        *(if body.claims.current.is_none() { &mut body.claims.current } else { &mut body.claims.next }) = claim;
        if scan.is_at_end() && !input.routes[index].portals.is_empty() && !move_states[index].is_pending() {
            // The lane may go on past the stage that is known.
            self.searches.ask(index, &mut move_states[index], SearchKind::WholeRoute);
        }
    }

    /// Claims the lanes of an agent's new route. The agent keeps its turn, since many lanes start at one place and
    /// differ only further on. It keeps a lane that it holds unless it turns back.
    pub fn renew_claims(&mut self, index: usize) {
        let (input, AgentArraysMut { bodies, .. }) = self.agents.split();
        let old = std::mem::take(&mut bodies[index].claims);
        let Some(before) = old.current else { return };
        scan_ahead(&input, index, &mut bodies[index]);
        self.claim_lanes(index);
        let body = &mut self.agents.bodies[index];
        let Some(claim) = &mut body.claims.current else { return };
        let is_same = claim.lane == before.lane;
        if is_same || (!self.traffic.lanes.are_opposed(before.lane, claim.lane) && body.remaining <= claim.stop) {
            (claim.is_granted, claim.takes_room) = (before.is_granted, is_same && before.takes_room);
        }
        let LaneClaims { since, is_denied, is_waiting, rival, .. } = old;
        // An agent that now makes for a lane somewhere else must walk there before it waits.
        let [old_entry, entry] =
            [before.lane, claim.lane].map(|lane| self.traffic.lanes.lanes[lane as usize].points.first());
        let reach = STOP_LINE * self.agents.params[index].radius;
        let is_waiting =
            is_waiting && old_entry.zip(entry).is_some_and(|(a, b)| a.position.distance(b.position) < reach);
        body.claims = LaneClaims {
            since,
            is_denied,
            is_waiting,
            rival: if is_waiting { rival } else { Default::default() },
            ..body.claims
        };
    }
}

impl TrafficScratch {
    /// Fills `points` with a lane. If another follows it closely, returns where that starts and the room before it.
    fn measure_lane(&mut self, scan: &mut RouteScan, radius: f32) -> Option<(f32, f32)> {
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

/// If a link ends in a lane or too near its `entry` to wait between the two, returns the metres that are left of the
/// route a radius before the link. Nobody can wait on a link, so the agent must have the lane before it crosses.
fn link_before(route: &AgentRoute, cursor: usize, entry: f32, radius: f32) -> Option<f32> {
    let left = |corner: &RouteCorner| corner.to_last_corner + route.beyond;
    route.corners.get(cursor)?.next_link?;
    let mut links = route.corners[cursor..].windows(2).filter(|leg| leg[0].link.is_some());
    let link = links.find(|leg| left(&leg[0]) > entry && left(&leg[1]) < entry + STOP_LINE * radius)?;
    Some(left(&link[0]) + radius)
}

/// How many agents can wait in a wide stretch: on the ground that is in sight of its middle, or in a file along it.
fn waiting_room(space: &AgentSpace, gap: &[(MeshPoint, Vec3)], radius: f32) -> f32 {
    /// The ground is measured with this many rays.
    const RAYS: usize = 12;
    /// The cosine and sine of the 30 degrees between two rays.
    const TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);
    if (gap.len() as f32) < CLEARANCE + 1.0 {
        return 0.0;
    }
    let (middle, heading) = gap[gap.len() / 2];
    let rays = std::iter::successors(Some(to_xz(heading).normalize_or(Vec2::X) * PLACE_REACH * radius), |ray| {
        Some(TURN.rotate(*ray))
    });
    let lengths = rays.take(RAYS + 1).map(|ray| match space {
        AgentSpace::Ground(ground) => ground.trace(middle, middle.at() + ray, |_| {}).distance,
        _ => space.walk(middle, ray).at().distance(middle.at()),
    });
    let (area, _) = lengths.fold((0.0, 0.0), |(area, last), length| (area + TURN.y * last * length / 2.0, length));
    greater(area / (WAITING_AREA * radius * radius), (gap.len() as f32 - CLEARANCE - STOP_LINE) / 5.0)
}
