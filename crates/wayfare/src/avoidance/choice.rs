//! One agent's velocity among its neighbours.
//!
//! The agent goes round those who stand, swerves past those who cross or meet it, keeps off the wall on its left where
//! others come the other way, and slows down behind those in its own stream.

use super::contact::Touches;
use super::contest;
use super::disc::{Disc, Stance, Way};
use super::heading::{Bodies, FREE_TIME};
use super::nearest::MAX_NEAR;
use super::passing::{PASSING_BERTH, Passing, REPULSION_RANGE, off_left_wall};
use super::program::{Limit, Limits};
use super::situation::{Other, Scenery, Situation};
use super::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// How many seconds a velocity may take to reach a wall.
const WALL_HORIZON: f32 = 0.3;

/// How hard an agent with the right of way presses on in a queue, as a share of its top speed.
const PRESS: f32 = 0.57;

/// The same where two streams meet: with the right of way, against the other stream, and behind one of its own. There,
/// all who kept behind each other would stand for ever.
const PRESS_FIRST: f32 = 0.9;
const PRESS_AGAINST: f32 = 0.7;
const PRESS_BEHIND: f32 = 0.5;

/// An agent counts on this share of the speed of the one ahead, which may brake.
const TRUST: f32 = 0.5;

/// How fast an agent steps aside, as a share of its top speed.
const SIDESTEP: f32 = 0.7;

/// How many seconds ahead of one with the right of way an agent steps aside. One that is idle waits until it is plain
/// that the other will not go round.
pub const WARNING: f32 = 2.0;
pub const IDLE_WARNING: f32 = 0.25;

/// How far from that one's line it steps, in summed radii.
pub const BERTH: f32 = 1.1;

/// An agent that has got nowhere for this many seconds stops going round those who are idle.
const ROUNDING_SECONDS: f32 = 2.5;

/// An agent may brush past one that stands by this share of the summed radii, or it could never round one that it
/// touches.
const BRUSH: f32 = 0.96;

/// Bodies whose gap is under this share of the summed radii count as touching.
const TOUCH: f32 = 0.12;

/// One that must wait stops this share of the summed radii behind another, which leaves room to step aside.
const WAITING_GAP: f32 = 0.7;

/// What comes of an agent's choice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice<V> {
    pub velocity: V,
    /// What it adds to the velocity that it wants, to pass others.
    pub deflection: V,
    /// The way from the wall on its left, if it has needed that.
    pub off_wall: Option<V>,
    /// As a disc's.
    pub contest: f32,
    /// The least stall among those that it waits for.
    pub excuse: f32,
    /// It touches one that has arrived at its goal.
    pub touches_group: bool,
    /// One that does not budge stands in its way.
    pub is_plugged: bool,
    /// It is up against one that could make way.
    pub is_crowded: bool,
    /// One that moves is within two bodies of it.
    pub has_mover_near: bool,
    /// It has come up behind one that waits its turn.
    pub is_behind_waiter: bool,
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
    passing: Passing<V>,
    rounded: Bodies<V>,
    followed: [Ahead<V>; MAX_NEAR],
    followed_count: usize,
    sidestep: V,
    spread: V,
}

impl<V: Vector> Survey<V> {
    /// Chooses an agent's velocity, and lists those that it may touch before its next choice.
    #[inline]
    pub fn choose(
        &mut self,
        (discs, near): (&[Disc<V>], &[u32]),
        scenery: &impl Scenery<V>,
        own: &Situation<V>,
        touches: &mut Touches,
    ) -> Choice<V> {
        let me = &discs[own.index as usize];
        let mut choice = Choice { excuse: f32::INFINITY, contest: contest::fade(me, own.elapsed), ..Choice::default() };
        self.clear();
        let (relevant, count) = relevant(me, discs, near, own, &mut choice);
        for &number in &relevant[..count] {
            let disc = &discs[number as usize];
            if disc.stance == Stance::Absent || (disc.stance == Stance::Landing && me.stance == Stance::Moving) {
                continue;
            }
            let (radii, (toward, distance)) = (me.radius + disc.radius, me.offset_to(disc).split());
            let toward = if distance > 1e-5 { toward } else { V::between(own.index, number) };
            let other = Other { disc, offset: toward * greater(distance, 1e-3), toward, gap: distance - radii, radii };
            let way = me.way(disc, toward, own.index.cmp(&number));
            if other.gap < (me.speed + disc.speed) * own.interval && way != Way::Sole {
                touches.push(number, if disc.is_pinned { 10 } else { tenths(way) });
            }
            if other.gap < own.separation {
                self.spread += toward * (greater(other.gap, 0.0) / own.separation - 1.0);
            }
            if me.quarry != number && disc.quarry != own.index {
                choice.note(me, &other, way);
                self.heed(me, &other, way, own.pressure);
            }
        }
        self.decide(me, scenery, own, &mut choice);
        choice
    }

