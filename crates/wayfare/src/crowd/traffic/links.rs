//! Agents that come to a link: their turn, and entering it.

use crate::crowd::api::{Agent, AgentState, CrossingId, EventKind};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Crossing, Ending, Ticket};
use crate::math::geometry::{greater, lesser, plan};
use crate::mesh::LinkId;

/// However slow an agent is, it crosses a link at this many metres a second.
const LEAST_SPEED: f32 = 0.01;

/// How much room an agent takes in a queue, in metres.
fn spacing(agent: &Agent) -> f32 {
    greater(2.0 * agent.radius, 0.2)
}

impl Crowd {
    /// Lets an agent near a link queue for it, or enter it.
    pub(in crate::crowd) fn approach_link(&mut self, index: usize) {
        let (agent, body, walk) =
            (&self.agents.specs[index], &mut self.agents.bodies[index], &self.agents.walks[index]);
        let (mind, dt) = (&mut self.agents.minds[index], self.agents.dt);
        let ticket = mind.ticket.take();
        body.hold = None;
        let Some((gate, distance)) = walk.gate(body.cursor, body.place.at()) else { return };
        let warning = agent.speed * (agent.speed / (2.0 * agent.braking()) + 2.0 * dt) + 3.0 * spacing(agent);
        let ([entry, exit], Some(id)) = ([gate, gate + 1].map(|k| walk.corners[k].position), walk.corners[gate].link)
        else {
            return;
        };
        if distance > if ticket.is_some() { 2.0 * warning } else { warning } || body.is_stopped {
            return;
        }
        body.hold = Some(spacing(agent));
        // An edit that is not published yet will bring a new path.
        let Some(link) = self.world.link(id).ok().filter(|link| link.enabled) else { return };
        let is_forward =
            entry.distance(link.from) + exit.distance(link.to) <= entry.distance(link.to) + exit.distance(link.from);
        if link.capacity.is_some() {
            let kept = ticket.filter(|ticket| ticket.link == id && ticket.is_forward == is_forward);
            mind.ticket.set(kept.unwrap_or_else(|| {
                self.counters.tickets += 1;
                let ticket = Ticket { link: id, number: self.counters.tickets, is_forward, is_granted: false };
                self.tickets.push((ticket, index as u32));
                ticket
            }));
        }
        if walk.ending == Ending::Outdated || mind.ticket.get().is_some_and(|ticket| !ticket.is_granted) {
            return;
        }
        body.hold = None;
        let radius = spacing(agent) / 2.0;
        if body.cursor == gate && distance <= greater(lesser(plan(body.velocity).length() * dt, radius), radius / 2.0) {
            self.enter_link(index, id, is_forward);
        }
    }

    fn enter_link(&mut self, index: usize, id: LinkId, is_forward: bool) -> Option<()> {
        let (link, walk, body) = (self.world.link(id).ok()?, &self.agents.walks[index], &self.agents.bodies[index]);
        let Some(landing) = self.agents.ground(index).under(walk.corners[body.cursor + 1].position) else {
            self.replan(index);
            return None;
        };
        let crossing = Crossing {
            id: CrossingId { number: self.counters.crossings, agent: self.agents.id(index) },
            link: id,
            request: self.agents.minds[index].order.as_ref()?.id,
            start: body.position,
            is_forward,
            far_end: if is_forward { link.to } else { link.from },
            seconds: 0.0,
            is_manual: link.manual,
            is_returning: false,
        };
        self.counters.crossings += 1;
        let (from, to, manual) = (body.position, landing.position, link.manual);
        let (is_leaping, offset) = (link.is_airborne(), to - from);
        let length = if is_leaping { plan(offset).length() + offset.y.abs() } else { offset.length() };
        let walked = length / greater(self.agents.specs[index].speed, LEAST_SPEED);
        let (body, mind) = (&mut self.agents.bodies[index], &mut self.agents.minds[index]);
        body.transit = if manual { f32::INFINITY } else { link.seconds.unwrap_or(walked) };
        (body.state, body.place, body.bottleneck) = (AgentState::OnLink, landing, None);
        body.is_leaping = is_leaping;
        body.halt();
        body.cursor = (body.cursor + 2).min(walk.corners.len() - 1);
        body.remaining = walk.remaining(body.cursor, landing.position);
        mind.crossing.set(crossing);
        if mind.is_searching {
            // That search began on this side.
            self.replan(index);
        }
        self.emit(index, EventKind::CrossingStarted { crossing: crossing.id, link: id, from, to, manual });
        Some(())
    }

    /// Gives the free places on each link to those that came first, from whichever side, and lines up the rest.
    pub(in crate::crowd) fn serve_queues(&mut self) {
        let minds = &mut self.agents.minds;
        self.tickets.retain(|&(ticket, agent)| minds[agent as usize].ticket.get() == Some(ticket));
        self.tickets.sort_unstable_by_key(|(ticket, _)| (ticket.link, ticket.number));
        for queue in self.tickets.chunk_by_mut(|a, b| a.0.link == b.0.link) {
            let capacity = self.world.link(queue[0].0.link).ok().and_then(|link| link.capacity).unwrap_or(u32::MAX);
            let mut lengths = [0.0; 2];
            // Places are granted in order, so those that hold one are always at the front.
            for (rank, (ticket, agent)) in (0..).zip(queue) {
                let (body, length) =
                    (&mut self.agents.bodies[*agent as usize], &mut lengths[usize::from(ticket.is_forward)]);
                if !ticket.is_granted && rank < capacity {
                    (ticket.is_granted, body.hold) = (true, None);
                    minds[*agent as usize].ticket.set(*ticket);
                } else if !ticket.is_granted {
                    *length += spacing(&self.agents.specs[*agent as usize]);
                    body.hold = Some(*length);
                }
            }
        }
    }
}
