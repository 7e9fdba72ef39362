//! An agent as the others see it, and who gives way to whom.

use std::cmp::Ordering;

use super::vector::Vector;

/// The index of no agent or lane.
pub const NOBODY: u32 = u32::MAX;

/// What an agent is doing. The earlier have the right of way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// It gives way to nobody.
    Fixed,
    Moving,
    /// It waits its turn on a link or in a lane.
    Waiting,
    Resting,
    /// It is about to land here from a link. Only those who stand heed it.
    Landing,
    /// It takes no part.
    #[default]
    Absent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disc<V> {
    pub at: V,
    pub radius: f32,
    /// Among fliers a walker is a capsule, whose axis reaches this far up and down from `at`. Otherwise it is 0.
    pub half_axis: f32,
    /// The heights of its feet and its head.
    pub heights: [f32; 2],
    pub layers: u32,
    /// The layers that it avoids.
    pub avoids: u32,
    pub velocity: V,
    /// The direction that its route asks for, or zero, and the speed.
    pub heading: V,
    pub pace: f32,
    /// Its top speed.
    pub speed: f32,
    pub stance: Stance,
    pub priority: u8,
    /// It has been held up lately.
    pub is_queueing: bool,
    /// Its route soon narrows, so going round those ahead would gain it nothing.
    pub is_before_bottleneck: bool,
    /// From 1 where it meets another stream, it falls with each rank behind and with time.
    pub contest: f32,
    /// The game moves it, so it can steer but cannot be pushed.
    pub is_pinned: bool,
    /// Names the goal that it makes for or has gathered at; 0 for none.
    pub goal: u64,
    /// Metres; 0 once it has arrived.
    pub to_go: f32,
    /// It keeps a slot in a formation.
    pub is_member: bool,
    /// The agent that it wants to reach, or its own index.
    pub quarry: u32,
    /// Seconds since it, or one that it waits for, got further.
    pub stall: f32,
    /// The agent whose rank it has: itself, the one that it gives way to, or nobody.
    pub leader: u32,
    /// The lower number has the right of way, and of two with one rank, the one fewer metres ahead of their leader.
    pub rank: u64,
    pub ahead: f32,
    pub is_giving_way: bool,
    /// The corner of its route that it heads for, and the metres that it is to walk from here.
    pub corner: u32,
    pub way_left: f32,
    /// The lane that it is in or comes to.
    pub lane: u32,
}

/// Who has the right of way, as one agent of a pair sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// The other does not budge.
    Firm,
    Theirs,
    /// Both are at rest.
    Even,
    Mine,
    /// This one does not budge.
    Sole,
}

/// Two agents go the same way if the cosine between their headings is over this.
const SAME_WAY: f32 = 0.5;

/// Neither has the right of way if that cosine is under this.
const HEAD_ON: f32 = -0.8;

/// One is in file behind another if the cosine between its heading and the way to the other is over this.
const IN_FILE: f32 = 0.85;

/// An agent overtakes those with less than this share of its top speed.
const SLOWER: f32 = 0.85;

impl<V: Vector> Disc<V> {
    /// The way to another's centre, or to the nearest point of its axis.
    #[inline]
    pub fn offset_to(&self, other: &Self) -> V {
        (other.at - self.at).to_axis(other.half_axis)
    }

    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        (self.goal == other.goal) & (self.goal != 0)
    }

    #[inline]
    pub fn shares_lane(&self, other: &Self) -> bool {
        (self.lane == other.lane) & (self.lane != NOBODY)
    }

    /// Compares their ranks, which count for nothing within one stream.
    #[inline]
    pub fn precedence(&self, other: &Self) -> Ordering {
        if self.rank == other.rank {
            return self.ahead.total_cmp(&other.ahead);
        }
        let are_fellows =
            (self.shares_lane(other) | self.shares_goal(other)) & !(self.is_giving_way | other.is_giving_way);
        let are_moving = (self.stance == Stance::Moving) & (other.stance == Stance::Moving);
        if are_moving & (are_fellows | self.goes_with(other)) { Ordering::Equal } else { self.rank.cmp(&other.rank) }
    }

    #[inline]
    pub fn goes_with(&self, other: &Self) -> bool {
        self.heading.dot(other.heading) > SAME_WAY
    }

    #[inline]
    pub fn outruns(&self, other: &Self) -> bool {
        other.speed < SLOWER * self.speed
    }

    #[inline]
    pub fn is_in_stream_with(&self, other: &Self) -> bool {
        self.goes_with(other)
            | ((self.shares_goal(other) | self.shares_lane(other)) & !(self.is_giving_way | other.is_giving_way))
    }

    /// `toward` is the unit vector to the other, and `order` compares their indices.
    #[inline]
    pub fn way(&self, other: &Self, toward: V, order: Ordering) -> Way {
        let is_heedless = matches!(other.stance, Stance::Fixed | Stance::Landing) | (other.avoids & self.layers == 0);
        if is_heedless | ((other.priority == 0) & (self.priority > 0)) {
            return Way::Firm;
        }
        if (self.priority == 0) & (other.priority > 0) {
            return Way::Sole;
        }
        if (self.stance == Stance::Resting) & (other.stance == Stance::Resting) {
            return Way::Even;
        }
        let rank = self.precedence(other).then((self.stance, self.priority).cmp(&(other.stance, other.priority)));
        if rank.is_eq() && self.heading.dot(other.heading) < HEAD_ON && !self.is_in_stream_with(other) {
            return Way::Even;
        }
        if rank.then_with(|| self.order_on_route(other, toward)).then(order).is_lt() { Way::Mine } else { Way::Theirs }
    }

    /// Of two in a file the one in front is first, and of two that converge the one that is nearer to where they meet.
    #[inline]
    fn order_on_route(&self, other: &Self, toward: V) -> Ordering {
        let (mine, theirs) = (self.heading.dot(toward), other.heading.dot(toward));
        if (mine * theirs > 0.0) & (mine.abs() > IN_FILE) & (theirs.abs() > IN_FILE) {
            return mine.total_cmp(&0.0);
        }
        match self.shares_goal(other) {
            true => self.to_go.total_cmp(&other.to_go),
            // A formation gives way to those with a goal of their own, such as its leader.
            false => self.is_member.cmp(&other.is_member).then((mine + theirs + 0.0).total_cmp(&0.0)),
        }
    }
}
