//! Chooses one agent's velocity among its neighbours.
//!
//! The agent goes round standing agents, swerves past those that cross or meet it, keeps off the wall on its left where
//! others come the other way, and slows down behind those in its own stream.

use super::counterflow;
use super::heading::{Blockers, FREE_TIME};
use super::input::{Environment, Neighbour, SIDESTEP_SECONDS, SteeringInput};
use super::passing::{Passing, off_left_wall};
use super::relevant::RelevantNeighbours;
use crate::avoidance::contact::ContactCandidates;
use crate::avoidance::disc::{AgentDisc, MotionState, RightOfWay};
use crate::avoidance::linear_program::{VelocityConstraint, VelocityConstraints};
use crate::avoidance::neighbours::MAX_NEIGHBOURS;
use crate::avoidance::vector::Vector;
use crate::math::geometry::{greater, lesser};

/// While it avoids an obstacle, an agent picks no velocity that would reach a wall within this many seconds.
const WALL_HORIZON: f32 = 0.3;

/// How hard an agent with the right of way presses on in a queue, as a share of its top speed.
const PRESS: f32 = 0.57;

/// How hard an agent presses on where two streams meet, as shares of its top speed: with the right of way, against the
/// other stream, and behind an agent of its own stream. If nobody pressed there, all would stand for ever.
const PRESS_FIRST: f32 = 0.9;
const PRESS_AGAINST: f32 = 0.7;
const PRESS_BEHIND: f32 = 0.5;

/// An agent counts on only this share of the speed of the agent ahead, since that one may brake.
const LEAD_SPEED_SHARE: f32 = 0.5;

/// How fast an agent steps aside, as a share of its top speed.
const SIDESTEP: f32 = 0.7;

/// An idle agent steps aside only this many seconds before a mover would reach it, when it is plain that the
/// other will not go round it.
pub const IDLE_SIDESTEP_SECONDS: f32 = 0.25;

/// How far an agent steps from the other's line of travel, in summed radii. Over 1, the two do not touch.
pub const SIDESTEP_CLEARANCE: f32 = 1.1;

/// An agent that has made no progress for this many seconds stops going round idle agents, so that they make way.
const GO_ROUND_SECONDS: f32 = 2.5;

/// A standing agent counts with only this share of the summed radii. Otherwise an agent that already touches it could
/// never get round it.
const BRUSH: f32 = 0.96;

/// Bodies whose gap is under this share of the summed radii count as touching.
const TOUCH: f32 = 0.12;

/// An agent that must wait stops this share of the summed radii behind another, which leaves room to step aside.
const WAITING_GAP: f32 = 0.7;

/// A moving agent keeps off the spot where another lands within this many hundredths of a second. Until then it is
/// likely to be gone in time.
const TOUCHDOWN: u8 = 30;

/// The velocity that an agent has chosen, and what it noticed about its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub struct VelocityChoice<V> {
    pub velocity: V,
    /// What the agent adds to its preferred velocity in order to pass others.
    pub deflection: V,
    /// The push away from the wall on the agent's left, if this choice needed it.
    pub off_wall: Option<V>,
    /// The agent's new counterflow, from 0 to 1.
    pub counterflow: f32,
    /// The shortest time without progress among the agents that this one waits for, in seconds; infinite if there are
    /// none.
    pub blocker_stalled_seconds: f32,
    /// Whether the agent touches one that has arrived at the same goal.
    pub touches_group: bool,
    /// Whether an agent that never makes way stands just ahead.
    pub is_plugged: bool,
    /// Whether an agent that could make way is just ahead.
    pub is_crowded: bool,
    /// Whether a moving agent's centre is within three times the summed radii.
    pub has_mover_near: bool,
    /// Whether an agent that waits its turn is just ahead.
    pub is_behind_waiter: bool,
}

/// A neighbour that the agent must not walk into.
#[derive(Clone, Copy, Default)]
struct Followed<V> {
    offset: V,
    velocity: V,
    /// The sum of both radii.
    radii: f32,
    /// The speed with which the agent may press against this neighbour.
    press: f32,
}

