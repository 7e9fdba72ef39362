//! Steers a moving agent past other moving agents.
//!
//! The agent swerves from each collision that it foresees. It also keeps a little room round itself, so that a jam
//! stays loose enough to move. Neither rule takes it backwards.

use super::input::{Environment, Neighbour, SteeringInput};
use crate::avoidance::disc::{AgentDisc, RightOfWay};
use crate::avoidance::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// An agent swerves from a collision that is at most this many seconds away.
const HORIZON: f32 = 1.5;
/// An agent aims to pass another at this distance between their centres, in summed radii.
pub const PASSING_DISTANCE: f32 = 1.5;

/// An agent's predicted velocity is this share of its real one. The rest is its preferred velocity, which stays steady
/// in a jam.
pub const INERTIA: f32 = 0.4;

/// Two agents that meet head on both bear right, unless they are already further than this to the left, in summed
/// radii.
const RIGHT_HAND: f32 = 0.2;
/// This many summed radii are added for an agent that is held up, so that files form in a jam.
const RIGHT_HAND_IN_JAM: f32 = 0.5;

/// A neighbour pushes an agent away while the gap between them is under this many summed radii.
pub const REPULSION_RANGE: f32 = 0.8;
/// The strength of that push when the two touch, as a share of the agent's top speed.
const REPULSION: f32 = 0.27;

/// The push is stronger by this share from a neighbour with the right of way, and weaker by it from one without.
const FROM_SUPERIOR: f32 = 0.3;
/// The push is stronger by this share from straight ahead, and weaker by it from behind.
const FROM_AHEAD: f32 = 0.5;

/// In a counterflow, an agent leaves this many of its radii free along the wall on its left, for oncoming agents.
const LEFT_ROOM: f32 = 6.0;
/// In a narrow way it leaves at most this share of the width free.
const LEFT_SHARE: f32 = 0.6;
/// It turns from that wall by up to this many times its preferred speed.
const LEFT_TURN: f32 = 3.0;

/// An agent that is held up in a counterflow drifts right by this share of its preferred speed, even with no wall near.
const DRIFT: f32 = 0.1;

/// The limit on the sum of all swerves, in multiples of the preferred speed.
const MAX_SWERVE: f32 = 2.0;
/// Swerving and repulsion leave at least this share of the preferred speed along the route.
const MIN_ONWARD: f32 = 0.25;
/// The limit on the whole deflection, in multiples of the preferred speed.
const MAX_DEFLECTION: f32 = 1.5;

/// The deflection follows its target with a lag of this many seconds, or neighbours would set each other shaking.
const LAG: f32 = 0.2;

/// The summed effect of an agent's moving neighbours.
#[derive(Clone, Copy, Default)]
pub struct Passing<V> {
    /// Turns the agent's velocity without changing its speed.
    swerve: V,
    /// Is added to the agent's velocity.
    repulsion: V,
}

impl<V: Vector> Passing<V> {
    /// Adds the effect of one neighbour. `is_same_stream` says whether it is in the agent's own stream, and `pressure`
    /// how much the agent has been held up, from 0 to 1.
    #[inline]
    pub fn add(
        &mut self,
        me: &AgentDisc<V>,
        other: &Neighbour<V>,
        way: RightOfWay,
        is_same_stream: bool,
        pressure: f32,
    ) {
        let disc = other.disc;
        let share = match way {
            _ if is_same_stream && me.outruns(disc) => 1.0 - pressure,
            _ if is_same_stream => f32::from(!me.is_before_bottleneck && !me.shares_goal(disc)),
            _ if way == RightOfWay::OtherNeverYields || disc.priority < me.priority => 2.0,
            _ => f32::from(disc.priority == me.priority),
        };
        if share > 0.0 {
            self.swerve += swerve(me, other, if is_same_stream { 0.0 } else { pressure }) * share;
        }
        // At a bottleneck there is no room to keep, and in the air there is no lack of it.
        if other.gap < REPULSION_RANGE * other.radii && V::AXES == 2 && !me.is_before_bottleneck {
            let strength = match way {
                _ if is_same_stream => f32::from(me.counterflow > 0.0),
                RightOfWay::Theirs => 1.0 + FROM_SUPERIOR,
                RightOfWay::Mine => (1.0 - FROM_SUPERIOR) * share,
                _ => 1.0,
            };
            let nearness = 1.0 - other.gap / (REPULSION_RANGE * other.radii);
            let facing = 1.0 + FROM_AHEAD * other.toward.dot(me.heading);
            self.repulsion += other.toward * (-REPULSION * strength * me.max_speed * nearness * facing);
        }
    }

