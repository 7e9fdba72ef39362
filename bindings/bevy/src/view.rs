//! Reading an agent in the game's coordinates.

use std::ops::Deref;

use wayfare::{AgentView, Coordinates, Vec3};

/// An [`AgentView`] whose positions are in the game's coordinates. It dereferences to the view for everything else.
#[derive(Clone, Copy, Debug)]
pub struct NavAgentView<'a> {
    pub(crate) view: AgentView<'a>,
    pub(crate) coordinates: Coordinates,
}

impl<'a> NavAgentView<'a> {
    /// A walker's feet, or a flier's centre.
    pub fn position(&self) -> Vec3 {
        self.coordinates.to_game(self.view.position())
    }

    /// The next corner of its route.
    pub fn next_corner(&self) -> Option<Vec3> {
        self.view.next_corner().map(|corner| self.coordinates.to_game(corner))
    }

    /// The corners that are ahead of it.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + use<'a> {
        let coordinates = self.coordinates;
        self.view.corners().map(move |corner| coordinates.to_game(corner))
    }

    /// Where its move leads.
    pub fn goal(&self) -> Option<Vec3> {
        self.view.goal().map(|goal| self.coordinates.to_game(goal))
    }
}

impl<'a> Deref for NavAgentView<'a> {
    type Target = AgentView<'a>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}
