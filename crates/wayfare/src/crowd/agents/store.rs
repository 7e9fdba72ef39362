//! The arrays that hold all agents. One index finds an agent in each of them.

use std::sync::Arc;

use glam::Vec3;

use super::active_move::ActiveMove;
use super::body::AgentBody;
use super::move_state::MoveState;
use super::position_index::PositionIndex;
use super::route::{AgentRoute, RouteEnd};
use super::tick::{AgentArraysMut, CrowdSummary, TickInput, choice_ticks};
use crate::avoidance::{ContactCandidates, NeighbourLists};
use crate::crowd::api::{Agent, AgentId, AgentState, Driver, RequestId};
use crate::crowd::space::{AgentSpace, GroundSpace, point_tolerance};
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::math::geometry::greater;
use crate::mesh::NavMesh;
use crate::world::World;

#[derive(Clone, Debug, Default)]
pub struct Agents {
    /// For each agent type, the version of the mesh that the agents' places are on.
    pub meshes: Vec<NavMesh>,
    pub volume: Option<Volume>,
    /// How many steps have begun.
    pub tick: u64,
    /// The seconds of the last step.
    pub dt: f32,
    /// What the game has set for each agent.
    pub params: Vec<Agent>,
    pub bodies: Vec<AgentBody>,
    pub routes: Vec<AgentRoute>,
    pub move_states: Vec<MoveState>,
    /// The indices of despawned agents.
    pub free: Vec<u32>,
    /// Whom each agent could touch, as of its last choice of velocity.
    pub touches: Vec<ContactCandidates>,
    /// The neighbour lists of walkers, and those of fliers, as of the last neighbour search.
    pub near: [NeighbourLists; 2],
    /// Whether each agent sleeps. A sleeper stands with no mover near, and costs nothing between neighbour searches.
    pub is_asleep: Vec<bool>,
    /// Whether an agent has been added, changed or put elsewhere since the last neighbour search.
    pub is_dirty: bool,
    /// This is computed again in the first step after `is_dirty` is set.
    pub summary: CrowdSummary,
    /// A cache for spatial queries, which is no part of the simulation's state.
    pub positions: PositionIndex,
}

/// The meshes, by agent type, and the volume that the agents were on before an edit was published.
pub struct OldVersion {
    pub meshes: Vec<NavMesh>,
    pub volume: Option<Volume>,
}

impl Agents {
    pub fn split(&mut self) -> (TickInput<'_>, AgentArraysMut<'_>) {
        let Self {
            meshes,
            volume,
            tick,
            dt,
            params,
            routes,
            bodies,
            move_states,
            touches,
            near,
            is_asleep,
            summary,
            ..
        } = self;
        let (volume, period) = (volume.as_ref(), choice_ticks(*dt));
        let (round, phase) = ((*tick / u64::from(period)) as u32, (*tick % u64::from(period)) as u32);
        let input = TickInput { meshes, volume, tick: *tick, dt: *dt, params, routes, summary, period, phase, round };
        (input, AgentArraysMut { bodies, move_states, touches, near, is_asleep })
    }

    /// Makes the next tick search for neighbours, and look at the sleeping agents again.
    pub fn mark_dirty(&mut self) {
        self.is_dirty = true;
    }

    /// Adds an index. The arrays grow in small steps, since doubling would leave up to half of a large crowd's memory
    /// unused.
    pub fn push(&mut self, agent: Agent, body: AgentBody, route: AgentRoute, move_state: MoveState) {
        fn push<T>(items: &mut Vec<T>, item: T) {
            if items.len() == items.capacity() {
                items.reserve_exact(items.len() / 256 + 16);
            }
            items.push(item);
        }
        push(&mut self.params, agent);
        push(&mut self.bodies, body);
        push(&mut self.routes, route);
        push(&mut self.move_states, move_state);
        push(&mut self.touches, ContactCandidates::default());
        push(&mut self.is_asleep, false);
        self.mark_dirty();
    }

    /// As `clone_from`, but it reuses the memory of the arrays and the routes.
    pub fn copy(&mut self, other: &Self) {
        let Self {
            meshes,
            volume,
            tick,
            dt,
            params,
            bodies,
            routes,
            move_states,
            free,
            touches,
            near,
            is_asleep,
            is_dirty,
            summary,
            positions: _,
        } = other;
        self.positions.forget();
        (self.is_dirty, self.summary) = (*is_dirty, *summary);
        self.touches.clone_from(touches);
        self.near.iter_mut().zip(near).for_each(|(own, other)| own.copy(other));
        self.is_asleep.clone_from(is_asleep);
        (self.volume, self.tick, self.dt) = (volume.clone(), *tick, *dt);
        self.meshes.clone_from(meshes);
        self.params.clone_from(params);
        self.bodies.clone_from(bodies);
        self.move_states.clone_from(move_states);
        self.free.clone_from(free);
        self.routes.resize(routes.len(), AgentRoute::default());
        self.routes.iter_mut().zip(routes).for_each(|(route, other)| route.copy(other));
    }

    /// As [`TickInput::is_turn_of`].
    pub fn is_turn_of(&self, index: usize) -> bool {
        let period = u64::from(choice_ticks(self.dt));
        index as u64 / 8 % period == self.tick % period
    }

