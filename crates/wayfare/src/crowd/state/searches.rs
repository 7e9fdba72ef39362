//! The searches under way, and the agents that wait for one.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;

use super::enclosures::Enclosures;
use super::mind::{Mind, Need};
use super::walk::Ending;
use crate::flight::search::{Enclosure, FlightSearch};
use crate::flight::volume::Volume;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Location, Search, SearchStatus};
use crate::search::Penalty;
use crate::world::Changes;

/// How many searches run side by side. Each holds memory, and with several a long one does not hold up short ones.
const SLOTS: usize = 4;

#[derive(Clone, Debug)]
pub struct Searches {
    /// First come, first served.
    pub queue: VecDeque<u32>,
    /// Those whose searches were too long for the first slot, which is kept for short ones.
    pub long_queue: VecDeque<u32>,
    pub slots: Vec<Slot>,
    /// The slot that is next to get a share of the budget.
    pub turn: usize,
    /// Expansions that earlier ticks spent over their budget.
    pub debt: u64,
    pub enclosures: Enclosures,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub search: Search,
    /// Made for the first flier.
    pub flight: Option<FlightSearch>,
    pub job: Option<Job>,
    /// The portals beyond the stage that is being searched.
    pub outline: Vec<Vec3>,
    /// What has been published since the job began.
    pub missed: Changes,
    pub recipe: Recipe,
}

/// All that was asked of a search, from which it can be made again.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub ends: [MeshPoint; 2],
    pub filter: Filter,
    /// A flier's, as are the next two.
    pub radius: Option<f32>,
    pub altitude: Option<[f32; 2]>,
    pub known: Vec<Arc<Enclosure>>,
    pub penalties: Vec<Penalty>,
    /// Of its steps so far.
    pub budgets: Vec<u64>,
}

impl Slot {
    /// Starts the flight that its recipe asks for.
    pub fn start_flight(&mut self, volume: &Volume) {
        let ([from, to], search) =
            (self.recipe.ends, self.flight.get_or_insert_with(|| FlightSearch::new(volume.query())));
        self.recipe.budgets.clear();
        let Recipe { filter, radius, altitude, known, .. } = &self.recipe;
        let query = search.cancel();
        query.set_volume(volume);
        query.set_filter(filter);
        query
            .set_altitude(*altitude)
            .and_then(|()| search.start_knowing([from.position, to.position], radius.unwrap_or(0.0), known))
            .expect("places are finite, and the flier is sound and fits the volume");
    }

    /// The flight under way, if that is what it searches.
    pub fn flying(&self) -> Option<&FlightSearch> {
        self.flight.as_ref().filter(|_| self.recipe.radius.is_some())
    }

    pub fn expansions(&self) -> u64 {
        self.flying().map_or_else(|| self.search.expansions(), FlightSearch::expansions)
    }

    /// Starts the search that its recipe asks for.
    pub fn start(&mut self, mesh: &NavMesh) {
        self.search.cancel().set_mesh(mesh);
        self.search.penalties().clone_from(&self.recipe.penalties);
        self.recipe.budgets.clear();
        let [from, to] = self.recipe.ends.map(|place| Location::new(&mesh.0, place));
        self.search.start(from, to, &self.recipe.filter).expect("places are finite, and of this version");
    }

    pub fn step(&mut self, budget: u64) -> SearchStatus {
        self.recipe.budgets.push(budget);
        match &mut self.flight {
            Some(flight) if self.recipe.radius.is_some() => flight.step(budget),
            _ => self.search.step(budget),
        }
    }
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
        let (flight, job, outline, missed, recipe) = Default::default();
        let slot = Slot { search: Search::new(mesh.query()), flight, job, outline, missed, recipe };
        let (queue, long_queue, enclosures) = Default::default();
        Self { queue, long_queue, slots: vec![slot; SLOTS], turn: 0, debt: 0, enclosures }
    }

    /// As `clone_from`, without the memory of idle slots.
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
    pub fn ask(&mut self, agent: usize, mind: &mut Mind, need: Need) {
        self.cancel(agent, mind);
        mind.need = Some(need);
        if !std::mem::replace(&mut mind.is_queued, true) {
            self.queue.push_back(agent as u32);
        }
    }

    /// Frees a slot, and has its agent wait for another than the first.
    pub fn postpone(&mut self, job: Job, mind: &mut Mind) {
        self.cancel(job.agent, mind);
        mind.need = Some(job.need);
        if !std::mem::replace(&mut mind.is_postponed, true) {
            self.long_queue.push_back(job.agent as u32);
        }
    }

    pub fn cancel(&mut self, agent: usize, mind: &mut Mind) {
        mind.need = None;
        if std::mem::take(&mut mind.is_searching) {
            self.slots.iter_mut().for_each(|slot| slot.job = slot.job.filter(|job| job.agent != agent));
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len() + self.long_queue.len() + self.slots.iter().filter(|slot| slot.job.is_some()).count()
    }
}
