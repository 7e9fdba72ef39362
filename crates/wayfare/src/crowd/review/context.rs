//! The review's scratch memory, and what the review borrows from the crowd.

use rustc_hash::FxHashMap;

use crate::crowd::agents::{Agents, PendingWork};
use crate::crowd::api::CrowdSettings;
use crate::crowd::events::EventLog;
use crate::crowd::moves::{MoveContext, Moves};
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::routing::BypassCache;
use crate::crowd::searches::SearchQueue;
use crate::crowd::traffic::{Traffic, TrafficContext};
use crate::query::Query;
use crate::world::World;

#[derive(Default)]
pub struct Review {
    /// For each goal key, the sum of the radii of the agents that have gathered there, and the sum of their squares.
    /// It is filled when a tick first needs it.
    pub groups: FxHashMap<u64, [f32; 2]>,
}

/// What the review borrows. It ends moves, lets agents onto links, and looks for what blocks a route.
pub struct ReviewContext<'a> {
    pub world: &'a World,
    pub settings: &'a CrowdSettings,
    pub obstacles: &'a [LooseObstacle],
    pub pending_work: &'a [PendingWork],
    pub agents: &'a mut Agents,
    pub searches: &'a mut SearchQueue,
    pub log: &'a mut EventLog,
    pub query: &'a mut Query,
    pub moves: &'a mut Moves,
    pub traffic: &'a mut Traffic,
    pub bypasses: &'a mut BypassCache,
    pub review: &'a mut Review,
}

impl ReviewContext<'_> {
    pub fn move_context(&mut self) -> MoveContext<'_> {
        let Self { world, settings, obstacles, agents, searches, log, query, moves, .. } = self;
        MoveContext { world, settings, obstacles, agents, searches, log, query, moves }
    }

    pub fn traffic_context(&mut self) -> TrafficContext<'_> {
        let Self { world, agents, searches, log, traffic, .. } = self;
        TrafficContext { world, agents, searches, log, traffic }
    }
}