/// Adds up how the neighbours affect an agent, and chooses its velocity. One value is reused for many agents, which
/// saves zeroing its arrays.
#[derive(Default)]
pub struct VelocityChooser<V> {
    constraints: VelocityConstraints<V>,
    relevant: RelevantNeighbours,
    passing: Passing<V>,
    /// The neighbours that the agent goes round.
    blockers: Blockers<V>,
    /// The neighbours that the agent slows down for.
    followed: [Followed<V>; MAX_NEIGHBOURS],
    followed_count: usize,
    /// The sum of the directions out of the way of agents that have the right of way.
    sidestep: V,
    /// The sum of the pushes from neighbours that are nearer than the agent's separation.
    spread: V,
}

impl<V: Vector> VelocityChooser<V> {
    /// Chooses an agent's velocity, and adds to `touches` the neighbours that it may touch before its next choice.
    /// `near` holds its neighbours' indices into `discs`, nearest first.
    #[inline]
    pub fn choose(
        &mut self,
        (discs, near): (&[AgentDisc<V>], &[u32]),
        environment: &impl Environment<V>,
        own: &SteeringInput<V>,
        touches: &mut ContactCandidates,
    ) -> VelocityChoice<V> {
        debug_assert!(near.len() <= MAX_NEIGHBOURS, "an agent has too many neighbours");
        let me = &discs[own.index as usize];
        let mut choice = VelocityChoice {
            blocker_stalled_seconds: f32::INFINITY,
            counterflow: counterflow::fade(me, own.elapsed),
            ..VelocityChoice::default()
        };
        self.clear();
        let relevant = self.relevant.pick(near, discs, own);
        choice.has_mover_near = self.relevant.has_mover_near;
        for k in relevant {
            let (number, disc) = (near[k], &discs[near[k] as usize]);
            if disc.state == MotionState::Absent || (disc.landing_in > TOUCHDOWN && me.state == MotionState::Moving) {
                continue;
            }
            let (radii, (toward, distance)) = (me.radius + disc.radius, self.relevant.bearing(k));
            let toward = toward.unwrap_or_else(|| V::between(own.index, number));
            let other =
                Neighbour { disc, offset: toward * greater(distance, 1e-3), toward, gap: distance - radii, radii };
            if self.relevant.is_distant(k) & me.only_passes(disc, [own.index, number]) {
                choice.counterflow = greater(choice.counterflow, counterflow::from_neighbour(me, &other));
                self.passing.swerve_from(me, &other, own.pressure);
                continue;
            }
            let way = me.right_of_way(disc, toward, own.index.cmp(&number));
            if other.gap < (me.max_speed + disc.max_speed) * own.interval {
                touches.push(number, if disc.is_game_driven { 10 } else { tenths(way) });
            }
            if other.gap < own.separation {
                self.spread += toward * (greater(other.gap, 0.0) / own.separation - 1.0);
            }
            if me.target != number && disc.target != own.index {
                choice.note(me, &other, way);
                self.react_to(me, &other, way, own.pressure);
            }
        }
        self.decide(me, environment, own, &mut choice);
        choice
    }

    #[inline]
    fn clear(&mut self) {
        self.blockers.clear();
        (self.passing, self.followed_count, self.sidestep, self.spread) = Default::default();
    }

    /// Records whether the agent is to step aside for a neighbour, pass it, go round it or follow it.
    #[inline]
    fn react_to(&mut self, me: &AgentDisc<V>, other: &Neighbour<V>, way: RightOfWay, pressure: f32) {
        let (disc, gives_way) = (other.disc, matches!(way, RightOfWay::OtherNeverYields | RightOfWay::Theirs));
        if me.state != MotionState::Moving && gives_way && disc.preferred_speed > 0.0 {
            self.step_aside(me, other);
        }
        if me.preferred_speed == 0.0 || way == RightOfWay::SelfNeverYields {
            return;
        }
        let (radii, mut press) = (other.radii, if gives_way { 0.0 } else { PRESS });
        if disc.preferred_speed > 0.0 {
            let is_superior = way == RightOfWay::OtherNeverYields || disc.priority < me.priority;
            let is_same_stream = me.is_in_stream_with(disc) && (!is_superior || me.shares_goal(disc));
            self.passing.add(me, other, way, is_same_stream, pressure);
            if is_same_stream && gives_way && !me.is_before_bottleneck && me.counterflow == 0.0 {
                self.blockers.push(other.offset, disc.velocity, radii);
            }
            if !is_superior && (!is_same_stream || me.counterflow > 0.0) {
                press = match gives_way {
                    false => PRESS_FIRST,
                    true if is_same_stream => PRESS_BEHIND,
                    true => PRESS_AGAINST,
                };
            }
        } else if way == RightOfWay::OtherNeverYields || me.goes_round_idler(other) {
            self.blockers.push(other.offset, disc.velocity, BRUSH * radii);
        }
        let radii = if disc.preferred_speed > 0.0 { radii } else { BRUSH * radii };
        self.followed[self.followed_count % MAX_NEIGHBOURS] =
            Followed { offset: other.offset, velocity: disc.velocity, radii, press: press * me.max_speed };
        self.followed_count += 1;
    }

