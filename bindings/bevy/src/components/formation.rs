//! The shape that a leader's followers keep, or that a group takes at its goal.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use wayfare::{Formation, Vec2};

use super::agent::NavAgent;

/// Makes an agent lead a formation, which others join by [`NavMove::in_formation`](crate::NavMove::in_formation).
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(NavAgent)]
pub struct NavFormation {
    /// How the slots are arranged. Default: a block.
    pub shape: NavFormationShape,
    /// The distance between slots, in metres. Default: 0, which means four radii of the widest member.
    pub spacing: f32,
    /// The slots are laid out again once the leader has moved this many metres. Default: 1.
    pub refresh_distance: f32,
}

/// How a formation's slots are arranged.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
#[non_exhaustive]
pub enum NavFormationShape {
    /// Rows that make a block about twice as wide as it is deep.
    #[default]
    Block,
    /// One row, with the leader in the middle.
    Line,
    /// Rows of two, three and so on behind the leader.
    Triangle,
    /// A ring round the leader.
    Circle,
    /// A V with the leader at its tip.
    Wedge,
    /// How far each slot lies to the leader's right (`x`) and ahead of it (`y`), in multiples of the spacing.
    Custom(Vec<Vec2>),
}

impl Default for NavFormation {
    fn default() -> Self {
        Self::new(NavFormationShape::default())
    }
}

impl NavFormation {
    /// Makes a formation with the default distances.
    pub fn new(shape: NavFormationShape) -> Self {
        let Formation { spacing, refresh_distance, .. } = Formation::block();
        Self { shape, spacing, refresh_distance }
    }

    /// Returns the library's formation.
    pub fn to_formation(&self) -> Formation {
        let formation = match &self.shape {
            NavFormationShape::Block => Formation::block(),
            NavFormationShape::Line => Formation::line(),
            NavFormationShape::Triangle => Formation::triangle(),
            NavFormationShape::Circle => Formation::circle(),
            NavFormationShape::Wedge => Formation::wedge(),
            NavFormationShape::Custom(offsets) => Formation::custom(offsets.iter().copied()),
        };
        formation.spacing(self.spacing).refresh_distance(self.refresh_distance)
    }
}
