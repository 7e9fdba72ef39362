//! What a move leads to, and which way the agent faces meanwhile.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use wayfare::Vec3;

/// What a [`NavMove`](crate::NavMove) leads to.
#[derive(Reflect, MapEntities, Clone, Debug, PartialEq)]
#[reflect(Clone, PartialEq)]
#[non_exhaustive]
pub enum NavTarget {
    /// A place.
    Point(Vec3),
    /// Whichever of these places is cheapest to reach.
    Nearest(Vec<Vec3>),
    /// Another agent, wherever that one goes.
    Agent(#[entities] Entity),
    /// One waypoint after another.
    Patrol(NavPatrol),
    /// Safety from some threats.
    Flee(#[entities] NavFlee),
    /// A slot in the [`NavFormation`](crate::NavFormation) of this leader.
    Formation(#[entities] Entity),
}

/// The waypoints of a [`Patrol`](wayfare::Patrol), of which it needs at least two.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
pub struct NavPatrol {
    /// The waypoints. The agent starts by going to the first.
    pub waypoints: Vec<NavWaypoint>,
    /// Whether it turns back at either end. If not, it goes from the last waypoint to the first.
    pub back_and_forth: bool,
    /// Whether it goes on from the waypoint that is cheapest to reach after an interruption, and not from the next.
    pub resume_at_nearest: bool,
}

/// A stop on a patrol.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
pub struct NavWaypoint {
    /// Where it is.
    pub position: Vec3,
    /// How many seconds the agent waits there. With 0 it does not brake.
    pub wait: f32,
}

impl NavPatrol {
    /// Starts a patrol that goes from its last waypoint back to its first.
    pub fn looping() -> Self {
        Self::default()
    }

    /// Starts a patrol that turns back at either end.
    pub fn back_and_forth() -> Self {
        Self { back_and_forth: true, ..Self::default() }
    }

    /// Adds a waypoint, with the seconds to wait there.
    #[must_use]
    pub fn through(mut self, point: impl Into<Vec3>, wait: f32) -> Self {
        self.waypoints.push(NavWaypoint { position: point.into(), wait });
        self
    }
}

/// The threats of a [`Flee`](wayfare::Flee), of which it needs at least one, and the distance that is safe.
#[derive(Reflect, MapEntities, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
pub struct NavFlee {
    /// The threats that are agents.
    #[entities]
    pub agents: Vec<Entity>,
    /// The threats that stay at a point.
    pub points: Vec<Vec3>,
    /// The agent runs until every threat is this many metres away, in a straight line.
    pub safe_distance: f32,
    /// How far it looks when it chooses its way, in metres. Default: the safe distance, or 10 if that is more.
    pub within: Option<f32>,
}

impl NavFlee {
    /// Starts an order to run until every threat is this many metres away.
    pub fn until(safe_distance: f32) -> Self {
        Self { safe_distance, ..Self::default() }
    }

    /// Adds an agent as a threat.
    #[must_use]
    pub fn from_agent(mut self, agent: Entity) -> Self {
        self.agents.push(agent);
        self
    }

    /// Adds a threat that stays at a point.
    #[must_use]
    pub fn from_point(mut self, point: impl Into<Vec3>) -> Self {
        self.points.push(point.into());
        self
    }
}

/// Which way an agent faces during a move.
#[derive(Reflect, MapEntities, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
#[non_exhaustive]
pub enum NavFacing {
    /// It faces the way that it is going.
    #[default]
    Ahead,
    /// It faces a point, so that it strafes.
    Point(Vec3),
    /// It faces another agent, or ahead once that one is gone.
    Agent(#[entities] Entity),
    /// The game turns the entity, and the plugin reads its rotation.
    Game,
    /// It faces the way that it is going, and turns to this direction on arrival.
    OnArrival(Vec3),
}
