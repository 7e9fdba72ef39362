//! An agent as its neighbours see it, and the rules for who gives way to whom.

use std::cmp::Ordering;

use super::vector::Vector;

/// Stands for no agent, or for no lane.
pub const NO_INDEX: u32 = u32::MAX;

/// What an agent is doing. An earlier variant has the right of way over a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MotionState {
    /// The agent gives way to nobody.
    Fixed,
    Moving,
    /// The agent waits its turn at a link or a lane.
    Waiting,
    Resting,
    /// The agent is about to land here from a link.
    Landing,
    /// The agent takes no part in avoidance.
    #[default]
    Absent,
}

/// All that avoidance knows of an agent: a disc on the ground, or a ball in the air.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentDisc<V> {
    pub position: V,
    pub radius: f32,
    /// Among fliers a walker is a capsule, whose axis reaches this far up and down from its centre. Otherwise this is
    /// 0.
    pub half_axis: f32,
    /// The heights of the agent's feet and head.
    pub height_range: [f32; 2],
    /// A bit for each layer that the agent is in.
    pub layers: u32,
    /// A bit for each layer whose agents it avoids.
    pub avoids: u32,
    pub velocity: V,
    /// The unit direction in which the agent wants to go, or zero.
    pub heading: V,
    /// The speed at which the agent wants to go.
    pub preferred_speed: f32,
    /// The agent's top speed.
    pub max_speed: f32,
    pub state: MotionState,
    /// The hundredths of a second until a landing agent gets here. It is 0 for any other.
    pub landing_in: u8,
    /// A lower number has the right of way, and 0 never gives way to a higher number.
    pub priority: u8,
    /// Whether the agent has been held up lately.
    pub is_queueing: bool,
    /// Whether the agent has got no further for a long time, although no narrow place holds it up.
    pub is_overdue: bool,
    /// Whether the route is narrow or soon narrows, so that going round the agents ahead would gain nothing.
    pub is_before_bottleneck: bool,
    /// The counterflow: 1 where the agent meets an oncoming stream, and less with each row behind and with time.
    pub counterflow: f32,
    /// Whether the game moves the agent, so that it can steer but cannot be pushed.
    pub is_game_driven: bool,
    /// Identifies the goal that the agent makes for or has gathered at; 0 for none.
    pub goal: u64,
    /// The metres left to the goal; 0 once the agent has arrived.
    pub distance_to_goal: f32,
    /// Whether the agent keeps a slot in a formation.
    pub is_in_formation: bool,
    /// The agent that this one wants to reach, or else its own index. The two do not steer round each other.
    pub target: u32,
    /// The seconds since this agent, or one that it waits for, made progress.
    pub stalled_seconds: f32,
    /// The agent from which the rank comes: this one, the one that it gives way to, or [`NO_INDEX`].
    pub leader: u32,
    /// A lower rank has the right of way.
    pub rank: u64,
    /// How many metres the agent is ahead of its leader. Of two agents with one rank, the nearer has the right of way.
    pub ahead_of_leader: f32,
    pub is_giving_way: bool,
    /// The index of the route's corner that the agent heads for.
    pub corner: u32,
    /// The metres of a leader's route that others must clear. They end where it may have to wait for a lane.
    pub distance_to_stop: f32,
    /// The lane that the agent is in or is coming to, or [`NO_INDEX`].
    pub lane: u32,
    /// Whether the agent is inside a lane in its turn.
    pub is_in_lane: bool,
}

/// Who has the right of way, as one agent of a pair sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RightOfWay {
    /// The other agent does not give way at all.
    OtherNeverYields,
    Theirs,
    /// Neither has it: both are at rest, or they meet head on as equals.
    Shared,
    Mine,
    /// This agent does not give way at all.
    SelfNeverYields,
}

/// Two agents go the same way if the cosine between their headings is over this, that of 60 degrees.
const SAME_WAY: f32 = 0.5;

/// Two equals meet head on, and neither has the right of way, if the cosine between their headings is under this.
const HEAD_ON: f32 = -0.8;

/// Two agents are in single file if both headings have a cosine over this with the line between them.
const IN_FILE: f32 = 0.85;

