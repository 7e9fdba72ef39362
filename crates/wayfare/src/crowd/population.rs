//! Adding, changing and placing agents.

use glam::Vec3;

use super::api::{AbortReason, Agent, AgentId, AgentState, Cause, Driver, Target, check_direction, check_point};
use super::handle::Crowd;
use super::state::{Body, Mind, Space, Walk};
use crate::error::Error;
use crate::limits::MAX_AGENTS;
use crate::math::geometry::plan;
use crate::mesh::MeshPoint;
use crate::world::AgentType;

/// How much further than its radius a reported position may lie beyond the mesh's edge, in metres.
const OVERHANG: f32 = 0.1;

impl Crowd {
    /// Adds an agent of the smallest type that fits it, snapped to the mesh.
    ///
    /// Too far from the mesh is [`Error::TooFar`]. In a tile that is not loaded, the agent waits for the tile.
    pub fn spawn(&mut self, agent: Agent) -> Result<AgentId, Error> {
        agent.validate()?;
        self.catch_up();
        let kind = self.kind_for(&agent)?;
        let snap_place = self.snap_place(&agent, kind, agent.position)?;
        let mut body = Body { kind, facing: check_direction(agent.facing, agent.fly)?, ..Body::default() };
        stand(&mut body, snap_place, agent.position);
        let index = match self.agents.free.pop() {
            Some(index) => index as usize,
            None => self.grow(&agent)?,
        };
        (self.agents.specs[index], self.agents.bodies[index]) = (agent, body);
        (self.agents.minds[index].is_alive, self.agents.is_asleep[index]) = (true, false);
        self.agents.disturb();
        self.nearby.note_moved(index);
        Ok(self.agents.id(index))
    }

    /// The smallest type that fits a walker. A flier has the first, and must fit the volume.
    pub(super) fn kind_for(&self, agent: &Agent) -> Result<AgentType, Error> {
        match self.world.volume() {
            _ if !agent.fly => self.world.agent_type_for(agent.radius, agent.height),
            Some(volume) => volume.check_radius(agent.radius).map(|()| AgentType::default()),
            None => Err(Error::value("fly", "needs a world that has a volume")),
        }
    }

    /// Makes room for one more agent, also in all that a tick or a pooled agent's life would otherwise enlarge.
    fn grow(&mut self, agent: &Agent) -> Result<usize, Error> {
        let index = self.agents.len();
        if index == MAX_AGENTS {
            return Err(Error::TooLarge(format!("a crowd can have at most {MAX_AGENTS} agents")));
        }
        self.agents.push(agent.clone(), Body::default(), Walk::default(), Mind::default());
        self.searches.queue.reserve((index + 1).saturating_sub(self.searches.queue.len()));
        self.log.events.reserve((index / 8 + 64).saturating_sub(self.log.events.len()));
        Ok(index)
    }

    /// Where an agent that is put at a point stands, or the state in which it waits there.
    fn snap_place(&self, agent: &Agent, kind: AgentType, point: Vec3) -> Result<Result<MeshPoint, AgentState>, Error> {
        let space = Space::new(agent, &self.agents.meshes[kind.index()], self.agents.volume.as_ref());
        match space.snap_place(point, self.settings.snap) {
            Err(AgentState::OffMesh) if !agent.allow_off_mesh => Err(Error::TooFar { distance: space.gap(point) }),
            snap_place => Ok(snap_place),
        }
    }

