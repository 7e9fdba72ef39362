//! How an agent that is on its way gets past others that are.
//!
//! It swerves from each collision that it foresees, and keeps a little room round it, so that a jam stays loose enough
//! to move. Neither takes it backwards.

use super::disc::{Disc, Way};
use super::situation::{Other, Scenery, Situation};
use super::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// An agent swerves from a collision that is at most this many seconds away, to pass at this many summed radii.
const HORIZON: f32 = 1.5;
pub const PASSING_BERTH: f32 = 1.5;

/// It predicts others by this share of their velocities. The rest is the velocities that they want, which stay steady
/// in a jam.
const INERTIA: f32 = 0.4;

/// Two that meet head on both bear right unless they are further than this to the left, in summed radii. The second
/// is added for those that are held up, so that files form in a jam.
const RIGHT_HAND: f32 = 0.2;
const RIGHT_HAND_IN_JAM: f32 = 0.5;

/// Neighbours within this many summed radii push an agent off, by up to this share of its top speed.
pub const REPULSION_RANGE: f32 = 0.8;
const REPULSION: f32 = 0.27;

/// The push is this much stronger from one with the right of way, and this much from one straight ahead.
const FROM_SUPERIOR: f32 = 0.3;
const FROM_AHEAD: f32 = 0.5;

/// In a contest, an agent leaves this many of its radii free along the wall on its left, or this share of the way's
/// width if that is less. It turns from the wall by up to this many times its pace.
const LEFT_ROOM: f32 = 6.0;
const LEFT_SHARE: f32 = 0.6;
const LEFT_URGE: f32 = 3.0;

/// One that is held up in a contest drifts right by this share of its pace, wall or no wall.
const DRIFT: f32 = 0.1;

/// The limits on all swerves together, on the speed that is left along the route, and on the whole deflection, as
/// shares of the agent's pace.
const MOST_SWERVE: f32 = 2.0;
const LEAST_ONWARD: f32 = 0.25;
const MOST_DEFLECTION: f32 = 1.5;

/// The deflection follows its aim with a lag of this many seconds, or neighbours would set each other shaking.
const LAG: f32 = 0.2;

/// What an agent's moving neighbours add up to.
#[derive(Clone, Copy, Default)]
pub struct Passing<V> {
    /// The swerve turns its velocity, and the repulsion is added to it.
    swerve: V,
    repulsion: V,
}

impl<V: Vector> Passing<V> {
    /// `is_fellow` says whether the other is of the agent's own stream.
    #[inline]
    pub fn add(&mut self, me: &Disc<V>, other: &Other<V>, way: Way, is_fellow: bool, pressure: f32) {
        let disc = other.disc;
        let share = match way {
            _ if is_fellow && me.outruns(disc) => 1.0 - pressure,
            _ if is_fellow => f32::from(!me.is_before_bottleneck && !me.shares_goal(disc)),
            _ if way == Way::Firm || disc.priority < me.priority => 2.0,
            _ => f32::from(disc.priority == me.priority),
        };
        if share > 0.0 {
            self.swerve += swerve(me, other, if is_fellow { 0.0 } else { pressure }) * share;
        }
        // At a bottleneck there is no room to keep, and in the air there is no lack of it.
        if other.gap < REPULSION_RANGE * other.radii && V::AXES == 2 && !me.is_before_bottleneck {
            let strength = match way {
                _ if is_fellow => f32::from(me.contest > 0.0),
                Way::Theirs => 1.0 + FROM_SUPERIOR,
                Way::Mine => (1.0 - FROM_SUPERIOR) * share,
                _ => 1.0,
            };
            let nearness = 1.0 - other.gap / (REPULSION_RANGE * other.radii);
            let facing = 1.0 + FROM_AHEAD * other.toward.dot(me.heading);
            self.repulsion += other.toward * (-REPULSION * strength * me.speed * nearness * facing);
        }
    }

    /// Leaves the wall on its left to those who come the other way. Routes hug corners, so both would take that side.
    #[inline]
    pub fn keep_right(&mut self, me: &Disc<V>, contest: f32, pressure: f32, off_wall: V) {
        self.swerve += off_wall * (lesser(3.0 * contest, 1.0) * LEFT_URGE * me.pace);
        self.swerve += me.heading.aside().split().0 * (DRIFT * contest * pressure * me.pace);
    }

    /// What to add to the velocity `wanted`.
    #[inline]
    pub fn deflection(&self, me: &Disc<V>, wanted: V, own: &Situation<V>) -> V {
        let mut aim = self.repulsion;
        if self.swerve != V::default() {
            let turned = wanted + self.swerve.at_most(MOST_SWERVE * me.pace);
            let onward = greater(LEAST_ONWARD * me.pace - turned.dot(me.heading), 0.0);
            aim += (turned + me.heading * onward).split().0 * me.pace - wanted;
        }
        if self.repulsion != V::default() {
            aim += me.heading * greater(LEAST_ONWARD * me.pace - (wanted + aim).dot(me.heading), 0.0);
        }
        let share = own.elapsed / (own.elapsed + LAG);
        let deflection = (own.deflection + (aim - own.deflection) * share).at_most(MOST_DEFLECTION * me.pace);
        if deflection.squared() < 1e-6 { V::default() } else { deflection }
    }
}

/// The way from the wall on an agent's left. It is zero where that wall is far enough, and about 1 long at the wall.
#[inline(never)]
pub fn off_left_wall<V: Vector>(me: &Disc<V>, scenery: &impl Scenery<V>) -> V {
    let (right, reach) = (me.heading.aside().split().0, LEFT_ROOM * me.radius);
    let ((mut away, mut left_gap), mut right_gap) = ((right, reach), 2.0 * reach);
    scenery.walls(reach, |normal, distance| match normal.dot(right) {
        side if side > -0.1 && distance < left_gap && normal.dot(me.heading) < 0.7 => {
            (away, left_gap) = (normal, distance)
        }
        side if side < -0.5 => right_gap = lesser(right_gap, distance),
        _ => {}
    });
    let room = lesser(lesser(reach, (left_gap + right_gap) * LEFT_SHARE), me.to_go / 2.0);
    (right + away * 0.5) * greater(1.0 - left_gap / greater(room, 0.01), 0.0)
}

impl<V: Vector> Disc<V> {
    /// The velocity that others expect of it.
    #[inline]
    pub fn intent(&self) -> V {
        self.velocity * INERTIA + self.heading * (self.pace * (1.0 - INERTIA))
    }
}

/// The change of velocity with which an agent does its half of passing another, on the side that has room.
#[inline]
fn swerve<V: Vector>(me: &Disc<V>, other: &Other<V>, pressure: f32) -> V {
    let closing = me.intent() - other.disc.intent();
    if other.offset.dot(closing) <= 0.0 {
        return V::default();
    }
    let (along, speed) = closing.split();
    let (ahead, room) = (other.offset.dot(along), PASSING_BERTH * other.radii);
    let (miss, horizon) = (other.offset - along * ahead, lesser(HORIZON, me.to_go / me.pace));
    if miss.squared() > room * room || ahead > speed * horizon + other.radii {
        return V::default();
    }
    let opposition = greater(-me.heading.dot(other.disc.heading), 0.0);
    let bias = opposition * (RIGHT_HAND + RIGHT_HAND_IN_JAM * pressure) * other.radii + 1e-3;
    let side = (miss - along.aside().split().0 * bias).split().0;
    side * ((side.dot(miss) - room) * speed / greater(ahead, 0.7 * other.radii))
}
