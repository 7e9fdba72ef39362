//! One agent's velocity among its neighbours.

use super::contact::Touches;
use super::disc::{Disc, Stance, Way};
use super::heading::{Bodies, FREE_TIME};
use super::planes::Pairs;
use super::program::Limits;
use super::vector::Vector;
use crate::geometry::{greater, lesser};

/// For how many seconds a velocity must stay clear of those that are passed in the open.
const HORIZON: f32 = 1.5;

/// How many seconds a velocity may take to reach a wall.
const WALL_HORIZON: f32 = 0.3;

/// How hard an agent with the right of way presses on, as a share of its top speed.
const PRESS: f32 = 0.57;

/// How fast an agent steps aside, as a share of its top speed.
const SIDESTEP: f32 = 0.7;

/// The tangent of the angle by which one that is held up in the open bears right. When all do, a jam turns like a
/// roundabout and throws them out on their far sides.
const VEER: f32 = 1.2;

/// How many ranks deep a stream loosens where it meets another.
const RANKS: f32 = 16.0;

/// It veers less within this many radii of its goal, or it would circle that.
const STRAIGHT_IN: f32 = 8.0;

/// How many seconds ahead of one with the right of way an agent steps aside. One that is idle waits until it is plain
/// that the other will not go round.
const WARNING: f32 = 2.0;
const IDLE_WARNING: f32 = 0.15;

/// How far from that one's line it steps, in summed radii.
const LANE: f32 = 1.1;

/// An agent may brush past one that stands by this share of the summed radii, or it could never round one that it
/// touches.
const BRUSH: f32 = 0.96;

/// Bodies whose gap is under this share of the summed radii count as touching.
const TOUCH: f32 = 0.12;

/// What else is near an agent.
pub trait Scenery<V> {
    /// Adds the limits from obstacles.
    fn obstacles(&self, wanted: V, limits: &mut Limits<V>);

    /// Visits the walls within `reach`, each by the unit vector away from it and its distance.
    fn walls(&self, reach: f32, visit: impl FnMut(V, f32));
}

/// What an agent brings to its choice, and takes from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice<V> {
    /// In: its velocity. Out: the one that it chose.
    pub velocity: V,
    /// In: the seconds that it keeps behind the one ahead.
    pub headway: f32,
    /// In: how much it has been held up lately, from 0 to 1.
    pub pressure: f32,
    /// In and out: as a disc's.
    pub contest: f32,
    /// In: the gap that it likes to keep from others.
    pub separation: f32,
    /// Out: the least stall among those that it waits for.
    pub excuse: f32,
    /// Out: it touches one that has arrived at its goal.
    pub touches_group: bool,
    /// Out: one that does not budge stands in its way.
    pub blocker: Option<u32>,
}

/// One that an agent must not walk into.
#[derive(Clone, Copy, Default)]
struct Ahead<V> {
    offset: V,
    velocity: V,
    radii: f32,
    /// The speed with which it may press against it.
    press: f32,
}

/// How the neighbours bear on an agent. One serves agent after agent, which saves blanking it.
#[derive(Default)]
pub struct Survey<V> {
    limits: Limits<V>,
    passed: Pairs<V>,
    rounded: Bodies<V>,
    followed: [Ahead<V>; super::nearest::MAX_NEAR],
    followed_count: usize,
    sidestep: V,
    spread: V,
    /// One that it passes in the open is ahead, and goes another way.
    is_opposed: bool,
}

/// A neighbour, as an agent sees it.
struct Other<'a, V> {
    disc: &'a Disc<V>,
    offset: V,
    toward: V,
    gap: f32,
    radii: f32,
}

