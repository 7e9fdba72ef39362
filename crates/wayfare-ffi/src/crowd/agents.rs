//! Spawning and changing agents.

use wayfare::AgentId;

use crate::crowd::agent_settings::{AgentSettings, read_agent};
use crate::handles::{id_in, id_out, with};
use crate::math::Vec3;
use crate::pointers::{put, put_settings, slice};
use crate::status::{Status, invalid};
use crate::world::filter::{Filter, read_filter};
use crate::world::handle::{WorldHandle, on_crowd, on_crowd_at};

pub fn agent_in(id: u64) -> AgentId {
    id_in(id, AgentId::from_bits)
}

/// Adds an agent, and gives its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_spawn(
    world: *mut WorldHandle,
    position: Vec3,
    settings: *const AgentSettings,
    filter: *const Filter,
    agent: *mut u64,
) -> Status {
    with(world, |world| {
        let own = read_agent(world.coordinates().to_local(position), settings, filter)?;
        Ok(put(agent, id_out(world.crowd.spawn(own)?.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_despawn(world: *mut WorldHandle, agent: u64) -> Status {
    on_crowd(world, |crowd| crowd.despawn(agent_in(agent)))
}

/// Replaces an agent's settings and its filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_agent(
    world: *mut WorldHandle,
    agent: u64,
    settings: *const AgentSettings,
    filter: *const Filter,
) -> Status {
    with(world, |WorldHandle { crowd, .. }| {
        let position = crowd.agent(agent_in(agent))?.settings().position;
        Ok(crowd.set_agent(agent_in(agent), read_agent(position, settings, filter)?)?)
    })
}

/// A stopped agent stands and blocks others. It keeps its move.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_agent_stopped(world: *mut WorldHandle, agent: u64, stopped: bool) -> Status {
    on_crowd(world, |crowd| if stopped { crowd.stop(agent_in(agent)) } else { crowd.resume(agent_in(agent)) })
}

/// Takes an agent out of the simulation or puts it back, for games that pool their agents.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_agent_enabled(world: *mut WorldHandle, agent: u64, enabled: bool) -> Status {
    on_crowd(world, |crowd| if enabled { crowd.enable(agent_in(agent)) } else { crowd.disable(agent_in(agent)) })
}

/// Puts an agent elsewhere. Its move goes on from there.
#[unsafe(no_mangle)]
pub extern "C" fn wf_warp(world: *mut WorldHandle, agent: u64, position: Vec3) -> Status {
    on_crowd_at(world, |crowd, coordinates| crowd.warp(agent_in(agent), coordinates.to_local(position)))
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_set_facing(world: *mut WorldHandle, agent: u64, direction: Vec3) -> Status {
    on_crowd(world, |crowd| crowd.set_facing(agent_in(agent), direction))
}

/// Reports where the game has moved `count` agents. It stops at the first error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_report_positions(
    world: *mut WorldHandle,
    agents: *const u64,
    positions: *const Vec3,
    count: usize,
) -> Status {
    with(world, |world| {
        let coordinates = world.coordinates();
        let mut reports = slice("agents", agents, count)?.iter().zip(slice("positions", positions, count)?);
        Ok(reports.try_for_each(|(&agent, &position)| {
            world.crowd.report_position(agent_in(agent), coordinates.to_local(position))
        })?)
    })
}

/// Gives an agent's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_settings(
    world: *mut WorldHandle,
    agent: u64,
    out: *mut AgentSettings,
    size: usize,
) -> Status {
    with(world, |world| put_settings(out, size, world.crowd.agent(agent_in(agent))?.settings().into()))
}

/// Replaces an agent's settings, and keeps its filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_agent_settings(
    world: *mut WorldHandle,
    agent: u64,
    settings: *const AgentSettings,
) -> Status {
    with(world, |world| {
        let new = read_agent(wayfare::Vec3::ZERO, settings, std::ptr::null())?;
        Ok(world.crowd.change_agent(agent_in(agent), |old| new.moved_to(old.position).filter(old.filter))?)
    })
}

/// Replaces an agent's filter, and keeps its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_agent_filter(world: *mut WorldHandle, agent: u64, filter: *const Filter) -> Status {
    with(world, |world| {
        let filter = read_filter(filter)?;
        Ok(world.crowd.change_agent(agent_in(agent), |old| old.filter(filter))?)
    })
}

/// Gives an agent a key, numbered from 0 to 31, or takes it away.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_agent_key(world: *mut WorldHandle, agent: u64, key: u32, held: bool) -> Status {
    with(world, |world| {
        let key = u8::try_from(key).map_err(|_| invalid(format!("key must be from 0 to 31, not {key}")))?;
        Ok(world.crowd.set_key(agent_in(agent), key, held)?)
    })
}
