//! The messages that the plugin sends to the game.

use bevy_ecs::prelude::*;
use wayfare::{Cause, Error, Event, MoveResult};

/// An entity's move ended. Its [`NavMove`](crate::NavMove) is removed, unless a new one replaced it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveFinished {
    /// The agent's entity, which may have been despawned by now.
    pub entity: Entity,
    /// How the move ended.
    pub result: MoveResult,
    /// Why the move ended.
    pub cause: Cause,
}

/// Any event of the crowd: links, waypoints, being stuck, and the end of a move too.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavEvent {
    /// The agent's entity, which may have been despawned by now.
    pub entity: Entity,
    /// What happened.
    pub event: Event,
}

/// A bake or a load has given a new world. Items and agents are put into it afresh, and moves start again.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavReady;

/// The library refused something. The error is also logged.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct NavFailed {
    /// The entity whose component was refused; `None` for a bake, the settings or a step.
    pub entity: Option<Entity>,
    /// The cause.
    pub error: Error,
}

/// Returns the value of a result. An error is logged and sent as [`NavFailed`] instead.
pub(crate) fn report<T>(
    failed: &mut MessageWriter<NavFailed>,
    entity: Option<Entity>,
    result: Result<T, Error>,
) -> Option<T> {
    let tell = |error| {
        tracing::error!("navigation{}: {error}", entity.map(|entity| format!(" of {entity}")).unwrap_or_default());
        failed.write(NavFailed { entity, error });
    };
    result.map_err(tell).ok()
}
