//! The public calls that add, change, place and remove agents.

use glam::Vec3;

use crate::crowd::api::{Agent, AgentId, Cause, check_direction, check_point};
use crate::crowd::placement;
use crate::crowd::simulation::Crowd;
use crate::error::Error;

impl Crowd {
    /// Adds an agent of the smallest type that fits it, snapped to the mesh.
    ///
    /// Too far from the mesh is [`Error::TooFar`]. In a tile that is not loaded, the agent waits for the tile.
    pub fn spawn(&mut self, agent: Agent) -> Result<AgentId, Error> {
        agent.validate()?;
        self.catch_up();
        placement::spawn(&mut self.move_context(), agent)
    }

    /// Removes an agent. Its move is aborted, and so are those that follow it.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), Error> {
        self.find(id).map(|index| placement::despawn(&mut self.move_context(), index))
    }

    /// Replaces an agent's size and abilities; the position and facing in `agent` are not used. Its move goes on,
    /// unless it becomes a player. One that takes off or lands snaps to its new space, or is off the mesh.
    pub fn set_agent(&mut self, id: AgentId, agent: Agent) -> Result<(), Error> {
        agent.validate()?;
        let index = self.find(id)?;
        placement::set_agent(&mut self.move_context(), index, agent)
    }

    /// As [`set_agent`](Self::set_agent), with a change to the settings that the agent has.
    ///
    /// ```
    /// # use wayfare::*;
    /// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
    /// # let mut crowd = Crowd::new(World::new(mesh));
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
        placement::warp(&mut self.move_context(), index, point)
    }

    /// Takes an agent out of play, for a pool. Its move is aborted, and so are those that follow it.
    pub fn disable(&mut self, id: AgentId) -> Result<(), Error> {
        self.find(id).map(|index| placement::retire(&mut self.move_context(), index, Cause::AgentDisabled))
    }

    /// Brings a disabled agent back, idle and not stopped. It snaps as in [`spawn`](Self::spawn), and stays disabled
    /// if that fails.
    pub fn enable(&mut self, id: AgentId) -> Result<(), Error> {
        let index = self.find(id)?;
        placement::enable(&mut self.move_context(), index)
    }

    /// Tells where the game has moved an agent: by physics, by root motion or by a push.
    ///
    /// Any point of its body from the feet up will do: the agent is followed along its floor, and changes floor only
    /// when the point has left it. While the crowd takes the agent over a link or out of an obstacle, this does
    /// nothing.
    pub fn report_position(&mut self, id: AgentId, point: impl Into<Vec3>) -> Result<(), Error> {
        let (index, point) = (self.find(id)?, check_point("point", point.into())?);
        placement::report_position(&mut self.move_context(), index, point);
        Ok(())
    }

    /// Turns an agent at once. For a walker, only the level part of the direction counts.
    pub fn set_facing(&mut self, id: AgentId, direction: impl Into<Vec3>) -> Result<(), Error> {
        let index = self.find(id)?;
        check_direction(direction.into(), self.agents.params[index].fly)
            .map(|facing| self.agents.bodies[index].facing = facing)
    }
}
