//! A simulation that can be wound back. It keeps bookmarks at regular ticks, and seeks by replaying from the one
//! before.

use std::time::{Duration, Instant};

use wayfare::StepStats;
use wayfare_formats::{Bookmark, ReadError, Simulation};

/// The most bookmarks that are kept, which bounds the memory. Past that, every other one is dropped.
const MAX_BOOKMARKS: usize = 128;

pub struct Playback {
    pub simulation: Simulation,
    /// The statistics of each tick that has been run.
    pub stats: Vec<StepStats>,
    bookmarks: Vec<Bookmark>,
    /// The number of ticks between bookmarks.
    interval: u64,
}

impl Playback {
    pub fn new(simulation: Simulation) -> Self {
        Self { bookmarks: vec![simulation.bookmark()], simulation, stats: Vec::new(), interval: 30 }
    }

    pub fn tick(&self) -> u64 {
        self.simulation.crowd().tick()
    }

    /// Seeks a tick, and stops early once `time_limit` is used up.
    pub fn seek(&mut self, tick: u64, time_limit: Duration) -> Result<(), ReadError> {
        let (start, mark) = (Instant::now(), (tick / self.interval).min(self.bookmarks.len() as u64 - 1));
        if !(mark * self.interval..=tick).contains(&self.tick()) {
            self.simulation.return_to(&self.bookmarks[mark as usize]);
        }
        while self.tick() < tick && start.elapsed() < time_limit {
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
        if self.bookmarks.len() > MAX_BOOKMARKS {
            self.bookmarks = std::mem::take(&mut self.bookmarks).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wayfare::Progress;
    use wayfare_formats::{BakeOptions, Scene};

    use super::*;
    use crate::document::{Document, Fallible};
    use crate::tools::{Edit, ToolOptions};

    fn start(scene: &Scene) -> Fallible<Simulation> {
        Ok(Simulation::new(scene, scene.build(&BakeOptions::default(), &Progress::new())?)?)
    }

    #[test]
    fn what_is_seen_after_edits_and_rewinds_is_what_the_saved_scene_replays() -> Fallible {
        let (mut document, options) = (Document::castle(), ToolOptions::new());
        let mut edit = Edit { document: &mut document, options: &options, time: 0.0 };
        edit.spawn([0.0, -1.0, 25.0].into());
        edit.send(None, [0.0; 3].into());
        edit.add_door([-1.3, 0.0, 15.0].into(), [1.3, 0.0, 15.0].into());
        edit.time = 0.5;
        edit.set_door("door 1", true);
        edit.add_obstacle([3.0, 0.0, 20.0].into());
        edit.time = 1.5;
        edit.move_obstacle("obstacle 1", [-3.0, 0.5, 20.0].into());
        let mut playback = Playback::new(start(&document.scene()?)?);
        [140, 10, 100, 44, 150].into_iter().try_for_each(|tick| playback.seek(tick, Duration::MAX))?;

        let file = std::env::temp_dir().join(format!("wayfare-viewer-{}.toml", std::process::id()));
        document.save(&file)?;
        let mut replay = start(&Scene::read(&file)?)?;
        std::fs::remove_file(file)?;
        (0..150).try_for_each(|_| replay.step())?;
        assert_eq!(playback.simulation.crowd().state_hash(), replay.crowd().state_hash());
        assert!(replay.crowd().agents().any(|agent| agent.position().z < 13.0));
        Ok(())
    }
}
