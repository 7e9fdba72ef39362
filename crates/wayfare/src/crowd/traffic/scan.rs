//! Finds the narrow places on an agent's route, by measuring its width at short intervals.

use glam::{Vec2, Vec3};

use super::lanes::LanePoint;
use crate::crowd::agents::{AgentBody, AgentRoute, TickInput};
use crate::crowd::space::{AgentSpace, air_point};
use crate::math::geometry::{from_xz, greater, lesser, to_xz};
use crate::mesh::MeshPoint;

/// Two agents can pass where their centres have this many times their summed radii of room. With less, one would have
/// to press itself to the wall.
const PASSING_WIDTH: f32 = 1.35;
/// An agent expects to meet the widest agent of the crowd, but none of more than this many times its own radius.
const WIDEST_MET: f32 = 2.0;
/// An agent whose radius is under this many metres claims no lanes.
const LEAST_RADIUS: f32 = 0.05;
/// An agent keeps its route scanned at least this many radii ahead.
const AHEAD: f32 = 30.0;
/// Each scan goes this many radii further than it must, so that scans are rare.
const BATCH: f32 = 20.0;
/// A route runs through a narrow place, and not past its mouth, if the cosine between the two is over this.
const THROUGH: f32 = 0.35;
/// Ground between two links is a lane, however wide it is, if the way over it is shorter than this many radii.
const LONGEST_STOPOVER: f32 = 24.0;
/// A line that ends this many metres short of its target has met a wall.
const MISS: f32 = 0.05;

/// A point of a route.
#[derive(Clone, Copy)]
pub struct RouteSample {
    /// On the ground, the place's height is not filled in.
    pub place: MeshPoint,
    pub heading: Vec3,
    /// The metres that are left of the route.
    pub left: f32,
    /// Whether the point is on a short stretch between two links.
    is_between_links: bool,
}

/// Evenly spaced points of the route ahead of an agent.
pub struct RouteScan<'a> {
    pub space: AgentSpace<'a>,
    route: &'a AgentRoute,
    /// The index of the corner that the scan heads for.
    corner: usize,
    /// The last point, except that its `left` is that of the next point.
    at: RouteSample,
    step: f32,
    /// The least room for centres in which the agent passes others.
    width: f32,
    is_on_first_leg: bool,
}

impl<'a> RouteScan<'a> {
    /// A scan with points a radius apart, from where the agent's last scan stopped.
    pub fn resume(input: &'a TickInput<'a>, index: usize, body: &AgentBody) -> Self {
        let (radius, left) = (input.params[index].radius, body.claims.unscanned.get().unwrap_or(body.remaining));
        let is_flying = input.params[index].fly;
        // A wider agent's mesh ends further from the walls, which leaves the two less room between them.
        let other = lesser(greater(input.summary.widest[usize::from(is_flying)], radius), WIDEST_MET * radius);
        let (route, step) = (&input.routes[index], greater(radius, LEAST_RADIUS));
        let is_between_links = is_between_links(route, body.cursor, step);
        Self {
            space: if is_flying {
                input.space(index, body)
            } else {
                AgentSpace::Ground(input.unrestricted_ground(index, body))
            },
            route,
            corner: body.cursor,
            at: RouteSample {
                place: body.place,
                heading: Vec3::X,
                left: lesser(left, body.remaining),
                is_between_links,
            },
            step,
            width: PASSING_WIDTH * (radius + other) + (other - radius),
            is_on_first_leg: true,
        }
    }

    /// The metres that are left of the route where the scan has got to.
    pub fn left(&self) -> f32 {
        self.at.left
    }

    /// Whether the scan has passed the last corner that is known.
    pub fn is_at_end(&self) -> bool {
        self.corner >= self.route.corners.len()
    }

    /// The middle of the way at a point, if streams cannot pass there. Its `to_exit` is the point's `left`.
    pub fn narrow_at(&self, sample: RouteSample) -> Option<LanePoint> {
        let (position, heading) = match &self.space {
            AgentSpace::Ground(ground) if sample.is_between_links => {
                (ground.place(sample.place.poly_ref, sample.place.at()).position, sample.heading)
            }
            AgentSpace::Ground(ground) => {
                let [a, b] = ground.facing_walls(sample.place, self.width)?;
                let axis = (b - a).perp().normalize();
                let cosine = Some(axis.dot(to_xz(sample.heading))).filter(|cosine| cosine.abs() > THROUGH)?;
                let height = ground.place(sample.place.poly_ref, sample.place.at()).position.y;
                (from_xz(a.midpoint(b), height), from_xz(axis * cosine.signum(), 0.0))
            }
            AgentSpace::Air(air) => {
                (air.narrow_middle(sample.place.position, sample.heading, self.width)?, sample.heading)
            }
            AgentSpace::Void => return None,
        };
        Some(LanePoint { position, heading, to_exit: sample.left })
    }

