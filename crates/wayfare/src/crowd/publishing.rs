//! Publishes the world's edits at the start of a step, at once or in the background, as the settings ask.

use super::api::{CrowdSettings, Publishing};
use crate::error::Error;
use crate::world::World;

/// Lets `dt` seconds pass for the world, finishes a background publish that is due, and starts the next.
pub fn publish_edits(world: &mut World, settings: &CrowdSettings, dt: f32) -> Result<(), Error> {
    world.advance(dt)?;
    if let Some(age) = world.count_publish_tick() {
        let is_due = match settings.publishing {
            Publishing::WhenReady => !world.is_busy(),
            _ => age >= settings.background_ticks,
        };
        if !is_due {
            return Ok(());
        }
        // The edits of a publish that the game cancelled are pending again.
        world.finish_publish().or_else(|error| if error == Error::Cancelled { Ok(None) } else { Err(error) })?;
    }
    match settings.publishing {
        _ if !world.has_edits() => Ok(()),
        Publishing::InStep => world.publish().map(drop),
        _ => world.publish_in_background().map(drop),
    }
}
