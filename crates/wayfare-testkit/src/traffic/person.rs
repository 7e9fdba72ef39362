//! One who takes part in a trial.

use wayfare::{Agent, Vec3};

/// What a person is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Nothing; it makes way for others.
    Idle,
    /// It is stopped, and does not budge.
    Hold,
    /// It walks there once.
    Point(Vec3),
    /// It catches the person with this index.
    Chase(usize),
    /// It makes trip after trip to the trial's places.
    Wander,
}

/// An agent and its goal.
#[derive(Clone, Debug)]
pub struct Person {
    /// Its body and where it starts.
    pub agent: Agent,
    /// What it is to do.
    pub goal: Goal,
}
