//! Orders for many agents, and formations.

use pyo3::prelude::*;
use pyo3::types::PyString;
use wayfare::{AgentId, Formation, FormationId, Move, RequestId};

use super::ids::agent_ids;
use crate::convert::arrays::{ArrayLike, pairs, points, rows};
use crate::convert::error::CallResult;
use crate::convert::options::{Dict, apply};
use crate::convert::show::{Object, record};
use crate::convert::value::choose;
use crate::world::state::World;

fn formation(shape: &Object, options: Option<&Dict>) -> CallResult<Formation> {
    let named = [
        ("block", Formation::block()),
        ("line", Formation::line()),
        ("triangle", Formation::triangle()),
        ("circle", Formation::circle()),
        ("wedge", Formation::wedge()),
    ];
    let mut formation = match shape.is_instance_of::<PyString>() {
        true => choose(shape, &named)?,
        false => Formation::custom(rows::<_, 2>("shape", &shape.extract::<ArrayLike<f32>>()?)?),
    };
    apply!(options, formation: spacing refresh_distance);
    Ok(formation)
}

#[pymethods]
impl World {
    /// Sends each agent to its row of `goals`. It stops at the first error.
    #[pyo3(signature = (agents, goals, **options))]
    fn move_many(
        &self,
        py: Python,
        agents: ArrayLike<u64>,
        goals: ArrayLike<f32>,
        options: Option<&Dict>,
    ) -> CallResult<Vec<u128>> {
        let ends = pairs(agent_ids(&agents), points("goals", &goals)?)?;
        let moves = ends
            .into_iter()
            .map(|(id, goal)| Ok((id, self.local_move(Move::to(goal), options)?)))
            .collect::<CallResult<Vec<_>>>()?;
        self.crowd(py, |crowd| {
            moves.into_iter().map(|(id, own)| crowd.start_move(id, own).map(RequestId::to_bits)).collect()
        })
    }

    /// Gives each agent a place of its own round a goal.
    #[pyo3(signature = (agents, goal, spacing, **options))]
    fn move_in_rings(
        &self,
        py: Python,
        agents: ArrayLike<u64>,
        goal: [f32; 3],
        spacing: f32,
        options: Option<&Dict>,
    ) -> CallResult<Vec<u128>> {
        let (agents, request) = (agent_ids(&agents), self.local_move(Move::to(goal), options)?);
        let requests = self.crowd(py, |crowd| crowd.start_moves_in_rings(&agents, request, spacing))?;
        Ok(requests.into_iter().map(RequestId::to_bits).collect())
    }

    /// Sends agents to a goal, where they form up with no leader. `shape` is as for `add_formation`. A `spacing` of 0
    /// means four radii of the widest agent.
    #[pyo3(signature = (agents, goal, shape, spacing = 0.0, **options))]
    fn form_up<'py>(
        &self,
        py: Python<'py>,
        agents: ArrayLike<u64>,
        goal: [f32; 3],
        shape: Object,
        spacing: f32,
        options: Option<&Dict>,
    ) -> CallResult<Object<'py>> {
        let (agents, request) = (agent_ids(&agents), self.local_move(Move::to(goal), options)?);
        let formation = formation(&shape, None)?.spacing(spacing);
        let order = self.crowd(py, |crowd| crowd.start_moves_in_formation(&agents, request, formation))?;
        record!(py, GroupOrder from order { formation, requests })
    }

    /// Adds a formation. `shape` is a name, or a row for each slot that says how many spacings it lies to the leader's
    /// right, and how many ahead.
    #[pyo3(signature = (leader, shape, **options))]
    fn add_formation(&self, py: Python, leader: u64, shape: Object, options: Option<&Dict>) -> CallResult<u64> {
        let formation = formation(&shape, options)?;
        self.crowd(py, |crowd| crowd.add_formation(AgentId::from_bits(leader), formation).map(FormationId::to_bits))
    }

    /// Gives a formation another leader or shape. Its members take the nearest of the new slots.
    #[pyo3(signature = (id, leader, shape, **options))]
    fn set_formation(&self, py: Python, id: u64, leader: u64, shape: Object, options: Option<&Dict>) -> CallResult {
        let formation = formation(&shape, options)?;
        self.crowd(py, |crowd| crowd.set_formation(FormationId::from_bits(id), AgentId::from_bits(leader), formation))
    }

    /// A formation's members as of the last step, each with the number of its slot.
    fn formation_members(&self, py: Python, id: u64) -> CallResult<Vec<(u64, usize)>> {
        self.crowd(py, |crowd| {
            Ok(crowd
                .formation_members(FormationId::from_bits(id))?
                .map(|(agent, slot)| (agent.to_bits(), slot))
                .collect())
        })
    }

    /// Removes a formation, and aborts its members' moves.
    fn remove_formation(&self, py: Python, id: u64) -> CallResult {
        self.crowd(py, |crowd| crowd.remove_formation(FormationId::from_bits(id)))
    }
}
