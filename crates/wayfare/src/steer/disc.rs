//! An agent as the others see it, and who gives way to whom.

use std::cmp::Ordering;

use super::vector::Vector;

/// What an agent is doing. The earlier have the right of way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// It gives way to nobody.
    Fixed,
    Moving,
    /// It is lining up for a link.
    Waiting,
    Resting,
    /// It takes no part.
    #[default]
    Absent,
}

/// The narrow place that an agent is near.
#[derive(Clone, Copy, Debug, Default)]
pub struct Approach<V> {
    pub middle: V,
    /// How far from there the middle may seem to another agent.
    pub extent: f32,
    /// The room for centres, across.
    pub width: f32,
    /// Along the route to the middle; negative once past it.
    pub distance: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Disc<V> {
    pub at: V,
    pub radius: f32,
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
    /// It has been held up lately, near a passage.
    pub is_queueing: bool,
    /// From 1 where it meets another stream, it falls with each rank behind and with time.
    pub contest: f32,
    /// The game moves it, so it can steer but cannot be pushed.
    pub is_pinned: bool,
    /// Names the goal that it makes for or has gathered at; 0 for none.
    pub goal: u64,
    /// Metres; 0 once it has arrived.
    pub to_go: f32,
    /// Added to that when it is ranked.
    pub handicap: f32,
    /// The agent that it wants to reach, or its own index.
    pub quarry: u32,
    /// Seconds since it, or one that it waits for, got further.
    pub stall: f32,
    pub approach: Option<Approach<V>>,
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

/// One is in file behind another if the cosine between its heading and the way to the other is over this.
const IN_FILE: f32 = 0.85;

/// An agent overtakes those with less than this share of its top speed.
const SLOWER: f32 = 0.85;

impl<V: Vector> Disc<V> {
    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        (self.goal == other.goal) & (self.goal != 0)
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
    fn shared_approach(&self, other: &Self) -> Option<(Approach<V>, Approach<V>)> {
        let both = self.approach.zip(other.approach);
        both.filter(|(a, b)| (a.middle - b.middle).squared() < (a.extent + b.extent) * (a.extent + b.extent))
    }

    /// Whether two moving agents pass each other by ORCA. Both give the same answer.
    #[inline]
    pub fn meets_in_the_open(&self, other: &Self) -> bool {
        if self.is_queueing | other.is_queueing {
            return false;
        }
        let shared = self.shared_approach(other);
        if shared.is_some_and(|(a, b)| a.width + b.width < 2.0 * (self.radius + other.radius)) {
            return false;
        }
        let are_in_one_stream = self.shares_goal(other) || (shared.is_some() && self.goes_with(other));
        // A stream that is packed like a queue has no room to let another through.
        !are_in_one_stream || self.contest + other.contest > 0.0 || self.outruns(other) || other.outruns(self)
    }

    /// `toward` is the unit vector to the other, and `order` compares their indices.
    #[inline]
    pub fn way(&self, other: &Self, toward: V, order: Ordering) -> Way {
        let is_heedless = (other.stance == Stance::Fixed) | (other.avoids & self.layers == 0);
        if is_heedless | ((other.priority == 0) & (self.priority > 0)) {
            return Way::Firm;
        }
        if (self.priority == 0) & (other.priority > 0) {
            return Way::Sole;
        }
        if (self.stance == Stance::Resting) & (other.stance == Stance::Resting) {
            return Way::Even;
        }
        let rank = (self.stance, self.priority).cmp(&(other.stance, other.priority));
        if rank.then_with(|| self.rank_on_route(other, toward)).then(order).is_lt() { Way::Mine } else { Way::Theirs }
    }

    #[inline]
    fn rank_on_route(&self, other: &Self, toward: V) -> Ordering {
        let (mine, theirs) = (self.heading.dot(toward), other.heading.dot(toward));
        if mine * theirs > 0.0 && mine.abs() > IN_FILE && theirs.abs() > IN_FILE {
            return if mine > 0.0 { Ordering::Greater } else { Ordering::Less };
        }
        match self.shared_approach(other) {
            // Whoever is past the middle goes first, which makes opposing streams take turns.
            Some((mine, theirs)) if !self.shares_goal(other) => mine.distance.total_cmp(&theirs.distance),
            _ => (self.to_go + self.handicap).total_cmp(&(other.to_go + other.handicap)),
        }
    }
}
