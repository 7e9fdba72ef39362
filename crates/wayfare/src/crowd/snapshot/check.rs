//! Checks every index in a snapshot that was read, and every value that a call would have refused.

use super::Snapshot;
use crate::crowd::api::{Target, check_point};
use crate::crowd::state::{Agents, Order, Walk};
use crate::error::Error;
use crate::file::{check_count, damaged, require};
use crate::mesh::{MeshPoint, NavMesh};
use crate::world::World;

pub fn has_place(mesh: &NavMesh, place: MeshPoint) -> bool {
    let is_there = mesh
        .0
        .linked_tiles
        .get(place.key.slot)
        .is_some_and(|linked_tile| (place.key.index as usize) < linked_tile.tile().len());
    is_there && is_near(place.position)
}

/// Agents can be a little past the limit, where the mesh is.
pub fn is_near(point: glam::Vec3) -> bool {
    check_point("point", point / 2.0).is_ok()
}

pub fn check_agents(agents: &Agents, world: &World) -> Result<(), Error> {
    let count = agents.len();
    let lengths =
        [agents.specs.len(), agents.walks.len(), agents.minds.len(), agents.touches.len(), agents.is_asleep.len()];
    require(lengths == [count; 5], "an agent is not whole")?;
    require((1..=world.agent_types().count()).contains(&agents.meshes.len()), "an agent type is missing")?;
    let is_free = |&index: &u32| agents.minds.get(index as usize).is_some_and(|mind| !mind.is_alive);
    require(agents.free.iter().all(is_free), "an agent is in two places")?;
    check_count(agents.tick)?;
    (0..count).try_for_each(|index| check_agent(agents, index))
}

fn check_agent(agents: &Agents, index: usize) -> Result<(), Error> {
    let (body, mind, exists) =
        (&agents.bodies[index], &agents.minds[index], |other: u32| (other as usize) < agents.len());
    agents.specs[index].validate().map_err(damaged)?;
    let mesh = agents.meshes.get(body.kind.index()).ok_or_else(|| damaged("an agent has no mesh"))?;
    let is_placed = [body.position, body.before, body.place.position, body.velocity].into_iter().all(is_near);
    require(
        is_placed && (!body.has_place() || agents.specs[index].fly || has_place(mesh, body.place)),
        "an agent is off the mesh",
    )?;
    let is_on_link = mind.crossing.get().is_some()
        || agents.walks[index].corners.iter().any(|corner| corner.link.is_some() || corner.gate.is_some());
    let is_walking = is_on_link || !(agents.walks[index].is_aloft || agents.walks[index].corners.is_empty());
    require(!(agents.specs[index].fly && (is_walking || !agents.walks[index].outline.is_empty())), "a flier walks")?;
    require(is_sound(&agents.walks[index], body.cursor), "a route is not whole")?;
    let leader = body.precedence.giving_way.map(|way| way.leader);
    let others = [body.jostle.quarry, body.claims.rival, body.precedence.follower, leader];
    let near = agents.near.iter().flat_map(|near| near.of(index)).chain(agents.touches[index].others());
    require(others.into_iter().flatten().chain(near.copied()).all(exists), "an agent is missing")?;
    require(body.steering.is_none_or(is_near), "a velocity is out of range")?;
    mind.order.iter().chain(mind.set_aside.as_deref()).try_for_each(|order| check_order(agents, index, order))
}

fn check_order(agents: &Agents, index: usize, order: &Order) -> Result<(), Error> {
    order.request.validate().map_err(damaged)?;
    let has_target = !matches!(order.request.target, Target::Agent(id) if id.index() >= agents.len());
    require(has_target && order.id.agent == agents.id(index) && agents.minds[index].is_alive, "an agent is missing")?;
    let is_in_range = is_near(order.goal) && is_near(order.spot) && order.watch.attempts.max(order.discards) < 1 << 30;
    require(is_in_range, "a move is out of range").and(check_count(order.leg))
}

fn is_sound(walk: &Walk, cursor: usize) -> bool {
    let has_link = |gate: usize| gate + 1 < walk.corners.len() && walk.corners[gate].link.is_some();
    (walk.corners.is_empty() || (cursor < walk.corners.len() && walk.corners.len() > 1))
        && walk
            .corners
            .iter()
            .all(|corner| is_near(corner.position) && corner.gate.is_none_or(|gate| has_link(gate as usize)))
        && walk.outline.iter().all(|&portal| is_near(portal))
}

impl Snapshot {
    pub(super) fn check(&self) -> Result<(), Error> {
        let (searches, society, counters) = (&self.searches, &self.society, &self.counters);
        self.settings.validate().map_err(damaged)?;
        society.squads.values().try_for_each(|squad| squad.formation.validate().map_err(damaged))?;
        let members = society.squads.values().flat_map(|squad| &squad.members).map(|member| &member.request);
        let mut agents = (searches.queue.iter().chain(&searches.long_queue).map(|&index| index as usize))
            .chain(searches.slots.iter().filter_map(|slot| Some(slot.job?.agent)))
            .chain(self.tickets.iter().map(|ticket| ticket.1 as usize))
            .chain(society.hopefuls.iter().chain(members).map(|request| request.agent.index()));
        require(agents.all(|index| index < self.agents.len()), "an agent is missing")?;
        let claims = self.agents.bodies.iter().flat_map(|body| body.claims.current.into_iter().chain(body.claims.next));
        let mut lanes = claims.map(|claim| claim.lane).chain(self.lanes.conflicts.iter().flat_map(|it| it.lanes));
        require(lanes.all(|lane| (lane as usize) < self.lanes.lanes.len()), "a lane is missing")?;
        let is_placed = |index: usize| self.agents.bodies[index].has_place();
        let are_placed = (0..self.agents.len()).all(|index| is_placed(index) || !self.agents.minds[index].is_pending());
        let mut searching = searches.slots.iter().filter_map(|slot| Some(slot.job?.agent));
        let are_known = searching.all(|index| self.agents.minds[index].is_searching);
        require(are_placed && are_known && searches.turn < searches.slots.len(), "a search has no agent")?;
        require(self.log.shown <= self.log.events.len() && society.active < u32::MAX / 2, "a count is out of range")?;
        let own = [counters.requests, counters.crossings, counters.tickets, counters.formations];
        own.into_iter().chain([searches.debt, society.counts, self.flows.made]).try_for_each(check_count)
    }
}