/// Chooses the velocity of the agent `index`, and lists those that it may touch within `dt` seconds.
#[inline]
pub fn choose<V: Vector>(
    (discs, index): (&[Disc<V>], u32),
    near: &[u32],
    scenery: &impl Scenery<V>,
    dt: f32,
    choice: &mut Choice<V>,
    touches: &mut Touches<V>,
    survey: &mut Survey<V>,
) {
    let me = &discs[index as usize];
    survey.clear();
    for &number in near {
        let disc = &discs[number as usize];
        let (offset, radii) = (disc.at - me.at, me.radius + disc.radius);
        let (toward, distance) = offset.split();
        let toward = if distance > 1e-5 { toward } else { V::between(index, number) };
        let other = Other { disc, offset: toward * greater(distance, 1e-3), toward, gap: distance - radii, radii };
        let way = || me.way(disc, toward, index.cmp(&number));
        if other.gap < (me.speed + disc.speed) * dt && way() != Way::Sole {
            touches.push(number, if disc.is_pinned { 10 } else { tenths(way()) }, -other.gap / radii);
        }
        if other.gap < choice.separation {
            survey.spread += toward * (greater(other.gap, 0.0) / choice.separation - 1.0);
        }
        if me.quarry == number || disc.quarry == index {
            continue;
        }
        let are_peers =
            (me.stance == Stance::Moving) & (disc.stance == Stance::Moving) & (me.priority == disc.priority);
        if are_peers & (other.gap < radii) & (me.heading.dot(toward) > 0.0) {
            choice.contest = greater(choice.contest, disc.contest - 1.0 / RANKS);
        }
        if are_peers && disc.avoids & me.layers != 0 && me.meets_in_the_open(disc) {
            survey.passed.push(other.offset, me.velocity - disc.velocity, radii, 0.5);
            choice.excuse = lesser(choice.excuse, if other.gap < radii / 2.0 { disc.stall } else { f32::INFINITY });
            survey.is_opposed |= !me.goes_with(disc) & (me.heading.dot(toward) > 0.0);
        } else {
            let way = way();
            choice.note(me, &other, number, way);
            survey.heed(me, &other, way);
        }
    }
    if survey.is_opposed && choice.pressure > 0.5 {
        choice.contest = 1.0;
    }
    choice.velocity = survey.velocity(me, scenery, choice);
}

/// How many tenths of an overlap an agent undoes.
fn tenths(way: Way) -> u8 {
    match way {
        Way::Firm => 10,
        Way::Theirs => 9,
        Way::Even => 5,
        Way::Mine => 1,
        Way::Sole => 0,
    }
}

impl<V: Vector> Choice<V> {
    #[inline]
    fn note(&mut self, me: &Disc<V>, other: &Other<V>, number: u32, way: Way) {
        let disc = other.disc;
        self.touches_group |= me.shares_goal(disc) && disc.to_go == 0.0 && other.gap < TOUCH * other.radii;
        let is_close = other.gap < other.radii / 2.0;
        if is_close && matches!(way, Way::Theirs | Way::Firm) && disc.pace > 0.0 {
            self.excuse = lesser(self.excuse, disc.stall);
        } else if is_close && way == Way::Firm && me.heading.dot(other.toward) > 0.0 {
            self.blocker = self.blocker.or(Some(number));
        }
    }
}

impl<V: Vector> Survey<V> {
    #[inline]
    fn clear(&mut self) {
        self.passed.clear();
        self.rounded.clear();
        (self.followed_count, self.sidestep, self.spread, self.is_opposed) = Default::default();
    }

    /// Takes account of a neighbour by the right of way.
    #[inline]
    fn heed(&mut self, me: &Disc<V>, other: &Other<V>, way: Way) {
        let (disc, gives_way) = (other.disc, matches!(way, Way::Firm | Way::Theirs));
        if gives_way && disc.pace > 0.0 {
            self.step_aside(me, other);
        }
        if me.pace == 0.0 || way == Way::Sole {
            return;
        }
        let is_moving = disc.pace > 0.0;
        let is_above = way == Way::Firm || disc.priority < me.priority;
        if is_moving && is_above && !me.is_queueing && !(me.goes_with(disc) && me.shares_goal(disc)) {
            return self.passed.push(other.offset, me.velocity - disc.velocity, other.radii, 1.0);
        }
        let radii = if is_moving { other.radii } else { BRUSH * other.radii };
        let is_before_passage = me.approach.is_some_and(|approach| approach.distance > -approach.extent);
        let goes_round = match way {
            Way::Firm if !is_moving => true,
            _ if is_moving => gives_way && !is_before_passage,
            // One that stands on its goal has to make way.
            _ => {
                disc.priority <= me.priority
                    && (me.shares_goal(disc) || other.gap + 2.0 * other.radii < me.to_go)
                    && !(is_before_passage && me.is_queueing)
            }
        };
        if goes_round {
            self.rounded.push(other.offset, disc.velocity, radii);
        }
        let press = if gives_way { 0.0 } else { PRESS * me.speed };
        self.followed[self.followed_count] = Ahead { offset: other.offset, velocity: disc.velocity, radii, press };
        self.followed_count += 1;
    }

