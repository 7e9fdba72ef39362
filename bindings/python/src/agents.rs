//! Stepping the crowd, and spawning, changing and reading agents.

use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{Agent, AgentId, Vec3};

use crate::arrays::{ArrayLike, Points, pairs, points_out};
use crate::error::CallResult;
use crate::events::Event;
use crate::options::apply;
use crate::world::World;

/// All agents at one moment, as arrays with a row for each.
#[pyclass(module = "wayfare", frozen, get_all)]
pub struct Agents {
    ids: Py<PyArray1<u64>>,
    positions: Py<PyArray2<f32>>,
    velocities: Py<PyArray2<f32>>,
    /// The velocities that a game which drives the agents should aim for.
    desired_velocities: Py<PyArray2<f32>>,
    facings: Py<PyArray2<f32>>,
    /// The distance left along each route; NaN where that is not known.
    remaining_distances: Py<PyArray1<f32>>,
    /// Whether each has a move.
    moving: Py<PyArray1<bool>>,
}

fn agent(mut agent: Agent, options: Option<&Bound<PyDict>>) -> CallResult<Agent> {
    apply!(options, agent: facing radius height speed acceleration turn_rate stopping_distance auto_brake priority
        avoidance layers avoids separation flow fly filter driver allow_off_mesh keep_place);
    Ok(agent)
}

pub fn agent_ids(ids: &ArrayLike<u64>) -> Vec<AgentId> {
    ids.as_array().iter().copied().map(AgentId::from_bits).collect()
}

#[pymethods]
impl World {
    /// Changes the given crowd settings, which apply to all agents.
    #[pyo3(signature = (**options))]
    fn configure(&self, py: Python, options: Option<&Bound<PyDict>>) -> CallResult {
        let mut settings = self.crowd(py, |crowd| Ok(crowd.settings().clone()))?;
        apply!(options, settings: seed threads snap search_budget publishing background_ticks step_out_distance crossing_limit
            congestion flow_distance flow_memory fewer_repaths_beyond no_avoidance_beyond plain_following_beyond max_active_moves);
        self.crowd(py, |crowd| crowd.set_settings(settings))
    }

    /// Sets the observers, such as cameras. Agents far from all of them are simulated in less detail.
    fn set_observers(&self, py: Python, points: ArrayLike<f32>) -> CallResult {
        let points = self.local_points("points", &points)?;
        self.crowd(py, |crowd| crowd.set_observers(&points))
    }

    /// Advances by `dt` seconds: publishes edits, searches and moves the agents. Returns the events since the last
    /// step.
    fn step(&self, py: Python, dt: f32) -> CallResult<Vec<Event>> {
        let coordinates = self.coordinates();
        let convert = |event: &wayfare::Event| Event::from(&coordinates.event_to_game(*event));
        self.crowd(py, |crowd| crowd.step(dt).map(|()| crowd.events().iter().map(convert).collect()))
    }

    /// The seconds stepped so far.
    #[getter]
    fn time(&self, py: Python) -> CallResult<f64> {
        self.crowd(py, |crowd| Ok(crowd.time()))
    }

    /// A number that is the same on all machines whose simulations agree.
    fn state_hash(&self, py: Python) -> CallResult<u64> {
        self.crowd(py, |crowd| Ok(crowd.state_hash()))
    }

    /// Adds an agent, and gives its id.
    #[pyo3(signature = (position, **options))]
    fn spawn(&self, py: Python, position: [f32; 3], options: Option<&Bound<PyDict>>) -> CallResult<u64> {
        let agent = agent(Agent::at(self.local(position)), options)?;
        self.crowd(py, |crowd| crowd.spawn(agent).map(AgentId::to_bits))
    }

