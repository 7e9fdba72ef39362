//! Defines the agents of a scenario and their goals.

use wayfare::{Agent, Vec3};

/// What a person is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Nothing; it makes way for others.
    Idle,
    /// It is stopped, and does not budge.
    Stopped,
    /// It walks there once.
    Point(Vec3),
    /// It catches the person with this index.
    Chase(usize),
    /// It makes trip after trip to the scenario's places.
    Wander,
    /// It gets within so many metres of a point, with a clear line.
    GetInRange(Vec3, f32),
    /// It forms up at a point, with all others who have this goal.
    FormUp(Vec3),
    /// It goes round two waypoints twice. After the first, it is interrupted and sent back to where it began.
    Patrol([Vec3; 2]),
    /// It keeps following the person with this index, at an offset, until that one has arrived and it has caught up.
    Escort(usize, Vec3),
}

impl Goal {
    /// Its image in a mirror that turns X round.
    #[must_use]
    pub fn mirrored(self) -> Self {
        let flip = |point: Vec3| point.with_x(-point.x);
        match self {
            Self::Point(point) => Self::Point(flip(point)),
            Self::GetInRange(point, range) => Self::GetInRange(flip(point), range),
            Self::FormUp(point) => Self::FormUp(flip(point)),
            Self::Patrol(points) => Self::Patrol(points.map(flip)),
            Self::Escort(other, offset) => Self::Escort(other, flip(offset)),
            Self::Idle | Self::Stopped | Self::Chase(_) | Self::Wander => self,
        }
    }
}

/// An agent and its goal.
#[derive(Clone, Debug)]
pub struct Person {
    /// Its body and where it starts.
    pub agent: Agent,
    /// What it is to do.
    pub goal: Goal,
}
