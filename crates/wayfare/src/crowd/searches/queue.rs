//! Queues agents for a search, and keeps the flags in each agent's `MoveState` in step with the queues and slots.

use std::collections::VecDeque;

use super::enclosures::Enclosures;
use super::slot::{SearchJob, SearchSlot};
use crate::crowd::agents::{Agents, MoveState, RouteEnd, SearchKind};
use crate::mesh::NavMesh;
use crate::query::Search;
use crate::world::Changes;

/// How many searches run side by side. Each holds memory, and with several a long one does not hold up short ones.
const SLOTS: usize = 4;

#[derive(Clone, Debug)]
pub struct SearchQueue {
    /// The indices of the agents that wait, first come, first served. An entry whose search was cancelled is skipped.
    pub queue: VecDeque<u32>,
    /// The agents whose searches were too long for the first slot, which is kept for short ones.
    pub long_queue: VecDeque<u32>,
    pub slots: Vec<SearchSlot>,
    /// The slot that is next to get a share of the budget.
    pub turn: usize,
    /// The expansions that earlier ticks spent over their budget.
    pub debt: u64,
    pub enclosures: Enclosures,
}

impl SearchQueue {
    pub fn new(mesh: &NavMesh) -> Self {
        let (flight, job, portals, missed, inputs) = Default::default();
        let slot = SearchSlot { search: Search::new(mesh.query()), flight, job, portals, missed, inputs };
        let (queue, long_queue, enclosures) = Default::default();
        Self { queue, long_queue, slots: vec![slot; SLOTS], turn: 0, debt: 0, enclosures }
    }

    /// As `clone_from`, but it does not copy the memory of idle slots.
    pub fn copy(&mut self, other: &Self) {
        (self.turn, self.debt) = (other.turn, other.debt);
        self.enclosures.0.clone_from(&other.enclosures.0);
        self.queue.clone_from(&other.queue);
        self.long_queue.clone_from(&other.long_queue);
        for (slot, other) in self.slots.iter_mut().zip(&other.slots) {
            if other.job.is_some() { *slot = other.clone() } else { slot.job = None }
        }
    }

    /// Queues a search in place of any that the agent has.
    pub fn ask(&mut self, agent: usize, move_state: &mut MoveState, search_kind: SearchKind) {
        self.cancel(agent, move_state);
        move_state.search_kind = Some(search_kind);
        if !std::mem::replace(&mut move_state.is_queued, true) {
            self.queue.push_back(agent as u32);
        }
    }

    /// Frees a job's slot, and puts its agent in the queue of long searches.
    pub fn postpone(&mut self, job: SearchJob, move_state: &mut MoveState) {
        self.cancel(job.agent, move_state);
        move_state.search_kind = Some(job.search_kind);
        if !std::mem::replace(&mut move_state.is_postponed, true) {
            self.long_queue.push_back(job.agent as u32);
        }
    }

    pub fn cancel(&mut self, agent: usize, move_state: &mut MoveState) {
        move_state.search_kind = None;
        if std::mem::take(&mut move_state.is_searching) {
            self.slots.iter_mut().for_each(|slot| slot.job = slot.job.filter(|job| job.agent != agent));
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len() + self.long_queue.len() + self.slots.iter().filter(|slot| slot.job.is_some()).count()
    }

    /// Declares an agent's route outdated, and queues a search if it is going somewhere.
    pub fn replan(&mut self, agents: &mut Agents, index: usize) {
        (agents.routes[index].ending, agents.bodies[index].is_at_frontier) = (RouteEnd::Outdated, false);
        let move_state = &mut agents.move_states[index];
        if agents.bodies[index].has_place()
            && move_state.active.as_ref().is_some_and(|active| active.wait.is_none() && active.is_admitted)
        {
            self.ask(index, move_state, SearchKind::Route);
        } else {
            self.cancel(index, move_state);
        }
    }

    /// Notes an edit for the searches under way, which go on with their own version, and moves idle slots to `mesh`.
    /// Without `changes`, the whole world has been replaced.
    pub fn carry_over(&mut self, mesh: &NavMesh, changes: Option<&Changes>) {
        self.enclosures.0.retain(|known| changes.is_some_and(|changes| !known.is_breached_by(changes)));
        for slot in &mut self.slots {
            match (slot.job, changes) {
                (Some(_), Some(changes)) => slot.missed.merge(changes),
                (Some(_), None) => {}
                (None, _) => slot.search.cancel().set_mesh(mesh),
            }
        }
    }
}
