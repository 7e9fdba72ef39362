//! Starting, changing and ending moves.

use wayfare::{AbortReason, FormationId, Move, Patrol, Projection, RequestId};

use crate::agents::agent_in;
use crate::crowd::copy_fields;
use crate::handles::{id_in, id_out, with};
use crate::math::{Vec3, unless_negative};
use crate::pointers::{growable, put, put_default, read, slice, struct_size};
use crate::status::{CallResult, Status};
use crate::world::{WorldHandle, on_crowd, on_crowd_at};

/// One request to move. It ends in exactly one `MoveFinished` event.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub agent: u64,
    /// The request's number, counted from 0 in the order of asking.
    pub number: u64,
}

impl From<RequestId> for Request {
    fn from(id: RequestId) -> Self {
        Self { agent: id_out(id.agent().to_bits()), number: id.number() }
    }
}

/// Packs the two halves of a request or a crossing into the bits of the library's id.
pub fn pair_bits(agent: u64, number: u64) -> u128 {
    u128::from(agent_in(agent).to_bits()) << 64 | u128::from(number)
}

impl From<Request> for RequestId {
    fn from(request: Request) -> Self {
        Self::from_bits(pair_bits(request.agent, request.number))
    }
}

/// Where an agent turns during a move.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Facing {
    Ahead = 0,
    /// The agent faces `facing_point`.
    Point = 1,
    /// The agent faces `facing_agent`.
    Agent = 2,
    /// The agent faces the way that `wf_set_facing` gives.
    Game = 3,
}

/// How a move is carried out, in metres and seconds. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MoveSettings {
    pub struct_size: u32,
    /// The move succeeds this near to the goal. A negative value means 0.5, or 0.1 in a formation.
    pub accept: f32,
    /// The move's time limit. A negative value means no limit.
    pub timeout: f32,
    /// How far the goal may lie from the mesh. A negative value uses the crowd's snap distance.
    pub snap: f32,
    /// How often the path to a moving goal is renewed.
    pub repath_interval: f32,
    /// The path is renewed sooner if the goal has moved this far.
    pub repath_distance: f32,
    /// How long the agent may go without progress.
    pub stuck_seconds: f32,
    /// How many times a stuck agent tries again before the move ends as blocked.
    pub stuck_retries: u32,
    pub facing_agent: u64,
    pub facing_point: Vec3,
    pub facing: Facing,
    /// The priority, from 0 (highest) to 99. A move cannot replace one of higher priority.
    pub priority: u8,
    /// Whether it goes as near as it can to an unreachable goal.
    pub allow_partial: bool,
    /// Whether it goes in a straight line, without a search.
    pub straight: bool,
    /// Whether the move also succeeds when the agent joins others that have arrived at the same goal.
    pub gather: bool,
    /// Whether the agent's radius is added to `accept`.
    pub add_agent_radius: bool,
    /// Whether the radius of a followed agent is added to `accept`.
    pub add_target_radius: bool,
    /// Whether a stuck agent that has used up its retries jumps to the end of its route.
    pub stuck_teleport: bool,
}

growable!(MoveSettings { facing <= Facing::Game, allow_partial <= true, straight <= true, gather <= true, add_agent_radius <= true, add_target_radius <= true, stuck_teleport <= true });

impl Default for MoveSettings {
    fn default() -> Self {
        let own = Move::to([0.0; 3]);
        Self {
            struct_size: struct_size::<Self>(),
            accept: -1.0,
            timeout: -1.0,
            snap: -1.0,
            repath_interval: own.repath_interval,
            repath_distance: own.repath_distance,
            stuck_seconds: own.stuck.seconds,
            stuck_retries: own.stuck.retries,
            facing_agent: 0,
            facing_point: Vec3::default(),
            facing: Facing::Ahead,
            priority: own.priority,
            allow_partial: own.allow_partial,
            straight: own.straight,
            gather: own.gather,
            add_agent_radius: own.add_agent_radius,
            add_target_radius: own.add_target_radius,
            stuck_teleport: own.stuck.teleport,
        }
    }
}

/// Fills in the defaults. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_move_settings(out: *mut MoveSettings, size: usize) -> Status {
    put_default(out, size)
}

