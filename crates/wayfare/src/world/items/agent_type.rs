//! Names for the sizes of agent in a world.

/// One of a world's sizes of agent. Each has a mesh of its own. The default is the world's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentType(pub(crate) u8);

impl AgentType {
    /// Its number, from 0, in the order in which the world got its types.
    pub fn index(self) -> usize {
        self.0.into()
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
