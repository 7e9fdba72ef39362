//! What the plugin tells the game.

use bevy_ecs::prelude::*;
use wayfare::{Cause, Error, Event, MoveResult};

/// An entity's move ended. Its [`NavMove`](crate::NavMove) is removed, unless a new one replaced it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveFinished {
    /// The agent. It may be gone by now.
    pub entity: Entity,
    /// How it ended.
    pub result: MoveResult,
    /// Why.
    pub cause: Cause,
}

/// Any event of the crowd: links, waypoints, being stuck, and the end of a move too.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavEvent {
    /// The agent. It may be gone by now.
    pub entity: Entity,
    /// What happened.
    pub event: Event,
}

/// A bake or a load has given a new world. Items and agents are put into it afresh, and moves start again.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavReady;

/// The library refused something. It is also logged.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct NavFailed {
    /// Whose component it was; `None` for a bake, the settings or a step.
    pub entity: Option<Entity>,
    /// The cause.
    pub error: Error,
}

/// The value, or else a message.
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
