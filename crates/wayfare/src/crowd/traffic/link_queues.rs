//! The queues at links of limited capacity. An agent draws a numbered ticket, and the lowest numbers go first.

use crate::crowd::agents::{Agents, LinkTicket};
use crate::crowd::api::Agent;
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

/// How much room an agent takes in a queue, in metres.
pub fn spacing(agent: &Agent) -> f32 {
    greater(2.0 * agent.radius, 0.2)
}

impl LinkQueues {
    /// Gives the free places on each link to those that came first, from whichever side, and lines up the rest.
    pub fn serve(&mut self, world: &World, agents: &mut Agents) {
        let move_states = &mut agents.move_states;
        self.tickets.retain(|&(ticket, agent)| move_states[agent as usize].ticket.get() == Some(ticket));
        self.tickets.sort_unstable_by_key(|(ticket, _)| (ticket.link, ticket.number));
        for queue in self.tickets.chunk_by_mut(|a, b| a.0.link == b.0.link) {
            let capacity = world.link(queue[0].0.link).ok().and_then(|link| link.capacity).unwrap_or(u32::MAX);
            let mut lengths = [0.0; 2];
            // Places are granted in order, so those that hold one are always at the front.
            for (rank, (ticket, agent)) in (0..).zip(queue) {
                let (body, length) =
                    (&mut agents.bodies[*agent as usize], &mut lengths[usize::from(ticket.is_forward)]);
                if !ticket.is_granted && rank < capacity {
                    ticket.is_granted = true;
                    body.link_wait.set(None);
                    move_states[*agent as usize].ticket.set(*ticket);
                } else if !ticket.is_granted {
                    *length += spacing(&agents.params[*agent as usize]);
                    body.link_wait.set(*length);
                }
            }
        }
    }
}
