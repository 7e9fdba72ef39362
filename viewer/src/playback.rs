//! A simulation that can be wound back.

use std::time::{Duration, Instant};

use wayfare::StepStats;
use wayfare_formats::{Bookmark, ReadError, Simulation};

/// The most bookmarks that are kept. Past that, every other one goes.
const MOST_BOOKMARKS: usize = 128;

pub struct Playback {
    pub simulation: Simulation,
    /// Of each tick that has been run.
    pub stats: Vec<StepStats>,
    bookmarks: Vec<Bookmark>,
    /// In ticks between bookmarks.
    interval: u64,
}

impl Playback {
    pub fn new(simulation: Simulation) -> Self {
        Self { bookmarks: vec![simulation.bookmark()], simulation, stats: Vec::new(), interval: 30 }
    }

    pub fn tick(&self) -> u64 {
        self.simulation.crowd().tick()
    }

    /// Goes towards a tick, and stops early once `patience` is used up.
    pub fn seek(&mut self, tick: u64, patience: Duration) -> Result<(), ReadError> {
        let (start, mark) = (Instant::now(), (tick / self.interval).min(self.bookmarks.len() as u64 - 1));
        if !(mark * self.interval..=tick).contains(&self.tick()) {
            self.simulation.return_to(&self.bookmarks[mark as usize]);
        }
        while self.tick() < tick && start.elapsed() < patience {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), ReadError> {
        self.simulation.step()?;
        if self.tick() > self.stats.len() as u64 {
            self.stats.push(self.simulation.crowd().stats());
        }
        if self.tick() == self.bookmarks.len() as u64 * self.interval {
            self.bookmarks.push(self.simulation.bookmark());
        }
        if self.bookmarks.len() > MOST_BOOKMARKS {
            self.bookmarks = std::mem::take(&mut self.bookmarks).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
        Ok(())
    }
}
