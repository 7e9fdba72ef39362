//! Times the stages of a bake.

use std::time::Duration;

use crate::tasks::Clock;

/// How long a bake took. On targets without a clock every time is zero.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeReport {
    /// From start to finish.
    pub total: Duration,
    /// Each stage's name and time, in order. Stages that run for each tile are summed over all threads.
    pub stages: Vec<(&'static str, Duration)>,
}

#[derive(Clone, Copy)]
pub enum BakeStage {
    Solids,
    Binning,
    Sampling,
    Barriers,
    Erosion,
    Polygons,
    Linking,
    Hierarchy,
}

/// The name of each stage in a report, in the order of the enum.
const NAMES: [&str; 8] = ["solids", "binning", "sampling", "barriers", "erosion", "polygons", "linking", "hierarchy"];

/// Sums the time of each stage. Each call charges the time since the last call.
pub struct Stopwatch {
    clock: Clock,
    /// The total time up to the last call.
    read: Duration,
    stages: [Duration; NAMES.len()],
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { clock: Clock::start(), read: Duration::ZERO, stages: Default::default() }
    }

    fn lap(&mut self) -> Duration {
        let lap = self.clock.lap();
        self.read += lap;
        lap
    }

    pub fn charge(&mut self, stage: BakeStage) {
        let lap = self.lap();
        self.stages[stage as usize] += lap;
    }

    /// Adds the stages of another stopwatch, which has timed the work since the last call.
    pub fn absorb(&mut self, other: &Self) {
        self.lap();
        self.stages.iter_mut().zip(other.stages).for_each(|(sum, time)| *sum += time);
    }

    pub fn report(&self) -> BakeReport {
        BakeReport { total: self.read, stages: NAMES.into_iter().zip(self.stages).collect() }
    }
}
