//! Takes the content out of a crowd's private state.

use std::collections::BTreeMap;

use super::{SavedAgent, SavedBody, SavedCrossing, SavedCrowd, SavedFormation, SavedMove, SavedTicket};
use crate::crowd::agents::{ActiveMove, AgentBody, Agents, LinkCrossing, LinkTicket};
use crate::crowd::api::{AgentState, FormationId};
use crate::crowd::formations::{ActiveFormation, FormationMember};
use crate::crowd::snapshot::state::Snapshot;

impl SavedCrowd {
    pub fn new(snapshot: &Snapshot) -> Self {
        let Snapshot { agents, settings, observers, formations, links, next_request, log, .. } = snapshot;
        let movers = movers_by_goal(agents);
        let slot = |index: usize| {
            let move_state = &agents.move_states[index];
            (move_state.generation, move_state.is_alive.then(|| save_agent(agents, index, &movers)))
        };
        Self {
            tick: agents.tick,
            agents: (0..agents.len()).map(slot).collect(),
            settings: settings.clone(),
            observers: observers.clone(),
            formations: formations
                .by_id
                .iter()
                .map(|(&id, formation)| save_formation(FormationId(id), formation))
                .collect(),
            next_request: *next_request,
            next_crossing: links.next_crossing,
            next_formation: formations.next_id,
            time: log.time,
            events: log.events.clone(),
            shown_events: log.shown as u64,
        }
    }
}

/// For each goal, the first agent that is on its way there.
fn movers_by_goal(agents: &Agents) -> BTreeMap<u64, u32> {
    let movers = (0..agents.len()).rev().filter(|&index| agents.move_states[index].request().is_some());
    movers.map(|index| (agents.bodies[index].avoidance.goal_key, index as u32)).filter(|mover| mover.0 != 0).collect()
}

fn save_agent(agents: &Agents, index: usize, movers: &BTreeMap<u64, u32>) -> SavedAgent {
    let (body, move_state) = (&agents.bodies[index], &agents.move_states[index]);
    // An idle move is not stored. It begins again if there is still cause for it.
    let corners = agents.routes[index].corners.iter().skip(body.cursor).filter(|_| move_state.request().is_some());
    SavedAgent {
        settings: agents.params[index].clone(),
        body: save_body(body, move_state.is_buried),
        shares_goal_with: movers.get(&body.avoidance.goal_key).copied().filter(|_| move_state.active.is_none()),
        route: corners.map(|c| (c.position, c.link.get())).collect(),
        request: move_state.request().map(save_move),
        ticket: move_state
            .ticket
            .get()
            .filter(|_| move_state.request().is_some() || move_state.crossing.get().is_some())
            .map(|LinkTicket { link, number, is_forward, .. }| SavedTicket { link, number, is_forward }),
        crossing: move_state.crossing.get().map(save_crossing),
        set_aside: move_state.set_aside.as_deref().map(save_move),
        steering: body.steering.get(),
        doors: move_state.announced_doors.get().iter().flat_map(|near| near.doors).flatten().collect(),
    }
}

fn save_body(body: &AgentBody, is_covered: bool) -> SavedBody {
    let AgentBody { agent_type, state, position, velocity, facing, is_stopped, home, .. } = *body;
    let is_in_transit = matches!(state, AgentState::OnLink | AgentState::SteppingOut);
    let (destination, seconds_left) = (body.destination(), if is_in_transit { body.transit_seconds } else { 0.0 });
    SavedBody { agent_type, state, position, velocity, facing, destination, seconds_left, is_stopped, is_covered, home }
}

fn save_move(active: &ActiveMove) -> SavedMove {
    let ActiveMove {
        id,
        started,
        elapsed,
        search_wait,
        is_paused,
        is_admitted,
        goal,
        leg: legs,
        wait,
        is_in_range,
        ..
    } = *active;
    let (number, request) = (id.number, active.request.clone());
    SavedMove {
        number,
        request,
        started,
        elapsed,
        search_wait,
        is_paused,
        is_admitted,
        goal,
        legs,
        wait: wait.get(),
        is_in_range,
    }
}

fn save_crossing(crossing: LinkCrossing) -> SavedCrossing {
    let LinkCrossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning } = crossing;
    let (number, request) = (id.number, request.number);
    SavedCrossing { number, link, request, start, is_forward, far_end, seconds, is_manual, is_returning }
}

fn save_formation(id: FormationId, formation: &ActiveFormation) -> SavedFormation {
    let member = |member: &FormationMember| (member.request, member.slot.map(|slot| slot as u32));
    let members = formation.members.iter().map(member).collect();
    SavedFormation {
        id,
        formation: formation.shape.clone(),
        leader: formation.leader,
        members,
        is_formed: formation.is_formed,
    }
}