    /// Whether an agent stands still, and makes way for nobody.
    pub fn is_immovable(&self, index: usize) -> bool {
        let body = &self.bodies[index];
        let is_standing = body.state == AgentState::OnMesh && body.velocity.length_squared() < 0.01;
        // An agent on a route that is held up, or waits its turn, will go on.
        let is_routed = self.params[index].driver == Driver::Crowd && body.steering.is_none();
        let is_under_way = is_routed && (body.preferred != Vec3::ZERO || body.claims.is_waiting);
        is_standing && (body.is_stopped || (self.params[index].never_yields() && !is_under_way))
    }

    /// The indices of all the agents that one agent's state refers to.
    pub fn known_to(&self, index: usize) -> impl Iterator<Item = u32> {
        let body = &self.bodies[index];
        let leader = body.right_of_way.giving_way.map(|way| way.leader);
        let others = [body.avoidance.chased.get(), body.claims.rival.get(), body.right_of_way.follower.get(), leader];
        let near = self.near.iter().flat_map(move |near| near.of(index)).copied();
        others.into_iter().flatten().chain(near).chain(self.touches[index].iter().map(|touch| touch.0))
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn id(&self, index: usize) -> AgentId {
        AgentId { index: index as u32, generation: self.move_states[index].generation }
    }

    pub fn index(&self, id: AgentId) -> Result<usize, Error> {
        let move_state = self
            .move_states
            .get(id.index())
            .filter(|move_state| move_state.is_alive && move_state.generation == id.generation);
        move_state.map(|_| id.index()).ok_or(Error::StaleId)
    }

    pub fn mesh(&self, index: usize) -> &NavMesh {
        &self.meshes[self.bodies[index].agent_type.index()]
    }

    #[inline]
    pub fn space(&self, index: usize) -> AgentSpace<'_> {
        AgentSpace::new(&self.params[index], self.mesh(index), self.volume.as_ref())
    }

    #[inline]
    pub fn ground(&self, index: usize) -> GroundSpace<'_> {
        GroundSpace::new(self.mesh(index), &self.params[index].filter)
    }

    pub fn list_in_box(&self, [min, max]: [Vec3; 2], found: &mut Vec<AgentId>) {
        found.clear();
        self.positions.visit(&self.bodies, [min, max], |index| {
            let AgentBody { state, position, .. } = self.bodies[index as usize];
            if state != AgentState::Disabled && (position.cmpge(min) & position.cmple(max)).all() {
                found.push(self.id(index as usize));
            }
        });
        found.sort_unstable();
        found.dedup();
    }

    /// Wakes a move's agent, and returns the move if it is the agent's active one.
    pub fn active_move_mut(&mut self, request: RequestId) -> Result<&mut ActiveMove, Error> {
        let index = self.wake(request.agent)?;
        self.move_states[index].active.as_mut().filter(|active| active.id == request).ok_or(Error::StaleId)
    }

    /// Wakes a move's agent, and returns the move if it is active or set aside.
    pub fn any_move_mut(&mut self, request: RequestId) -> Result<&mut ActiveMove, Error> {
        let index = self.wake(request.agent)?;
        let move_state = &mut self.move_states[index];
        move_state
            .active
            .iter_mut()
            .chain(move_state.set_aside.as_deref_mut())
            .find(|active| active.id == request)
            .ok_or(Error::StaleId)
    }

    pub fn enabled_body(&self, id: AgentId) -> Option<&AgentBody> {
        let body = self.index(id).ok().map(|index| &self.bodies[index]);
        body.filter(|body| body.state != AgentState::Disabled)
    }

    /// Whether an agent has nothing left to walk.
    pub fn is_at_route_end(&self, index: usize) -> bool {
        let (agent, body, route) = (&self.params[index], &self.bodies[index], &self.routes[index]);
        let short = match route.ending {
            RouteEnd::Outdated => return false,
            RouteEnd::Goal => route.short,
            // A game that moves the agent itself cannot be asked to hit an exact point.
            _ if agent.driver == Driver::Game => greater(agent.radius / 2.0, 0.05),
            _ => 0.0,
        };
        // A teleporter's ends may be near each other, but the agent still has to take it.
        body.remaining <= short + point_tolerance(body.place.at())
            && (short > 0.0 || route.next_link(body.cursor, body.place.at()).is_none())
    }

    /// The index of an agent that is about to be changed, and so must not go on sleeping.
    pub fn wake(&mut self, id: AgentId) -> Result<usize, Error> {
        self.index(id).inspect(|&index| self.is_asleep[index] = false)
    }

    /// Whether the agents' places are on the meshes and the volume that the world has published last.
    pub fn is_up_to_date(&self, world: &World) -> bool {
        let address = |mesh: &NavMesh| Arc::as_ptr(&mesh.0);
        let tree = |volume: Option<&Volume>| volume.map(|volume| Arc::as_ptr(&volume.0));
        tree(world.volume()) == tree(self.volume.as_ref())
            && published_meshes(world).map(address).eq(self.meshes.iter().map(address))
    }

    /// Takes the world's newest meshes and volume, and wakes all agents. Their places are still on the version that
    /// this returns.
    pub fn switch_version(&mut self, world: &World) -> OldVersion {
        self.positions.forget();
        self.is_asleep.fill(false);
        OldVersion {
            meshes: std::mem::replace(&mut self.meshes, published_meshes(world).cloned().collect()),
            volume: std::mem::replace(&mut self.volume, world.volume().cloned()),
        }
    }
}

fn published_meshes(world: &World) -> impl Iterator<Item = &NavMesh> {
    world.agent_types().filter_map(|agent_type| world.mesh_for(agent_type).ok())
}
