//! Publishes the world's edits at the start of a step, at once or in the background, as the settings ask.

use glam::Vec3;

use super::agents::Agents;
use super::api::{AgentState, CrowdSettings, Publishing};
use crate::error::Error;
use crate::world::World;

/// Lets a tick pass for a world that is baked around its agents. A walker that is on a link needs ground at both ends.
pub fn bake_around(world: &mut World, agents: &Agents) -> Result<(), Error> {
    if world.around_settings().is_none() {
        return Ok(());
    }
    let all = agents.bodies.iter().zip(&agents.params);
    let has_tiled_air = world.has_tiled_air();
    let followed = all.filter(|(body, agent)| body.state != AgentState::Disabled && (has_tiled_air || !agent.fly));
    let bodies = followed.map(|(body, _)| body);
    let landings = bodies.clone().filter(|body| body.state != AgentState::OnMesh).map(|body| body.destination());
    world.set_agent_places(bodies.map(|body| body.position).chain(landings));
    world.set_flights((0..agents.len()).filter(|_| has_tiled_air).flat_map(|index| flight_ahead(agents, index)));
    world.advance_baking()
}

/// The legs that an agent is yet to fly.
fn flight_ahead(agents: &Agents, index: usize) -> impl Iterator<Item = [Vec3; 2]> {
    let (body, route) = (&agents.bodies[index], &agents.routes[index]);
    let is_flying = route.is_flying && agents.move_states[index].active.is_some();
    let ahead = route.corners.get(body.cursor..).filter(|_| is_flying).unwrap_or_default();
    ahead.iter().scan(body.position, |from, corner| Some([std::mem::replace(from, corner.position), corner.position]))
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