    #[inline]
    fn clear(&mut self) {
        self.rounded.clear();
        (self.passing, self.followed_count, self.sidestep, self.spread) = Default::default();
    }

    #[inline]
    fn heed(&mut self, me: &Disc<V>, other: &Other<V>, way: Way, pressure: f32) {
        let (disc, gives_way) = (other.disc, matches!(way, Way::Firm | Way::Theirs));
        if me.stance != Stance::Moving && gives_way && disc.pace > 0.0 {
            self.step_aside(me, other);
        }
        if me.pace == 0.0 || way == Way::Sole {
            return;
        }
        let (radii, mut press) = (other.radii, if gives_way { 0.0 } else { PRESS });
        if disc.pace > 0.0 {
            let is_above = way == Way::Firm || disc.priority < me.priority;
            let is_fellow = me.is_in_stream_with(disc) && (!is_above || me.shares_goal(disc));
            self.passing.add(me, other, way, is_fellow, pressure);
            if is_fellow && gives_way && !me.is_before_bottleneck && me.contest == 0.0 {
                self.rounded.push(other.offset, disc.velocity, radii);
            }
            if !is_above && (!is_fellow || me.contest > 0.0) {
                press = match gives_way {
                    false => PRESS_FIRST,
                    true if is_fellow => PRESS_BEHIND,
                    true => PRESS_AGAINST,
                };
            }
        } else if way == Way::Firm || me.goes_round_idler(other) {
            self.rounded.push(other.offset, disc.velocity, BRUSH * radii);
        }
        let radii = if disc.pace > 0.0 { radii } else { BRUSH * radii };
        self.followed[self.followed_count % MAX_NEAR] =
            Ahead { offset: other.offset, velocity: disc.velocity, radii, press: press * me.speed };
        self.followed_count += 1;
    }

    /// Gets out of the line of one that has the right of way.
    #[inline]
    fn step_aside(&mut self, me: &Disc<V>, other: &Other<V>) {
        let disc = other.disc;
        if me.shares_goal(disc) && me.priority <= disc.priority {
            return;
        }
        let ahead = -other.offset.dot(disc.heading);
        let (away, aside) = (-other.offset - disc.heading * ahead).split();
        let seconds = if me.pace == 0.0 && me.priority <= disc.priority { IDLE_WARNING } else { WARNING };
        let warning = other.radii + seconds * greater(disc.pace - me.velocity.dot(disc.heading), 0.0);
        if ahead > 0.0 && ahead < lesser(warning, disc.to_go + other.radii) && aside < BERTH * other.radii {
            self.sidestep += if aside > 0.01 * other.radii { away } else { -disc.heading.aside().split().0 };
        }
    }

    #[inline]
    fn decide(&mut self, me: &Disc<V>, scenery: &impl Scenery<V>, own: &Situation<V>, choice: &mut Choice<V>) {
        let mut wanted = self.round_those_who_stand(me, scenery);
        if me.pace > 0.0 {
            if choice.contest > 0.0 && !me.is_giving_way {
                let off_wall = *choice.off_wall.insert(own.off_wall.unwrap_or_else(|| off_left_wall(me, scenery)));
                self.passing.keep_right(me, choice.contest, own.pressure, off_wall);
            }
            choice.deflection = self.passing.deflection(me, wanted, own);
            wanted += choice.deflection;
        }
        // Too weak a wish for room is dropped, so that those at rest stay so.
        if self.spread.squared() > 0.01 {
            wanted += self.spread.at_most(1.0) * (me.speed / 2.0);
        }
        wanted = self.keep_off_obstacles(me, scenery, wanted);
        let followed = if self.followed_count > 0 { self.follow(wanted, own.headway) } else { wanted };
        choice.velocity = (followed + self.sidestep.at_most(1.0) * (SIDESTEP * me.speed)).at_most(me.speed);
    }

