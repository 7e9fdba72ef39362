//! What a crowd knows that belongs to no single agent.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec2, Vec3};

use super::hazards::Hazard;
use crate::crowd::api::{AgentId, Formation, RequestId};
use crate::search::Penalty;

#[derive(Clone, Debug, Default)]
pub struct Society {
    pub observers: Vec<Vec3>,
    /// In the order of their ids.
    pub hazards: Vec<Hazard>,
    pub holdups: Vec<Holdup>,
    /// When the queues are next counted, and how often they have been.
    pub next_count: f64,
    pub counts: u64,
    pub squads: BTreeMap<u64, Squad>,
    /// How many moves are being carried out, and those that wait for the cap on that.
    pub active: u32,
    pub hopefuls: VecDeque<RequestId>,
}

/// The queue at a passage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holdup {
    /// At what it costs to join the back.
    pub penalty: Penalty,
    /// How far from the passage the back is, in metres.
    pub depth: f32,
}

/// A formation with its agents.
#[derive(Clone, Debug)]
pub struct Squad {
    pub formation: Formation,
    /// A group order has none. Its slots are its members' goals.
    pub leader: Option<AgentId>,
    pub members: Vec<Member>,
    /// Where the leader stood and faced when the slots were laid out, and whether it was under way.
    pub anchor: Vec3,
    pub heading: Vec2,
    pub is_marching: bool,
    pub is_stale: bool,
    /// It has been reported as formed up, and has not marched since.
    pub is_formed: bool,
}

impl Squad {
    /// Its slots are laid out in the next step.
    pub fn new(formation: Formation, leader: Option<AgentId>) -> Self {
        let (members, anchor, heading) = (Vec::new(), Vec3::ZERO, Vec2::ZERO);
        Self { formation, leader, members, anchor, heading, is_marching: false, is_stale: true, is_formed: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub request: RequestId,
    pub slot: Option<usize>,
}
