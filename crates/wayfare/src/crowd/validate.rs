//! Checks the invariants that tie the crowd's parts together. They hold between any two public calls.

use std::collections::{BTreeSet, VecDeque};

use super::agents::{Agents, MoveState};
use super::api::{AgentState, Target};
use super::formations::Formations;
use super::moves::Moves;
use super::searches::SearchQueue;
use super::simulation::Crowd;
use super::snapshot::{is_on_mesh, is_route_sound};
use super::traffic::{LaneSet, LinkQueues};
use crate::error::Error;

/// The error is the invariant that does not hold.
type Checked = Result<(), &'static str>;

fn ensure(holds: bool, invariant: &'static str) -> Checked {
    holds.then_some(()).ok_or(invariant)
}

impl Crowd {
    /// Checks that the crowd is consistent: every agent stands on a polygon that exists, and the searches, lanes, link
    /// queues and formations agree with the agents' moves. It does not check the world.
    ///
    /// This is a debugging aid for tests and bug reports, and visits every agent. An error is a fault in Wayfare, and
    /// its message names the broken invariant.
    pub fn validate(&self) -> Result<(), Error> {
        let broken = |place: &str, invariant| Error::value("crowd", format!("breaks an invariant{place}: {invariant}"));
        let agents = &self.agents;
        check_arrays(agents).map_err(|invariant| broken("", invariant))?;
        for index in 0..agents.len() {
            check_body(agents, index)
                .and_then(|()| check_move_state(agents, index))
                .map_err(|invariant| broken(&format!(" at agent {index}"), invariant))?;
        }
        check_searches(agents, &self.searches)
            .and_then(|()| check_admission(agents, &self.moves))
            .and_then(|()| check_lanes(agents, &self.traffic.lanes))
            .and_then(|()| check_tickets(agents, &self.traffic.links))
            .and_then(|()| check_formations(agents, &self.formations))
            .and_then(|()| ensure(self.log.shown <= self.log.events.len(), "the shown events are in the log"))
            .map_err(|invariant| broken("", invariant))
    }
}

/// Whether a list holds the index of each agent that has a flag exactly once, and nothing else.
fn lists_exactly(agents: &Agents, list: impl Iterator<Item = usize>, flag: impl Fn(&MoveState) -> bool) -> bool {
    let mut listed = Vec::from_iter(list);
    listed.sort_unstable();
    listed.into_iter().eq((0..agents.len()).filter(|&index| flag(&agents.move_states[index])))
}

fn check_arrays(agents: &Agents) -> Checked {
    let Agents { params, routes, move_states, touches, is_asleep, free, .. } = agents;
    let lengths = [params.len(), routes.len(), move_states.len(), touches.len(), is_asleep.len()];
    ensure(lengths == [agents.len(); 5], "the arrays of agents have one length")?;
    let free = free.iter().map(|&index| index as usize);
    ensure(lists_exactly(agents, free, |state| !state.is_alive), "the free list holds each despawned agent once")
}

fn check_body(agents: &Agents, index: usize) -> Checked {
    let (body, route) = (&agents.bodies[index], &agents.routes[index]);
    let vectors = [body.position, body.place.position, body.velocity, body.preferred, body.desired, body.facing];
    ensure(vectors.iter().all(|vector| vector.is_finite()), "positions, velocities and facings are finite")?;
    if body.has_place() && !agents.params[index].fly {
        let mesh = agents.meshes.get(body.agent_type.index());
        ensure(mesh.is_some_and(|mesh| is_on_mesh(mesh, body.place)), "a walker's polygon is in its mesh")?;
    }
    ensure(is_route_sound(route, body.cursor), "a route has the corner that is headed for, and each link's far end")?;
    ensure(agents.known_to(index).all(|other| (other as usize) < agents.len()), "each neighbour's index exists")
}

fn check_move_state(agents: &Agents, index: usize) -> Checked {
    let (body, state) = (&agents.bodies[index], &agents.move_states[index]);
    let is_disabled = body.state == AgentState::Disabled;
    ensure(state.is_alive || is_disabled, "a despawned agent is disabled")?;
    ensure(!is_disabled || state.active.is_none(), "a disabled agent has no move")?;
    ensure(state.moves().all(|own| own.id.agent == agents.id(index)), "a move belongs to the agent that holds it")?;
    let is_interrupted = state.request().is_some();
    let may_be_set_aside = state.set_aside.as_ref().is_none_or(|own| is_interrupted && !own.is_admitted);
    ensure(may_be_set_aside, "a move that is set aside waits behind another, and takes no place under the cap")?;
    let is_on_link = body.state == AgentState::OnLink;
    ensure(is_on_link == state.crossing.get().is_some(), "an agent has a crossing exactly while it is on a link")?;
    let may_search = body.has_place() && state.active.is_some();
    ensure(may_search || !state.is_pending(), "an agent that waits for a search has a place and a move")?;
    let is_listed = state.is_queued || state.is_postponed;
    ensure(is_listed || state.search_kind.is_none(), "an agent that needs a search is in a queue")?;
    ensure(!agents.is_asleep[index] || state.active.is_none(), "a sleeping agent has no move")
}

