//! How a move ends, and why.

use std::fmt;

use super::ids::{AgentId, RequestId};
use crate::level::area::Area;
use crate::mesh::DoorId;
use crate::world::ObstacleId;

/// How a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MoveResult {
    /// The agent is within the acceptance radius, or is beside those who stand or have gathered at its goal. One
    /// that fled is safe.
    Success,
    /// The goal is unreachable, and the agent walked as near as it could. One that fled is cornered.
    Partial,
    /// The goal is unreachable, and the move allows no partial path.
    Unreachable,
    /// The agent or the goal is too far from the mesh, or the agent is disabled.
    Invalid,
    /// The agent made no progress after all its retries, or failed to cross a link.
    Blocked,
    /// The agent was taken off its route, with no way to recover.
    OffPath,
    /// The move was cancelled, or replaced by a new one.
    Aborted,
    /// The move's own time limit passed.
    TimedOut,
}

impl MoveResult {
    /// Every result.
    pub const ALL: &[Self] = &[
        Self::Success,
        Self::Partial,
        Self::Unreachable,
        Self::Invalid,
        Self::Blocked,
        Self::OffPath,
        Self::Aborted,
        Self::TimedOut,
    ];

    /// Its name for logs, such as `timed_out`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Partial => "partial",
            Self::Unreachable => "unreachable",
            Self::Invalid => "invalid",
            Self::Blocked => "blocked",
            Self::OffPath => "off_path",
            Self::Aborted => "aborted",
            Self::TimedOut => "timed_out",
        }
    }
}

/// The game's reason for aborting a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbortReason {
    /// The agent was hurt.
    Damage,
    /// The agent died.
    Death,
    /// The agent or its level is being unloaded.
    Unload,
    /// Something else controls the agent now.
    ControllerChange,
    /// A reason of the game's own, with any code that it likes.
    User(u32),
}

/// What is in the way of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocker {
    /// A shut door.
    Door(DoorId),
    /// An obstacle, whether it carves or not.
    Obstacle(ObstacleId),
    /// An area that the agent's filter excludes.
    Area(Area),
    /// Another agent.
    Agent(AgentId),
}

/// Why a move ended, or why an agent is stuck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The agent arrived.
    Arrived,
    /// The agent joined the group that has gathered at its goal.
    Gathered,
    /// No way leads to the goal.
    NoWay,
    /// The goal is too far from the mesh.
    #[non_exhaustive]
    GoalOffMesh {
        /// The distance to the nearest ground that the agent may stand on, in metres; infinite if there is none.
        distance: f32,
    },
    /// The agent is too far from the mesh, or an obstacle covers it and it has no way out.
    #[non_exhaustive]
    AgentOffMesh {
        /// The distance to the nearest ground that the agent may stand on, in metres; infinite if there is none.
        distance: f32,
    },
    /// The agent is disabled.
    AgentDisabled,
    /// The way is clear on the mesh, yet the agent gets no further.
    NoProgress,
    /// An agent that does not make way stands in the way.
    Plugged,
    /// The game drives the agent, and reports no position or never moved it.
    NotMoved,
    /// A wall lies between the agent and its next corner.
    WayBlocked,
    /// The game cancelled the crossing of a link.
    CrossingCancelled,
    /// The game did not finish the crossing of a link within [`crossing_limit`](crate::CrowdSettings::crossing_limit).
    CrossingExpired,
    /// The agent was put where no way leads to a goal that it could reach before.
    Displaced,
    /// The game aborted the move.
    Abort(AbortReason),
    /// This newer move took its place.
    Replaced(RequestId),
    /// The move was refused, because this move with a higher priority was under way.
    Outranked(RequestId),
    /// The agent's path was reset.
    PathReset,
    /// The agent was despawned.
    Despawned,
    /// The agent that the move followed was despawned or disabled, or the move's formation was removed.
    TargetGone,
    /// The time limit passed.
    TimeLimit,
    /// The agent stopped beside one that stands on its goal and does not make way.
    GoalOccupied,
    /// The game did not open a door within [`crossing_limit`](crate::CrowdSettings::crossing_limit).
    DoorNotOpened,
    /// Every threat that the agent fled is at the safe distance, or is gone.
    Escaped,
    /// The agent fled as far as it could, and no way leads further from its threats without passing one.
    Cornered,
}

impl Cause {
    /// Its name for logs, such as `goal_off_mesh`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::Gathered => "gathered",
            Self::NoWay => "no_way",
            Self::Plugged => "plugged",
            Self::GoalOffMesh { .. } => "goal_off_mesh",
            Self::AgentOffMesh { .. } => "agent_off_mesh",
            Self::AgentDisabled => "agent_disabled",
            Self::NoProgress => "no_progress",
            Self::NotMoved => "not_moved",
            Self::WayBlocked => "way_blocked",
            Self::CrossingCancelled => "crossing_cancelled",
            Self::CrossingExpired => "crossing_expired",
            Self::Displaced => "displaced",
            Self::Abort(_) => "abort",
            Self::Replaced(_) => "replaced",
            Self::Outranked(_) => "outranked",
            Self::PathReset => "path_reset",
            Self::Despawned => "despawned",
            Self::TargetGone => "target_gone",
            Self::TimeLimit => "time_limit",
            Self::GoalOccupied => "goal_occupied",
            Self::DoorNotOpened => "door_not_opened",
            Self::Escaped => "escaped",
            Self::Cornered => "cornered",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::GoalOffMesh { distance } | Self::AgentOffMesh { distance } if distance.is_infinite() => {
                "there is no mesh that the agent may stand on"
            }
            Self::GoalOffMesh { distance } => return write!(f, "the goal is {distance:.2} m from the mesh"),
            Self::AgentOffMesh { distance } => return write!(f, "the agent is {distance:.2} m from the mesh"),
            Self::Replaced(by) => return write!(f, "request {} replaced it", by.number),
            Self::Outranked(by) => return write!(f, "request {} has a greater priority", by.number),
            Self::Abort(AbortReason::User(code)) => return write!(f, "the game aborted it for its reason {code}"),
            Self::Abort(AbortReason::Damage) => "the agent was hurt",
            Self::Abort(AbortReason::Death) => "the agent died",
            Self::Abort(AbortReason::Unload) => "the agent is being unloaded",
            Self::Abort(AbortReason::ControllerChange) => "the agent's controller changed",
            Self::Arrived => "the agent arrived",
            Self::Gathered => "the agent joined the group at its goal",
            Self::NoWay => "no way leads to the goal",
            Self::Plugged => "an agent that does not make way stands in the way",
            Self::AgentDisabled => "the agent is disabled",
            Self::NoProgress => "the way is clear on the mesh, but the agent gets no further",
            Self::NotMoved => "the game is not moving the agent",
            Self::WayBlocked => "a wall lies before the next corner",
            Self::CrossingCancelled => "the game cancelled the crossing of a link",
            Self::CrossingExpired => "the game did not finish the crossing of a link in time",
            Self::Displaced => "the agent was put where no way leads to the goal",
            Self::PathReset => "the path was reset",
            Self::Despawned => "the agent was despawned",
            Self::TargetGone => "the target was despawned or disabled",
            Self::TimeLimit => "the time limit passed",
            Self::GoalOccupied => "the agent stopped beside one that stands on its goal",
            Self::DoorNotOpened => "the game did not open a door in time",
            Self::Escaped => "the agent is at a safe distance from its threats",
            Self::Cornered => "no way leads further from the threats",
        })
    }
}