    /// Adds an agent for each row, or none if one is refused, and gives their ids.
    #[pyo3(signature = (positions, **options))]
    fn spawn_many<'py>(
        &self,
        py: Python<'py>,
        positions: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Bound<'py, PyArray1<u64>>> {
        let (positions, agent, mut ids) =
            (self.local_points("positions", &positions)?, agent(Agent::at(Vec3::ZERO), options)?, vec![]);
        self.crowd(py, |crowd| {
            let spawned =
                positions.iter().try_for_each(|&at| crowd.spawn(agent.clone().moved_to(at)).map(|id| ids.push(id)));
            spawned.inspect_err(|_| ids.iter().rev().for_each(|&id| _ = crowd.despawn(id)))
        })?;
        Ok(Vec::from_iter(ids.into_iter().map(AgentId::to_bits)).into_pyarray(py))
    }

    fn despawn(&self, py: Python, agent: u64) -> CallResult {
        self.crowd(py, |crowd| crowd.despawn(AgentId::from_bits(agent)))
    }

    /// Changes the options that are given.
    #[pyo3(signature = (agent, **options))]
    fn set_agent(&self, py: Python, agent: u64, options: Option<&Bound<PyDict>>) -> CallResult {
        let id = AgentId::from_bits(agent);
        let changed = self::agent(self.crowd(py, |crowd| Ok(crowd.agent(id)?.settings().clone()))?, options)?;
        self.crowd(py, |crowd| crowd.set_agent(id, changed))
    }

    /// A stopped agent stands and blocks others. It keeps its move.
    fn set_stopped(&self, py: Python, agent: u64, stopped: bool) -> CallResult {
        let id = AgentId::from_bits(agent);
        self.crowd(py, |crowd| if stopped { crowd.stop(id) } else { crowd.resume(id) })
    }

    /// Takes an agent out of the simulation or puts it back, for games that pool their agents.
    fn set_enabled(&self, py: Python, agent: u64, enabled: bool) -> CallResult {
        let id = AgentId::from_bits(agent);
        self.crowd(py, |crowd| if enabled { crowd.enable(id) } else { crowd.disable(id) })
    }

    fn warp(&self, py: Python, agent: u64, position: [f32; 3]) -> CallResult {
        self.crowd(py, |crowd| crowd.warp(AgentId::from_bits(agent), self.local(position)))
    }

    fn set_facing(&self, py: Python, agent: u64, direction: [f32; 3]) -> CallResult {
        self.crowd(py, |crowd| crowd.set_facing(AgentId::from_bits(agent), direction))
    }

    /// Reports where the game has moved the agents that it drives.
    fn report_positions(&self, py: Python, agents: ArrayLike<u64>, positions: ArrayLike<f32>) -> CallResult {
        let reports = pairs(agent_ids(&agents), self.local_points("positions", &positions)?)?;
        self.crowd(py, |crowd| reports.into_iter().try_for_each(|(id, position)| crowd.report_position(id, position)))
    }

    fn agents(&self, py: Python) -> CallResult<Agents> {
        let (mut ids, mut vectors, mut distances, mut moving) = (vec![], [const { Vec::new() }; 4], vec![], vec![]);
        let coordinates = self.coordinates();
        self.crowd(py, |crowd| {
            for agent in crowd.agents() {
                let position = coordinates.to_game(agent.position());
                let own = [position, agent.velocity(), agent.desired_velocity(), agent.facing()];
                vectors.iter_mut().zip(own).for_each(|(all, own)| all.push(own));
                ids.push(agent.id().to_bits());
                distances.push(agent.remaining_distance().unwrap_or(f32::NAN));
                moving.push(agent.request().is_some());
            }
            Ok(())
        })?;
        let [positions, velocities, desired_velocities, facings] = vectors.map(|all| points_out(py, &all).unbind());
        let (ids, moving) = (ids.into_pyarray(py).unbind(), moving.into_pyarray(py).unbind());
        let remaining_distances = distances.into_pyarray(py).unbind();
        Ok(Agents { ids, positions, velocities, desired_velocities, facings, remaining_distances, moving })
    }

    /// The corners that are ahead of an agent.
    fn corners<'py>(&self, py: Python<'py>, agent: u64) -> CallResult<Points<'py>> {
        let corners: Vec<_> =
            self.crowd(py, |crowd| Ok(crowd.agent(AgentId::from_bits(agent))?.corners().collect()))?;
        Ok(self.game_points(py, corners))
    }
}
