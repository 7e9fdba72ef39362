//! Spawning and changing agents.

use wayfare::{Agent, AgentId};

use crate::crowd::copy_fields;
use crate::filter::{Filter, read_filter};
use crate::handles::{id_in, id_out, with};
use crate::math::Vec3;
use crate::pointers::{growable, put, put_default, read, slice, struct_size};
use crate::status::{CallResult, Status};
use crate::world::{WorldHandle, on_crowd, on_crowd_at};

/// How many neighbours an agent takes into account when it avoids others.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Avoidance {
    /// The agent walks through others, who still avoid it.
    Off = 0,
    Low = 1,
    Medium = 2,
    High = 3,
}

/// Who moves an agent.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Driver {
    Crowd = 0,
    /// The game moves the agent, by physics or root motion. It reads the desired velocity and reports the position.
    Game = 1,
    /// The game reports the agent's position. The agent takes no moves, and is only followed and avoided.
    Player = 2,
}

/// An agent's size and abilities, in metres and seconds. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AgentSettings {
    pub struct_size: u32,
    /// The radius and the height together pick the smallest agent type that fits.
    pub radius: f32,
    pub height: f32,
    pub speed: f32,
    pub acceleration: f32,
    /// How fast the agent turns, in degrees a second.
    pub turn_rate: f32,
    /// How far short of a goal it stops.
    pub stopping_distance: f32,
    /// The gap that it keeps from others where there is room.
    pub separation: f32,
    /// A bit for each layer that it is in.
    pub layers: u32,
    /// A bit for each layer that it avoids.
    pub avoids: u32,
    /// The way that it faces when it is spawned.
    pub facing: Vec3,
    /// The right of way: 0 yields to nobody, and 99 to everybody.
    pub priority: u8,
    pub avoidance: Avoidance,
    pub driver: Driver,
    /// Whether it slows down ahead of a goal.
    pub auto_brake: bool,
    /// Whether the agent steers by a flow field, which it shares with all such agents that have its goal.
    pub flow: bool,
    /// Whether it flies through the volume.
    pub fly: bool,
    /// Whether the agent may be put too far from the mesh, in which case it waits there.
    pub allow_off_mesh: bool,
    /// This has no effect. It fills a byte that is padding in an older caller's struct.
    pub reserved: u8,
    /// Whether it goes back to where it arrived or was put, after making way.
    pub keep_place: bool,
}

growable!(AgentSettings { avoidance <= Avoidance::High, driver <= Driver::Player, auto_brake <= true, flow <= true, fly <= true, allow_off_mesh <= true, keep_place <= true });

impl Default for AgentSettings {
    fn default() -> Self {
        let own = Agent::at([0.0; 3]);
        Self {
            struct_size: struct_size::<Self>(),
            radius: own.radius,
            height: own.height,
            speed: own.speed,
            acceleration: own.acceleration,
            turn_rate: own.turn_rate,
            stopping_distance: own.stopping_distance,
            separation: own.separation,
            layers: own.layers,
            avoids: own.avoids,
            facing: own.facing.into(),
            priority: own.priority,
            avoidance: Avoidance::Medium,
            driver: Driver::Crowd,
            auto_brake: own.auto_brake,
            flow: own.flow,
            fly: own.fly,
            allow_off_mesh: own.allow_off_mesh,
            reserved: 0,
            keep_place: own.keep_place,
        }
    }
}

unsafe fn read_agent(
    position: wayfare::Vec3,
    settings: *const AgentSettings,
    filter: *const Filter,
) -> CallResult<Agent> {
    let (given, mut own) = (read("settings", settings)?, Agent::at(position).filter(read_filter(filter)?));
    copy_fields!(own = given: radius, height, speed, acceleration, turn_rate, stopping_distance, separation, layers);
    copy_fields!(own = given: avoids, facing, priority, auto_brake, flow, fly, allow_off_mesh, keep_place);
    own.avoidance = match given.avoidance {
        Avoidance::Off => wayfare::Avoidance::Off,
        Avoidance::Low => wayfare::Avoidance::Low,
        Avoidance::Medium => wayfare::Avoidance::Medium,
        Avoidance::High => wayfare::Avoidance::High,
    };
    own.driver = match given.driver {
        Driver::Crowd => wayfare::Driver::Crowd,
        Driver::Game => wayfare::Driver::Game,
        Driver::Player => wayfare::Driver::Player,
    };
    Ok(own)
}

pub fn agent_in(id: u64) -> AgentId {
    id_in(id, AgentId::from_bits)
}

/// Fills in the defaults, which are those of a walking person. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_agent_settings(out: *mut AgentSettings, size: usize) -> Status {
    put_default(out, size)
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
        Ok(put(agent, id_out(world.0.spawn(own)?.to_bits())))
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
    with(world, |WorldHandle(crowd, _)| {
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
            world.0.report_position(agent_in(agent), coordinates.to_local(position))
        })?)
    })
}
