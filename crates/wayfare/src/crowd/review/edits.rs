//! Publishes the world's edits, and carries the agents over to the new version.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::eviction::{step_out_reach, step_out_seconds};
use crate::crowd::api::{AgentState, Driver, EventKind, Publishing};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Ending, Space, distance, slack};
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::math::geometry::{greater, lesser, plan};
use crate::mesh::{MeshPoint, NavMesh};
use crate::world::{Changes, Link};

/// A way that has opened is worth a search if it may be under this share of the one that an agent has.
const CLEARLY_SHORTER: f32 = 0.9;

impl Crowd {
    pub(in crate::crowd) fn publish(&mut self) -> Result<(), Error> {
        self.world.advance(self.agents.dt)?;
        if let Some(age) = self.world.age_publish() {
            let is_due = match self.settings.publishing {
                Publishing::WhenReady => !self.world.is_busy(),
                _ => age >= self.settings.background_ticks,
            };
            if !is_due {
                return Ok(());
            }
            // The edits of a publish that the game cancelled are pending again.
            self.world
                .finish_publish()
                .or_else(|error| if error == Error::Cancelled { Ok(None) } else { Err(error) })?;
        }
        match self.settings.publishing {
            _ if !self.world.has_edits() => Ok(()),
            Publishing::InStep => self.world.publish().map(drop),
            _ => self.world.publish_in_background().map(drop),
        }
    }

    /// Reacts to all that has been published since the last call.
    pub(in crate::crowd) fn catch_up(&mut self) {
        let journal = self.world.take_journal();
        let published = || self.world.agent_types().filter_map(|kind| self.world.mesh_for(kind).ok());
        let address = |mesh: &NavMesh| Arc::as_ptr(&mesh.0);
        let tree = |volume: Option<&Volume>| volume.map(|volume| Arc::as_ptr(&volume.0));
        let has_same_volume = tree(self.world.volume()) == tree(self.agents.volume.as_ref());
        if journal.is_some() && has_same_volume && published().map(address).eq(self.agents.meshes.iter().map(address)) {
            return;
        }
        let old = std::mem::replace(&mut self.agents.meshes, published().cloned().collect());
        let old_volume = std::mem::replace(&mut self.agents.volume, self.world.volume().cloned());
        self.flows.carry_over(&self.agents.meshes, journal.as_ref());
        self.scratch.forget_meshes(self.agents.meshes.len());
        self.nearby.forget();
        self.searches
            .enclosures
            .0
            .retain(|known| journal.as_ref().is_some_and(|changes| !known.is_breached_by(changes)));
        self.scratch.query.set_mesh(self.world.mesh());
        for slot in &mut self.searches.slots {
            match (slot.job, &journal) {
                (Some(_), Some(changes)) => slot.missed.absorb(changes),
                (Some(_), None) => {}
                (None, _) => slot.search.cancel().set_mesh(self.world.mesh()),
            }
        }
        self.agents.is_asleep.fill(false);
        let mut evicted = Vec::new();
        for index in 0..self.agents.len() {
            let state = self.agents.bodies[index].state;
            match &journal {
                Some(changes) => self.carry_over(index, (&old, old_volume.as_ref()), changes),
                None => self.immigrate(index),
            }
            evicted.extend((self.agents.bodies[index].state != state).then_some(index));
        }
        self.spread_evicted(evicted);
    }

    fn carry_over(&mut self, index: usize, (old, volume): (&[NavMesh], Option<&Volume>), changes: &Changes) {
        let body = self.agents.bodies[index];
        let old = &old[body.kind.index()];
        let stands = body.state == AgentState::OnMesh
            && match self.agents.space(index) {
                Space::Ground(ground) => {
                    ground.mesh.key(old.0.id(body.place.key)).is_ok() && ground.allows(body.place.key)
                }
                Space::Sky(sky) => !changes.crosses_flight([body.position; 2]) || sky.at(body.position).is_some(),
                Space::Void => false,
            };
        if !stands {
            let reach = step_out_reach(changes, body.position);
            self.relocate_within(index, &Space::new(&self.agents.specs[index], old, volume), reach);
        }
        let (body, mind) = (&self.agents.bodies[index], &mut self.agents.minds[index]);
        if changes.may_have_opened {
            mind.forget_dead_end();
        }
        if self.agents.walks[index].is_outdated_by(changes, body.cursor, body.place.position) {
            if mind.is_searching {
                // The search goes on, and its result is checked against the edits.
                self.agents.walks[index].ending = Ending::Outdated;
            } else {
                self.replan(index);
            }
        } else if changes.may_have_opened && self.may_be_shortened(index, changes) {
            self.agents.minds[index].order.iter_mut().for_each(|order| order.is_in_doubt = true);
        }
    }