    /// Gets out of the line of one that has the right of way.
    #[inline]
    fn step_aside(&mut self, me: &Disc<V>, other: &Other<V>) {
        let disc = other.disc;
        let is_peer = me.stance == Stance::Moving && me.priority <= disc.priority && disc.stance != Stance::Fixed;
        if me.shares_goal(disc) && me.priority <= disc.priority || is_peer && me.heading.dot(disc.heading) > 0.0 {
            return;
        }
        let ahead = -other.offset.dot(disc.heading);
        let (away, aside) = (-other.offset - disc.heading * ahead).split();
        let seconds = if me.pace == 0.0 && me.priority <= disc.priority { IDLE_WARNING } else { WARNING };
        let warning = other.radii + seconds * greater(disc.pace - me.velocity.dot(disc.heading), 0.0);
        if ahead > 0.0 && ahead < lesser(warning, disc.to_go + other.radii) && aside < LANE * other.radii {
            self.sidestep += if aside > 0.01 * other.radii { away } else { -disc.heading.aside().split().0 };
        }
    }

    #[inline]
    fn velocity(&mut self, me: &Disc<V>, scenery: &impl Scenery<V>, choice: &Choice<V>) -> V {
        let mut wanted = me.heading * me.pace;
        let horizon = lesser(FREE_TIME, me.to_go / greater(me.pace, 1e-6));
        if self.rounded.block(wanted, horizon) {
            let walls = &mut self.limits;
            walls.clear();
            scenery.walls(me.pace * FREE_TIME / 2.0, |normal, distance| {
                walls.push(super::Limit { normal, least: -distance })
            });
            wanted = self.rounded.best_heading(me.heading, me.pace, choice.velocity.split().0, walls) * me.pace;
        }
        if (self.is_opposed || choice.contest > 0.0) && choice.pressure > 0.0 && !me.is_queueing {
            let veer = VEER * choice.pressure * me.to_go / greater(me.to_go, greater(STRAIGHT_IN * me.radius, 0.01));
            wanted = (wanted + wanted.aside() * veer).at_most(me.pace);
        }
        // Too weak a wish for room is dropped, so that those at rest stay so.
        if self.spread.squared() > 0.01 {
            wanted += self.spread.at_most(1.0) * (me.speed / 2.0);
        }
        let limits = &mut self.limits;
        limits.clear();
        self.passed.limit(me.velocity, greater(horizon / FREE_TIME, 0.3) * HORIZON, limits);
        scenery.obstacles(wanted, limits);
        if !limits.allow(wanted) {
            let soft = limits.len();
            scenery.walls(me.speed * WALL_HORIZON, |normal, distance| {
                limits.push(super::Limit { normal, least: lesser(-distance / WALL_HORIZON, normal.dot(wanted)) });
            });
            wanted = limits.solve(soft, wanted, me.speed);
        }
        let followed = if self.followed_count > 0 { self.follow(wanted, choice.headway) } else { wanted };
        (followed + self.sidestep.at_most(1.0) * (SIDESTEP * me.speed)).at_most(me.speed)
    }

    /// Slows a velocity to keep behind those in its way. Before one that comes at it, it backs off.
    #[inline]
    fn follow(&self, velocity: V, headway: f32) -> V {
        let (heading, mut speed) = velocity.split();
        let most = speed;
        for other in &self.followed[..self.followed_count] {
            let ahead = other.offset.dot(heading);
            let half_chord_squared = other.radii * other.radii - (other.offset.squared() - ahead * ahead);
            if ahead > 0.0 && half_chord_squared > 0.0 {
                let room = greater(ahead - half_chord_squared.sqrt(), 0.0);
                let theirs = 0.5 * other.velocity.dot(heading);
                speed = lesser(
                    speed,
                    room / headway + if other.press > 0.0 { greater(theirs, 0.0) + other.press } else { theirs },
                );
            }
        }
        heading * greater(speed, -most)
    }
}
