//! The events in which a crowd tells the game what happened in a step.

use glam::Vec3;

use super::agent::AgentState;
use super::ids::{AgentId, CrossingId, FormationId, RequestId};
use super::outcome::{Blocker, Cause, MoveResult};
use crate::mesh::{DoorId, LinkId};

/// Something that happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The crowd's time in seconds: at the end of the step that caused it, or at the call that did.
    pub time: f64,
    /// The same time, as a count of steps.
    pub tick: u64,
    /// The agent that it happened to, which may have been despawned since.
    pub agent: AgentId,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A move ended. Every request gets exactly one of these.
    #[non_exhaustive]
    MoveFinished {
        /// The move.
        request: RequestId,
        /// How it ended.
        result: MoveResult,
        /// Why it ended.
        cause: Cause,
        /// The crowd's time when the move was requested, in seconds.
        started: f64,
        /// How many seconds of the move were spent with a path search waiting or under way.
        search_wait: f32,
        /// What was in the way, if the move failed because of a door, an obstacle, an area or an agent.
        blocker: Option<Blocker>,
    },
    /// The agent has made no progress for a while.
    #[non_exhaustive]
    Stuck {
        /// The move.
        request: RequestId,
        /// How many attempts have now failed at this spot, from 1.
        attempt: u32,
        /// What seems to be wrong.
        cause: Cause,
        /// The agent or the obstacle that it is up against.
        blocker: Option<Blocker>,
    },
    /// The stuck policy put the agent at the end of its route. A game that drives the agent must put it there too.
    #[non_exhaustive]
    Teleported {
        /// The move.
        request: RequestId,
        /// Where it now stands.
        to: Vec3,
    },
    /// A patrolling agent reached a waypoint, or gave it up, and begins its wait there.
    #[non_exhaustive]
    WaypointPassed {
        /// The patrol.
        request: RequestId,
        /// The waypoint's number, from 0.
        waypoint: usize,
        /// False if the agent only got as near as it could.
        reached: bool,
        /// What was in the way, if the waypoint was not reached.
        blocker: Option<Blocker>,
    },
    /// The agent entered a link.
    #[non_exhaustive]
    CrossingStarted {
        /// Identifies this crossing of the link.
        crossing: CrossingId,
        /// The link.
        link: LinkId,
        /// Where the agent is.
        from: Vec3,
        /// Where it is to land.
        to: Vec3,
        /// Whether the game must [complete](crate::Crowd::complete_crossing) or [cancel](crate::Crowd::cancel_crossing)
        /// the crossing.
        manual: bool,
    },
    /// A crossing ended. Every `CrossingStarted` is followed by exactly one of these.
    #[non_exhaustive]
    CrossingFinished {
        /// Identifies this crossing of the link.
        crossing: CrossingId,
        /// The link.
        link: LinkId,
        /// False if the agent turned back or was taken off the link.
        completed: bool,
    },
    /// The agent lost the mesh, or is regaining it. Links, disabling and enabling do not cause this.
    #[non_exhaustive]
    StateChanged {
        /// Its new state.
        state: AgentState,
    },
    /// A move that [keeps following](crate::Move#structfield.keep_following) has caught up, or has fallen behind.
    #[non_exhaustive]
    RangeChanged {
        /// The move.
        request: RequestId,
        /// Whether the agent is now as near as the move asks.
        in_range: bool,
    },
    /// The agent's route passes through a door, which is about a second ahead.
    #[non_exhaustive]
    DoorAhead {
        /// The door.
        door: DoorId,
        /// Whether it is open.
        open: bool,
    },
    /// The agent has passed a door, or no longer heads for it. Every `DoorAhead` is followed by exactly one of these.
    #[non_exhaustive]
    DoorLeft {
        /// The door.
        door: DoorId,
    },
    /// All members of a formation stand at their slots, or as near as they can get. The event's agent is one of them.
    #[non_exhaustive]
    FormedUp {
        /// The formation.
        formation: FormationId,
    },
}

impl EventKind {
    /// Its name for logs, such as `move_finished`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::MoveFinished { .. } => "move_finished",
            Self::Stuck { .. } => "stuck",
            Self::Teleported { .. } => "teleported",
            Self::WaypointPassed { .. } => "waypoint_passed",
            Self::CrossingStarted { .. } => "crossing_started",
            Self::CrossingFinished { .. } => "crossing_finished",
            Self::StateChanged { .. } => "state_changed",
            Self::RangeChanged { .. } => "range_changed",
            Self::DoorAhead { .. } => "door_ahead",
            Self::DoorLeft { .. } => "door_left",
            Self::FormedUp { .. } => "formed_up",
        }
    }
}
