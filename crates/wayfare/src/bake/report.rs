//! Where a bake's time went.

use std::time::{Duration, Instant};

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
pub enum Stage {
    Solids,
    Binning,
    Barriers,
    Sampling,
    Erosion,
    Polygons,
    Linking,
    Hierarchy,
}

const NAMES: [&str; 8] = ["solids", "binning", "barriers", "sampling", "erosion", "polygons", "linking", "hierarchy"];

/// Charges the time since it was last read to a stage.
pub struct Stopwatch {
    start: Option<Instant>,
    read: Duration,
    stages: [Duration; NAMES.len()],
}

impl Stopwatch {
    pub fn start() -> Self {
        let has_clock = !cfg!(all(target_arch = "wasm32", target_os = "unknown"));
        Self { start: has_clock.then(Instant::now), read: Duration::ZERO, stages: Default::default() }
    }

    fn lap(&mut self) -> Duration {
        let now = self.start.map_or(Duration::ZERO, |start| start.elapsed());
        now - std::mem::replace(&mut self.read, now)
    }

    pub fn charge(&mut self, stage: Stage) {
        let lap = self.lap();
        self.stages[stage as usize] += lap;
    }

    /// Takes in the stages of work that was timed apart since the last reading.
    pub fn absorb(&mut self, other: &Self) {
        self.lap();
        self.stages.iter_mut().zip(other.stages).for_each(|(sum, time)| *sum += time);
    }

    pub fn report(&self) -> BakeReport {
        BakeReport { total: self.read, stages: NAMES.into_iter().zip(self.stages).collect() }
    }
}
