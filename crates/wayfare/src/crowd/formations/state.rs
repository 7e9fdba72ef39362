//! The crowd's formations, and who is a member of each.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use crate::crowd::api::{AgentId, Formation, FormationId, Move, RequestId, Target};
use crate::error::Error;

#[derive(Clone, Debug, Default)]
pub struct Formations {
    pub by_id: BTreeMap<u64, ActiveFormation>,
    /// The id that the next formation gets.
    pub next_id: u64,
}

/// A formation with its agents.
#[derive(Clone, Debug)]
pub struct ActiveFormation {
    pub shape: Formation,
    /// A group order has no leader. Its slots are its members' goals.
    pub leader: Option<AgentId>,
    pub members: Vec<FormationMember>,
    /// Where the leader stood when the slots were laid out.
    pub anchor: Vec3,
    /// Which way the leader faced then, or which way a group order faces.
    pub heading: Vec2,
    /// Whether the leader was moving then.
    pub is_marching: bool,
    /// Whether the slots must be laid out again in the next step.
    pub is_stale: bool,
    /// Whether the formation has been reported as formed up, and has not marched since.
    pub is_formed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct FormationMember {
    pub request: RequestId,
    pub slot: Option<usize>,
}

impl ActiveFormation {
    /// A formation with no members. Its slots are laid out in the next step.
    pub fn new(shape: Formation, leader: Option<AgentId>) -> Self {
        let (members, anchor, heading) = (Vec::new(), Vec3::ZERO, Vec2::ZERO);
        Self { shape, leader, members, anchor, heading, is_marching: false, is_stale: true, is_formed: false }
    }
}

impl Formations {
    pub fn add(&mut self, formation: ActiveFormation) -> FormationId {
        self.by_id.insert(self.next_id, formation);
        self.next_id += 1;
        FormationId(self.next_id - 1)
    }

    pub fn get_mut(&mut self, id: FormationId) -> Result<&mut ActiveFormation, Error> {
        self.by_id.get_mut(&id.0).ok_or(Error::StaleId)
    }

    /// The formation that an agent joins with a move, if any. It is an error if the agent cannot join that.
    pub fn joined_by(&self, agent: AgentId, request: &Move) -> Result<Option<FormationId>, Error> {
        let Target::Slot(id) = request.target else { return Ok(None) };
        match self.by_id.get(&id.0).ok_or(Error::StaleId)?.leader {
            Some(leader) if leader == agent => Err(Error::value("agent", "leads the formation")),
            Some(_) => Ok(Some(id)),
            None => Err(Error::value("formation", "is that of a group order, which has no leader to follow")),
        }
    }
}