/// An agent overtakes those whose top speed is under this share of its own.
const SLOWER: f32 = 0.85;

impl<V: Vector> AgentDisc<V> {
    /// Returns the vector to another agent's centre, or to the nearest point of its axis.
    #[inline]
    pub fn offset_to(&self, other: &Self) -> V {
        (other.position - self.position).to_axis(other.half_axis)
    }

    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        (self.goal == other.goal) & (self.goal != 0)
    }

    /// Whether two agents go one way through a narrow place. Opposed lanes take turns, so any two neighbours do that
    /// if both are inside a lane, even round a hairpin bend or to different exits.
    #[inline]
    pub fn shares_lane(&self, other: &Self) -> bool {
        ((self.lane == other.lane) & (self.lane != NO_INDEX)) | (self.is_in_lane & other.is_in_lane)
    }

    /// Compares two agents' ranks. Different ranks count as equal between moving agents of one stream.
    #[inline]
    pub fn precedence(&self, other: &Self) -> Ordering {
        if self.rank == other.rank {
            return self.ahead_of_leader.total_cmp(&other.ahead_of_leader);
        }
        let share_route =
            (self.shares_lane(other) | self.shares_goal(other)) & !(self.is_giving_way | other.is_giving_way);
        let are_moving = (self.state == MotionState::Moving) & (other.state == MotionState::Moving);
        if are_moving & (share_route | self.goes_with(other)) { Ordering::Equal } else { self.rank.cmp(&other.rank) }
    }

    #[inline]
    pub fn goes_with(&self, other: &Self) -> bool {
        self.heading.dot(other.heading) > SAME_WAY
    }

    #[inline]
    pub fn outruns(&self, other: &Self) -> bool {
        other.max_speed < SLOWER * self.max_speed
    }

    /// Whether two agents go the same way, or share a goal or a lane while neither is giving way.
    #[inline]
    pub fn is_in_stream_with(&self, other: &Self) -> bool {
        self.goes_with(other)
            | ((self.shares_goal(other) | self.shares_lane(other)) & !(self.is_giving_way | other.is_giving_way))
    }

    /// Decides who has the right of way. `toward` is the unit vector to the other agent, and `order` compares their
    /// indices, which breaks ties.
    #[inline]
    pub fn right_of_way(&self, other: &Self, toward: V, order: Ordering) -> RightOfWay {
        let never_yields =
            matches!(other.state, MotionState::Fixed | MotionState::Landing) | (other.avoids & self.layers == 0);
        if never_yields | ((other.priority == 0) & (self.priority > 0)) {
            return RightOfWay::OtherNeverYields;
        }
        if (self.priority == 0) & (other.priority > 0) {
            return RightOfWay::SelfNeverYields;
        }
        if (self.state == MotionState::Resting) & (other.state == MotionState::Resting) {
            return RightOfWay::Shared;
        }
        let rank = self.precedence(other).then((self.state, self.priority).cmp(&(other.state, other.priority)));
        let rank = if self.shares_goal(other) { rank } else { rank.then(other.is_overdue.cmp(&self.is_overdue)) };
        if rank.is_eq() && self.heading.dot(other.heading) < HEAD_ON && !self.is_in_stream_with(other) {
            return RightOfWay::Shared;
        }
        if rank.then_with(|| self.order_on_route(other, toward)).then(order).is_lt() {
            RightOfWay::Mine
        } else {
            RightOfWay::Theirs
        }
    }

    /// Orders two agents of equal rank. In single file the one in front goes first, and of two that converge, the one
    /// nearer to where they meet.
    #[inline]
    fn order_on_route(&self, other: &Self, toward: V) -> Ordering {
        let (mine, theirs) = (self.heading.dot(toward), other.heading.dot(toward));
        if (mine * theirs > 0.0) & (mine.abs() > IN_FILE) & (theirs.abs() > IN_FILE) {
            return mine.total_cmp(&0.0);
        }
        match self.shares_goal(other) {
            true => self.distance_to_goal.total_cmp(&other.distance_to_goal),
            // Members of a formation give way to agents with a goal of their own, such as their leader.
            false => self.is_in_formation.cmp(&other.is_in_formation).then((mine + theirs + 0.0).total_cmp(&0.0)),
        }
    }
}
