//! What changes about an agent in every tick.

use glam::{Vec2, Vec3};

use crate::crowd::terms::AgentState;
use crate::mesh::Place;
use crate::world::AgentType;

/// Where an agent turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gaze {
    #[default]
    Fixed,
    Ahead,
    At(Vec2),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub kind: AgentType,
    pub state: AgentState,
    /// Where it stands; on a link or stepping out, where it will. Meaningless unless it `has_place`.
    pub place: Place,
    pub position: Vec3,
    /// Its position at the end of the last step.
    pub before: Vec3,
    pub velocity: Vec3,
    /// The velocity that its route asks for.
    pub desired: Vec2,
    /// The longest step that does not pass a point which it must touch at speed.
    pub stride: f32,
    pub facing: Vec2,
    pub gaze: Gaze,
    /// Seconds until it reaches its place; infinite while the game takes it over a link.
    pub transit: f32,
    /// The corner of its walk that it heads for.
    pub cursor: usize,
    /// Metres from its place to the end of the route.
    pub remaining: f32,
    /// How far before the next link it must wait, if it may not enter.
    pub hold: Option<f32>,
    /// Whether it slows down for the goal.
    pub brakes: bool,
    /// The game has stopped it, so it gives way to nobody.
    pub is_stopped: bool,
    /// Its move is paused, or waits before a retry or at a waypoint.
    pub is_resting: bool,
    /// A wall has come between it and its corner.
    pub is_lost: bool,
}

impl Body {
    pub fn has_place(&self) -> bool {
        matches!(self.state, AgentState::OnMesh | AgentState::OnLink | AgentState::SteppingOut)
    }

    /// Where to go to meet it.
    pub fn destination(&self) -> Vec3 {
        if self.has_place() { self.place.position } else { self.position }
    }

    pub fn is_held(&self) -> bool {
        self.is_stopped || self.is_resting
    }

    /// Puts it at rest at a point.
    pub fn put(&mut self, position: Vec3) {
        (self.position, self.before, self.velocity, self.desired) = (position, position, Vec3::ZERO, Vec2::ZERO);
    }
}
