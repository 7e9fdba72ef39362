//! The public calls that read agents and find them by position.

use glam::Vec3;

use crate::crowd::api::{Agent, AgentId, check_point};
use crate::crowd::motion::sensing_range;
use crate::crowd::simulation::Crowd;
use crate::crowd::traffic::Lane;
use crate::crowd::view::AgentView;
use crate::error::{Error, check_finite, check_range};
use crate::query::FlowField;

impl Crowd {
    /// Fills `found` with the agents whose positions are within `radius` metres of a point, nearest first.
    /// Disabled ones are left out.
    pub fn agents_within(&self, centre: impl Into<Vec3>, radius: f32, found: &mut Vec<AgentId>) -> Result<(), Error> {
        let (centre, radius) = (check_point("centre", centre.into())?, check_range("radius", radius, 0.0, 1e9)?);
        let gap = |id: &AgentId| self.agents.bodies[id.index()].position.distance(centre);
        self.agents.list_in_box([centre - radius, centre + radius], found);
        found.retain(|id| gap(id) <= radius);
        found.sort_unstable_by_key(|id| (gap(id).to_bits(), id.index));
        Ok(())
    }

    /// Fills `found` with the agents whose positions are in the upright box between two opposite corners, in the order
    /// of [`AgentId::index`]. Disabled ones are left out.
    pub fn agents_in_box(&self, a: impl Into<Vec3>, b: impl Into<Vec3>, found: &mut Vec<AgentId>) -> Result<(), Error> {
        let (a, b) = (check_finite("corner", a.into())?, check_finite("corner", b.into())?);
        self.agents.list_in_box([a.min(b), a.max(b)], found);
        Ok(())
    }

    /// A view of one agent. A despawned agent is [`Error::StaleId`].
    pub fn agent(&self, id: AgentId) -> Result<AgentView<'_>, Error> {
        self.agents.index(id).map(|index| AgentView::new(&self.agents, index))
    }

    /// Every agent, disabled ones too, in the order of [`AgentId::index`].
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        let alive = (0..self.agents.len()).filter(|&index| self.agents.move_states[index].is_alive);
        alive.map(|index| AgentView::new(&self.agents, index))
    }

    /// The other agents that an agent may avoid, nearest first. This call looks at every agent, so use it only for
    /// debugging.
    pub fn neighbours(&self, id: AgentId) -> Result<Vec<AgentId>, Error> {
        let me = self.agent(id)?;
        let (own, gap) =
            (me.settings(), |other: &AgentView| other.position().distance(me.position()) - other.settings().radius);
        let is_heeded = |other: &AgentView| {
            let &Agent { fly, radius, height, .. } = other.settings();
            let level = if fly { -radius..own.height + radius } else { -height..own.height };
            let is_level = own.fly || level.contains(&(other.position().y - me.position().y));
            let is_seen = own.avoids & other.settings().layers != 0;
            other.id() != id && other.is_on_mesh() && is_seen && is_level && gap(other) <= sensing_range(own)
        };
        let mut near: Vec<_> = self.agents().filter(is_heeded).collect();
        near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        Ok(near.iter().take(own.avoidance.effort().0 as usize).map(AgentView::id).collect())
    }

    /// The lanes that agents claim, each with whether any agent holds it.
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (&Lane, bool)> {
        let mut is_held = vec![false; self.traffic.lanes.lanes.len()];
        let held = self.agents.bodies.iter().filter_map(|body| body.claims.held());
        held.for_each(|claim| is_held[claim.lane as usize] = true);
        self.traffic.lanes.lanes.iter().zip(is_held)
    }

    /// A copy of each flow field that agents share, as far as it has grown.
    pub fn flow_fields(&self) -> impl Iterator<Item = FlowField> {
        self.router
            .flows
            .fields
            .iter()
            .map(|flow| FlowField::of(&self.agents.meshes[flow.agent_type.index()], &flow.filter, &flow.field))
    }
}
