//! Names for the sizes of agent in a world.

use crate::error::{Error, check_range};
use crate::limits::MAX_AGENT_TYPES;

/// One of a world's sizes of agent. Each has a mesh of its own. The default is the world's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentType(pub(crate) u8);

impl AgentType {
    /// Its number, from 0, in the order in which the world got its types.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The type of this number, from 0 to 31. A world that lacks it refuses it.
    pub fn from_index(index: usize) -> Result<Self, Error> {
        check_range("agent_type", index as f32, 0.0, (MAX_AGENT_TYPES - 1) as f32).map(|_| Self(index as u8))
    }
}

/// A set of agent types. Collect one from an iterator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentTypes(pub(crate) u32);

impl AgentTypes {
    /// Every type, also those added later.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether the set holds this type.
    pub fn contains(self, agent: AgentType) -> bool {
        self.0 >> (agent.0 % 32) & 1 != 0
    }
}

impl FromIterator<AgentType> for AgentTypes {
    fn from_iter<T: IntoIterator<Item = AgentType>>(agents: T) -> Self {
        Self(agents.into_iter().fold(0, |bits, agent| bits | 1 << (agent.0 % 32)))
    }
}
