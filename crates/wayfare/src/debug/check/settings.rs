//! What a check is asked for.

use glam::Vec3;

use crate::crowd::Agent;
use crate::error::{Error, check_range};
use crate::level::check_named_point;
use crate::world::AgentType;

/// What [`World::check`](crate::World::check) looks at, besides the mesh itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckSettings {
    /// The agent type whose mesh is searched for near misses, bottlenecks and islands. Default: the first type.
    pub agent_type: AgentType,
    /// The agents that will be spawned. Ground that none of them can reach is reported, and near misses on it are not.
    pub agents: Vec<Agent>,
    /// Goals to check, each with the index of its agent in `agents`.
    pub goals: Vec<(usize, Vec3)>,
    /// Pairs of points that must, or must not, connect.
    pub connections: Vec<Connection>,
    /// The share by which an opening or a ceiling may be too small and still count as a near miss, from 0.01 to 0.5. A
    /// step may be too high by twice that share. Default: 0.25.
    pub tolerance: f32,
    /// Ground smaller than this many square metres, such as the top of a table, is not worth reaching. Default: 10.
    pub min_area: f32,
    /// A near miss or a bottleneck is not reported if going round it adds less than this many metres. Default: 20.
    pub min_detour: f32,
    /// How far a point may lie from the mesh, in metres. Default: 2.
    pub snap: f32,
}

/// Two points that must, or must not, be connected from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Connection {
    /// The start.
    pub from: Vec3,
    /// The goal.
    pub to: Vec3,
    /// Whether there must be a way, or must be none.
    pub wanted: bool,
}

impl Connection {
    /// Requires a way from one point to the other, or with `wanted` false, requires that there is none.
    pub fn new(from: impl Into<Vec3>, to: impl Into<Vec3>, wanted: bool) -> Self {
        Self { from: from.into(), to: to.into(), wanted }
    }
}

impl Default for CheckSettings {
    fn default() -> Self {
        let (agent_type, agents, goals, connections) = Default::default();
        Self { agent_type, agents, goals, connections, tolerance: 0.25, min_area: 10.0, min_detour: 20.0, snap: 2.0 }
    }
}

impl CheckSettings {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range("tolerance", self.tolerance, 0.01, 0.5)?;
        check_range("min_area", self.min_area, 0.0, 1e9)?;
        check_range("min_detour", self.min_detour, 0.0, 1000.0)?;
        check_range("snap", self.snap, 0.01, 1000.0)?;
        self.agents.iter().try_for_each(Agent::validate)?;
        self.connections.iter().try_for_each(|pair| {
            check_named_point("from", pair.from).and(check_named_point("to", pair.to)).map(drop)
        })?;
        self.goals.iter().try_for_each(|&(agent, goal)| match agent < self.agents.len() {
            true => check_named_point("goal", goal).map(drop),
            false => Err(Error::value("goals", format!("names agent {agent}, of only {}", self.agents.len()))),
        })
    }
}