    /// Whether a straight way through something that has changed would be clearly shorter than an agent's route.
    fn may_be_shortened(&self, index: usize, changes: &Changes) -> bool {
        let (body, walk) = (&self.agents.bodies[index], &self.agents.walks[index]);
        let Some(end) = walk.end() else { return false };
        if walk.is_aloft {
            let gap = |point: Vec3, &(min, max): &(Vec3, Vec3)| point.distance(point.clamp(min, max));
            let through = |bounds| greater(gap(body.position, bounds) + gap(end, bounds), body.position.distance(end));
            return changes.air.iter().any(|bounds| through(bounds) < CLEARLY_SHORTER * body.remaining);
        }
        let (at, end) = (body.place.at(), plan(end));
        let through_box = |&(min, max): &(Vec3, Vec3)| {
            let gap = |point: Vec2| point.distance(point.clamp(plan(min), plan(max)));
            greater(gap(at) + gap(end), at.distance(end))
        };
        let through_link = |link: &Link| {
            let [from, to] = [link.from, link.to].map(plan);
            lesser(at.distance(from) + to.distance(end), at.distance(to) + from.distance(end))
        };
        let links = changes.links.iter().filter_map(|&id| self.world.link(id).ok()).filter(|link| link.enabled);
        let mut lengths = changes.bounds.iter().map(through_box).chain(links.map(through_link));
        lengths.any(|length| length < CLEARLY_SHORTER * body.remaining)
    }

    /// Puts an agent into a world that has taken the place of its own.
    fn immigrate(&mut self, index: usize) {
        self.agents.bodies[index].kind = self.kind_for(&self.agents.specs[index]).unwrap_or_default();
        let body = &self.agents.bodies[index];
        if body.state != AgentState::Disabled {
            let point = body.destination();
            self.displace(index, self.agents.space(index).snap_place(point, self.settings.snap), point);
        }
    }

    /// Finds an agent's place anew. It had its old one on `old`.
    pub(in crate::crowd) fn relocate(&mut self, index: usize, old: &Space) {
        self.relocate_within(index, old, f32::INFINITY);
    }

    /// The same, if any way out of what covers the agent is within `reach`.
    fn relocate_within(&mut self, index: usize, old: &Space, reach: f32) {
        let body = self.agents.bodies[index];
        match body.state {
            AgentState::Disabled => {}
            AgentState::OnLink => self.relocate_landing(index),
            _ => match self.refuge(index, old, lesser(reach, self.settings.step_out_distance)) {
                Ok(place) => self.step_out(index, place),
                Err(state) if state == body.state => {}
                Err(state) => {
                    self.displace(index, Err(state), body.position);
                    self.agents.minds[index].is_buried = state == AgentState::OffMesh && body.has_place();
                }
            },
        }
    }

    /// The ground under an agent, or the nearest that it can get to without passing through a wall.
    fn refuge(&self, index: usize, old: &Space, furthest: f32) -> Result<MeshPoint, AgentState> {
        let (space, body) = (self.agents.space(index), &self.agents.bodies[index]);
        if !body.has_place() {
            let is_buried = self.agents.minds[index].is_buried;
            let reach = if is_buried { self.agents.specs[index].radius.max(0.1) } else { self.settings.snap };
            return space.snap_place(body.position, reach);
        }
        if let Some(place) = space.under(body.position).or_else(|| space.under(body.place.position)) {
            return Ok(place);
        }
        // An agent on a tile's border is in the tile of its polygon, whichever one its position rounds to.
        if let (Space::Ground(old), Space::Ground(ground)) = (old, &space)
            && ground.mesh.unloaded.at(old.mesh.linked_tile(body.place.key.slot).tile().coord).is_some()
        {
            return Err(AgentState::Unloaded);
        }
        let is_in_sight = |place: MeshPoint| old.sees(body.place, place.position);
        space.nearest_where(body.position, furthest, is_in_sight).ok_or(AgentState::OffMesh)
    }

    fn step_out(&mut self, index: usize, place: MeshPoint) {
        let (agent, body) = (&self.agents.specs[index], &mut self.agents.bodies[index]);
        let Body { state: was, place: old, position, .. } = *body;
        let is_same = |point| distance(place.position, point, agent.fly) <= slack(place.at());
        let goes_on = body.has_place() && is_same(old.position);
        body.place = place;
        let state = if is_same(position) || agent.driver != Driver::Crowd {
            (body.position, body.before) = (place.position, body.before + (place.position - position));
            AgentState::OnMesh
        } else {
            let seconds = step_out_seconds(position.distance(place.position), agent.speed);
            body.transit = if goes_on && was == AgentState::SteppingOut { body.transit } else { seconds };
            AgentState::SteppingOut
        };
        self.set_state(index, state);
        if !goes_on {
            let mind = &mut self.agents.minds[index];
            mind.ticket.take();
            mind.forget_place();
            self.agents.bodies[index].home = place.position;
            self.agents.walks[index].clear();
            self.replan(index);
        }
    }

    pub(in crate::crowd) fn set_state(&mut self, index: usize, state: AgentState) {
        if std::mem::replace(&mut self.agents.bodies[index].state, state) != state {
            self.emit(index, EventKind::StateChanged { state });
        }
    }
}
