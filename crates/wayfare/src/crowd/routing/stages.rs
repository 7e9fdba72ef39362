//! The lengths of the stages in which a long route is refined.

use crate::crowd::agents::Agents;
use crate::crowd::api::Agent;
use crate::mesh::NavMesh;

/// How many metres before the end of a stage the next is asked for. It is a tile's width, or more for a fast agent.
pub fn stage_lookahead(agent: &Agent, mesh: &NavMesh) -> f32 {
    mesh.tile_size().max(2.0 * agent.speed + agent.speed * agent.speed / agent.braking())
}

pub fn stage_length(agents: &Agents, index: usize) -> f32 {
    3.0 * stage_lookahead(&agents.params[index], agents.mesh(index))
}
