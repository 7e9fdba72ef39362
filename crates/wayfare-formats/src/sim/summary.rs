//! The totals of a simulation.

use std::time::Duration;

use wayfare::{Crowd, EventKind, MoveResult};

/// What a [`Simulation`](crate::Simulation) has done so far. Its times are wall-clock times, without recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many moves were started.
    pub moves: u64,
    /// How many have ended in each result. The rest are under way.
    pub results: Vec<(MoveResult, u64)>,
    /// How many searches were begun.
    pub searches: u64,
    /// How many polygons and nodes they expanded.
    pub expansions: u64,
    /// The time spent on edits of the world.
    pub world_time: Duration,
    /// The time spent on searches.
    pub search_time: Duration,
    /// The time spent on moving agents.
    pub agent_time: Duration,
    /// The longest that edits, searches and agents took together in one tick.
    pub worst_tick: Duration,
}

impl Summary {
    pub(super) fn new() -> Self {
        Self {
            moves: 0,
            results: MoveResult::ALL.iter().map(|&result| (result, 0)).collect(),
            searches: 0,
            expansions: 0,
            world_time: Duration::ZERO,
            search_time: Duration::ZERO,
            agent_time: Duration::ZERO,
            worst_tick: Duration::ZERO,
        }
    }

    /// Adds the crowd's last step.
    pub(super) fn add(&mut self, crowd: &Crowd) {
        let stats = crowd.stats();
        self.searches += u64::from(stats.searches);
        self.expansions += stats.expansions;
        self.world_time += stats.world_time;
        self.search_time += stats.search_time;
        self.agent_time += stats.agent_time;
        self.worst_tick = self.worst_tick.max(stats.world_time + stats.search_time + stats.agent_time);
        for event in crowd.events() {
            let EventKind::MoveFinished { result, .. } = event.kind else { continue };
            self.results.iter_mut().filter(|counted| counted.0 == result).for_each(|counted| counted.1 += 1);
        }
    }
}
