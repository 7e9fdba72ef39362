//! The state of lanes and link queues, and what serving them borrows from the crowd.

use glam::Vec3;

use super::lanes::{LanePoint, LaneSet};
use super::link_queues::LinkQueues;
use super::tally::LaneTally;
use crate::crowd::agents::Agents;
use crate::crowd::events::EventLog;
use crate::crowd::searches::SearchQueue;
use crate::mesh::MeshPoint;
use crate::world::World;

/// Who may use each narrow way and each link of limited capacity.
#[derive(Default)]
pub struct Traffic {
    pub lanes: LaneSet,
    pub links: LinkQueues,
    pub scratch: TrafficScratch,
}

impl Traffic {
    /// Takes the state of a snapshot.
    pub fn restore(&mut self, lanes: &LaneSet, links: &LinkQueues) {
        self.lanes.clone_from(lanes);
        self.links.tickets.clone_from(&links.tickets);
        (self.links.ticket_count, self.links.next_crossing) = (links.ticket_count, links.next_crossing);
    }
}

/// What claiming lanes and entering links borrows.
pub struct TrafficContext<'a> {
    pub world: &'a World,
    pub agents: &'a mut Agents,
    pub searches: &'a mut SearchQueue,
    pub log: &'a mut EventLog,
    pub traffic: &'a mut Traffic,
}

/// Memory that is kept so that a tick need not allocate.
#[derive(Default)]
pub struct TrafficScratch {
    /// The tally of each lane.
    pub(super) tallies: Vec<LaneTally>,
    /// The agents that have a claim.
    pub(super) claimants: Vec<u32>,
    /// The points of the lane that is being measured.
    pub(super) points: Vec<LanePoint>,
    /// The places and headings of the wide stretch after it.
    pub(super) gap: Vec<(MeshPoint, Vec3)>,
}
