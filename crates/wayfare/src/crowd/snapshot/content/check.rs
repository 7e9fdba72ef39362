//! Checks the values that resuming a crowd computes with. The state that comes of it is checked again as a whole.

use super::{SavedAgent, SavedCrowd, SavedMove};
use crate::crowd::api::{AgentState, Target};
use crate::crowd::snapshot::check::is_near;
use crate::error::Error;
use crate::file::{damaged, require};
use crate::limits::MAX_AGENTS;
use crate::world::World;

impl SavedCrowd {
    pub(super) fn check(&self, world: &World) -> Result<(), Error> {
        self.settings.validate().map_err(damaged)?;
        let are_in_range = self.agents.len() <= MAX_AGENTS && self.shown_events <= self.events.len() as u64;
        require(are_in_range, "a count is out of range")?;
        self.agents.iter().filter_map(|slot| slot.1.as_ref()).try_for_each(|agent| self.check_agent(agent, world))
    }

    fn check_agent(&self, agent: &SavedAgent, world: &World) -> Result<(), Error> {
        let SavedAgent { settings, body, route, crossing, .. } = agent;
        settings.validate().map_err(damaged)?;
        require(world.mesh_for(body.agent_type).is_ok(), "an agent has no mesh")?;
        let ends = crossing.iter().flat_map(|crossing| [crossing.start, crossing.far_end]);
        let own = [body.position, body.velocity, body.facing, body.destination, body.home];
        let mut points = route.iter().map(|corner| corner.0).chain(ends).chain(own).chain(agent.steering);
        require(points.all(is_near) && body.seconds_left >= 0.0, "an agent is out of range")?;
        require((body.state == AgentState::OnLink) == crossing.is_some(), "a crossing is not whole")?;
        require(agent.shares_goal_with.is_none_or(|other| self.has_index(other)), "an agent is missing")?;
        require(agent.set_aside.is_none() || agent.request.is_some(), "a move is missing")?;
        agent.request.iter().chain(&agent.set_aside).try_for_each(|request| self.check_move(request))
    }

    fn check_move(&self, saved: &SavedMove) -> Result<(), Error> {
        saved.request.validate().map_err(damaged)?;
        require(is_near(saved.goal) && saved.number < self.next_request, "a move is out of range")?;
        require(!matches!(saved.request.target, Target::Agent(id) if !self.has_index(id.index)), "an agent is missing")
    }

    fn has_index(&self, index: u32) -> bool {
        (index as usize) < self.agents.len()
    }
}
