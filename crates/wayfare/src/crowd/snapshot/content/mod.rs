//! The content of a crowd: each agent's body, move and route, in the terms of the public API.
//!
//! These types are the file format, and the crowd does not run on them. Any change to them needs a new format version.

mod capture;
mod check;
mod fields;
mod resume;

use glam::Vec3;

use crate::crowd::api::{Agent, AgentId, AgentState, CrowdSettings, Event, Formation, FormationId, Move, RequestId};
use crate::file::stored;
use crate::mesh::{DoorId, LinkId};
use crate::world::AgentType;

pub struct SavedCrowd {
    tick: u64,
    /// By the index of an id: its generation, and the agent unless it was despawned.
    agents: Vec<(u32, Option<SavedAgent>)>,
    settings: CrowdSettings,
    observers: Vec<Vec3>,
    formations: Vec<SavedFormation>,
    /// The numbers that the next move, crossing and formation get.
    next_request: u64,
    next_crossing: u64,
    next_formation: u64,
    time: f64,
    /// The first `shown_events` are those of the last step, and the rest are those of calls since.
    events: Vec<Event>,
    shown_events: u64,
}

struct SavedAgent {
    settings: Agent,
    body: SavedBody,
    /// The index of an agent that is still on its way to the goal at which this one has arrived.
    shares_goal_with: Option<u32>,
    /// The corners ahead, each with the link that leads on from it.
    route: Vec<(Vec3, Option<LinkId>)>,
    request: Option<SavedMove>,
    ticket: Option<SavedTicket>,
    crossing: Option<SavedCrossing>,
    /// The move that is taken up again when `request` ends.
    set_aside: Option<SavedMove>,
    /// The velocity that the game steers the agent by.
    steering: Option<Vec3>,
    /// The doors that the agent has announced and has not yet left.
    doors: Vec<DoorId>,
}

struct SavedBody {
    agent_type: AgentType,
    state: AgentState,
    position: Vec3,
    velocity: Vec3,
    facing: Vec3,
    /// Where the agent lands from a link or from stepping out. In any other state this is its position.
    destination: Vec3,
    /// The seconds until it lands. They are infinite on a manual link, and 0 if it is not on its way to a landing.
    seconds_left: f32,
    is_stopped: bool,
    /// Whether the agent is off the mesh because an edit has covered it and left no way out.
    is_covered: bool,
    /// Where the agent last arrived or was put.
    home: Vec3,
}

struct SavedMove {
    number: u64,
    request: Move,
    /// The crowd's time when the move started.
    started: f64,
    /// The seconds that it has run, without pauses.
    elapsed: f64,
    /// The seconds that it has spent waiting for searches.
    search_wait: f32,
    is_paused: bool,
    /// Whether the cap on moves has let it start. The others wait in the order of their numbers.
    is_admitted: bool,
    /// The move's present goal, before projection.
    goal: Vec3,
    /// A patrol's legs so far.
    legs: u64,
    /// The seconds that a patrol has left at its waypoint. Any other move that has halted finds again that it has
    /// arrived.
    wait: Option<f32>,
    /// Whether it keeps following, and has been reported as near enough.
    is_in_range: bool,
}

/// A place on a link of limited capacity, or in its queue.
struct SavedTicket {
    link: LinkId,
    /// Lower numbers came first.
    number: u64,
    /// Whether the agent enters at the link's `from`.
    is_forward: bool,
}

struct SavedCrossing {
    number: u64,
    link: LinkId,
    /// The number of the move that led onto the link.
    request: u64,
    start: Vec3,
    is_forward: bool,
    /// Where the link's far end was when the landing was chosen.
    far_end: Vec3,
    seconds: f32,
    is_manual: bool,
    /// Whether it was given up, so that the agent is on its way back.
    is_returning: bool,
}

struct SavedFormation {
    id: FormationId,
    formation: Formation,
    /// A group order has no leader.
    leader: Option<AgentId>,
    /// Each member's move, and its slot if it has one yet.
    members: Vec<(RequestId, Option<u32>)>,
    /// Whether it has been reported as formed up.
    is_formed: bool,
}

stored! {
    SavedCrowd {
        tick, agents, settings, observers, formations, next_request, next_crossing, next_formation, time, events,
        shown_events,
    };
    SavedAgent { settings, body, shares_goal_with, route, request, ticket, crossing, set_aside, steering, doors };
    SavedBody {
        agent_type, state, position, velocity, facing, destination, seconds_left, is_stopped, is_covered, home,
    };
    SavedMove { number, request, started, elapsed, search_wait, is_paused, is_admitted, goal, legs, wait, is_in_range };
    SavedTicket { link, number, is_forward };
    SavedCrossing { number, link, request, start, is_forward, far_end, seconds, is_manual, is_returning };
    SavedFormation { id, formation, leader, members, is_formed };
}