    #[inline]
    fn round_those_who_stand(&mut self, me: &Disc<V>, scenery: &impl Scenery<V>) -> V {
        let (wanted, walls) = (me.heading * me.pace, &mut self.limits);
        if !self.rounded.block(wanted, lesser(FREE_TIME, me.to_go / greater(me.pace, 1e-6))) {
            return wanted;
        }
        walls.clear();
        scenery.walls(me.pace * FREE_TIME / 2.0, |normal, distance| walls.push(Limit { normal, least: -distance }));
        self.rounded.best_heading(me.heading, me.pace, me.velocity.split().0, walls) * me.pace
    }

    #[inline]
    fn keep_off_obstacles(&mut self, me: &Disc<V>, scenery: &impl Scenery<V>, wanted: V) -> V {
        let limits = &mut self.limits;
        limits.clear();
        scenery.obstacles(wanted, limits);
        let soft = limits.len();
        if soft == 0 || limits.allow(wanted) {
            return wanted;
        }
        scenery.walls(me.speed * WALL_HORIZON, |normal, distance| {
            limits.push(Limit { normal, least: lesser(-distance / WALL_HORIZON, normal.dot(wanted)) });
        });
        limits.solve(soft, wanted, me.speed)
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
                let theirs = TRUST * other.velocity.dot(heading);
                let allowance = if other.press > 0.0 { greater(theirs, 0.0) + other.press } else { theirs };
                speed = lesser(speed, room / headway + allowance);
            }
        }
        heading * greater(speed, -most)
    }
}

/// The neighbours that can bear on a choice, and their count. This has no branch, which would be mispredicted.
#[inline]
fn relevant<V: Vector>(
    me: &Disc<V>,
    discs: &[Disc<V>],
    near: &[u32],
    own: &Situation<V>,
    choice: &mut Choice<V>,
) -> ([u32; MAX_NEAR], usize) {
    let (mut kept, mut count, intent) = ([0; MAX_NEAR], 0, me.intent());
    let least = greater(me.speed * (own.headway + own.interval), own.separation);
    for &number in near {
        let disc = &discs[number as usize];
        let (offset, radii, closing) = (me.offset_to(disc), me.radius + disc.radius, intent - disc.intent());
        let reach = radii + greater(greater(least, (me.speed + disc.speed) * own.interval), REPULSION_RANGE * radii);
        let (squared, along, berth) = (offset.squared(), offset.dot(closing), PASSING_BERTH * radii);
        let is_on_course = (along > 0.0) & (along * along > (squared - berth * berth) * closing.squared());
        let is_near = squared < 9.0 * radii * radii;
        let has_news = (is_near & (disc.contest > me.contest)) | (disc.pace == 0.0);
        choice.has_mover_near |= is_near & (disc.pace > 0.0);
        kept[count % MAX_NEAR] = number;
        count += usize::from((squared < reach * reach) | is_on_course | (has_news & (offset.dot(me.heading) > 0.0)));
    }
    (kept, count)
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

impl<V: Vector> Disc<V> {
    /// One that stands on its goal has to make way, and so has one that it cannot get round.
    #[inline]
    fn goes_round_idler(&self, other: &Other<V>) -> bool {
        let is_on_the_way =
            other.gap + 2.0 * other.radii < self.to_go && !(self.is_queueing && self.is_before_bottleneck);
        other.disc.priority <= self.priority
            && (self.shares_goal(other.disc) || is_on_the_way)
            && self.stall < ROUNDING_SECONDS
    }
}

impl<V: Vector> Choice<V> {
    #[inline]
    fn note(&mut self, me: &Disc<V>, other: &Other<V>, way: Way) {
        let (disc, ahead) = (other.disc, me.heading.dot(other.toward));
        self.contest = greater(self.contest, contest::from(me, other));
        if other.gap < WAITING_GAP * other.radii {
            self.is_behind_waiter |= (ahead > 0.5) & (disc.stance == Stance::Waiting);
            self.touches_group |= me.shares_goal(disc) & (disc.to_go == 0.0) & (other.gap < TOUCH * other.radii);
            self.is_crowded |= (ahead > 0.0) & (way != Way::Firm);
            self.is_plugged |= (ahead > 0.0) & (way == Way::Firm) & (disc.pace == 0.0);
            if matches!(way, Way::Theirs | Way::Firm) && disc.pace > 0.0 {
                self.excuse = lesser(self.excuse, disc.stall);
            }
        }
    }
}