    /// Moves the agent out of the line of travel of a neighbour that has the right of way.
    #[inline]
    fn step_aside(&mut self, me: &AgentDisc<V>, other: &Neighbour<V>) {
        let disc = other.disc;
        if me.shares_goal(disc) && me.priority <= disc.priority {
            return;
        }
        let ahead = -other.offset.dot(disc.heading);
        let (away, aside) = (-other.offset - disc.heading * ahead).direction_and_length();
        let seconds = if me.preferred_speed == 0.0 && me.priority <= disc.priority {
            IDLE_SIDESTEP_SECONDS
        } else {
            SIDESTEP_SECONDS
        };
        let warning = other.radii + seconds * greater(disc.preferred_speed - me.velocity.dot(disc.heading), 0.0);
        if ahead > 0.0
            && ahead < lesser(warning, disc.distance_to_goal + other.radii)
            && aside < SIDESTEP_CLEARANCE * other.radii
        {
            self.sidestep +=
                if aside > 0.01 * other.radii { away } else { -disc.heading.perpendicular().direction_and_length().0 };
        }
    }

    /// Turns what has been recorded about the neighbours into a velocity.
    #[inline]
    fn decide(
        &mut self,
        me: &AgentDisc<V>,
        environment: &impl Environment<V>,
        own: &SteeringInput<V>,
        choice: &mut VelocityChoice<V>,
    ) {
        let mut wanted = self.round_standing_agents(me, environment);
        if me.preferred_speed > 0.0 {
            if choice.counterflow > 0.0 && !me.is_giving_way {
                let off_wall = *choice.off_wall.insert(own.off_wall.unwrap_or_else(|| off_left_wall(me, environment)));
                self.passing.keep_right(me, choice.counterflow, own.pressure, off_wall);
            }
            choice.deflection = self.passing.deflection(me, wanted, own);
            wanted += choice.deflection;
        }
        // A weak push for separation is dropped, so that agents at rest stay at rest.
        if self.spread.squared() > 0.01 {
            wanted += self.spread.at_most(1.0) * (me.separation_share(own) * me.max_speed / 2.0);
        }
        wanted = self.keep_off_obstacles(me, environment, wanted);
        let followed = if self.followed_count > 0 { self.follow(wanted, own.headway) } else { wanted };
        choice.velocity = (followed + self.sidestep.at_most(1.0) * (SIDESTEP * me.max_speed)).at_most(me.max_speed);
    }

    /// Returns the preferred velocity, turned if it would run into a neighbour that the agent goes round.
    #[inline]
    fn round_standing_agents(&mut self, me: &AgentDisc<V>, environment: &impl Environment<V>) -> V {
        let (wanted, walls) = (me.heading * me.preferred_speed, &mut self.constraints);
        if !self.blockers.is_hit_by(wanted, lesser(FREE_TIME, me.distance_to_goal / greater(me.preferred_speed, 1e-6)))
        {
            return wanted;
        }
        walls.clear();
        environment.walls(me.preferred_speed * FREE_TIME / 2.0, |normal, distance| {
            walls.push_wall(0, VelocityConstraint { normal, threshold: -distance })
        });
        self.blockers.best_heading(me.heading, me.preferred_speed, me.velocity.direction_and_length().0, walls)
            * me.preferred_speed
    }

    /// Returns the velocity nearest to `wanted` that avoids obstacles without swerving into a wall.
    #[inline]
    fn keep_off_obstacles(&mut self, me: &AgentDisc<V>, environment: &impl Environment<V>, wanted: V) -> V {
        let constraints = &mut self.constraints;
        constraints.clear();
        environment.obstacles(wanted, constraints);
        let soft = constraints.len();
        if soft == 0 || constraints.allow(wanted) {
            return wanted;
        }
        environment.walls(me.max_speed * WALL_HORIZON, |normal, distance| {
            let threshold = lesser(-distance / WALL_HORIZON, normal.dot(wanted));
            constraints.push_wall(soft, VelocityConstraint { normal, threshold });
        });
        constraints.solve(soft, wanted, me.max_speed)
    }

