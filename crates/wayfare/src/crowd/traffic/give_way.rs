//! Gets an agent off the route of one that outranks it. Where there is no room beside that route, the agent goes
//! along it, and passes the rank on to those who are then in the way (priority inheritance, as in Okumura et al. 2019).

use std::f32::consts::FRAC_1_SQRT_2;
use std::num::NonZeroU64;

use glam::Vec3;

use crate::avoidance::{AgentDisc, MotionState, NO_INDEX, Vector};
use crate::crowd::agents::{AgentBody, GivingWay, TickInput};
use crate::crowd::space::AgentSpace;
use crate::math::geometry::{greater, lesser, to_xz};

/// An agent is in the way within this share of the summed radii from a route.
const IN_THE_WAY: f32 = 1.0;
/// An agent is wholly clear of a route beyond this share of the summed radii.
const CLEAR: f32 = 1.15;
/// An agent gives way to a leader that is within this many summed radii, plus `WARNING_SECONDS` of the leader's walk.
const WARNING_RADII: f32 = 2.0;
/// A moving leader gives this many seconds of extra warning.
const WARNING_SECONDS: f32 = 0.7;
/// An agent steps aside at this share of its top speed.
const SIDESTEP: f32 = 0.7;
/// In one tick, it takes at most this share of the way that is left until it is clear.
const ROOM_PER_TICK: f32 = 0.6;
/// An agent already goes the leader's way if the cosine between its heading and the route is over this.
const SAME_WAY: f32 = 0.3;
/// An agent goes on across a route if the cosine between its last sidestep and that way is over this.
const GOING_ON: f32 = 0.7;
/// An agent that retreats is wedged if it gets less than this share of the speed that it wants.
const WEDGED: f32 = 0.1;
/// A leader is held up if it gets less than this share of the speed that it wants.
const HELD_UP: f32 = 0.4;
/// A route passes on an agent's storey if its ground is within this many metres of the agent's feet.
const SAME_STOREY: f32 = 1.0;
/// The cosines and sines of 45, 90 and 135 degrees.
const ROUND: [[f32; 2]; 3] = [[FRAC_1_SQRT_2; 2], [0.0, 1.0], [-FRAC_1_SQRT_2, FRAC_1_SQRT_2]];

/// The point of a route that is nearest to an agent.
#[derive(Clone, Copy)]
struct RoutePoint<V> {
    /// Metres along the route.
    ahead: f32,
    direction: V,
    /// The offset from the point to the agent.
    offset: V,
}

/// One agent, among its neighbours.
struct GiveWayContext<'a, V> {
    input: &'a TickInput<'a>,
    discs: &'a [AgentDisc<V>],
    near: &'a [u32],
    index: usize,
    body: &'a AgentBody,
}

/// Decides how an agent gives way in the next tick.
#[inline]
pub fn give_way<V: Vector>(
    input: &TickInput,
    discs: &[AgentDisc<V>],
    near: &[u32],
    index: usize,
    body: &mut AgentBody,
) {
    let has_leader_near = near.iter().fold(NO_INDEX, |bits, &other| bits & discs[other as usize].leader) != NO_INDEX;
    if has_leader_near || body.right_of_way.giving_way.is_some() || body.claims.rival.is_some() {
        heed_leaders(input, discs, near, index, body);
    } else {
        body.right_of_way.follower.set(None);
    }
}

/// Gives way to the leader of the best rank whose route the agent is on.
#[inline]
fn heed_leaders<V: Vector>(
    input: &TickInput,
    discs: &[AgentDisc<V>],
    near: &[u32],
    index: usize,
    body: &mut AgentBody,
) {
    let leaders = near.iter().map(|&other| discs[other as usize].leader).filter(|&leader| leader != NO_INDEX);
    let leaders = leaders.chain(body.right_of_way.giving_way.map(|old| old.leader)).chain(body.claims.rival.get());
    let context = GiveWayContext { input, discs, near, index, body };
    let best = context.first_leader(leaders.clone());
    let best = best.filter(|best| best.weight < 1.0).and_then(|best| context.held_leader(leaders, best)).or(best);
    debug_assert!(
        best.zip(body.right_of_way.rank).is_none_or(|(way, own)| way.rank < own),
        "ranks fall along each chain of agents that give way, so it has no cycle"
    );
    body.right_of_way.giving_way = best;
    body.right_of_way.follower.set(near.iter().copied().find(|&other| discs[other as usize].leader == index as u32));
}

