//! Moves and formations. A move replaces the one that its agent has, and ends in exactly one "move_finished" event.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{AbortReason, AgentId, CrossingId, Formation, FormationId, Move, Patrol, RequestId};

use crate::agents::agent_ids;
use crate::arrays::{ArrayLike, pairs, points, rows};
use crate::error::CallResult;
use crate::options::{apply, choose};
use crate::world::World;

impl World {
    /// Applies the options to a move, and returns it as the library takes it.
    fn with_options(&self, mut request: Move, options: Option<&Bound<PyDict>>) -> CallResult<Move> {
        apply!(options, request: accept add_agent_radius add_target_radius straight allow_partial gather facing timeout
            priority repath_interval repath_distance);
        Ok(self.coordinates().move_to_local(request))
    }

    fn start(&self, py: Python, agent: u64, request: Move, options: Option<&Bound<PyDict>>) -> CallResult<u128> {
        let request = self.with_options(request, options)?;
        self.crowd(py, |crowd| crowd.start_move(AgentId::from_bits(agent), request).map(RequestId::to_bits))
    }
}

#[pymethods]
impl World {
    /// Sends an agent to a place, and gives the request.
    #[pyo3(signature = (agent, goal, **options))]
    fn move_to(&self, py: Python, agent: u64, goal: [f32; 3], options: Option<&Bound<PyDict>>) -> CallResult<u128> {
        self.start(py, agent, Move::to(goal), options)
    }

    /// Sends each agent to its row of `goals`. It stops at the first error.
    #[pyo3(signature = (agents, goals, **options))]
    fn move_many(
        &self,
        py: Python,
        agents: ArrayLike<u64>,
        goals: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Vec<u128>> {
        let ends = pairs(agent_ids(&agents), points("goals", &goals)?)?;
        let moves = ends
            .into_iter()
            .map(|(id, goal)| Ok((id, self.with_options(Move::to(goal), options)?)))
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
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Vec<u128>> {
        let (agents, request) = (agent_ids(&agents), self.with_options(Move::to(goal), options)?);
        let requests = self.crowd(py, |crowd| crowd.start_moves_in_rings(&agents, request, spacing))?;
        Ok(requests.into_iter().map(RequestId::to_bits).collect())
    }

    /// Sends an agent to whichever of these places is the cheapest to reach.
    #[pyo3(signature = (agent, goals, **options))]
    fn move_to_nearest(
        &self,
        py: Python,
        agent: u64,
        goals: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u128> {
        self.start(py, agent, Move::to_nearest(points("goals", &goals)?), options)
    }

    /// Sends an agent to another agent, wherever that one goes.
    #[pyo3(signature = (agent, target, **options))]
    fn follow(&self, py: Python, agent: u64, target: u64, options: Option<&Bound<PyDict>>) -> CallResult<u128> {
        self.start(py, agent, Move::follow(AgentId::from_bits(target)), options)
    }

    /// Sends an agent round these waypoints, or else back and forth along them, with a wait of some seconds at each.
    #[pyo3(signature = (agent, waypoints, *, wait = 0.0, looping = true, **options))]
    fn patrol(
        &self,
        py: Python,
        agent: u64,
        waypoints: ArrayLike<f32>,
        wait: f32,
        looping: bool,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u128> {
        let empty = if looping { Patrol::looping() } else { Patrol::back_and_forth() };
        let patrol =
            points("waypoints", &waypoints)?.into_iter().fold(empty, |patrol, point| patrol.through(point, wait));
        self.start(py, agent, Move::patrol(patrol), options)
    }

    /// Sends an agent to a slot in a formation, which it then keeps as the formation moves.
    #[pyo3(signature = (agent, formation, **options))]
    fn move_in_formation(
        &self,
        py: Python,
        agent: u64,
        formation: u64,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u128> {
        self.start(py, agent, Move::in_formation(FormationId::from_bits(formation)), options)
    }

    fn move_goal(&self, py: Python, request: u128, goal: [f32; 3]) -> CallResult {
        self.crowd(py, |crowd| crowd.move_goal(RequestId::from_bits(request), self.local(goal)))
    }

    fn set_paused(&self, py: Python, request: u128, paused: bool) -> CallResult {
        let id = RequestId::from_bits(request);
        self.crowd(py, |crowd| if paused { crowd.pause_move(id) } else { crowd.resume_move(id) })
    }

    fn abort_move(&self, py: Python, request: u128) -> CallResult {
        self.crowd(py, |crowd| crowd.abort_move(RequestId::from_bits(request), AbortReason::User(0)))
    }

    /// Ends the crossing of a manual link.
    fn complete_crossing(&self, py: Python, crossing: u128, landing: [f32; 3]) -> CallResult {
        self.crowd(py, |crowd| crowd.complete_crossing(CrossingId::from_bits(crossing), self.local(landing)))
    }

    fn cancel_crossing(&self, py: Python, crossing: u128) -> CallResult {
        self.crowd(py, |crowd| crowd.cancel_crossing(CrossingId::from_bits(crossing)))
    }

    /// Adds a formation. `shape` is a name, or a row for each slot that says how many spacings it lies to the leader's
    /// right, and how many ahead.
    #[pyo3(signature = (leader, shape, **options))]
    fn add_formation(
        &self,
        py: Python,
        leader: u64,
        shape: Bound<PyAny>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u64> {
        let named = [
            ("line", Formation::line()),
            ("triangle", Formation::triangle()),
            ("circle", Formation::circle()),
            ("wedge", Formation::wedge()),
        ];
        let mut formation = match shape.is_instance_of::<pyo3::types::PyString>() {
            true => choose(&shape, &named)?,
            false => Formation::custom(rows::<_, 2>("shape", &shape.extract::<ArrayLike<f32>>()?)?),
        };
        apply!(options, formation: spacing refresh_distance);
        self.crowd(py, |crowd| crowd.add_formation(AgentId::from_bits(leader), formation).map(FormationId::to_bits))
    }

    fn remove_formation(&self, py: Python, id: u64) -> CallResult {
        self.crowd(py, |crowd| crowd.remove_formation(FormationId::from_bits(id)))
    }
}
