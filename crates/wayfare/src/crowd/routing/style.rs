//! Gives a path the clearance and the curves that its agent asks for, before it becomes a route.

use crate::crowd::api::Agent;
use crate::mesh::NavMesh;
use crate::query::{Path, Query};

/// Changes a path of `mesh` to an agent's style. Returns the cost, in expansions.
#[inline]
pub fn style_path(query: &mut Query, mesh: &NavMesh, agent: &Agent, path: &mut Path) -> u64 {
    if agent.path_style().is_plain() {
        return 0;
    }
    query.set_mesh(mesh);
    query.apply_style(path, agent.path_style(), &agent.filter).expect("the agent is valid, and the path is of this mesh")
}