impl<V: Vector> GiveWayContext<'_, V> {
    /// Whether an agent leads, and ranks before `rank`.
    #[inline]
    fn outranks(&self, leader: u32, rank: Option<NonZeroU64>) -> bool {
        let disc = &self.discs[leader as usize];
        disc.leader == leader && disc.rank < rank.map_or(u64::MAX, NonZeroU64::get)
    }

    /// The way to give to the leader of the best rank whose route is near.
    #[inline]
    fn first_leader(&self, leaders: impl Iterator<Item = u32>) -> Option<GivingWay> {
        let (mut best, mut tried) = (None::<GivingWay>, self.index as u32);
        for leader in leaders {
            let to_beat = best.map(|best| best.rank).or(self.body.right_of_way.rank);
            if std::mem::replace(&mut tried, leader) != leader && self.outranks(leader, to_beat) {
                best = self.give_way_to(leader).or(best);
            }
        }
        best
    }

    /// The way to give to a lesser leader that the agent holds up, once it is beside the route of the `first`. That one
    /// may be stuck behind the lesser.
    fn held_leader(&self, leaders: impl Iterator<Item = u32>, first: GivingWay) -> Option<GivingWay> {
        let own = &self.body.right_of_way;
        let is_held = |&leader: &u32| {
            let disc = &self.discs[leader as usize];
            own.giving_way.is_some_and(|last| last.leader == leader)
                || disc.velocity.length() < HELD_UP * disc.preferred_speed
        };
        let is_other = |&leader: &u32| leader != first.leader && leader != self.index as u32;
        let others = leaders.filter(is_other).filter(|&leader| self.outranks(leader, own.rank));
        others.filter(is_held).filter_map(|leader| self.give_way_to(leader)).find(|way| way.weight >= 1.0)
    }

    #[inline(never)]
    fn give_way_to(&self, number: u32) -> Option<GivingWay> {
        let (me, leader) = (&self.discs[self.index], &self.discs[number as usize]);
        let intended = V::from_world(self.body.preferred);
        let is_peer = (me.shares_lane(leader) || me.shares_goal(leader)) && !self.body.claims.is_waiting;
        let is_above = me.priority < leader.priority && (me.priority == 0 || intended != V::default());
        if is_peer || is_above || me.avoids & leader.layers == 0 || leader.state != MotionState::Moving {
            return None;
        }
        let radii = me.radius + self.widest_to_pass(number);
        let nearest = self.nearest_on_route(number, CLEAR * radii)?;
        if intended.dot(nearest.direction) > SAME_WAY * intended.length() {
            return None;
        }
        let gap = self.gap_behind(number, nearest) / radii;
        let warning = WARNING_RADII * radii + WARNING_SECONDS * leader.preferred_speed;
        let is_rival = self.body.claims.rival.get() == Some(number);
        let urgency = if is_rival { 1.0 } else { greater((warning - nearest.ahead) / radii, 1.5 - gap) };
        if urgency < -1.0 {
            return None;
        }
        let (urgency, distance) = (urgency.clamp(0.0, 1.0), nearest.offset.length());
        let velocity = match self.way_aside(number, nearest, radii) {
            // The agent makes room in front too, in case others keep it from stepping aside.
            Some(aside) => {
                aside * self.sidestep(aside, nearest, radii)
                    + nearest.direction * (SIDESTEP * (1.0 - 2.0 * gap).clamp(0.0, 1.0))
            }
            // The agent makes for the route itself, which leads past whatever juts out, but never into the leader.
            None => {
                let inward = lesser(nearest.ahead * radii / (2.0 * distance * distance + 1e-9), 1.0);
                (nearest.direction * (radii / 2.0) - nearest.offset * inward).direction_and_length().0 * urgency
            }
        };
        let weight = lesser((CLEAR - distance / radii) / (CLEAR - IN_THE_WAY), 1.0);
        let velocity = (velocity.at_most(1.0) * me.max_speed).to_world();
        Some(GivingWay { leader: number, rank: NonZeroU64::new(leader.rank)?, ahead: nearest.ahead, velocity, weight })
    }

    /// The share of its top speed at which the agent steps aside. In a long tick it must not overshoot the edge of the
    /// leader's way, beyond which another leader may send it straight back.
    fn sidestep(&self, aside: V, nearest: RoutePoint<V>, radii: f32) -> f32 {
        let room = (CLEAR - IN_THE_WAY) * radii + greater(IN_THE_WAY * radii - aside.dot(nearest.offset), 0.0);
        lesser(SIDESTEP, ROOM_PER_TICK * room / greater(self.discs[self.index].max_speed * self.input.dt, 1e-6))
    }

    /// The radius of the widest body that has to get past the agent: the leader, or one that is wedged in retreating
    /// before it.
    fn widest_to_pass(&self, leader: u32) -> f32 {
        let others = self.near.iter().map(|&other| &self.discs[other as usize]);
        let is_wedged =
            |other: &&AgentDisc<V>| other.leader == leader && other.velocity.length() < WEDGED * other.preferred_speed;
        others.filter(is_wedged).map(|other| other.radius).fold(self.discs[leader as usize].radius, greater)
    }

    /// Where the route ahead of a leader passes within `reach` of the agent.
    fn nearest_on_route(&self, number: u32, reach: f32) -> Option<RoutePoint<V>> {
        let (leader, params) = (&self.discs[number as usize], &self.input.params[number as usize]);
        let (at, y, height) =
            (V::from_world(self.body.place.position), self.body.position.y, self.input.params[self.index].height);
        let corners = self.input.routes[number as usize].corners.get(leader.corner as usize..)?;
        let (mut from, mut ahead, mut best) = (leader.position, 0.0, None::<RoutePoint<V>>);
        let (middle, mut last_y) =
            (Vec3::Y * if params.fly { 0.0 } else { params.height / 2.0 }, leader.height_range[0] + leader.radius);
        for corner in corners {
            let to = V::from_world(corner.position + middle);
            let (direction, length) = (to - from).direction_and_length();
            let along = (at - from).dot(direction);
            let on_leg = along.clamp(0.0, greater(lesser(length, leader.distance_to_stop - ahead), 0.0));
            let offset = (at - (from + direction * on_leg)).to_axis(leader.half_axis);
            let is_level = match params.fly {
                _ if V::AXES == 3 => true,
                true => (y..y + height + leader.radius)
                    .contains(&(last_y + (corner.position.y - last_y) * (on_leg / length))),
                false => (corner.heights[0] - SAME_STOREY..=corner.heights[1] + SAME_STOREY).contains(&y),
            };
            // Outside a corner, both legs are as near, and the later one leads on.
            let bar = best.map_or(reach, |best| best.offset.length() + 1e-3);
            if offset.squared() < bar * bar && is_level && length > 0.0 {
                best = Some(RoutePoint { ahead: ahead + on_leg, direction, offset });
            } else if best.is_some() {
                break;
            }
            (from, ahead, last_y) = (to, ahead + length, corner.position.y);
            if ahead >= leader.distance_to_stop || corner.link.is_some() {
                break;
            }
        }
        best.filter(|best| best.ahead > 0.0)
    }

    /// The gap, in metres, to the nearest agent that presses on this one: the leader, one in the leader's lane, or one
    /// between the two that is also giving way.
    fn gap_behind(&self, leader: u32, RoutePoint { ahead, direction, .. }: RoutePoint<V>) -> f32 {
        let (me, others) = (&self.discs[self.index], self.near.iter().map(|&other| &self.discs[other as usize]));
        let is_pressing = |other: &AgentDisc<V>| {
            other.shares_lane(&self.discs[leader as usize]) && (me.position - other.position).dot(direction) > 0.0
        };
        let mut behind =
            others.filter(|other| (other.leader == leader && other.ahead_of_leader < ahead) || is_pressing(other));
        behind.next().map_or(f32::INFINITY, |other| me.offset_to(other).length() - me.radius - other.radius)
    }

    /// The direction in which the agent can step clear of the route, if the walls leave room for that.
    fn way_aside(&self, leader: u32, nearest: RoutePoint<V>, radii: f32) -> Option<V> {
        let (space, place, clear) = (self.input.space(self.index, self.body), self.body.place, IN_THE_WAY * radii);
        let (own, aside) =
            (nearest.offset - nearest.direction * nearest.offset.dot(nearest.direction)).direction_and_length();
        let own = if aside > 1e-4 { own } else { nearest.direction.perpendicular().direction_and_length().0 };
        let is_free = |&(way, length): &(V, f32)| match &space {
            AgentSpace::Ground(ground) => {
                ground.trace(place, place.at() + to_xz(way.to_world()) * length, |_| {}).hit.is_none()
            }
            _ => {
                let to = place.position + way.to_world() * length;
                space.towards(place, to).position == to
            }
        };
        // A flier may also go round the route, which takes it into the corners of a tunnel.
        let round = V::from_world(own.to_world().cross(nearest.direction.to_world()));
        let spots = ROUND
            .into_iter()
            .filter(|_| V::AXES == 3)
            .flat_map(|[cos, sin]| [sin, -sin].map(|sin| own * cos + round * sin));
        let others = spots.map(|spot| (spot * clear - own * aside).direction_and_length());
        let (back, across) = ((own, greater(clear - aside, 0.0)), (-own, clear + aside));
        // Inside a sharp bend of the route, the nearer side of each leg lies towards the other leg.
        let last = self.body.right_of_way.giving_way.filter(|last| last.leader == leader && aside < clear);
        let goes_on =
            last.is_some_and(|last| V::from_world(last.velocity).dot(own) < -GOING_ON * last.velocity.length());
        let ways = goes_on.then_some(across).into_iter().chain([back]).chain(others).chain([across]);
        ways.into_iter().find(is_free).map(|way| way.0)
    }
}