    /// As [`add`](Self::add), for an equal of another stream that is too far off to repel.
    #[inline(always)]
    pub fn swerve_from(&mut self, me: &AgentDisc<V>, other: &Neighbour<V>, pressure: f32) {
        self.swerve += swerve(me, other, pressure);
    }

    /// Leaves the wall on the agent's left to oncoming agents. Routes hug corners, so both streams would take that
    /// side.
    #[inline]
    pub fn keep_right(&mut self, me: &AgentDisc<V>, counterflow: f32, pressure: f32, off_wall: V) {
        self.swerve += off_wall * (lesser(3.0 * counterflow, 1.0) * LEFT_TURN * me.preferred_speed);
        self.swerve +=
            me.heading.perpendicular().direction_and_length().0 * (DRIFT * counterflow * pressure * me.preferred_speed);
    }

    /// Returns what to add to the velocity `wanted`, smoothed over time.
    #[inline]
    pub fn deflection(&self, me: &AgentDisc<V>, wanted: V, own: &SteeringInput<V>) -> V {
        let mut aim = self.repulsion;
        if self.swerve != V::default() {
            let turned = wanted + self.swerve.at_most(MAX_SWERVE * me.preferred_speed);
            let onward = greater(MIN_ONWARD * me.preferred_speed - turned.dot(me.heading), 0.0);
            aim += (turned + me.heading * onward).direction_and_length().0 * me.preferred_speed - wanted;
        }
        if self.repulsion != V::default() {
            aim += me.heading * greater(MIN_ONWARD * me.preferred_speed - (wanted + aim).dot(me.heading), 0.0);
        }
        let share = own.elapsed / (own.elapsed + LAG);
        let deflection = (own.deflection + (aim - own.deflection) * share).at_most(MAX_DEFLECTION * me.preferred_speed);
        if deflection.squared() < 1e-6 { V::default() } else { deflection }
    }
}

/// Returns the push away from the wall on an agent's left. It is zero where that wall is far enough, and about 1 long
/// at the wall.
#[inline(never)]
pub fn off_left_wall<V: Vector>(me: &AgentDisc<V>, environment: &impl Environment<V>) -> V {
    let (right, reach) = (me.heading.perpendicular().direction_and_length().0, LEFT_ROOM * me.radius);
    let ((mut away, mut left_gap), mut right_gap) = ((right, reach), 2.0 * reach);
    environment.walls(reach, |normal, distance| match normal.dot(right) {
        side if side > -0.1 && distance < left_gap && normal.dot(me.heading) < 0.7 => {
            (away, left_gap) = (normal, distance)
        }
        side if side < -0.5 => right_gap = lesser(right_gap, distance),
        _ => {}
    });
    let room = lesser(lesser(reach, (left_gap + right_gap) * LEFT_SHARE), me.distance_to_goal / 2.0);
    (right + away * 0.5) * greater(1.0 - left_gap / greater(room, 0.01), 0.0)
}

impl<V: Vector> AgentDisc<V> {
    /// Returns the velocity that others expect this agent to have.
    #[inline]
    pub fn predicted_velocity(&self) -> V {
        self.velocity * INERTIA + self.heading * (self.preferred_speed * (1.0 - INERTIA))
    }
}

/// Returns the change of velocity with which an agent does its half of passing another, on the side that has room.
#[inline(always)]
fn swerve<V: Vector>(me: &AgentDisc<V>, other: &Neighbour<V>, pressure: f32) -> V {
    let closing = me.predicted_velocity() - other.disc.predicted_velocity();
    if other.offset.dot(closing) <= 0.0 {
        return V::default();
    }
    let (along, speed) = closing.direction_and_length();
    let (ahead, room) = (other.offset.dot(along), PASSING_DISTANCE * other.radii);
    let (miss, horizon) = (other.offset - along * ahead, lesser(HORIZON, me.distance_to_goal / me.preferred_speed));
    if miss.squared() > room * room || ahead > speed * horizon + other.radii {
        return V::default();
    }
    let opposition = greater(-me.heading.dot(other.disc.heading), 0.0);
    let bias = opposition * (RIGHT_HAND + RIGHT_HAND_IN_JAM * pressure) * other.radii + 1e-3;
    let side = (miss - along.perpendicular().direction_and_length().0 * bias).direction_and_length().0;
    side * ((side.dot(miss) - room) * speed / greater(ahead, 0.7 * other.radii))
}
