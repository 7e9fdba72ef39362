//! The searches under way, and the agents that wait for one.

use std::collections::VecDeque;

use glam::Vec3;

use super::mind::{Mind, Need};
use super::walk::Ending;
use crate::mesh::NavMesh;
use crate::query::Search;
use crate::world::Changes;

/// How many searches run side by side. Each holds memory, and with several a long one does not hold up short ones.
const SLOTS: usize = 4;

#[derive(Clone, Debug)]
pub struct Searches {
    /// First come, first served.
    pub queue: VecDeque<u32>,
    pub slots: Vec<Slot>,
    /// The slot that is next to get a share of the budget.
    pub turn: usize,
    /// Expansions that earlier ticks spent over their budget.
    pub debt: u64,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub search: Search,
    pub job: Option<Job>,
    /// The portals beyond the stage that is being searched.
    pub outline: Vec<Vec3>,
    /// What has been published since the job began.
    pub missed: Changes,
}

#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub agent: usize,
    pub need: Need,
    /// The order's goal when the route was asked for, and its projection.
    pub asked: Vec3,
    pub projected: Vec3,
    /// What the route's end is, if the search gets there.
    pub ending: Ending,
}

impl Searches {
    pub fn new(mesh: &NavMesh) -> Self {
        let slot =
            Slot { search: Search::new(mesh.query()), job: None, outline: Vec::new(), missed: Changes::default() };
        Self { queue: VecDeque::new(), slots: vec![slot; SLOTS], turn: 0, debt: 0 }
    }

    /// Queues a search in place of any that the agent has.
    pub fn ask(&mut self, agent: usize, mind: &mut Mind, need: Need) {
        self.cancel(agent, mind);
        mind.need = Some(need);
        if !std::mem::replace(&mut mind.is_queued, true) {
            self.queue.push_back(agent as u32);
        }
    }

    pub fn cancel(&mut self, agent: usize, mind: &mut Mind) {
        mind.need = None;
        if std::mem::take(&mut mind.is_searching) {
            self.slots.iter_mut().for_each(|slot| slot.job = slot.job.filter(|job| job.agent != agent));
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len() + self.slots.iter().filter(|slot| slot.job.is_some()).count()
    }
}
