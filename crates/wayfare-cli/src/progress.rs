//! A progress bar for bakes.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wayfare::{BakeReport, BakeSettings, Error, Level, NavMesh, Progress};

/// The time between drawings of the bar. A bake that is quicker shows none.
const REDRAW: Duration = Duration::from_millis(100);

const STEPS: u64 = 1000;

/// Bakes, with a bar on standard error if that is a terminal.
pub fn bake(level: &Level, settings: &BakeSettings) -> Result<(NavMesh, BakeReport), Error> {
    let (bar, progress) = (ProgressBar::new(STEPS), &Progress::new());
    if bar.is_hidden() {
        return NavMesh::bake_with(level, settings, progress);
    }
    if let Ok(style) = ProgressStyle::with_template("baking {bar:40} {percent:>3}%  {elapsed}") {
        bar.set_style(style);
    }
    thread::scope(|scope| {
        // Dropping the sender wakes the drawing thread at once.
        let (_baking, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        NavMesh::bake_with(level, settings, progress)
    })
}
