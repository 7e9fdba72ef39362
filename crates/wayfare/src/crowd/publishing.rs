//! Publishes the world's edits at the start of a step, at once or in the background, as the settings ask.

use super::agents::Agents;
use super::api::{AgentState, CrowdSettings, Publishing};
use crate::error::Error;
use crate::world::World;

/// Lets a tick pass for a world that is baked around its walkers. One that is on a link needs ground at both ends.
pub fn bake_around(world: &mut World, agents: &Agents) -> Result<(), Error> {
    if world.around_settings().is_none() {
        return Ok(());
    }
    let all = agents.bodies.iter().zip(&agents.params);
    let walkers = all.filter(|(body, agent)| body.state != AgentState::Disabled && !agent.fly).map(|(body, _)| body);
    let landings = walkers.clone().filter(|body| body.state != AgentState::OnMesh).map(|body| body.destination());
    world.set_walkers(walkers.map(|body| body.position).chain(landings));
    world.advance_baking()
}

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
