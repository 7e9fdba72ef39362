//! The ids of agents, moves, link crossings and formations.

/// An agent of one crowd. Despawning makes the id stale, and a stale id is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small number for indexing the game's own arrays. Indices start at 0, and one is reused after its agent is
    /// despawned.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// One request to move. It is stale once the move has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId {
    pub(crate) number: u64,
    pub(crate) agent: AgentId,
}

impl RequestId {
    /// The request's number. A crowd counts its requests from 0, in the order in which they are made.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The agent that was asked to move.
    pub fn agent(self) -> AgentId {
        self.agent
    }
}

/// One agent's passage over a link. It is stale once the crossing has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrossingId {
    pub(crate) number: u64,
    pub(crate) agent: AgentId,
}

/// A formation of one crowd. Ids are never reused, so a stale one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FormationId(pub(crate) u64);