fn check_searches(agents: &Agents, searches: &SearchQueue) -> Checked {
    let agrees = |queue: &VecDeque<u32>, flag: fn(&MoveState) -> bool| {
        lists_exactly(agents, queue.iter().map(|&index| index as usize), flag)
    };
    ensure(agrees(&searches.queue, |state| state.is_queued), "the search queue holds each queued agent once")?;
    ensure(agrees(&searches.long_queue, |state| state.is_postponed), "the long queue holds each postponed agent once")?;
    let searching = searches.slots.iter().filter_map(|slot| Some(slot.job?.agent));
    ensure(lists_exactly(agents, searching, |state| state.is_searching), "each searching agent has one slot")?;
    ensure(searches.turn < searches.slots.len(), "the slot whose turn it is exists")
}

fn check_admission(agents: &Agents, moves: &Moves) -> Checked {
    let requests = || agents.move_states.iter().filter_map(MoveState::request);
    ensure(requests().all(|own| own.id.number < moves.next_request), "each move's number has been given out")?;
    let running = requests().filter(|own| own.is_admitted).count();
    ensure(running == moves.admission.running as usize, "the count of running moves is that of the admitted ones")?;
    let waiting = BTreeSet::from_iter(&moves.admission.waiting);
    let all_wait = requests().all(|own| own.is_admitted || waiting.contains(&own.id));
    ensure(all_wait, "a move that is not admitted is in the queue for the cap")
}

fn check_lanes(agents: &Agents, lanes: &LaneSet) -> Checked {
    let is_in_use = |lane: u32| lanes.lanes.get(lane as usize).is_some_and(|lane| !lane.points.is_empty());
    for claims in agents.bodies.iter().map(|body| &body.claims) {
        ensure(claims.current.is_some() || claims.next.is_none(), "a claim on the next lane follows a current one")?;
        for claim in claims.current.iter().chain(&claims.next) {
            ensure(is_in_use(claim.lane), "a claimed lane exists")?;
            ensure(claim.stop >= claim.entry && claim.entry >= claim.exit, "a claim's places are in order")?;
        }
    }
    let mut opposed = lanes.conflicts.iter().flat_map(|conflict| conflict.lanes);
    ensure(opposed.all(is_in_use), "both lanes of a conflict exist")
}

fn check_tickets(agents: &Agents, links: &LinkQueues) -> Checked {
    ensure(links.tickets.iter().all(|entry| (entry.1 as usize) < agents.len()), "a ticket's agent exists")?;
    ensure(links.tickets.iter().all(|entry| entry.0.number <= links.ticket_count), "each ticket has been drawn")?;
    // A ticket that its agent has dropped stays listed until the next step.
    let held = links.tickets.iter().filter(|entry| agents.move_states[entry.1 as usize].ticket.get() == Some(entry.0));
    let agrees = lists_exactly(agents, held.map(|entry| entry.1 as usize), |state| state.ticket.get().is_some());
    ensure(agrees, "each ticket that an agent holds is in its link's queue once")
}

fn check_formations(agents: &Agents, formations: &Formations) -> Checked {
    let mut members = BTreeSet::new();
    for (&id, formation) in &formations.by_id {
        ensure(id < formations.next_id, "each formation's id has been given out")?;
        let mut slots = BTreeSet::new();
        // A member whose move has ended stays listed until the next step.
        for member in &formation.members {
            ensure(member.request.agent.index() < agents.len(), "a member's agent exists")?;
            ensure(members.insert((id, member.request)), "a formation lists each member once")?;
            ensure(member.slot.is_none_or(|slot| slots.insert(slot)), "no two members share a slot")?;
        }
    }
    let are_listed = agents.move_states.iter().flat_map(MoveState::moves).all(|own| match own.request.target {
        Target::Slot(id) => members.contains(&(id.0, own.id)),
        _ => true,
    });
    ensure(are_listed, "a move to a slot is a member of its formation")
}

#[cfg(test)]
mod tests {
    use crate::*;

    fn crowd_in_formation() -> Crowd {
        let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default()).unwrap();
        let mut crowd = Crowd::new(World::new(mesh));
        let agents = [1.0, 3.0, 5.0].map(|x| crowd.spawn(Agent::at([x, 0.0, 1.0])).unwrap());
        crowd.start_moves_in_formation(&agents[..2], Move::to([4.0, 0.0, 6.0]), Formation::line()).unwrap();
        crowd.despawn(agents[2]).unwrap();
        crowd
    }

    #[test]
    fn names_the_invariant_that_is_broken() {
        type Damage = fn(&mut Crowd);
        let cases: [(Damage, &str); 8] = [
            (|crowd| _ = crowd.agents.routes.pop(), "one length"),
            (|crowd| crowd.agents.free.push(2), "free list"),
            (|crowd| crowd.agents.bodies[1].position.x = f32::NAN, "at agent 1: positions"),
            (|crowd| crowd.agents.bodies[0].place.poly_ref.index = 1000, "polygon"),
            (|crowd| crowd.searches.queue.clear(), "search queue"),
            (|crowd| crowd.moves.admission.running += 1, "running moves"),
            (|crowd| crowd.formations.by_id.clear(), "member of its formation"),
            (|crowd| crowd.agents.is_asleep[0] = true, "sleeping"),
        ];
        crowd_in_formation().validate().unwrap();
        for (damage, expected) in cases {
            let mut crowd = crowd_in_formation();
            damage(&mut crowd);
            let message = crowd.validate().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
