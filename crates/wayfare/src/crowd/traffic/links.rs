//! Lets an agent that comes to a link draw a ticket if the link has a capacity, wait for its turn, and start to cross.

use super::context::TrafficContext;
use super::link_queues::spacing;
use crate::crowd::agents::{LaneClaim, LinkCrossing, LinkTicket, RouteEnd};
use crate::crowd::api::{AgentState, CrossingId, EventKind};
use crate::math::geometry::{greater, lesser, to_xz};
use crate::mesh::LinkId;

/// However slow an agent is, it crosses a link at no less than this many metres a second.
const LEAST_SPEED: f32 = 0.01;

/// An agent that has got no further for this many seconds enters a link from further away, since another may stand on
/// its start and have no room to make way.
const HELD_SECONDS: f32 = 1.0;
/// It does so from up to this many radii away.
const HELD_RADII: f32 = 2.5;

impl TrafficContext<'_> {
    /// Lets an agent near a link queue for it, or enter it.
    pub fn approach_link(&mut self, index: usize) {
        let (agent, body, route) =
            (&self.agents.params[index], &mut self.agents.bodies[index], &self.agents.routes[index]);
        let (move_state, dt) = (&mut self.agents.move_states[index], self.agents.dt);
        let ticket = move_state.ticket.take();
        body.link_wait.set(None);
        let Some((next_link, distance)) = route.next_link(body.cursor, body.place.at()) else { return };
        let warning = agent.speed * (agent.speed / (2.0 * agent.braking()) + 2.0 * dt) + 3.0 * spacing(agent);
        let ([entry, exit], Some(id)) =
            ([next_link, next_link + 1].map(|k| route.corners[k].position), route.corners[next_link].link.get())
        else {
            return;
        };
        if distance > if ticket.is_some() { 2.0 * warning } else { warning } || body.is_stopped {
            return;
        }
        // An agent that waits for a lane must not keep the link from those who hold the opposed one.
        let is_lane_first = |claim: LaneClaim| !claim.is_granted && claim.stop > body.remaining - distance;
        if body.claims.is_waiting || body.claims.current.is_some_and(is_lane_first) {
            return;
        }
        body.link_wait.set(spacing(agent));
        // An edit that is not published yet will bring a new path.
        let Some(link) = self.world.link(id).ok().filter(|link| link.enabled) else { return };
        let is_forward =
            entry.distance(link.from) + exit.distance(link.to) <= entry.distance(link.to) + exit.distance(link.from);
        if link.capacity.is_some() {
            let kept = ticket.filter(|ticket| ticket.link == id && ticket.is_forward == is_forward);
            move_state.ticket.set(kept.unwrap_or_else(|| {
                self.traffic.links.ticket_count += 1;
                let ticket =
                    LinkTicket { link: id, number: self.traffic.links.ticket_count, is_forward, is_granted: false };
                self.traffic.links.tickets.push((ticket, index as u32));
                ticket
            }));
        }
        if route.ending == RouteEnd::Outdated || move_state.ticket.get().is_some_and(|ticket| !ticket.is_granted) {
            return;
        }
        body.link_wait.set(None);
        let radius = spacing(agent) / 2.0;
        let reach = match body.right_of_way.delay > HELD_SECONDS {
            true => HELD_RADII * radius,
            false => greater(lesser(to_xz(body.velocity).length() * dt, radius), radius / 2.0),
        };
        if body.cursor == next_link && distance <= reach {
            self.enter_link(index, id, is_forward);
        }
    }

    fn enter_link(&mut self, index: usize, id: LinkId, is_forward: bool) -> Option<()> {
        let (link, route, body) = (self.world.link(id).ok()?, &self.agents.routes[index], &self.agents.bodies[index]);
        let Some(landing) = self.agents.ground(index).under(route.corners[body.cursor + 1].position) else {
            self.searches.replan(self.agents, index);
            return None;
        };
        let crossing = LinkCrossing {
            id: CrossingId { number: self.traffic.links.next_crossing, agent: self.agents.id(index) },
            link: id,
            request: self.agents.move_states[index].active.as_ref()?.id,
            start: body.position,
            is_forward,
            far_end: if is_forward { link.to } else { link.from },
            seconds: 0.0,
            is_manual: link.manual,
            is_returning: false,
        };
        self.traffic.links.next_crossing += 1;
        let (from, to, manual) = (body.position, landing.position, link.manual);
        let (is_leaping, offset) = (link.is_airborne(), to - from);
        let length = if is_leaping { to_xz(offset).length() + offset.y.abs() } else { offset.length() };
        let walked = length / greater(self.agents.params[index].speed, LEAST_SPEED);
        let (body, move_state) = (&mut self.agents.bodies[index], &mut self.agents.move_states[index]);
        body.transit_seconds = if manual { f32::INFINITY } else { link.seconds.unwrap_or(walked) };
        (body.state, body.place, body.bottleneck) = (AgentState::OnLink, landing, None);
        body.is_leaping = is_leaping;
        body.halt();
        body.cursor = (body.cursor + 2).min(route.corners.len() - 1);
        body.remaining = route.remaining(body.cursor, landing.position);
        move_state.crossing.set(crossing);
        if move_state.is_searching {
            // The search under way began on this side of the link.
            self.searches.replan(self.agents, index);
        }
        self.log.emit(
            self.agents,
            index,
            EventKind::CrossingStarted { crossing: crossing.id, link: id, from, to, manual },
        );
        Some(())
    }
}