    /// Removes an agent. Its move is aborted, and so are those that follow it.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), Error> {
        let index = self.find(id)?;
        self.retire(index, Cause::Despawned);
        let mind = &mut self.agents.minds[index];
        *mind = Mind {
            generation: mind.generation.wrapping_add(1),
            is_queued: mind.is_queued,
            is_postponed: mind.is_postponed,
            ..Mind::default()
        };
        self.agents.free.push(id.index);
        Ok(())
    }

    /// Replaces an agent's size and abilities; the position and facing in `agent` are not used. Its move goes on,
    /// unless it becomes a player. One that takes off or lands snaps to its new space, or is off the mesh.
    pub fn set_agent(&mut self, id: AgentId, agent: Agent) -> Result<(), Error> {
        agent.validate()?;
        let index = self.find(id)?;
        let kind = self.kind_for(&agent)?;
        if agent.driver == Driver::Player && self.agents.specs[index].driver != Driver::Player {
            self.abort_all(index, Cause::Abort(AbortReason::ControllerChange));
        }
        // Games set speeds in every tick, which must stay cheap.
        let shape = |agent: &Agent| (agent.fly, agent.radius, agent.height, agent.priority, agent.layers, agent.avoids);
        if shape(&agent) != shape(&self.agents.specs[index]) || agent.separation != self.agents.specs[index].separation
        {
            self.agents.bodies[index].jostle.has_chosen = false;
            self.agents.disturb();
        }
        let old = std::mem::replace(&mut self.agents.specs[index], agent);
        let old_kind = std::mem::replace(&mut self.agents.bodies[index].kind, kind);
        let (new, body) = (&self.agents.specs[index], &mut self.agents.bodies[index]);
        if new.fly != old.fly && body.state != AgentState::Disabled {
            // A walker's position is at its feet, and a flier's at its centre.
            let point = body.position + Vec3::Y * if new.fly { new.radius } else { -old.radius };
            body.facing = check_direction(body.facing, new.fly).unwrap_or(Vec3::Z);
            self.displace(index, self.agents.space(index).snap_place(point, self.settings.snap), point);
        } else if kind != old_kind || old.filter != new.filter || (new.fly && new.radius != old.radius) {
            let (old_mesh, volume) = (self.agents.meshes[old_kind.index()].clone(), self.agents.volume.clone());
            self.relocate(index, &Space::new(&old, &old_mesh, volume.as_ref()));
            self.agents.minds[index].forget_dead_end();
            self.nearby.note_moved(index);
            self.replan(index);
        } else if (new.stopping_distance, new.altitude) != (old.stopping_distance, old.altitude) {
            self.replan(index);
        }
        self.brief(index);
        Ok(())
    }

    /// As [`set_agent`](Self::set_agent), with a change to the settings that the agent has.
    ///
    /// ```
    /// # use wayfare::*;
    /// # let mut crowd = Crowd::new(World::new(NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?));
    /// # let guard = crowd.spawn(Agent::at([1.0, 0.0, 1.0]))?;
    /// crowd.change_agent(guard, |agent| agent.speed(5.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn change_agent(&mut self, id: AgentId, change: impl FnOnce(Agent) -> Agent) -> Result<(), Error> {
        self.set_agent(id, change(self.agent(id)?.settings().clone()))
    }

    /// Gives an agent a key, numbered from 0 to 31, or takes it away. Its route is searched again.
    pub fn set_key(&mut self, id: AgentId, key: u8, held: bool) -> Result<(), Error> {
        let mut agent = self.agent(id)?.settings().clone();
        agent.filter.set_key(key, held).and_then(|()| self.set_agent(id, agent))
    }

    /// Makes an agent brake and stand until it is [resumed](Self::resume), whatever moves it has or gets. Their time
    /// limits run on. An agent on a link first finishes crossing.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        self.find(id).map(|index| self.agents.bodies[index].is_stopped = true)
    }

    /// Lets a stopped agent go on.
    pub fn resume(&mut self, id: AgentId) -> Result<(), Error> {
        self.find(id).map(|index| self.agents.bodies[index].is_stopped = false)
    }

    /// Puts an agent at rest at a point, which snaps as in [`spawn`](Self::spawn). Its move goes on from there.
    pub fn warp(&mut self, id: AgentId, point: impl Into<Vec3>) -> Result<(), Error> {
        let (index, point) = (self.find(id)?, check_point("point", point.into())?);
        let snap_place = self.snap_place(&self.agents.specs[index], self.agents.bodies[index].kind, point)?;
        if self.agents.bodies[index].state == AgentState::Disabled {
            self.agents.bodies[index].put(snap_place.map_or(point, |place| place.position));
        } else {
            self.displace(index, snap_place, point);
        }
        Ok(())
    }

    /// Takes an agent off its link and its route, and puts it down.
    pub(super) fn displace(&mut self, index: usize, snap_place: Result<MeshPoint, AgentState>, point: Vec3) {
        self.leave_link(index, false);
        self.set_state(index, snap_place.err().unwrap_or(AgentState::OnMesh));
        stand(&mut self.agents.bodies[index], snap_place, point);
        self.agents.disturb();
        self.nearby.note_moved(index);
        self.leave_doors(index);
        let mind = &mut self.agents.minds[index];
        mind.forget_place();
        if let Some(order) = &mut mind.order {
            // It is no longer where it had halted, but a patrol has passed its waypoint all the same.
            order.wait = order.wait.filter(|_| matches!(order.request.target, Target::Patrol(_)));
            order.is_displaced = true;
        }
        self.agents.walks[index].clear();
        self.replan(index);
        self.brief(index);
    }

    /// Takes an agent out of play, for a pool. Its move is aborted, and so are those that follow it.
    pub fn disable(&mut self, id: AgentId) -> Result<(), Error> {
        self.find(id).map(|index| self.retire(index, Cause::AgentDisabled))
    }

    fn retire(&mut self, index: usize, cause: Cause) {
        self.leave_link(index, false);
        self.abort_all(index, cause);
        let (body, mind) = (&mut self.agents.bodies[index], &mut self.agents.minds[index]);
        body.put(body.destination());
        (body.state, body.is_stopped, body.steering) = (AgentState::Disabled, false, None);
        mind.forget_place();
    }

    /// Brings a disabled agent back, idle and not stopped. It snaps as in [`spawn`](Self::spawn), and stays disabled
    /// if that fails.
    pub fn enable(&mut self, id: AgentId) -> Result<(), Error> {
        let index = self.find(id)?;
        let Body { state, kind, position, .. } = self.agents.bodies[index];
        if state == AgentState::Disabled {
            let snap_place = self.snap_place(&self.agents.specs[index], kind, position)?;
            stand(&mut self.agents.bodies[index], snap_place, position);
            self.agents.bodies[index].is_stopped = false;
            self.agents.disturb();
            self.nearby.note_moved(index);
        }
        Ok(())
    }

    /// Tells where the game has moved an agent: by physics, by root motion or by a push.
    ///
    /// Any point of its body from the feet up will do: the agent is followed along its floor, and changes floor only
    /// when the point has left it. While the crowd takes the agent over a link or out of an obstacle, this does nothing.
    pub fn report_position(&mut self, id: AgentId, point: impl Into<Vec3>) -> Result<(), Error> {
        let (index, point) = (self.find(id)?, check_point("point", point.into())?);
        if let Some(order) = &mut self.agents.minds[index].order {
            order.watch.has_report = true;
        }
        self.nearby.note_moved(index);
        let body = self.agents.bodies[index];
        match body.state {
            AgentState::SteppingOut | AgentState::OnLink if body.transit.is_finite() => {}
            AgentState::SteppingOut | AgentState::OnLink | AgentState::Disabled => {
                self.agents.bodies[index].position = point;
            }
            _ => match self.track(index, point) {
                Ok(place) => {
                    let body = &mut self.agents.bodies[index];
                    (body.place, body.position) = (place, place.position);
                }
                Err(snap_place) => self.displace(index, snap_place, point),
            },
        }
        Ok(())
    }

    /// The place under a reported point if the agent walked there; if not, where it now stands.
    fn track(&self, index: usize, point: Vec3) -> Result<MeshPoint, Result<MeshPoint, AgentState>> {
        let (space, agent, body) = (self.agents.space(index), &self.agents.specs[index], &self.agents.bodies[index]);
        let (snap, overhang) = (self.settings.snap, agent.radius + OVERHANG);
        let Space::Ground(ground) = &space else {
            let found = space.snap_place(point, snap);
            return found.ok().filter(|place| body.has_place() && space.sees(body.place, place.position)).ok_or(found);
        };
        let walked = body.has_place().then(|| ground.slide(body.place, plan(point)));
        let beneath = walked.filter(|place| place.at().distance(plan(point)) <= overhang);
        let height = |place: &MeshPoint| point.y - place.position.y;
        if let Some(place) = beneath.filter(|place| (-agent.height / 2.0..=agent.height).contains(&height(place))) {
            return Ok(place);
        }
        let found = match ground.below(point, snap.max(agent.height), overhang) {
            Some(place) => Ok(place),
            // High in the air, it is still over its floor.
            None => beneath.filter(|place| height(place) > 0.0).map_or_else(|| ground.snap_place(point, snap), Ok),
        };
        let is_walked = |place: &MeshPoint| walked.is_some_and(|end| end.position.distance(place.position) <= OVERHANG);
        found.ok().filter(is_walked).ok_or(found)
    }

    /// Turns an agent at once. For a walker, only the level part of the direction counts.
    pub fn set_facing(&mut self, id: AgentId, direction: impl Into<Vec3>) -> Result<(), Error> {
        let index = self.find(id)?;
        check_direction(direction.into(), self.agents.specs[index].fly)
            .map(|facing| self.agents.bodies[index].facing = facing)
    }
}

fn stand(body: &mut Body, snap_place: Result<MeshPoint, AgentState>, point: Vec3) {
    body.state = snap_place.err().unwrap_or(AgentState::OnMesh);
    body.place = snap_place.unwrap_or(body.place);
    body.put(snap_place.map_or(point, |place| place.position));
}
