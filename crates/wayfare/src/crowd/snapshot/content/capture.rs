//! Takes the content out of a crowd's private state.

use std::collections::BTreeMap;

use super::{SavedAgent, SavedBody, SavedCrossing, SavedCrowd, SavedFormation, SavedMove, SavedTicket};
use crate::crowd::api::{AgentState, FormationId};
use crate::crowd::snapshot::Snapshot;
use crate::crowd::state::{Agents, Body, Crossing, Member, Order, Squad, Ticket};

impl SavedCrowd {
    pub fn new(snapshot: &Snapshot) -> Self {
        let Snapshot { agents, settings, society, counters, log, .. } = snapshot;
        let movers = movers_by_goal(agents);
        let slot = |index: usize| {
            let mind = &agents.minds[index];
            (mind.generation, mind.is_alive.then(|| save_agent(agents, index, &movers)))
        };
        Self {
            tick: agents.tick,
            agents: (0..agents.len()).map(slot).collect(),
            settings: settings.clone(),
            observers: society.observers.clone(),
            formations: society.squads.iter().map(|(&id, squad)| save_formation(FormationId(id), squad)).collect(),
            next_request: counters.requests,
            next_crossing: counters.crossings,
            next_formation: counters.formations,
            time: log.time,
            events: log.events.clone(),
            shown_events: log.shown as u64,
        }
    }
}

/// For each goal, the first agent that is on its way there.
fn movers_by_goal(agents: &Agents) -> BTreeMap<u64, u32> {
    let movers = (0..agents.len()).rev().filter(|&index| agents.minds[index].request().is_some());
    movers.map(|index| (agents.bodies[index].jostle.goal, index as u32)).filter(|mover| mover.0 != 0).collect()
}

fn save_agent(agents: &Agents, index: usize, movers: &BTreeMap<u64, u32>) -> SavedAgent {
    let (body, mind) = (&agents.bodies[index], &agents.minds[index]);
    // An errand is not stored, and begins again if there is still cause for it.
    let corners = agents.walks[index].corners.iter().skip(body.cursor).filter(|_| mind.request().is_some());
    SavedAgent {
        settings: agents.specs[index].clone(),
        body: save_body(body, mind.is_buried),
        shares_goal_with: movers.get(&body.jostle.goal).copied().filter(|_| mind.order.is_none()),
        route: corners.map(|c| (c.position, c.link)).collect(),
        request: mind.request().map(save_move),
        ticket: mind
            .ticket
            .get()
            .filter(|_| mind.request().is_some() || mind.crossing.get().is_some())
            .map(|Ticket { link, number, is_forward, .. }| SavedTicket { link, number, is_forward }),
        crossing: mind.crossing.get().map(save_crossing),
        set_aside: mind.set_aside.as_deref().map(save_move),
        steering: body.steering,
        doors: mind.doorways.get().iter().flat_map(|near| near.doors).flatten().collect(),
    }
}

fn save_body(body: &Body, is_covered: bool) -> SavedBody {
    let Body { kind: agent_type, state, position, velocity, facing, is_stopped, home, .. } = *body;
    let is_in_transit = matches!(state, AgentState::OnLink | AgentState::SteppingOut);
    let (destination, seconds_left) = (body.destination(), if is_in_transit { body.transit } else { 0.0 });
    SavedBody { agent_type, state, position, velocity, facing, destination, seconds_left, is_stopped, is_covered, home }
}

fn save_move(order: &Order) -> SavedMove {
    let Order { id, started, elapsed, search_wait, is_paused, is_admitted, goal, leg: legs, wait, is_in_range, .. } =
        *order;
    let (number, request) = (id.number, order.request.clone());
    SavedMove { number, request, started, elapsed, search_wait, is_paused, is_admitted, goal, legs, wait, is_in_range }
}

fn save_crossing(crossing: Crossing) -> SavedCrossing {
    let Crossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning } = crossing;
    let (number, request) = (id.number, request.number);
    SavedCrossing { number, link, request, start, is_forward, far_end, seconds, is_manual, is_returning }
}

fn save_formation(id: FormationId, squad: &Squad) -> SavedFormation {
    let member = |member: &Member| (member.request, member.slot.map(|slot| slot as u32));
    let members = squad.members.iter().map(member).collect();
    SavedFormation { id, formation: squad.formation.clone(), leader: squad.leader, members, is_formed: squad.is_formed }
}
