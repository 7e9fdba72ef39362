//! Checks every index in a snapshot that was read, and every value that a call would have refused.

use super::state::Snapshot;
use crate::crowd::agents::{ActiveMove, AgentRoute, Agents};
use crate::crowd::api::{Target, check_point};
use crate::error::Error;
use crate::file::{check_count, damaged, require};
use crate::mesh::{MeshPoint, NavMesh};
use crate::world::World;

/// Whether a place's polygon exists in a mesh, and its position is in range.
pub fn is_on_mesh(mesh: &NavMesh, place: MeshPoint) -> bool {
    let is_there = mesh
        .0
        .linked_tiles
        .get(place.poly_ref.slot)
        .is_some_and(|linked| (place.poly_ref.index as usize) < linked.tile().len());
    is_there && is_near(place.position)
}

/// Whether a point is within twice the limit on coordinates. The mesh, and so an agent, can reach a little past the
/// limit.
pub fn is_near(point: glam::Vec3) -> bool {
    check_point("point", point / 2.0).is_ok()
}

pub fn check_agents(agents: &Agents, world: &World) -> Result<(), Error> {
    let count = agents.len();
    let lengths = [
        agents.params.len(),
        agents.routes.len(),
        agents.move_states.len(),
        agents.touches.len(),
        agents.is_asleep.len(),
    ];
    require(lengths == [count; 5], "an agent is not whole")?;
    require((1..=world.agent_types().count()).contains(&agents.meshes.len()), "an agent type is missing")?;
    let is_free = |&index: &u32| agents.move_states.get(index as usize).is_some_and(|move_state| !move_state.is_alive);
    require(agents.free.iter().all(is_free), "an agent is in two places")?;
    check_count(agents.tick)?;
    (0..count).try_for_each(|index| check_agent(agents, index))
}

fn check_agent(agents: &Agents, index: usize) -> Result<(), Error> {
    let (body, move_state, exists) =
        (&agents.bodies[index], &agents.move_states[index], |other: u32| (other as usize) < agents.len());
    agents.params[index].validate().map_err(damaged)?;
    let mesh = agents.meshes.get(body.agent_type.index()).ok_or_else(|| damaged("an agent has no mesh"))?;
    let is_placed =
        [body.position, body.previous_position, body.place.position, body.velocity].into_iter().all(is_near);
    require(
        is_placed && (!body.has_place() || agents.params[index].fly || is_on_mesh(mesh, body.place)),
        "an agent is off the mesh",
    )?;
    let is_on_link = move_state.crossing.get().is_some()
        || agents.routes[index].corners.iter().any(|corner| corner.link.is_some() || corner.next_link.is_some());
    let is_walking = is_on_link || !(agents.routes[index].is_flying || agents.routes[index].corners.is_empty());
    require(!(agents.params[index].fly && (is_walking || !agents.routes[index].portals.is_empty())), "a flier walks")?;
    require(is_route_sound(&agents.routes[index], body.cursor), "a route is not whole")?;
    require(agents.known_to(index).all(exists), "an agent is missing")?;
    let may_sleep = body.is_at_rest(&agents.params[index], move_state);
    require(may_sleep || !agents.is_asleep[index], "an agent sleeps although it is moving")?;
    require(body.steering.get().is_none_or(is_near), "a velocity is out of range")?;
    move_state.moves().try_for_each(|active| check_move(agents, index, active))
}

fn check_move(agents: &Agents, index: usize, active: &ActiveMove) -> Result<(), Error> {
    active.request.validate().map_err(damaged)?;
    let has_target = !matches!(active.request.target, Target::Agent(id) if id.index() >= agents.len());
    require(
        has_target && active.id.agent == agents.id(index) && agents.move_states[index].is_alive,
        "an agent is missing",
    )?;
    let is_in_range =
        is_near(active.goal) && is_near(active.target_point) && active.watch.attempts.max(active.discards) < 1 << 30;
    require(is_in_range, "a move is out of range").and(check_count(active.leg))
}

/// Whether following a route from the corner `cursor` meets only corners that exist and are in range.
pub fn is_route_sound(route: &AgentRoute, cursor: usize) -> bool {
    let has_link = |next_link: usize| next_link + 1 < route.corners.len() && route.corners[next_link].link.is_some();
    (route.corners.is_empty() || (cursor < route.corners.len() && route.corners.len() > 1))
        && route.corners.iter().all(|corner| {
            is_near(corner.position) && corner.next_link.is_none_or(|next_link| has_link(next_link as usize))
        })
        && route.portals.iter().all(|&portal| is_near(portal))
}

impl Snapshot {
    pub(super) fn check(&self) -> Result<(), Error> {
        let Self { searches, formations, admission, links, .. } = self;
        self.settings.validate().map_err(damaged)?;
        formations.by_id.values().try_for_each(|formation| formation.shape.validate().map_err(damaged))?;
        let members = formations.by_id.values().flat_map(|formation| &formation.members).map(|member| &member.request);
        let mut agents = (searches.queue.iter().chain(&searches.long_queue).map(|&index| index as usize))
            .chain(searches.slots.iter().filter_map(|slot| Some(slot.job?.agent)))
            .chain(links.tickets.iter().map(|ticket| ticket.1 as usize))
            .chain(admission.waiting.iter().chain(members).map(|request| request.agent.index()));
        require(agents.all(|index| index < self.agents.len()), "an agent is missing")?;
        let claims = self.agents.bodies.iter().flat_map(|body| body.claims.current.into_iter().chain(body.claims.next));
        let mut lanes = claims.map(|claim| claim.lane).chain(self.lanes.conflicts.iter().flat_map(|it| it.lanes));
        require(lanes.all(|lane| (lane as usize) < self.lanes.lanes.len()), "a lane is missing")?;
        let is_placed = |index: usize| self.agents.bodies[index].has_place();
        let are_placed =
            (0..self.agents.len()).all(|index| is_placed(index) || !self.agents.move_states[index].is_pending());
        let mut searching = searches.slots.iter().filter_map(|slot| Some(slot.job?.agent));
        let are_known = searching.all(|index| self.agents.move_states[index].is_searching);
        require(are_placed && are_known && searches.turn < searches.slots.len(), "a search has no agent")?;
        require(
            self.log.shown <= self.log.events.len() && admission.running < u32::MAX / 2,
            "a count is out of range",
        )?;
        let own = [self.next_request, links.next_crossing, links.ticket_count, formations.next_id];
        own.into_iter().chain([searches.debt, self.congestion.counts, self.flows.made]).try_for_each(check_count)
    }
}
