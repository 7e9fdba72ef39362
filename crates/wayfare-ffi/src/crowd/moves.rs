//! Starting, changing and ending moves.

use wayfare::{Crowd, Flee, FormationId, Move, Patrol, RequestId};

use crate::crowd::agents::agent_in;
use crate::crowd::move_settings::MoveSettings;
use crate::enums::choice;
use crate::handles::{id_in, id_out, with};
use crate::math::{Vec3, unless_negative};
use crate::pointers::{put, read, slice};
use crate::status::{CallResult, Status};
use crate::world::handle::{WorldHandle, on_crowd, on_crowd_at};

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

unsafe fn start(
    world: *mut WorldHandle,
    agent: u64,
    settings: *const MoveSettings,
    out: *mut Request,
    make: impl FnOnce(&mut MoveSettings) -> CallResult<Move>,
) -> Status {
    with(world, |world| {
        let mut settings = read("settings", settings)?;
        let request = make(&mut settings).map(|request| settings.apply(request, world))?;
        let begin = if settings.interrupt { Crowd::interrupt } else { Crowd::start_move };
        Ok(put(out, begin(&mut world.crowd, agent_in(agent), request)?.into()))
    })
}

/// Sends an agent to a place. Like every move, it replaces the one that the agent has, unless it interrupts that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_move_to(
    world: *mut WorldHandle,
    agent: u64,
    goal: Vec3,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, |_| Ok(Move::to(goal)))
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
    start(world, agent, settings, out, |_| Ok(Move::to_nearest(slice("goals", goals, count)?.iter().copied())))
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
    start(world, agent, settings, out, |_| Ok(Move::follow(agent_in(target))))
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
    start(world, agent, settings, out, |settings| {
        let empty = if looping { Patrol::looping() } else { Patrol::back_and_forth() };
        let empty = empty.resume_at_nearest(settings.resume_at_nearest);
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
    start(world, agent, settings, out, |_| Ok(Move::in_formation(id_in(formation, FormationId::from_bits))))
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
    on_crowd(world, |crowd| crowd.abort_move(request.into(), wayfare::AbortReason::User(reason)))
}

/// Aborts whatever move an agent has.
#[unsafe(no_mangle)]
pub extern "C" fn wf_reset_path(world: *mut WorldHandle, agent: u64) -> Status {
    on_crowd(world, |crowd| crowd.reset_path(agent_in(agent)))
}

/// Keeps an agent with another, at an offset from it: x to its right, y above it and z ahead of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_escort(
    world: *mut WorldHandle,
    agent: u64,
    target: u64,
    offset: Vec3,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, |settings| {
        (settings.offset, settings.keep_following) = (offset, true);
        Ok(Move::follow(agent_in(target)))
    })
}

/// Something to flee from: an agent wherever it goes, or if that is 0, a position.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Threat {
    pub agent: u64,
    pub position: Vec3,
}

/// Makes an agent run until every threat is `safe_distance` metres away. It looks `within` metres ahead for its way, or
/// with a negative value as far as is safe, and at least 10 m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_flee(
    world: *mut WorldHandle,
    agent: u64,
    threats: *const Threat,
    count: usize,
    safe_distance: f32,
    within: f32,
    settings: *const MoveSettings,
    out: *mut Request,
) -> Status {
    start(world, agent, settings, out, |_| {
        let empty = unless_negative(within).into_iter().fold(Flee::until(safe_distance), Flee::within);
        Ok(Move::flee(slice("threats", threats, count)?.iter().fold(empty, |flee, threat| match threat.agent {
            0 => flee.from_point(threat.position),
            other => flee.from_agent(agent_in(other)),
        })))
    })
}

/// Has an agent go at a velocity until its next order, sliding along walls. Its moves are aborted.
#[unsafe(no_mangle)]
pub extern "C" fn wf_steer(world: *mut WorldHandle, agent: u64, velocity: Vec3) -> Status {
    on_crowd(world, |crowd| crowd.steer(agent_in(agent), velocity))
}

/// Like `wf_abort_move`, for a `WfAbortReason`.
#[unsafe(no_mangle)]
pub extern "C" fn wf_abort_move_for(world: *mut WorldHandle, request: Request, reason: u8) -> Status {
    use wayfare::AbortReason::{ControllerChange, Damage, Death, Unload, User};
    with(world, |world| {
        let reason = choice("reason", reason, &[User(0), Damage, Death, Unload, ControllerChange])?;
        Ok(world.crowd.abort_move(request.into(), reason)?)
    })
}
