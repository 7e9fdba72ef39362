//! Converts between a game's positions and those of a world that has another origin.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use crate::crowd::{Event, EventKind, Facing, Move, Target};
use crate::error::Error;
use crate::level::check_origin;
use crate::limits::MAX_COORDINATE;
use crate::query::{Danger, Path, PathCosts};

/// Converts between the positions that a game uses and *local* ones, which are relative to a world's
/// [origin](crate::NavMesh::origin). Directions and sizes need no converting. The default changes nothing.
///
/// ```
/// # use wayfare::*;
/// let coordinates = Coordinates::new(DVec3::ZERO, DVec3::new(20_480.0, 0.0, 0.0));
/// assert_eq!(coordinates.to_local([20_500.0, 1.0, 2.0]), Vec3::new(20.0, 1.0, 2.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinates {
    /// The world's origin, as a position of the game.
    offset: DVec3,
}

impl Coordinates {
    /// Makes the conversion for a game whose positions are relative to `game_origin`, which is usually zero.
    pub fn new(game_origin: DVec3, world_origin: DVec3) -> Self {
        Self { offset: world_origin - game_origin }
    }

    /// Chooses the origin that a game should measure from in a world that it has loaded: the one that it `asked` for,
    /// or else zero.
    ///
    /// If none is asked for and the world's origin is over 32,768 m from zero, that origin is used instead, since an
    /// `f32` is too coarse so far out. Every absolute position in such a world is past the coordinate limit, so none
    /// can be mistaken for a local one.
    pub fn game_origin(asked: Option<DVec3>, world_origin: DVec3) -> Result<DVec3, Error> {
        let is_far = world_origin.abs().max_element() > 2.0 * f64::from(MAX_COORDINATE);
        check_origin(asked.unwrap_or(if is_far { world_origin } else { DVec3::ZERO }))
    }

    /// Converts a game position to a local one.
    pub fn to_local(self, position: impl Into<Vec3>) -> Vec3 {
        shifted(position.into(), -self.offset)
    }

    /// Converts a local position to a game position.
    pub fn to_game(self, position: Vec3) -> Vec3 {
        shifted(position, self.offset)
    }

    /// Converts a game transform to one that places geometry in the world.
    pub fn transform_to_local(self, transform: Affine3A) -> Affine3A {
        Affine3A { translation: self.to_local(transform.translation).into(), ..transform }
    }

    /// Converts a move's goals, its waypoints, its threats and the point that it faces to local positions.
    pub fn move_to_local(self, mut request: Move) -> Move {
        if self.offset == DVec3::ZERO {
            return request;
        }
        match &mut request.target {
            Target::Point(goal) => *goal = self.to_local(*goal),
            Target::Nearest(goals) => *goals = Vec::from_iter(goals.iter().map(|&goal| self.to_local(goal))).into(),
            Target::Patrol(patrol) => {
                Arc::make_mut(patrol).waypoints.iter_mut().for_each(|(point, _)| *point = self.to_local(*point))
            }
            Target::Flee(flee) => {
                let points = Arc::make_mut(flee).threats.iter_mut().filter(|threat| threat.agent.is_none());
                points.for_each(|threat| threat.position = self.to_local(threat.position))
            }
            Target::Agent(_) | Target::Slot(_) => {}
        }
        if let Facing::Point(point) = &mut request.facing {
            *point = self.to_local(*point);
        }
        request
    }

    /// Converts the positions in an event to game positions.
    pub fn event_to_game(self, mut event: Event) -> Event {
        match &mut event.kind {
            EventKind::Teleported { to, .. } => *to = self.to_game(*to),
            EventKind::CrossingStarted { from, to, .. } => (*from, *to) = (self.to_game(*from), self.to_game(*to)),
            _ => {}
        }
        event
    }

    /// Converts a path's points to game positions. The result must not be given back to a [`Query`](crate::Query).
    pub fn path_to_game(self, mut path: Path) -> Path {
        path.points.iter_mut().for_each(|point| *point = self.to_game(*point));
        path
    }

    /// Returns the dangers of some costs, with their centres converted from game positions.
    pub fn dangers_to_local(self, costs: &PathCosts) -> Vec<Danger> {
        costs.dangers.iter().map(|&danger| Danger { center: self.to_local(danger.center), ..danger }).collect()
    }
}

/// Adds an offset in `f64`. With no offset every bit is kept, the sign of a zero included.
fn shifted(position: Vec3, offset: DVec3) -> Vec3 {
    if offset == DVec3::ZERO { position } else { (position.as_dvec3() + offset).as_vec3() }
}
