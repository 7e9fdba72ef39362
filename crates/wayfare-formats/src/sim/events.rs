//! Converts a crowd's events to lines of JSON, with items by name and positions in the level's own coordinates.

use serde::Serialize;
use serde_json::{Value, json};
use wayfare::{Blocker, Event, EventKind, World};

use crate::origin::to_world;

#[derive(Serialize)]
pub(super) struct EventLine {
    event: &'static str,
    time: f64,
    agent: usize,
    #[serde(flatten)]
    details: Value,
}

impl EventLine {
    pub(super) fn new(event: &Event, world: &World, tick_rate: f64) -> Self {
        let point = |position| to_world(world.mesh().origin(), position).to_array();
        let name = |id| world.link(id).map_or("", |link| &link.name);
        let door = |id| world.door(id).map_or("", |door| &door.name);
        let describe = |blocker: &Option<Blocker>| match *blocker {
            Some(Blocker::Door(id)) => json!({ "door": door(id) }),
            Some(Blocker::Obstacle(id)) => {
                json!({ "obstacle": world.obstacle(id).map_or("", |obstacle| &obstacle.name) })
            }
            Some(Blocker::Area(area)) => json!({ "area": world.areas().name(area) }),
            Some(Blocker::Agent(id)) => json!({ "agent": id.index() }),
            _ => Value::Null,
        };
        // Times are rounded to a whole tick, so that they match the rows of the trace.
        let seconds = |time: f64| (time * tick_rate).round() / tick_rate;
        let details = match &event.kind {
            EventKind::MoveFinished { request, result, cause, started, search_wait, blocker, .. } => json!({
                "request": request.number(), "result": result.name(), "cause": cause.name(), "detail": cause.to_string(),
                "started": seconds(*started), "search_wait": seconds((*search_wait).into()), "blocker": describe(blocker),
            }),
            EventKind::Stuck { request, attempt, cause, blocker, .. } => {
                json!({ "request": request.number(), "attempt": attempt, "cause": cause.name(), "blocker": describe(blocker) })
            }
            EventKind::Teleported { request, to, .. } => json!({ "request": request.number(), "to": point(*to) }),
            EventKind::WaypointPassed { request, waypoint, reached, blocker, .. } => {
                json!({ "request": request.number(), "waypoint": waypoint, "reached": reached, "blocker": describe(blocker) })
            }
            EventKind::CrossingStarted { link, from, to, .. } => {
                json!({ "link": name(*link), "from": point(*from), "to": point(*to) })
            }
            EventKind::CrossingFinished { link, completed, .. } => {
                json!({ "link": name(*link), "completed": completed })
            }
            EventKind::StateChanged { state, .. } => json!({ "state": state.name() }),
            EventKind::RangeChanged { request, in_range, .. } => {
                json!({ "request": request.number(), "in_range": in_range })
            }
            EventKind::DoorAhead { door: id, open, .. } => json!({ "door": door(*id), "open": open }),
            EventKind::DoorLeft { door: id, .. } => json!({ "door": door(*id) }),
            EventKind::FormedUp { formation, .. } => json!({ "formation": formation.to_bits() }),
            _ => json!({}),
        };
        Self { event: event.kind.name(), time: event.tick as f64 / tick_rate, agent: event.agent.index(), details }
    }
}