unsafe fn read_move(mut own: Move, settings: *const MoveSettings) -> CallResult<Move> {
    let given = read("settings", settings)?;
    copy_fields!(own = given: repath_interval, repath_distance, priority, allow_partial, straight, gather);
    copy_fields!(own = given: add_agent_radius, add_target_radius);
    (own.accept, own.timeout) = (unless_negative(given.accept).unwrap_or(own.accept), unless_negative(given.timeout));
    own.projection = unless_negative(given.snap).map_or(Projection::Nearest, Projection::Within);
    (own.stuck.seconds, own.stuck.retries, own.stuck.teleport) =
        (given.stuck_seconds, given.stuck_retries, given.stuck_teleport);
    own.facing = match given.facing {
        Facing::Ahead => wayfare::Facing::Ahead,
        Facing::Point => wayfare::Facing::Point(given.facing_point.into()),
        Facing::Agent => wayfare::Facing::Agent(agent_in(given.facing_agent)),
        Facing::Game => wayfare::Facing::Game,
    };
    Ok(own)
}

unsafe fn start(
    world: *mut WorldHandle,
    agent: u64,
    settings: *const MoveSettings,
    out: *mut Request,
    make: impl FnOnce() -> CallResult<Move>,
) -> Status {
    with(world, |world| {
        let request = world.coordinates().move_to_local(read_move(make()?, settings)?);
        Ok(put(out, world.0.start_move(agent_in(agent), request)?.into()))
    })
}

/// Sends an agent to a place. Like every move, it replaces the one that the agent has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_move_to(
    world: *mut WorldHandle,
    agent: u64,
    goal: Vec3,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, || Ok(Move::to(goal)))
}

/// Sends an agent to whichever of these places is the cheapest to reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_move_to_nearest(
    world: *mut WorldHandle,
    agent: u64,
    goals: *const Vec3,
    count: usize,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, || Ok(Move::to_nearest(slice("goals", goals, count)?.iter().copied())))
}

/// Sends an agent to another agent, wherever that one goes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_follow(
    world: *mut WorldHandle,
    agent: u64,
    target: u64,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, || Ok(Move::follow(agent_in(target))))
}

/// A stop on a patrol.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub position: Vec3,
    /// For how many seconds the agent stays there.
    pub wait: f32,
}

/// Sends an agent round these waypoints, or else back and forth along them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_patrol(
    world: *mut WorldHandle,
    agent: u64,
    waypoints: *const Waypoint,
    count: usize,
    looping: bool,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, || {
        let empty = if looping { Patrol::looping() } else { Patrol::back_and_forth() };
        Ok(Move::patrol(
            slice("waypoints", waypoints, count)?
                .iter()
                .fold(empty, |patrol, stop| patrol.through(stop.position, stop.wait)),
        ))
    })
}

/// Sends an agent to a slot in a formation, which it then keeps as the formation moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_move_in_formation(
    world: *mut WorldHandle,
    agent: u64,
    formation: u64,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, || Ok(Move::in_formation(id_in(formation, FormationId::from_bits))))
}

/// Gives each of `count` agents a place of its own round a goal, `spacing` metres apart. `out` is null, or has room for
/// `count` requests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_move_in_rings(
    world: *mut WorldHandle,
    agents: *const u64,
    count: usize,
    goal: Vec3,
    spacing: f32,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    with(world, |world| {
        let agents: Vec<_> = slice("agents", agents, count)?.iter().map(|&agent| agent_in(agent)).collect();
        let request = world.coordinates().move_to_local(read_move(Move::to(goal), settings)?);
        let requests = world.0.start_moves_in_rings(&agents, request, spacing)?;
        let wanted = requests.into_iter().enumerate().filter(|_| !out.is_null());
        Ok(wanted.for_each(|(at, request)| put(out.wrapping_add(at), request.into())))
    })
}

/// Changes the goal of a move.
#[unsafe(no_mangle)]
pub extern "C" fn wf_move_goal(world: *mut WorldHandle, request: Request, goal: Vec3) -> Status {
    on_crowd_at(world, |crowd, coordinates| crowd.move_goal(request.into(), coordinates.to_local(goal)))
}

/// A paused move keeps its agent standing, and its time limit does not run.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_move_paused(world: *mut WorldHandle, request: Request, paused: bool) -> Status {
    on_crowd(world, |crowd| if paused { crowd.pause_move(request.into()) } else { crowd.resume_move(request.into()) })
}

/// Ends a move as aborted. Its event gives `reason` back as its number.
#[unsafe(no_mangle)]
pub extern "C" fn wf_abort_move(world: *mut WorldHandle, request: Request, reason: u32) -> Status {
    on_crowd(world, |crowd| crowd.abort_move(request.into(), AbortReason::User(reason)))
}

/// Aborts whatever move an agent has.
#[unsafe(no_mangle)]
pub extern "C" fn wf_reset_path(world: *mut WorldHandle, agent: u64) -> Status {
    on_crowd(world, |crowd| crowd.reset_path(agent_in(agent)))
}
