//! The narrow places on an agent's route.

use glam::{Vec2, Vec3};

use crate::search::Toll;

/// A stretch of a route with walls close on both sides, or the start of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passage {
    pub middle: Vec3,
    /// The metres that are left of the route at its start and at its end.
    pub entry: f32,
    pub exit: f32,
    /// Where it is narrowest: the room for centres, the line across, and the height of the ground.
    pub width: f32,
    pub across: [Vec2; 2],
    pub height: f32,
}

impl Passage {
    pub fn toll(&self, cost: f32) -> Toll {
        Toll { ends: self.across, height: self.height, cost }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lookout {
    /// The metres that are left of the route where it has not been looked at; `None` if that is all of it.
    pub unseen: Option<f32>,
    /// The passage that the agent is nearest to, and the one after it.
    pub current: Option<Passage>,
    pub next: Option<Passage>,
}

impl Lookout {
    /// Goes over to a new route, keeping only a passage that the agent has entered.
    pub fn reroute(&mut self, old_remaining: f32, remaining: f32) {
        let (entered, shift) =
            (self.current.filter(|passage| old_remaining <= passage.entry), remaining - old_remaining);
        let current =
            entered.map(|passage| Passage { entry: passage.entry + shift, exit: passage.exit + shift, ..passage });
        *self = Self { unseen: current.map(|passage| passage.exit), current, next: None };
    }
}
