//! The queues at links of limited capacity. An agent draws a numbered ticket, and the lowest numbers go first.

use crate::crowd::agents::{Agents, LinkTicket};
use crate::crowd::api::{Agent, AgentState};
use crate::math::geometry::greater;
use crate::world::World;

#[derive(Clone, Debug, Default)]
pub struct LinkQueues {
    /// The tickets for all links, each with its agent's index. A ticket counts only while that agent still holds it.
    pub tickets: Vec<(LinkTicket, u32)>,
    /// How many tickets have been drawn, which is also the number of the last.
    pub ticket_count: u64,
    /// The number that the next crossing gets.
    pub next_crossing: u64,
}

/// An agent passes its place on after it has got no nearer to the link for this many seconds.
const PASS_ON_SECONDS: f32 = 1.5;

/// How much room an agent takes in a queue, in metres.
pub fn spacing(agent: &Agent) -> f32 {
    greater(2.0 * agent.radius, 0.2)
}

impl LinkQueues {
    /// Gives the free places on each link to those that came first, from whichever side, and lines up the rest.
    pub fn serve(&mut self, world: &World, agents: &mut Agents) {
        self.tickets.retain(|&(ticket, agent)| agents.move_states[agent as usize].ticket.get() == Some(ticket));
        self.tickets.sort_unstable_by_key(|(ticket, _)| (ticket.link, ticket.number));
        for queue in self.tickets.chunk_by_mut(|a, b| a.0.link == b.0.link) {
            let capacity = world.link(queue[0].0.link).ok().and_then(|link| link.capacity).unwrap_or(u32::MAX);
            pass_on_held_place(queue, agents);
            let mut lengths = [0.0; 2];
            // Places are granted in order, so those that hold one are always at the front.
            for (rank, (ticket, agent)) in (0..).zip(queue) {
                let (body, length) =
                    (&mut agents.bodies[*agent as usize], &mut lengths[usize::from(ticket.is_forward)]);
                if !ticket.is_granted && rank < capacity {
                    ticket.is_granted = true;
                    body.link_wait.set(None);
                    agents.move_states[*agent as usize].ticket.set(*ticket);
                } else if !ticket.is_granted {
                    *length += spacing(&agents.params[*agent as usize]);
                    body.link_wait.set(*length);
                }
            }
        }
    }
}

/// If an agent has a place but cannot get to the link, gives its ticket to the nearest that waits before it. In single
/// file, the order of the tickets need not be that of the agents.
fn pass_on_held_place(queue: &mut [(LinkTicket, u32)], agents: &mut Agents) -> Option<()> {
    let is_held = |&(ticket, agent): &(LinkTicket, u32)| {
        let body = &agents.bodies[agent as usize];
        ticket.is_granted && body.state == AgentState::OnMesh && body.right_of_way.delay > PASS_ON_SECONDS
    };
    let held = queue.iter().position(is_held)?;
    let distance = |k: usize| {
        let (route, body) = (&agents.routes[queue[k].1 as usize], &agents.bodies[queue[k].1 as usize]);
        route.next_link(body.cursor, body.place.at()).map_or(f32::INFINITY, |link| link.1)
    };
    let waits = |&k: &usize| !queue[k].0.is_granted && queue[k].0.is_forward == queue[held].0.is_forward;
    let nearest = (0..queue.len()).filter(waits).min_by_key(|&k| distance(k).to_bits());
    let nearest = nearest.filter(|&nearest| distance(nearest) < distance(held))?;
    (queue[held].1, queue[nearest].1) = (queue[nearest].1, queue[held].1);
    for (ticket, agent) in [queue[held], queue[nearest]] {
        agents.move_states[agent as usize].ticket.set(ticket);
    }
    agents.bodies[queue[held].1 as usize].link_wait.set(None);
    Some(())
}