    /// Slows a velocity so that the agent stays `headway` seconds behind the neighbours in its way. The agent backs
    /// away from a neighbour that comes at it.
    #[inline]
    fn follow(&self, velocity: V, headway: f32) -> V {
        let (heading, mut speed) = velocity.direction_and_length();
        let most = speed;
        for other in &self.followed[..self.followed_count] {
            let ahead = other.offset.dot(heading);
            let half_chord_squared = other.radii * other.radii - (other.offset.squared() - ahead * ahead);
            if lesser(ahead, half_chord_squared) > 0.0 {
                let room = greater(ahead - half_chord_squared.sqrt(), 0.0);
                let theirs = LEAD_SPEED_SHARE * other.velocity.dot(heading);
                let allowance = if other.press > 0.0 { greater(theirs, 0.0) + other.press } else { theirs };
                speed = lesser(speed, room / headway + allowance);
            }
        }
        heading * greater(speed, -most)
    }
}

/// How many tenths of an overlap an agent with this right of way undoes. One that undoes none is never pushed
/// off its line, but still goes no faster than the others can make way.
fn tenths(way: RightOfWay) -> u8 {
    match way {
        RightOfWay::OtherNeverYields => 10,
        RightOfWay::Theirs => 9,
        RightOfWay::Shared => 5,
        RightOfWay::Mine => 1,
        RightOfWay::SelfNeverYields => 0,
    }
}

impl<V: Vector> AgentDisc<V> {
    /// Whether two moving equals merely cross or meet. From afar both swerve alike, whoever has the right of way.
    #[inline]
    fn only_passes(&self, other: &Self, [index, other_index]: [u32; 2]) -> bool {
        let are_moving = (self.state == MotionState::Moving) & (other.state == MotionState::Moving);
        let are_equals = (self.priority == other.priority) & (other.avoids & self.layers != 0);
        let are_strangers = (self.target != other_index) & (other.target != index);
        are_moving & are_equals & are_strangers & !self.is_in_stream_with(other)
    }

    /// How much of its separation the agent keeps. That must not hold it off a goal that lies near others, or out of a
    /// gap that it has to pass.
    fn separation_share(&self, own: &SteeringInput<V>) -> f32 {
        if self.preferred_speed == 0.0 {
            return 1.0;
        }
        (self.distance_to_goal / (own.separation + self.radius) - 1.0).clamp(0.0, 1.0) * (1.0 - own.pressure)
    }

    /// Whether this agent goes round an idle one. If not, the idle one has to make way, as when it stands on this
    /// agent's goal or cannot be got round.
    #[inline]
    fn goes_round_idler(&self, other: &Neighbour<V>) -> bool {
        let is_on_the_way =
            other.gap + 2.0 * other.radii < self.distance_to_goal && !(self.is_queueing && self.is_before_bottleneck);
        other.disc.priority <= self.priority
            && (self.shares_goal(other.disc) || is_on_the_way)
            && self.stalled_seconds < GO_ROUND_SECONDS
    }
}

impl<V: Vector> VelocityChoice<V> {
    /// Records what a neighbour tells about the agent's situation.
    #[inline]
    fn note(&mut self, me: &AgentDisc<V>, other: &Neighbour<V>, way: RightOfWay) {
        let (disc, ahead) = (other.disc, me.heading.dot(other.toward));
        self.counterflow = greater(self.counterflow, counterflow::from_neighbour(me, other));
        if other.gap < WAITING_GAP * other.radii {
            self.is_behind_waiter |= (ahead > 0.5) & (disc.state == MotionState::Waiting);
            self.touches_group |=
                me.shares_goal(disc) & (disc.distance_to_goal == 0.0) & (other.gap < TOUCH * other.radii);
            self.is_crowded |= (ahead > 0.0) & (way != RightOfWay::OtherNeverYields);
            self.is_plugged |= (ahead > 0.0) & (way == RightOfWay::OtherNeverYields) & (disc.preferred_speed == 0.0);
            if matches!(way, RightOfWay::Theirs | RightOfWay::OtherNeverYields) && disc.preferred_speed > 0.0 {
                self.blocker_stalled_seconds = lesser(self.blocker_stalled_seconds, disc.stalled_seconds);
            }
        }
    }
}
