//! Events, and the game's answer to a manual link.

use wayfare::{AbortReason, CrossingId, World};

use crate::handles::{id_out, with};
use crate::math::Vec3;
use crate::moves::{Request, pair_bits};
use crate::pointers::Buffer;
use crate::status::Status;
use crate::views::AgentState;
use crate::world::{WorldHandle, on_crowd, on_crowd_at};

/// What an event reports. Each kind lists the fields that apply to it. Later versions may add kinds.
#[repr(u8)]
#[derive(Clone, Copy, Default)]
pub enum EventKind {
    #[default]
    Other = 0,
    /// `request`, `result`, `cause`, and the reason for an abort in `number`.
    MoveFinished = 1,
    /// `request`, `cause`, and the attempt in `number`.
    Stuck = 2,
    /// `request` and `to`.
    Teleported = 3,
    /// `request`, the waypoint in `number`, and whether it was `reached`.
    WaypointPassed = 4,
    /// `crossing`, `link`, `tag`, `from`, `to` and `manual`.
    CrossingStarted = 5,
    /// `crossing`, `link`, `tag`, and whether the far end was `reached`.
    CrossingFinished = 6,
    /// `state`.
    StateChanged = 7,
}

/// Defines an enum with the variants of the library's enum of the same name.
macro_rules! mirror {
    ($name:ident: $($variant:ident)+) => {
        impl From<wayfare::$name> for $name {
            fn from(own: wayfare::$name) -> Self {
                match own {
                    $(wayfare::$name::$variant { .. } => Self::$variant,)+
                    _ => Self::None,
                }
            }
        }
    };
}

/// How a move ended.
#[repr(u8)]
#[derive(Clone, Copy, Default)]
pub enum MoveResult {
    #[default]
    None = 0,
    Success = 1,
    Partial = 2,
    Unreachable = 3,
    Invalid = 4,
    Blocked = 5,
    OffPath = 6,
    Aborted = 7,
    TimedOut = 8,
}

mirror!(MoveResult: Success Partial Unreachable Invalid Blocked OffPath Aborted TimedOut);

/// Why a move ended, or an agent is stuck. Later versions may add causes.
#[repr(u8)]
#[derive(Clone, Copy, Default)]
pub enum Cause {
    #[default]
    None = 0,
    Arrived = 1,
    Gathered = 2,
    NoWay = 3,
    GoalOffMesh = 4,
    AgentOffMesh = 5,
    AgentDisabled = 6,
    NoProgress = 7,
    Plugged = 8,
    NotMoved = 9,
    WayBlocked = 10,
    CrossingCancelled = 11,
    CrossingExpired = 12,
    Displaced = 13,
    Abort = 14,
    Replaced = 15,
    Outranked = 16,
    PathReset = 17,
    Despawned = 18,
    TargetGone = 19,
    TimeLimit = 20,
}

mirror!(Cause: Arrived Gathered NoWay GoalOffMesh AgentOffMesh AgentDisabled NoProgress Plugged NotMoved WayBlocked
    CrossingCancelled CrossingExpired Displaced Abort Replaced Outranked PathReset Despawned TargetGone TimeLimit);

/// One agent's passage over a link.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Crossing {
    pub agent: u64,
    pub number: u64,
}

impl From<Crossing> for CrossingId {
    fn from(crossing: Crossing) -> Self {
        Self::from_bits(pair_bits(crossing.agent, crossing.number))
    }
}

/// Something that happened to an agent. The fields that do not apply to its kind are zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Event {
    /// When the event happened, in seconds.
    pub time: f64,
    pub tick: u64,
    pub agent: u64,
    pub request: Request,
    pub crossing: Crossing,
    pub link: u64,
    pub tag: u64,
    pub from: Vec3,
    pub to: Vec3,
    pub number: u32,
    pub kind: EventKind,
    pub result: MoveResult,
    pub cause: Cause,
    pub state: AgentState,
    pub manual: bool,
    pub reached: bool,
}

fn convert(event: &wayfare::Event, world: &World) -> Event {
    use wayfare::EventKind as Own;
    let base = Event { time: event.time, tick: event.tick, agent: id_out(event.agent.to_bits()), ..Event::default() };
    let of_move = |kind, request: wayfare::RequestId| Event { kind, request: request.into(), ..base };
    let on_link = |kind, crossing: CrossingId, link: wayfare::LinkId| {
        let crossing = Crossing { agent: base.agent, number: crossing.to_bits() as u64 };
        Event { kind, crossing, link: id_out(link.to_bits()), tag: world.link(link).map_or(0, |link| link.tag), ..base }
    };
    match event.kind {
        Own::MoveFinished { request, result, cause, .. } => {
            let number = if let wayfare::Cause::Abort(AbortReason::User(reason)) = cause { reason } else { 0 };
            Event { result: result.into(), cause: cause.into(), number, ..of_move(EventKind::MoveFinished, request) }
        }
        Own::Stuck { request, attempt, cause, .. } => {
            Event { cause: cause.into(), number: attempt, ..of_move(EventKind::Stuck, request) }
        }
        Own::Teleported { request, to, .. } => Event { to: to.into(), ..of_move(EventKind::Teleported, request) },
        Own::WaypointPassed { request, waypoint, reached, .. } => {
            Event { number: waypoint as u32, reached, ..of_move(EventKind::WaypointPassed, request) }
        }
        Own::CrossingStarted { crossing, link, from, to, manual, .. } => {
            Event { from: from.into(), to: to.into(), manual, ..on_link(EventKind::CrossingStarted, crossing, link) }
        }
        Own::CrossingFinished { crossing, link, completed, .. } => {
            Event { reached: completed, ..on_link(EventKind::CrossingFinished, crossing, link) }
        }
        Own::StateChanged { state, .. } => Event { kind: EventKind::StateChanged, state: state.into(), ..base },
        _ => base,
    }
}

/// Gives the events of the last step and of the calls before it. They stay until the next step. `size` is the size of
/// one event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_events(
    world: *mut WorldHandle,
    events: *mut Event,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let (crowd, coordinates) = (&world.0, world.coordinates());
        Buffer::sized(events, size, capacity, count)?
            .fill(crowd.events().iter().map(|&event| convert(&coordinates.event_to_game(event), crowd.world())))
    })
}

/// Ends the crossing of a manual link, with the agent at `landing`.
#[unsafe(no_mangle)]
pub extern "C" fn wf_complete_crossing(world: *mut WorldHandle, crossing: Crossing, landing: Vec3) -> Status {
    on_crowd_at(world, |crowd, coordinates| crowd.complete_crossing(crossing.into(), coordinates.to_local(landing)))
}

/// Cancels the crossing of a manual link. The agent turns back, and its move ends as blocked.
#[unsafe(no_mangle)]
pub extern "C" fn wf_cancel_crossing(world: *mut WorldHandle, crossing: Crossing) -> Status {
    on_crowd(world, |crowd| crowd.cancel_crossing(crossing.into()))
}