    /// Skips the points ahead that are too far inside the last one's polygon to be narrow.
    fn skip_open_ground(&mut self) {
        if let AgentSpace::Ground(ground) = &self.space {
            self.at.left -= greater(ground.inset(self.at.place) - self.width / 2.0 - self.step, 0.0);
        }
    }

    /// Goes to the point that lies `short` metres before a corner. Returns whether it gets there.
    fn go_towards(&mut self, corner: Vec3, short: f32) -> bool {
        let AgentSpace::Ground(ground) = &self.space else {
            self.at.heading = (corner - self.at.place.position).normalize_or(self.at.heading);
            self.at.place = air_point(corner - self.at.heading * short);
            return true;
        };
        let heading: Vec2 = (to_xz(corner) - self.at.place.at()).normalize_or(to_xz(self.at.heading));
        let to = to_xz(corner) - heading * short;
        let end = ground.trace(self.at.place, to, |_| {});
        (self.at.place, self.at.heading) =
            (MeshPoint { poly_ref: end.poly_ref, position: from_xz(end.at, 0.0) }, from_xz(heading, 0.0));
        end.at.distance_squared(to) < MISS * MISS
    }

    /// Goes on to the start of the next leg that is no link.
    fn turn_corner(&mut self) -> Option<()> {
        let corner = &self.route.corners[self.corner];
        self.corner += if corner.link.is_some() { 2 } else { 1 };
        if !self.is_at_end() && (corner.link.is_some() || !self.go_towards(corner.position, 0.0)) {
            let start = &self.route.corners[self.corner - 1];
            self.at.place = self.space.under(start.position)?;
            self.at.left = lesser(self.at.left, start.to_last_corner + self.route.beyond);
        }
        (self.is_on_first_leg, self.at.is_between_links) =
            (false, is_between_links(self.route, self.corner, self.step));
        Some(())
    }
}

impl Iterator for RouteScan<'_> {
    type Item = RouteSample;

    /// The scan ends early where an edit has cut the route, or the agent has lost sight of it.
    fn next(&mut self) -> Option<RouteSample> {
        loop {
            let corner = self.route.corners.get(self.corner)?;
            let before_corner = self.at.left - (corner.to_last_corner + self.route.beyond);
            if before_corner < 0.0 {
                self.turn_corner()?;
                continue;
            }
            if !self.go_towards(corner.position, before_corner) && self.is_on_first_leg {
                return None;
            }
            let sample = self.at;
            // Far along a very long route, a short step would be lost in rounding.
            self.at.left -= greater(self.step, 1e-6 * self.at.left);
            return Some(sample);
        }
    }
}

/// Whether the leg to a corner is part of a short stretch from one link to the next. Those who land there cannot go
/// back, so streams from both sides would pack it until nobody could move.
fn is_between_links(route: &AgentRoute, corner: usize, radius: f32) -> bool {
    let Some(next) = route.corners.get(corner).and_then(|corner| corner.next_link) else { return false };
    let furthest = route.corners[next as usize].to_last_corner + LONGEST_STOPOVER * radius;
    let before = route.corners[..corner].windows(2).rev();
    before.take_while(|leg| leg[1].to_last_corner < furthest).any(|leg| leg[0].link.is_some())
}

/// Scans on as far as the next narrow place, if the agent needs to know more of its route.
#[inline]
pub fn scan_ahead(input: &TickInput, index: usize, body: &mut AgentBody) {
    let (claims, radius) = (&body.claims, input.params[index].radius);
    let horizon = body.remaining - AHEAD * radius - input.params[index].braking_distance();
    let is_due = claims.unscanned.get().is_none_or(|left| left > horizon);
    if is_due && !claims.is_at_lane && claims.next.is_none() && radius >= LEAST_RADIUS {
        scan_until(input, index, body, horizon - BATCH * radius);
    }
}

#[inline(never)]
fn scan_until(input: &TickInput, index: usize, body: &mut AgentBody, until: f32) {
    let mut scan = RouteScan::resume(input, index, body);
    while scan.left() > until
        && let Some(sample) = scan.next()
    {
        if scan.narrow_at(sample).is_some() {
            body.claims.is_at_lane = true;
            body.claims.unscanned.set(sample.left);
            return;
        }
        scan.skip_open_ground();
    }
    body.claims.unscanned.set(if scan.is_at_end() { f32::NEG_INFINITY } else { scan.left() });
}
