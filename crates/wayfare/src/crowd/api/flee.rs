//! What an agent runs from, and how far.

use glam::Vec3;

use super::check_point;
use super::ids::AgentId;
use crate::error::{Error, check_range};
use crate::limits::MAX_THREATS;
use crate::math::geometry::greater;

/// By default an agent looks at least this many metres ahead, so that it does not take a recess for a way out.
const LEAST_LOOKAHEAD: f32 = 10.0;

/// The threats of a [`Move::flee`](crate::Move::flee), of which it needs at least one, and the distance that is safe.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Flee {
    pub(crate) threats: Vec<Threat>,
    pub(crate) safe_distance: f32,
    pub(crate) within: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Threat {
    pub agent: Option<AgentId>,
    /// Where it is. For an agent, this is where it was when the runner last chose its way.
    pub position: Vec3,
}

impl Flee {
    /// Starts an order to run until every threat is this many metres away, in a straight line.
    pub fn until(safe_distance: f32) -> Self {
        Self { threats: Vec::new(), safe_distance, within: greater(safe_distance, LEAST_LOOKAHEAD) }
    }

    /// Adds an agent as a threat, wherever it goes. It is none while it is disabled, or once it is despawned.
    pub fn from_agent(mut self, agent: AgentId) -> Self {
        self.threats.push(Threat { agent: Some(agent), position: Vec3::ZERO });
        self
    }

    /// Adds a threat that stays at a point. The point need not be on the mesh.
    pub fn from_point(mut self, point: impl Into<Vec3>) -> Self {
        self.threats.push(Threat { agent: None, position: point.into() });
        self
    }

    /// Sets how far the agent looks each time that it chooses its way, in metres of plain ground. More avoids deeper
    /// dead ends, and takes more searching. Default: the safe distance, or 10 if that is more.
    pub fn within(self, cost: f32) -> Self {
        Self { within: cost, ..self }
    }

    /// The threats that are agents.
    pub(crate) fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.threats.iter().filter_map(|threat| threat.agent)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let count = self.threats.len();
        if !(1..=MAX_THREATS).contains(&count) {
            return Err(Error::value("threats", format!("must number from 1 to {MAX_THREATS}, not {count}")));
        }
        check_range("safe_distance", self.safe_distance, 0.0, 10_000.0)?;
        check_range("within", self.within, 1.0, 10_000.0)?;
        self.threats.iter().try_for_each(|threat| check_point("threats", threat.position).map(drop))
    }
}
