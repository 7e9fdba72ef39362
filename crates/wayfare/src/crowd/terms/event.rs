//! What happened in a step.

use glam::Vec3;

use super::agent::AgentState;
use super::ids::{AgentId, CrossingId, RequestId};
use super::outcome::{Cause, MoveResult};
use crate::mesh::LinkId;

/// Something that happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The crowd's time in seconds: at the end of the step that caused it, or at the call that did.
    pub time: f64,
    /// The same moment, in steps.
    pub tick: u64,
    /// Whom it happened to. The agent may be gone by now.
    pub agent: AgentId,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] tells.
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
        /// Why.
        cause: Cause,
        /// The crowd's time when it was asked for, in seconds.
        started: f64,
        /// For how many seconds of it a search was waiting or under way.
        search_wait: f32,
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
    },
    /// The stuck policy put the agent at the end of its route. A game that drives the agent must put it there too.
    #[non_exhaustive]
    Teleported {
        /// The move.
        request: RequestId,
        /// Where it now stands.
        to: Vec3,
    },
    /// A patrol got to a waypoint, and begins its wait.
    #[non_exhaustive]
    WaypointPassed {
        /// The patrol.
        request: RequestId,
        /// The waypoint's number, from 0.
        waypoint: usize,
        /// False if the agent only got as near as it could.
        reached: bool,
    },
    /// The agent entered a link.
    #[non_exhaustive]
    CrossingStarted {
        /// This passage.
        crossing: CrossingId,
        /// The link.
        link: LinkId,
        /// Where the agent is.
        from: Vec3,
        /// Where it is to land.
        to: Vec3,
        /// Whether the game must [complete](crate::Crowd::complete_crossing) or
        /// [cancel](crate::Crowd::cancel_crossing) it.
        manual: bool,
    },
    /// A crossing ended. Every one gets exactly one of these.
    #[non_exhaustive]
    CrossingFinished {
        /// This passage.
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
        }
    }
}
