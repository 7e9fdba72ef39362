//! The settings of a whole crowd, and the statistics of a step.

use std::time::Duration;

use crate::error::{Error, check_range, check_threads};
use crate::query::MAX_DISTANCE;

/// How a crowd's step publishes the edits to its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Publishing {
    /// Edits are published within the step, before agents move.
    #[default]
    InStep,
    /// Edits are published on another thread. They take effect [`background_ticks`](CrowdSettings::background_ticks)
    /// steps later, and that step waits for them if it must.
    Background,
    /// Edits are published on another thread, and take effect once they are ready. No step waits, but runs no longer
    /// repeat exactly.
    WhenReady,
}

/// Settings of a [`Crowd`](crate::Crowd).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdSettings {
    /// The seed of all the crowd's random choices. Default: 0.
    pub seed: u64,
    /// How many threads step a large crowd, up to 1024. It never changes a result. Default: 0, for all cores.
    pub threads: usize,
    /// How far an agent or a goal may lie from the mesh and be snapped to it, in metres. Default: 2.
    pub snap: f32,
    /// How many [expansions](crate::Query::expansions) all path searches together may make in one step. With more,
    /// paths come sooner and a step can take longer. Default: 4000.
    pub search_budget: u32,
    /// How edits are published. Default: within the step.
    pub publishing: Publishing,
    /// How many steps after its start a background publish takes effect. This also applies to one that the game began.
    /// Default: 6.
    pub background_ticks: u32,
    /// How far an agent that an obstacle covers looks for free ground, in metres. Default: 65,536, which is anywhere.
    pub step_out_distance: f32,
    /// How many seconds the game may take over a manual link, or to open a door that an agent waits at, before the
    /// move fails. Default: 60.
    pub crossing_limit: f32,
    /// How much of the wait at a narrow place or a link is added to the cost of a route, so that a crowd spreads over
    /// several routes. 0 ignores the wait, and 1 counts it in full. Default: 1.
    pub congestion: f32,
    /// How far a goal may move before its flow field is built anew, in metres. Default: 2.
    pub flow_distance: f32,
    /// How many bytes the flow fields may take. Past that, the field that has been unused for longest is dropped. If
    /// the one field that is left cannot grow to reach an agent, that agent gets a search of its own. Default: 64 MiB.
    pub flow_memory: usize,
    /// Further than this many metres from every [observer](crate::Crowd::set_observers), an agent renews the path to
    /// a moving goal a quarter as often. Default: 40.
    pub fewer_repaths_beyond: f32,
    /// Further than this many metres from every observer, an agent also neither avoids nor is avoided. Default: 80.
    pub no_avoidance_beyond: f32,
    /// Further than this many metres from every observer, an agent also just follows its route, with no acceleration or
    /// turning. Default: 160.
    pub plain_following_beyond: f32,
    /// The most moves that are carried out at once. The others stand and wait their turn. Default: no limit.
    pub max_active_moves: Option<u32>,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            threads: 0,
            snap: 2.0,
            search_budget: 4000,
            publishing: Publishing::InStep,
            background_ticks: 6,
            step_out_distance: MAX_DISTANCE,
            crossing_limit: 60.0,
            congestion: 1.0,
            flow_distance: 2.0,
            flow_memory: 64 << 20,
            fewer_repaths_beyond: 40.0,
            no_avoidance_beyond: 80.0,
            plain_following_beyond: 160.0,
            max_active_moves: None,
        }
    }
}

impl CrowdSettings {
    /// Fails with the name of the first setting that is out of range. A crowd checks this itself.
    pub fn validate(&self) -> Result<(), Error> {
        check_threads(self.threads)?;
        check_range("snap", self.snap, 0.01, 1000.0)?;
        check_range("search_budget", self.search_budget as f32, 1.0, u32::MAX as f32)?;
        check_range("background_ticks", self.background_ticks as f32, 1.0, 1e6)?;
        check_range("step_out_distance", self.step_out_distance, 0.0, MAX_DISTANCE)?;
        check_range("congestion", self.congestion, 0.0, 100.0)?;
        check_range("flow_distance", self.flow_distance, 0.0, 1000.0)?;
        check_range("fewer_repaths_beyond", self.fewer_repaths_beyond, 0.0, 1e9)?;
        check_range("no_avoidance_beyond", self.no_avoidance_beyond, 0.0, 1e9)?;
        check_range("plain_following_beyond", self.plain_following_beyond, 0.0, 1e9)?;
        check_range("max_active_moves", self.max_active_moves.unwrap_or(1) as f32, 1.0, u32::MAX as f32)?;
        check_range("crossing_limit", self.crossing_limit, 0.0, 1e9).map(drop)
    }
}

/// What one step cost. The times are zero on a target without a clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStats {
    /// The time spent publishing edits, and finding the agents that they touch.
    pub world_time: Duration,
    /// The time spent searching for paths.
    pub search_time: Duration,
    /// The time spent steering and moving the agents, and checking their moves.
    pub agent_time: Duration,
    /// How much of the search budget was spent. What goes over it is taken from the next steps.
    pub expansions: u64,
    /// How many searches were begun. Each stage of a long route is one.
    pub searches: u32,
    /// How many searches were left waiting or under way.
    pub waiting: u32,
    /// How many flow fields were begun.
    pub fields: u32,
}
